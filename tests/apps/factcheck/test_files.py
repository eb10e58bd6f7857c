import docx
import pytest
from selectolax.lexbor import LexborHTMLParser
from support.sessions import write_folder

from notebound import UsageError, fact_check

ACCOUNTS = "# Seaway\n\n| $ millions | 2024 |\n|---|---|\n| Revenue | 6,300 |\n| Operating profit | 840 |\n"
WRONG = "Revenue was $9 billion in 2024."


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "docs", {"accounts.md": ACCOUNTS})


@pytest.fixture
def memo(tmp_path):
    document = docx.Document()
    document.add_heading("Seaway", 1)
    paragraph = document.add_paragraph("Operating profit was $840 million in 2024. Revenue was ")
    paragraph.add_run("$9 billion").bold = True
    paragraph.add_run(" in 2024. We would sell. Its chairman owns a vineyard. Please call us.").italic = True
    document.add_comment(paragraph.runs[1], "The moon is made of cheese.", author="Ann")
    document.add_paragraph(WRONG, "List Number")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["", "2024", "Revenue", "$7 billion"], strict=True):
        cell.text = text
    document.save(tmp_path / "memo.docx")
    return tmp_path / "memo.docx"


def letters(path):
    paragraphs = docx.Document(path).paragraphs
    return [
        [(sign, run.bold, run.italic, p.style.name) for run in p.runs for sign in run.text]
        for p in paragraphs
    ]


def commented(path):
    """Each comment's author and first words, with the text that it spans."""
    document, spans, opened = docx.Document(path), {}, set()
    for element in document.element.body.iter():
        tag, key = element.tag.rpartition("}")[2], next(iter(element.attrib.values()), None)
        if tag == "commentRangeStart":
            opened.add(key)
        elif tag == "commentRangeEnd":
            opened.remove(key)
        elif tag == "t":
            spans |= {each: spans.get(each, "") + element.text for each in opened}
    return sorted((c.author, c.text.partition(".")[0], spans[str(c.comment_id)]) for c in document.comments)


def test_a_word_draft_is_copied_with_a_comment_on_each_doubtful_sentence_and_nothing_else_changed(
    memo, folder
):
    copy = memo.with_name("checked.docx")

    fact_check(memo, folder).save(copy)

    assert letters(copy) == letters(memo)
    assert commented(copy) == [
        ("Ann", "The moon is made of cheese", "$9 billion"),
        ("notebound", "5 claims: 3 contradicted, 1 not found, 1 supported", "Seaway"),
        ("notebound", "Contradicted", WRONG),
        ("notebound", "Contradicted", WRONG),
        ("notebound", "Contradicted", "Revenue$7 billion"),
        ("notebound", "Not found", "Its chairman owns a vineyard."),
    ]


def test_a_copy_that_is_checked_again_has_only_the_new_comments(memo, folder):
    first, second = memo.with_name("first.docx"), memo.with_name("second.docx")
    fact_check(memo, folder).save(first)

    fact_check(first, folder).save(second)

    assert commented(second) == commented(first)


def test_the_draft_and_an_edited_result_are_never_replaced(memo, folder):
    checked, page = fact_check(memo, folder), memo.with_name("checked.html")
    checked.save(page)
    page.write_text("mine")

    for path in (memo, page):
        with pytest.raises(UsageError, match=r"never changed|was edited"):
            checked.save(path)


def test_another_format_becomes_a_word_file_and_a_page_in_which_its_text_stays_text(tmp_path, folder):
    (draft := tmp_path / "memo.txt").write_text(
        f"{WRONG} The <script>alert(1)</script> tag runs the ferries.\n"
    )
    checked = fact_check(draft, folder)

    checked.save(tmp_path / "checked.docx")
    checked.save(tmp_path / "checked.html")

    page = LexborHTMLParser((tmp_path / "checked.html").read_text("utf-8"))
    assert ("notebound", "Contradicted", WRONG) in commented(tmp_path / "checked.docx")
    assert [mark.text() for mark in page.css("mark")] == [claim.text for claim in checked] and not page.css(
        "script"
    )
    assert "6,300" in page.css_first("aside.contradicted blockquote").text()
    assert page.css_first("cite a").attributes["href"] == "docs/accounts.md"
