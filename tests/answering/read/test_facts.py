import pytest
from support.documents import make_pdf
from support.folders import write_files
from support.papers import FINDING, FRONT, TITLE, paper

from notebound import research

ENDING = "Conclusions\n\nWind matters more than the tide.\n\nContributions\n\nPer Aas wrote the paper."
MASTHEAD = "Fjord Letters 2021, 4:12\ndoi:10.5555/fjord.2021.7\nReceived: 9 June 2020"


@pytest.fixture
def ask(tmp_path):
    front = "Liv Ek, Tor Ruud\nUniversity of Oslo\n\nAbstract\nKelp calms waves."
    folder = paper(tmp_path / "docs/b.pdf", "doi:10.5555/kelp.1", "Kelp forests and waves", front).parent
    first_page = f"{TITLE}\n\n{FRONT.replace('Aas', 'Aas1,2')}\n\n{MASTHEAD}"
    make_pdf(folder / "a.pdf", [first_page, f"Results\n\n{FINDING}", ENDING])
    return lambda question: research(question, folder=folder, output=tmp_path / "out", meaning="off")


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Who wrote the tidal mixing paper?", "Kari Møe, Per Aas"),
        ("authors of the Ek paper", "Liv Ek, Tor Ruud"),
        ("What is the DOI of the Møe paper?", "10.5555/fjord.2021.7"),
        ("When was the Møe paper published?", "2021"),
        ("Which journal was Møe 2021 in?", "Fjord Letters"),
        ("What is the title of the Møe paper?", TITLE),
    ],
)
def test_a_papers_reference_is_quoted_from_its_first_page(ask, question, value):
    answer = ask(question)

    assert (answer.sure, answer.value, answer.citations[0].page) == (True, value, 1)
    assert not answer.unverified


@pytest.mark.parametrize("question", ["What did Møe 2021 conclude?", "What did Møe et al. find?"])
def test_what_it_concludes_is_under_its_conclusions(ask, question):
    assert ask(question).citations[0].quote == "Wind matters more than the tide."


def test_with_no_conclusions_it_is_not_sure(ask):
    assert not ask("What did the Ek paper conclude?").sure


@pytest.mark.parametrize(
    "question",
    ["Who are the authors?", "Who wrote the software in the Møe paper?", "DOI of the Møe paper's data"],
)
def test_a_question_about_more_than_the_paper_or_about_several_is_searched_for(ask, question):
    assert ask(question).value not in ("Kari Møe, Per Aas", "Liv Ek, Tor Ruud", "10.5555/fjord.2021.7")


CONTRACT = """Supply Agreement

This Agreement is made on 3 May 2021 between Oak Timber Ltd and Fenwick Boats LLC.

1. Goods. Oak supplies planks, and Fenwick pays for them within 30 days of each delivery.

2. Ending. Either party may end this Agreement on notice.

By: /s/ Ada Quill
Title: Director

By: /s/ Bram Oster
Title: Manager
"""


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Who are the parties?", ["Oak Timber", "Fenwick Boats"]),
        ("Who signed it?", ["Ada Quill", "Bram Oster"]),
    ],
)
def test_a_contract_says_who_its_parties_are_and_who_signed(tmp_path, question, names):
    answer = research(question, folder=write_files(tmp_path / "deal", {"supply.txt": CONTRACT}))

    assert answer.sure
    assert all(name in answer.value for name in names)
