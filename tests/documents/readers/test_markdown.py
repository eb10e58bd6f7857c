import pytest

from notebound.documents.readers import read_bytes
from notebound.documents.text.passages import split_passages
from notebound.documents.text.sentences import split_sentences
from notebound.evidence.quotes import QuoteNotFound, locate


def markdown(text):
    return read_bytes(text.encode(), "a.md")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ('It is <span class="fee" data-x=1>30</span>&nbsp;crowns.', "It is 30\xa0crowns."),
        ("See [the <b>rules</b>](https://example.org/a_(b) 'Rules').", "See the rules."),
        ("[![Map](map.png)](big.png) of <https://example.org>", "Map of https://example.org"),
        ("See [the rules][r].\n\n[r]: https://example.org/rules", "See the rules.\n\n"),
        ("One<br>two <!-- draft:\nthree -->four", "One two \nfour"),
        ("It is ~~30~~ <del>35</del> 40.", "It is [struck out: 30] [struck out: 35] 40."),
        ("Up to 10<sup>6</sup> m<sup>2</sup>", "Up to 10^6 m2"),
        ("**Rent** is *due* on ***day _one_***, ==always==.", "Rent is due on day one, always."),
        ("It is **late,\nand *very* dear**. 是**重要**的", "It is late,\nand very dear. 是重要的"),
        ("Write `<b>[a](b)</b>` or `**x**`, for \\$5.", "Write <b>[a](b)</b> or **x**, for $5."),
        (
            "Ask [[People/Ann Lee]], [[Fees|the desk]] or [[Fees#Late]].",
            "Ask Ann Lee, the desk or Fees > Late.",
        ),
        (
            "![[map.png|200]] ![[Fees]] It is 9. %%was\n8%% ^a1b2",
            "[picture: map.png] [embedded: Fees] It is 9. \n ",
        ),
        ("- [x] Pay\n- [ ] Sign\n\nOwner:: Ann", "- ☒ Pay\n- ☐ Sign\n\nOwner: Ann"),
        ("## Fees ##\n\n> [!tip] Pay\n> early.\n\n---", "Fees\n\nTip: Pay\nearly.\n\n"),
        ("<tr><td>Fee</td><td>30</td></tr>", " Fee | 30 |"),
    ],
)
def test_the_words_alone_are_read(typed, shown):
    assert markdown(typed).text == shown


@pytest.mark.parametrize(
    "typed",
    [
        "Take 2*3*4, x**2 + y**2, *.py or *.md, snake_case_name, __init__ and a == b == c.",
        "Signed __/__/2024 by ______, for $5* or $6*, at 0.31**, 0.5**, as in 12[[1]].",
        ">5 people",
        "## Late fees\nare due",
        "```html\n# <b>[a](b)</b> **c**\n```",
        "Like this:\n\n    <p>Hello</p>",
        "Type <name> if a<b or 3>2, or grid[1][2].",
    ],
)
def test_code_and_what_only_looks_like_markup_stay(typed):
    assert markdown(typed).text == typed


@pytest.mark.parametrize("rule", ["---", "---  "])
def test_front_matter_gives_the_title_and_its_settings_are_no_evidence(rule):
    document = markdown(f'{rule}\ntitle: "Leave"\nlayout: wide\ndate: 2024-03-01\n{rule}\nIt is 25 days.\n')
    assert (document.title, document.date) == ("Leave", "2024-03-01")
    passages = [passage.text for passage in split_passages("a", document, "")]
    assert passages == ["Leave", "date: 2024-03-01\n\nIt is 25 days."]
    assert document.place(document.text.index("It is")).line == 6


def test_each_property_of_a_note_is_a_sentence_of_its_own():
    document = markdown(
        """---
due date: 1 May
owner: "[[People/Ann Lee]]"
crew:
  - '[[Bo]]'
  - Cy
tags: [roof, "a, b"]
created: 2025-02-03T10:00
cssclasses:
  - wide
---
Text.
"""
    )
    passages = split_passages("a", document, "")
    sentences = [each.text[a:b] for each in passages for a, b in split_sentences(each.text)]
    assert sentences[:6] == ["due date: 1 May", "owner: Ann Lee", "crew:", "- Bo", "- Cy", "tags: roof, a, b"]
    assert (sentences[7:], document.date, document.text.count("\n")) == (["Text."], "2025-02-03", 12)


TERMS = """# The *terms*

**1. Rent.** It is **£900** a month, paid to [[People/Ann|the agent]] by `transfer`. %%Not cash.%%

**2. Ending.** Either side may end it.

**3. Keys.** There are two.

| Item | **Cost** |
|---|---|
| [[Fees\\|Late fee]] | **£30** |
"""


def test_sections_and_cells_are_found_where_their_marks_were():
    document = markdown(TERMS)
    assert [heading.text for heading in document.headings] == ["The terms", "1. Rent", "2. Ending", "3. Keys"]
    assert all(document.text.startswith(heading.text, heading.start) for heading in document.headings)
    cells = document.row_at(document.text.index("£30")).cells
    assert [(cell.header, cell.text) for cell in cells] == [("Item", "Late fee"), ("Cost", "£30")]


def test_a_quote_that_holds_the_marks_is_found_wherever_it_was_cut():
    document = markdown(TERMS)
    assert document.typed == TERMS
    for typed, shown in {
        "Rent.** It is **£900": "Rent. It is £900",
        "paid to [[People/Ann|the agent]] by `transfer`.": "paid to the agent by transfer.",
        "| [[Fees\\|Late fee]] | **£30** |": "| Late fee | £30 |",
    }.items():
        span = locate(document, typed)
        assert document.text[span.start : span.end] == shown
    for absent in ("Not cash", "It is **£90", "People/Ann"):
        with pytest.raises(QuoteNotFound):
            locate(document, absent)
