import re

import pytest
from support.documents import make_pdf
from support.sessions import events, results, write_folder

from notebound import Agent, ScriptedModel, call, research

ROW = "Operating income was 1,900 in all."
HANDBOOK = "# Handbook\n\nWelcome.\n\n## Leave\n\nTwenty days.\n\n### Sick leave\n\nTen days.\n\n"
HANDBOOK += "## Pay\n\nMonthly.\n"


@pytest.fixture
def docs(tmp_path):
    files = {"handbook.md": HANDBOOK, "ACME_1.txt": "Acme sells rope.", "old/acme_2.txt": "Acme sold tar."}
    folder = write_folder(tmp_path / "docs", files | {"bolt.txt": "Bolt sells\nrope and tar.\n"})
    make_pdf(folder / "report.pdf", ["A cover.", ROW, "Ships came in.", ROW, "Gulls went out."])
    return folder


def told(docs, out, *calls, **options):
    research("Look.", docs, out, ScriptedModel(calls), max_steps=len(calls), **options)
    return [result["text"] for result in results(out)]


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ({"path": "report.pdf", "page": 3}, "Ships came in."),
        ({"path": "rep*", "page": "3-5"}, f"Ships came in. [page 4] {ROW} [page 5] Gulls went out."),
        ({"path": "handbook.md", "section": "leave"}, "Leave Twenty days. Sick leave Ten days."),
        ({"path": "handbook.md", "line": "3-5"}, "Welcome. Leave"),
        ({"path": "handbook.md", "line": 13}, "Pay Monthly."),
    ],
)
def test_a_read_gives_what_was_asked_for_and_no_more(docs, out, wanted, words):
    (text,) = told(docs, out, call("read_file", **wanted))

    assert text.partition(":\n")[2].split() == words.split()


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ({"page": 6}, "has 5 pages"),
        ({"page": "5-2"}, "no number or range"),
        ({"section": "Tax"}, "no section"),
    ],
)
def test_a_stretch_that_is_not_there_is_named(docs, out, wanted, cause):
    assert cause in told(docs, out, call("read_file", path="report.pdf", **wanted))[0]


def test_long_pages_are_read_on_by_offset_and_nothing_is_lost(docs, out):
    make_pdf(docs / "long.pdf", [f"Berth {n} was dredged in the spring." for n in range(300)])

    def read_on(context):
        last = " ".join(r.text for _, r in context.steps[-1].pairs()) if context.steps else "offset=0"
        offset = re.search(r"offset=(\d+)", last)
        return call("read_file", path="long.pdf", page="11-200", offset=offset[1]) if offset else "All read."

    research("Look.", docs, out, ScriptedModel([read_on] * 30), token_limit=3000, max_steps=30)

    pages = [result["text"] for result in results(out)]
    assert len(pages) > 1
    assert re.findall(r"(\d+) was", " ".join(pages)) == [str(n) for n in range(10, 200)]


def test_an_outline_gives_the_sections_with_their_places(docs, out):
    lines = told(docs, out, call("outline", path="handbook.md"))[0].splitlines()

    assert lines[1:] == [
        "Handbook (line 1)",
        "  Leave (line 5)",
        "    Sick leave (line 9)",
        "  Pay (line 13)",
    ]


def test_grep_gives_every_match_with_its_place_even_across_a_line_break(docs, out):
    figures, words = told(docs, out, call("grep", pattern=r"\d,\d{3}"), call("grep", pattern="SELLS rope"))

    assert figures.splitlines() == [f"report.pdf, page 2: {ROW}", f"report.pdf, page 4: {ROW}"]
    assert words.splitlines() == [
        "ACME_1.txt, line 1: Acme sells rope.",
        "bolt.txt, line 1: Bolt sells rope and tar.",
    ]


def test_grep_pages_its_matches_and_names_a_broken_pattern(docs, out):
    (docs / "log.txt").write_text("".join(f"buoy {n}\n" for n in range(50)))
    calls = call("grep", pattern="buoy"), call("grep", pattern="buoy", offset=40), call("grep", pattern="(")

    first, second, broken = told(docs, out, *calls)

    assert first.endswith("buoy 39\n[More: offset=40]") and second.startswith("log.txt, line 41: buoy 40")
    assert "no regex" in broken


@pytest.mark.parametrize(
    "tool",
    [
        {"name": "list_files"},
        {"name": "search", "query": "Acme rope tar"},
        {"name": "grep", "pattern": "rope|tar"},
    ],
)
def test_a_glob_works_wherever_a_path_does(docs, out, tool):
    arguments = {key: value for key, value in tool.items() if key != "name"}
    text, nothing = told(docs, out, *(call(tool["name"], path=p, **arguments) for p in ("ACME_*", "ZED_*")))

    assert "ACME_1.txt" in text and "old/acme_2.txt" in text and "bolt" not in text
    assert "no document at ZED_*" in nothing


def test_the_users_own_tool_takes_the_place_of_an_extra_of_that_name(docs, out):
    def grep(pattern: str) -> str:
        """Mine."""
        return "My own."

    assert told(docs, out, call("grep", pattern="a"), tools=[grep]) == ["My own."]


@pytest.mark.parametrize(
    ("before", "source", "page"),
    [
        ([call("read_file", path="report.pdf", page=4)], "report.pdf", 4),
        ([call("read_file", path="report.pdf", page=p) for p in (4, 2, 5)], "report.pdf", 2),
        ([], "report.pdf, page 4", 4),
        ([], "report.pdf (p. 5)", 2),
    ],
)
def test_words_that_stand_on_two_pages_are_cited_where_they_were_read(docs, out, before, source, page):
    told(docs, out, *before, call("add_note", text="Income", source=source, quote="1,900"))

    note = events(out, "note_added")[0]["note"]
    assert (note["source"], note["place"]["page"], note["quote"]) == ("report.pdf", page, ROW)


def test_a_fold_says_which_pages_were_read_and_which_of_them_were_noted(docs, out):
    def fold(context):
        agent.compact()
        return call("list_files")

    reads = [call("read_file", path="report.pdf", page=page) for page in (2, "4-5")]
    note = call("add_note", text="", source="report.pdf", quote="Gulls went out.")
    agent = Agent(docs, output=out, model=ScriptedModel([*reads, note, fold, "Gulls went out [n1]."]))
    agent.run("Look.")

    summary = events(out, "compacted")[0]["summary"]
    assert "Read and noted: report.pdf pages 4-5\nRead, nothing noted: report.pdf page 2" in summary


def test_recall_gives_a_phrase_in_its_whole_sentence(docs, out):
    sentence = "After long talks the harbour board agreed to a\nlower mooring fee for all visiting yachts."
    (docs / "minutes.txt").write_text(
        "The mooring was inspected. " * 30 + f"\n\n{sentence}\n\n" + "Rain. " * 60
    )

    recalled = told(
        docs, out, call("read_file", path="minutes.txt"), call("recall", query="a lower mooring")
    )[1]

    assert recalled.endswith(") " + " ".join(sentence.split()))
