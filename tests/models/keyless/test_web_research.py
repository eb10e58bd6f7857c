import pytest
from support.web import Reply, searxng, serving

from notebound import research
from notebound.base.config.settings import Settings

QUESTION = "When did the Kestrel viaduct open to traffic?"
FACT = "The Kestrel viaduct opened to traffic in 1932."
PADDING = "The valley has mild winters and many orchards. " * 100


@pytest.fixture
def site(monkeypatch):
    monkeypatch.delenv("BRAVE_API_KEY", raising=False)
    pages = {f"/{name}": PADDING for name in "abcdefg"}
    pages |= {"/fact": f"{PADDING}{FACT} {PADDING}", "/gone": Reply(status=404)}
    with serving(pages) as site:
        Settings().set("searxng_url", site.url)
        yield site


def ask(site, *found, question=QUESTION, **options):
    site.pages["/search"] = searxng(*(f"{site.url}/{name}" for name in found))
    return research(question, web=True, allow_hosts=[site.host], **options)


def cited(answer):
    return [(citation.source.rpartition("/")[2], citation.quote) for citation in answer.citations]


@pytest.mark.parametrize("limit", [2000, 16000])
def test_it_quotes_the_page_that_answers(site, limit):
    answer = ask(site, "gone", "a", "fact", "b", token_limit=limit)
    assert (answer.status, cited(answer)) == ("answered", [("fact", FACT)])
    assert "the web pages" in answer.text
    assert "/b" not in site.paths


def test_it_reads_on_when_the_first_results_do_not_answer(site):
    assert cited(ask(site, "a", "gone", "b", "fact")) == [("fact", FACT)]


@pytest.mark.parametrize("limit", [1000, 2000, 16000])
def test_it_declines_when_no_page_answers(site, limit):
    answer = ask(site, "gone", *"abcdefg", token_limit=limit)
    assert (answer.status, answer.citations, answer.unverified) == ("not_found", [], [])
    assert 4 <= len(site.paths) == len(set(site.paths)) <= 7


def test_it_reads_the_page_that_the_question_names_and_searches_nothing(site):
    assert cited(ask(site, question=f"According to {site.url}/fact, {QUESTION}")) == [("fact", FACT)]
    assert site.paths == ["/fact"]


def test_it_says_why_it_could_not_search(site):
    Settings().set("searxng_url", None)
    answer = ask(site)
    assert answer.status == "error"
    assert "notebound set searxng_url" in answer.text


def test_the_question_stays_on_this_machine_when_the_documents_answer(site, tmp_path):
    (tmp_path / "history.txt").write_text(FACT)
    assert cited(ask(site, "fact", folder=tmp_path)) == [("history.txt", FACT)]
    assert site.connections == 0


def test_it_turns_to_the_web_when_the_documents_do_not_answer(site, tmp_path):
    (tmp_path / "valley.txt").write_text(PADDING)
    answer = ask(site, "fact", folder=tmp_path)
    assert cited(answer) == [("fact", FACT)]
    assert "the web pages" in answer.text


def test_launches_of_one_step_each_make_the_same_requests(site):
    statuses = [ask(site, "a", "fact", max_steps=1).status for _ in range(4)]
    assert statuses == ["stopped"] * 3 + ["answered"]
    assert sorted(site.paths) == ["/a", "/fact", "/search"]


def test_work_on_the_web_is_not_resumed_without_the_web(site, docs):
    left = ask(site, "fact", folder=docs, max_steps=2)

    answer = research(QUESTION, docs)

    assert (answer.status, answer.session != left.session) == ("not_found", True)


def test_a_search_service_that_is_down_is_an_error_and_the_search_is_made_on_resuming(site):
    site.pages["/search"] = Reply(status=503)
    failed = research(QUESTION, web=True, allow_hosts=[site.host])
    assert failed.status == "error" and "503" in failed.text

    answer = ask(site, "fact")
    assert (cited(answer), answer.session) == ([("fact", FACT)], failed.session)
