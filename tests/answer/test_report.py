import re

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from support.reports import CRANE, CULVERT, HOSTILE, hostile, notebound, two_sources
from support.sessions import events

from notebound import research


def page(session):
    assert notebound("report", session, "--output", session.parent / "report.html")[0] == 0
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
    draft = "1. It lifts 62 tonnes [n1], not 1.\n2. It fell 62 times [n2] [n9]. See https://example.org/a."
    _, session = two_sources(tmp_path, draft)
    tree = page(session)
    first, second = (texts(item, ".doubt") for item in tree.css(".answer li"))
    assert first == ["1 unverified"]
    assert second == ["62 unverified", "unverified", "https://example.org/a unverified"]
    assert "n9: there is no such note" in texts(tree, "ul.warning li")
    assert notebound("report", session)[1].count("**(unverified)**") == 4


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


def test_a_survey_shows_its_notes_steps_and_folds(docs, out):
    answer = research("Summarise", docs, out, "mock", token_limit=2000)
    tree = page(out)
    assert texts(tree, ".answer q") == [citation.quote for citation in answer.citations]
    sizes = [reply["context_tokens"] for reply in events(out, "model_reply")]
    drawn = re.findall(r"V(\d+)h1", tree.css_first("path.sizes").attributes["d"])
    assert [2000 - int(y) for y in drawn] == sizes
    assert tree.css_first("path.folds").attributes["d"].count("M") == len(events(out, "compacted")) > 0
    assert len(tree.css("#steps li")) == len(sizes)
    assert len(tree.css("#notes li")) == len(events(out, "note_added"))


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
