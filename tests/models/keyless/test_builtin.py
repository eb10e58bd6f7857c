import pytest
from support.folders import write_files
from support.sessions import FACTS

from notebound import research
from notebound.documents.library import Library

FILMS = {
    "film.md": "# The Salt Road\n\nThe Salt Road is a 1974 film directed by Ilse Marwick.\n",
    "director.md": "# Ilse Marwick\n\nIlse Marwick (born 1931 in Tromsø) made documentaries.\n",
    "other.md": "# Oren Vale\n\nOren Vale (born 1940 in Cork) is a sculptor.\n",
}
CHAIN = "Where was the director of The Salt Road born?"
FERRIES = {
    "times.txt": "The night ferry leaves at 22:00. The morning ferry leaves when it is full.",
    "fares.txt": "Tickets for the night ferry are sold until it leaves.",
}


def test_a_chain_is_quoted_in_its_order(tmp_path):
    answer = research(CHAIN, folder=write_files(tmp_path / "films", FILMS))
    assert [citation.source for citation in answer.citations[:2]] == ["film.md", "director.md"]
    assert all(citation.quote in answer.text for citation in answer.citations)


def test_the_notes_hold_the_finding_and_no_near_miss(tmp_path, out):
    research(
        "When does the night ferry leave?", folder=write_files(tmp_path / "ferries", FERRIES), output=out
    )
    lines = (out / "notes.md").read_text("utf-8").splitlines()
    assert "22:00" in lines[0]
    assert all(line.startswith(tuple(FERRIES)) for line in lines)


def test_one_step_a_launch_gives_the_same_answer(tmp_path, out):
    folder = write_files(tmp_path / "ferries", FERRIES)
    question = "When does the night ferry leave?"
    launches = [
        research(question, folder=folder, output=out, max_steps=1, token_limit=2000) for _ in range(3)
    ]
    assert [answer.status for answer in launches] == ["stopped", "stopped", "answered"]
    assert launches[-1].text == research(question, folder=folder).text


def test_a_decline_says_what_was_searched_and_shows_the_nearest_miss(docs):
    answer = research("What is the salary of the crane driver's apprentice?", folder=docs)
    assert (answer.status, list(answer.citations)) == ("not_found", [])
    assert "Searched for: salary, crane, driver, apprentice" in answer.text
    assert "The nearest places to open:\n- file_1.txt, line" in answer.text


def test_a_question_about_the_folder_gets_a_survey(docs):
    answer = research("What is in this folder?", folder=docs, token_limit=2000)
    assert [citation.quote for citation in answer.citations] == FACTS


@pytest.mark.parametrize("filler", ["and so on ", "很长的句子"])
def test_long_quotes_fit_a_small_limit(tmp_path, filler):
    files = {f"{n}.txt": f"The night ferry leaves at 2{n}:00 {filler * 95}." for n in range(4)}
    answer = research("night ferry leaves", folder=write_files(tmp_path / "long", files), token_limit=2000)
    assert answer.status == "answered"
    assert "leaves at 2" in answer.citations[0].quote


def test_a_failed_search_is_an_error_however_often_it_fails_and_is_tried_again(tmp_path, out, monkeypatch):
    def fail(*_, **__):
        raise OSError("the disk is failing")

    asked = "When does the night ferry leave?", write_files(tmp_path / "ferries", FERRIES), out
    with monkeypatch.context() as broken:
        broken.setattr(Library, "search", fail)
        answers = [research(*asked) for _ in range(8)]
    assert {(each.status, "the disk is failing" in each.text) for each in answers} == {("error", True)}
    assert "22:00" in research(*asked).citations[0].quote
