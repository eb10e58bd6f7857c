import re

import docx
import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from support.reports import CRANE, CULVERT, HOSTILE, hostile, note, notebound, scripted, two_sources
from support.sessions import events, write_folder

from notebound import call, research


def page(session, *flags):
    assert notebound("report", session, *flags, "--output", session.parent / "report.html")[0] == 0
    return LexborHTMLParser((session.parent / "report.html").read_text("utf-8"))


def texts(tree, selector):
    return [" ".join(node.text().split()) for node in tree.css(selector)]


def test_markdown_has_a_footnote_for_each_citation_with_a_link_to_its_page(tmp_path):
    _, session = two_sources(tmp_path)
    notebound("report", session, "--output", tmp_path / "reports/a.md")
    lines = (tmp_path / "reports/a.md").read_text("utf-8").splitlines()
    assert "It lifts 62 tonnes [^1]. A culvert fell [^2]." in lines
    assert f"[^1]: [crane.txt, line 2](../docs/crane.txt): “{CRANE}”" in lines
    assert f"[^2]: [survey 1.pdf, page 2](../docs/survey%201.pdf#page=2): “{CULVERT}”" in lines
    assert "- void.txt: empty: it holds no text" in lines


def test_what_code_could_not_confirm_is_marked_where_it_stands(tmp_path):
    draft = "1. It lifts 62 tonnes [n1], or 1.\n2. It fell 62 times [n2] [n9]. See https://example.org/a."
    _, session = two_sources(tmp_path, draft)
    tree = page(session)
    first, second = (texts(item, ".doubt") for item in tree.css(".answer li"))
    assert (len(first), len(second)) == (1, 3)
    assert "cited quotes" in tree.css_first(".doubt").attributes["title"]
    assert "n9: there is no such note" in texts(tree, "ul.warning li")
    assert notebound("report", session)[1].count("**(unverified)**") == 4


@pytest.mark.parametrize(
    ("draft", "doubts"),
    [
        ("It lifts 62 tonnes [n1].\n```c\nrows[n2] = 7 [n9]\n[n1]\n```\nAnd 7 more [n1].", ["7"]),
        ("It lifts 62 tonnes [n1]. A culvert fell [n2].\nSo 62 is the most.\nIt fell 62 times [n2].", ["62"]),
        ("It lifts 7 tonnes, as `lift(7)` says [n1].", ["7 tonnes"]),
        ("It lifts ７ tonnes [n1].", ["７ tonnes"]),
        ('It is "the best crane ever" [n1].\nI doubt the best crane ever.', ["the best crane ever"]),
        ('It is "the best[n1] crane ever".', ["the best crane ever"]),
        ("It lifts 62 tonnes [n1] (manual.pdf, p. 4) [3].", ["(manual.pdf, p. 4)", "[3]"]),
    ],
)
def test_a_report_marks_just_what_the_answer_marks(tmp_path, draft, doubts):
    _, session = two_sources(tmp_path, draft)
    tree = page(session)
    assert (texts(tree, ".answer .doubt"), texts(tree, "ul.warning bdi")) == (["unverified"], doubts)
    assert notebound("report", session)[1].count("**(unverified)**") == 1


def test_a_report_shows_the_sums_and_names_the_checks(tmp_path):
    folder = write_folder(tmp_path / "docs", {"crane.txt": CRANE})
    calls = [note("crane.txt", CRANE), call("calculate", expression="62 * 2")]
    scripted(folder, tmp_path / "out", calls, "Two lift 124 tonnes [n1].")
    assert "Calculated: 62 * 2 = 124, from source 1" in texts(page(tmp_path / "out"), "p")
    assert (
        "= 124[^1]\n\nCode found each quote in its source. Also checked: links,"
        in notebound("report", tmp_path / "out")[1]
    )


def test_fenced_code_stays_as_it_was_written(tmp_path):
    code = "rows[n1] = a<b\n\n[n2]\n"
    _, session = two_sources(tmp_path, f"It lifts [n1]:\n```python\n{code}```\nThat is all.")
    rendered = LexborHTMLParser(MarkdownIt().render(notebound("report", session)[1]))
    for tree in (page(session), rendered):
        assert [node.text() for node in tree.css("pre code")] == [code]


def test_a_notes_own_claim_is_marked_where_its_quote_does_not_hold_it(tmp_path):
    folder = write_folder(tmp_path / "docs", {"crane.txt": CRANE})
    scripted(folder, tmp_path / "out", [note("crane.txt", CRANE, "It lifts *90* tonnes.")], "[n1]")
    assert texts(page(tmp_path / "out"), ".answer li") == [f"It lifts *90* tonnes. unverified {CRANE} 1"]
    assert "tonnes. **(unverified)**" in notebound("report", tmp_path / "out")[1]


def test_a_quote_that_no_longer_holds_stands_out_and_gets_no_borrowed_context(tmp_path):
    folder, session = two_sources(tmp_path)
    (folder / "crane.txt").write_text("The crane lifts 26 tonnes.")
    tree = page(session)
    assert texts(tree, ".cite.fallen") == ["1: source changed"]
    assert texts(tree, "#source-1 blockquote") == [CRANE]
    assert "[^1] **(source changed)**" in notebound("report", session)[1]


def test_the_page_keeps_the_models_lists_and_tables(tmp_path):
    _, session = two_sources(
        tmp_path, "# Found\n\n| What | Source |\n|:--|--:|\n| **Crane** | [n1] |\n\n[n2]"
    )
    tree = page(session)
    assert texts(tree, "td strong") == ["Crane"] and texts(tree, "td .cite") == ["1"]
    assert texts(tree, ".answer li q") == [CULVERT]
    assert texts(tree, "h1") == ["What happened?"]


def test_a_survey_shows_its_notes_and_folds_when_asked(docs, out):
    answer = research("Summarise", docs, out, "mock", token_limit=2000)
    tree = page(out, "--notes")
    assert texts(tree, ".answer q") == [citation.quote for citation in answer.citations]
    sizes = [reply["context_tokens"] for reply in events(out, "model_reply")]
    drawn = re.findall(r"V(\d+)h1", tree.css_first("path.sizes").attributes["d"])
    assert [2000 - int(y) for y in drawn] == sizes
    assert tree.css_first("path.folds").attributes["d"].count("M") == len(events(out, "compacted")) > 0
    assert len(tree.css("#notes li")) == len(events(out, "note_added"))


@pytest.mark.parametrize("steps", [5, None])
def test_notes_are_handed_on_only_when_asked_for_and_then_the_present_ones(docs, out, steps):
    write_folder(out, {"notes.md": "Deleted thought.\n"})
    research("Summarise", docs, out, "mock", max_steps=steps)
    notes = out / "notes.md"
    notes.write_text(notes.read_text("utf-8").replace("Deleted", "Later"), "utf-8")

    for flags in ([], ["--notes"]):
        notebound("report", out, *flags, "--output", out.parent / "a.docx")
        word = " ".join(paragraph.text for paragraph in docx.Document(out.parent / "a.docx").paragraphs)
        for text in (page(out, *flags).html, notebound("report", out, *flags)[1], word):
            assert ("Deleted" in text, "Later thought" in text) == (False, bool(flags))


def test_a_stopped_run_says_so_and_shows_its_notes(docs, out):
    answer = research("Summarise", docs, out, "mock", max_steps=5)
    markdown = notebound("report", out)[1]
    assert "**Stopped.** The step limit of 5 was reached." in markdown
    assert f"“{answer.citations[0].quote}”[^1]" in markdown


def test_hostile_text_stays_text_in_the_page(tmp_path):
    tree = page(hostile(tmp_path))
    assert not tree.css("script, img, [onerror], .answer a") and len(tree.css("style")) == 1
    assert [link.attributes["href"][:20] for link in tree.css("a")] == ["docs/javascript%3Aal"]
    assert texts(tree, "h1") == texts(tree, "mark") == [HOSTILE]


def test_hostile_text_stays_text_in_markdown(tmp_path):
    markdown = notebound("report", hostile(tmp_path))[1]
    trusting = MarkdownIt("commonmark")
    trusting.validateLink = lambda url: True
    tree = LexborHTMLParser(trusting.render(markdown))
    assert not tree.css("script, img, pre, b")
    assert ["docs/javascript%3Aal" in link.attributes["href"] for link in tree.css("a")] == [True]
    assert texts(tree, "h1") == [HOSTILE]


@pytest.mark.parametrize("name", ["report.pdf", "out/notes.md"])
def test_a_wrong_output_is_refused(tmp_path, name):
    _, session = two_sources(tmp_path)
    notes = (session / "notes.md").read_bytes()
    assert notebound("report", session, "--output", tmp_path / name)[0] == 2
    assert (session / "notes.md").read_bytes() == notes


@pytest.mark.parametrize("name", ["a.md", "a.markdown", "a.html", "a.HTM", "a.docx"])
def test_a_report_replaces_an_earlier_one_but_no_edited_one_and_no_file_of_the_users(tmp_path, name):
    _, session = two_sources(tmp_path)
    output = tmp_path / name
    output.touch()
    assert [notebound("report", session, "--output", output)[0] for _ in range(2)] == [0, 0]

    def edit():
        if name != "a.docx":
            return output.write_bytes(output.read_bytes().replace(b"62", b"63"))
        document = docx.Document(output)
        document.add_paragraph("I agree.")
        return document.save(output)

    for write in (edit, lambda: output.write_text("# My thesis\n"), lambda: docx.Document().save(output)):
        write()
        own = output.read_bytes()
        status, _, error = notebound("report", session, "--output", output)
        assert (status, "did not write it" in error, output.read_bytes()) == (2, True, own)


@pytest.mark.parametrize("question", ["What does the crane lift?", "Who painted the lighthouse?"])
def test_every_format_says_that_only_some_documents_were_searched(tmp_path, question):
    folder, session = two_sources(tmp_path)
    research(question, folder, session, scope=["crane.txt"])
    notebound("report", session, "--output", tmp_path / "a.docx")
    word = "\n".join(paragraph.text for paragraph in docx.Document(tmp_path / "a.docx").paragraphs)

    for text in (notebound("report", session)[1], page(session).css_first("article").text(), word):
        assert "Looked only in: crane.txt." in text


def test_inline_code_with_brackets_shows_no_backslashes_in_markdown(tmp_path):
    _, session = two_sources(tmp_path, r"It lifts [n1] when `rows[i] < C:\top`.")
    rendered = LexborHTMLParser(MarkdownIt().render(notebound("report", session)[1]))
    assert r"when rows[i] < C:\top." in rendered.text()
