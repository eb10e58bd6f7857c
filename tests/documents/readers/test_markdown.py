import pytest

from notebound.documents.readers import read_bytes
from notebound.documents.text.passages import split_passages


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
        ("<tr><td>Fee</td><td>30</td></tr>", " Fee | 30 |"),
    ],
)
def test_the_words_alone_are_read(typed, shown):
    assert markdown(typed).text == shown


@pytest.mark.parametrize(
    "typed",
    [
        "Write `<b>[a](b)</b>` for it.",
        "```html\n<b>[a](b)</b>\n```",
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
    assert [passage.text for passage in split_passages("a", document, "")] == ["Leave", "It is 25 days."]
    assert document.place(document.text.index("It is")).line == 6
