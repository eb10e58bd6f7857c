import pytest
from support.documents import make_pdf
from support.scholar import ALL, paced_services, services  # noqa: F401 - fixtures
from support.web import searxng

from notebound import Agent
from notebound.base.config.settings import Settings
from notebound.models.keyless.literature_request import request_of

# ruff: noqa: F811 - a fixture is named again as a parameter
TITLE = "Winter diet of arctic foxes"
ABSTRACT = "We studied the share of lemmings in the food of a small predator."
FACT = "Lemmings made up 62% of the winter diet of arctic foxes."
METHOD = "The scats were collected in March at 14 dens."
QUESTION = "What share of the winter diet of arctic foxes is lemmings?"
DOI = "10.5555/fox"


def fox(services, **facts):
    services.add("Winter tyres", "Studded tyres wear roads in winter.", doi="10.5555/tyres", year=1999)
    return services.add(TITLE, ABSTRACT, doi=DOI, pages=[METHOD, FACT], **facts)


def best(answer):
    return answer.citations[0].quote, answer.citations[0].work


@pytest.mark.parametrize("limit", [1000, 2000, 16000])
def test_it_quotes_the_full_text_of_the_paper_that_answers(services, limit):
    fox(services)
    answer = services.ask(QUESTION, token_limit=limit)
    assert best(answer) == (FACT, "Møe and Aas 2021, p. 2")
    assert answer.sure and "Quoted from the literature" in answer.text


def test_it_needs_no_workspace_and_warns_on_stderr(services, cli):
    fox(services)
    services.fail("arxiv")
    status, out, err = cli("run", QUESTION, "-p", *services.flags)
    assert status == 0 and FACT in out and "arXiv is left out" in err


def test_a_program_is_warned_through_logging(services, caplog):
    fox(services)
    services.fail("arxiv")
    assert services.ask(QUESTION).sure and "arXiv is left out" in caplog.text


def test_an_answer_from_a_retracted_paper_is_not_sure(services):
    fox(services, retracted_at=["crossref"])
    answer = services.ask(QUESTION)
    assert not answer.sure and answer.text.startswith(
        "Not sure. Møe and Aas 2021: this paper has been retracted"
    )


def test_papers_that_differ_give_no_sure_answer(services):
    fox(services)
    services.add("Arctic foxes in Greenland", FACT.replace("62", "18"), doi="10.5555/b", authors=["Ane Lund"])
    answer = services.ask(QUESTION)
    assert not answer.sure and "62%" in answer.text and "18%" in answer.text
    assert "Only the abstract was read of: Lund 2021" in answer.text


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("How deep do walruses dive?", "No paper was found"),
        ("Who manufactures snowmobile tyres in Finland?", "do not seem"),
    ],
)
def test_it_declines_and_names_the_service_that_was_silent(services, question, said):
    fox(services)
    services.fail("openalex")
    answer = services.ask(question)
    assert answer.status == "not_found" and said in answer.text and "No answer from: OpenAlex" in answer.text


def test_with_every_service_down_it_fails_and_can_resume(services):
    fox(services)
    services.fail(*ALL)
    failed = services.ask(QUESTION)
    assert failed.status == "error" and "Semantic Scholar: It answered 503" in failed.text
    services.mend()
    answer = services.ask(QUESTION)
    assert (answer.session, best(answer)[0]) == (failed.session, FACT)


@pytest.mark.slow
@pytest.mark.parametrize("steps", [1, 2, 3, 4])
def test_it_resumes_after_any_step_and_fetches_nothing_twice(services, steps):
    fox(services)
    assert services.ask(QUESTION, max_steps=steps).status == "stopped"
    assert best(services.ask(QUESTION, max_steps=20))[0] == FACT
    assert services.publisher.paths == ["/2.pdf"]


def test_a_paper_that_is_named_is_read_and_nothing_is_searched(services):
    fox(services)
    assert METHOD in best(services.ask(f"In https://doi.org/{DOI}, when were the scats collected?"))[0]
    assert "A summary in the document's own words" in services.ask(f"Summarise {DOI}.").text
    assert "scats" not in services.sent


def test_a_follow_up_stays_with_the_paper(services):
    fox(services)
    services.add("Lynx food", ABSTRACT, doi="10.5555/later", cites=services.papers[1:], at=["openalex"])
    agent = Agent(**services.options)
    agent.run(QUESTION)
    assert best(agent.run("When were its scats collected?"))[0].endswith(METHOD)
    assert "Lynx food" in agent.run("Who cites it?").text
    assert "scats" not in services.sent


@pytest.mark.parametrize(
    ("question", "listed"),
    [
        (f"Which papers cite {DOI}?", "later | RETRACTED"),
        (f"Who has cited “{TITLE}”?", "later | RETRACTED"),
        (f"What does doi:{DOI} cite?", "Lemming cycles"),
        ("Find papers on lemming cycles", "Lemming cycles"),
    ],
)
def test_it_lists_papers_and_says_that_none_was_read(services, question, listed):
    paper = fox(services, cites=[services.add("Lemming cycles [n1] [all notes]", doi="10.5555/older")])
    services.add("Lynx food", doi="10.5555/later", cites=[paper], retracted_at=["openalex"])
    answer = services.ask(question)
    assert (answer.status, answer.sure, answer.unverified) == ("answered", False, [])
    assert listed in answer.text and "None was read" in answer.text and services.publisher.connections == 0


def test_it_does_not_list_another_papers_citations(services):
    fox(services)
    answer = services.ask("Who cites Summer diet of red foxes?")
    assert answer.status == "not_found" and "Give its DOI" in answer.text


def test_nothing_leaves_when_the_documents_answer_unless_the_literature_is_asked_for(services, tmp_path):
    fox(services)
    (tmp_path / "mine.txt").write_text(FACT.replace("62", "70"))
    assert "70%" in services.ask(QUESTION, folder=tmp_path).text and services.sent == "[]"
    answer = services.ask(f"According to the literature, {QUESTION}", folder=tmp_path)
    assert (best(answer)[0], answer.sure) == (FACT, True) and "literature" not in services.sent


def test_a_question_that_the_documents_leave_open_gets_the_closest_passages(services, tmp_path):
    fox(services)
    make_pdf(tmp_path / "budget.pdf", ["The Zeta budget is confidential."])
    answer = services.ask(QUESTION, folder=tmp_path)
    assert (best(answer)[0], answer.sure) == (FACT, False) and "zeta" not in services.sent.lower()


def test_the_web_comes_after_the_literature(services):
    site = services.publisher
    site.pages |= {"/search": searxng(f"{site.url}/page"), "/page": FACT}
    Settings().set("searxng_url", site.url)
    assert services.ask(QUESTION, web=True).citations[0].source == f"{site.url}/page"
    fox(services)
    assert best(services.ask(QUESTION, web=True)) == (FACT, "Møe and Aas 2021, p. 2")


@pytest.mark.parametrize(
    ("question", "wants", "subject", "is_explicit"),
    [
        ("What does the literature say about fox diets?", "answer", "fox diets?", True),
        ("Which papers mention lemmings?", "answer", "Which papers mention lemmings?", False),
        ("Who is named in the literature review?", "answer", "Who is named in the literature review?", False),
        ("Are there any recent studies on fox diets?", "papers", "fox diets", True),
        ("List the papers citing the Møe paper", "cited_by", "the Møe paper", False),
        ("What does the Møe paper cite?", "references", "the Møe paper", False),
    ],
)
def test_what_a_question_wants(question, wants, subject, is_explicit):
    request = request_of(question)
    assert (request.wants, request.subject, request.is_explicit) == (wants, subject, is_explicit)
