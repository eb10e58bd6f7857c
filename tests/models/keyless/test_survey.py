import pytest
from support.sessions import FACTS, events, note_lines, padded, write_folder

from notebound import Agent, research

SURVEY = "What do the documents say?"


def largest_request(session):
    return max(reply["context_tokens"] for reply in events(session, "model_reply"))


@pytest.mark.parametrize("model", ["mock", "builtin"])
def test_a_survey_notes_one_fact_of_each_document_and_folds_under_the_limit(docs, out, model):
    answer = research(SURVEY, docs, out, model, token_limit=2000)

    assert answer.status == "answered"
    assert [(c.source, c.quote) for c in answer.citations] == [
        (f"file_{n}.txt", f) for n, f in enumerate(FACTS, 1)
    ]
    assert len(note_lines(out)) == 7
    assert note_lines(out)[0].startswith("FILES: file_1.txt, file_2.txt")
    assert events(out, "compacted")
    assert largest_request(out) <= 2000
    for citation in answer.citations:
        assert citation.quote in (docs / citation.source).read_text().split("\n")[citation.line - 1]
        assert f"{citation.source}, line {citation.line}" in answer.text


@pytest.mark.slow
def test_600_documents_at_a_limit_of_2000_are_each_noted_once(tmp_path, out):
    files = {f"report {n:03}.txt": f"Depot {n} shipped {n * 7} crates of pears.\n" for n in range(600)}

    answer = research(SURVEY, write_folder(tmp_path / "docs", files), out, "mock", token_limit=2000)

    assert [citation.source for citation in answer.citations] == list(files)
    assert all(text.strip() in answer.text for text in files.values())
    listed = ", ".join(line for line in note_lines(out) if line.startswith("FILES:"))
    assert all(listed.count(name) == 1 for name in files)
    assert len(events(out, "model_reply")) < 2.3 * 600
    assert largest_request(out) <= 2000


def test_a_keyless_model_gets_2600_characters_as_one_page_at_a_limit_of_2000(tmp_path, out):
    text = (padded(FACTS[0], size=3000))[:2600]

    research(SURVEY, write_folder(tmp_path / "docs", {"a.txt": text}), out, "mock", token_limit=2000)

    (read,) = [result for result in events(out, "tool_ok") if result["tool"] == "read_note"]
    assert text in read["text"]


@pytest.mark.parametrize(
    "text", [padded(FACTS[0], size=1_000_000), "word " * 200_000, "x" * 1_000_000], ids="abc"
)
@pytest.mark.slow
def test_a_megabyte_in_one_document_or_one_line_stays_under_the_limit(tmp_path, out, text):
    files = {"big.txt": text, "small.txt": FACTS[1]}

    answer = research(SURVEY, write_folder(tmp_path / "docs", files), out, "mock", token_limit=2000)

    assert FACTS[1] in answer.text
    assert largest_request(out) <= 2000


def test_awkward_file_names_are_read_and_cited_like_any_other(tmp_path, out):
    names = ["a, b.txt", "re: plan.txt", " lead.txt", "港口报告.txt", "LOUD.TXT", "sub/deep/x [n1].md"]
    folder = write_folder(tmp_path / "docs", dict(zip(names, FACTS, strict=True)))

    research(SURVEY, folder, out, "mock", max_steps=7, token_limit=2000)
    answer = research(SURVEY, folder, out, "mock", token_limit=2000)

    assert {(c.source, c.quote) for c in answer.citations} == set(zip(names, FACTS, strict=True))
    assert not answer.unverified


def test_an_empty_folder_is_an_error(tmp_path, out):
    (tmp_path / "docs").mkdir()

    assert research(SURVEY, tmp_path / "docs", out, "mock").status == "error"


def test_the_answer_says_how_many_files_were_left_out(docs, out):
    (docs / "broken.pdf").write_bytes(b"%PDF-1.4 and nothing more")

    answer = research(SURVEY, docs, out, "mock")

    assert [file.source for file in answer.skipped] == ["broken.pdf"]
    assert "1 file was left out" in answer.text


def test_a_session_inside_the_documents_is_not_one_of_them(docs):
    answer = research(SURVEY, docs, docs / "session", "mock")

    assert len(answer.citations) == 6


def test_the_folder_may_be_a_single_file(docs, out):
    answer = research(SURVEY, docs / "file_2.txt", out, "mock")

    assert [(c.source, c.quote) for c in answer.citations] == [("file_2.txt", FACTS[1])]


def test_a_survey_as_a_follow_up_gives_only_its_own_quotes(docs, out):
    (docs / "file_1.txt").write_text(
        f"{FACTS[0]} The harbour crane is a tall harbour crane.\n\nTea is at four."
    )
    alone = research("Summarise these documents", docs, out / "alone")
    agent = Agent(docs, output=out / "later")
    assert "Tea" in agent.run("When is tea?").text

    later = agent.run("Summarise these documents")

    assert sorted(c.quote for c in later.citations) == sorted(c.quote for c in alone.citations)
