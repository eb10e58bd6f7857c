"""Each service alone, against a server that follows its documented API."""

import asyncio
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.scholar import ALL, feed
from support.web import Reply, as_json, redirect

from notebound.base.config.settings import Settings
from notebound.documents.text.reference import Author
from notebound.errors import UsageError
from notebound.gate import Denied
from notebound.gate.network import NetworkGate
from notebound.outside.scholar.literature import open_services
from notebound.outside.scholar.query import words_of
from notebound.outside.web.client import Client, Limits, WebError

IDS = {"doi": "10.5555/Fox(2021)<1>;2-#", "arxiv": "2103.00001", "pmid": "3101", "pmcid": "PMC7001"}
each_service = pytest.mark.parametrize("name", ALL)


def opened(services, name, keys=None, **limits):
    client = Client(NetworkGate([services.publisher.host]), Limits(**limits))
    return next(one for one in open_services(client, (keys or {}).get) if one.terms.setting == f"{name}_url")


def search(service, text, page=1):
    return asyncio.run(service.search(words_of(text), page))


def fox(services, **facts):
    return services.add("Winter diet of arctic foxes", "Foxes ate lemmings (p<0.05 & n>9).", **IDS | facts)


def numbered(services, count, **facts):
    for n in range(count):
        services.add(f"Owl survey {n}", doi=f"10.5555/owl{n}", arxiv=f"2104.{n:05}", pmid=f"40{n}", **facts)


@each_service
def test_a_record_gives_the_works_reference_and_abstract(services, name):
    fox(services, pages=["Text."], body="Text.")
    (work,) = search(opened(services, name), "What is the diet of Arctic-foxes?").works
    assert (work.reference.title, work.reference.year) == ("Winter diet of arctic foxes", 2021)
    assert work.reference.authors == (Author("Møe", "Kari"), Author("Aas", "Jon"))
    assert work.abstract.endswith("Foxes ate lemmings (p<0.05 & n>9).")
    assert work.name == "doi:10.5555/fox(2021)<1>;2-#"
    assert work.copies and not work.reference.retracted


@each_service
def test_pages_follow_each_other_to_the_end(services, name):
    numbered(services, 23)
    pages = [search(opened(services, name), "owl", page) for page in (1, 2, 3)]
    assert [page.more for page in pages] == [True, True, False]
    assert [w.reference.title for page in pages for w in page.works] == [f"Owl survey {n}" for n in range(23)]


@each_service
def test_nothing_found_is_no_error(services, name):
    fox(services)
    service = opened(services, name)
    assert search(service, "walrus").works == []
    assert asyncio.run(service.find({"doi": "10.5555/none", "arxiv": "2001.99999"})) is None


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("openalex", "doi pmid"),
        ("crossref", "doi"),
        ("arxiv", "arxiv"),
        ("europepmc", "doi pmid pmcid"),
        ("semanticscholar", "doi arxiv pmid pmcid"),
    ],
)
def test_a_work_is_found_by_each_identifier_that_the_service_knows(services, name, kinds):
    fox(services)
    for kind in kinds.split():
        value = IDS[kind].lower() if kind == "doi" else IDS[kind]
        assert asyncio.run(opened(services, name).find({kind: value})).ids[kind] == value


@pytest.mark.parametrize("name", ["openalex", "crossref", "arxiv", "europepmc"])
def test_a_retraction_is_read(services, name):
    fox(services, retracted_at=[name])
    assert search(opened(services, name), "foxes").works[0].reference.retracted


@pytest.mark.parametrize("name", ["openalex", "crossref", "europepmc", "semanticscholar"])
def test_citations_are_followed_both_ways(services, name):
    older = services.add("Lemming cycles", doi="10.5555/older", pmid="1")
    numbered(services, 12, cites=[fox(services, cites=[older])])
    service = opened(services, name)
    ids = search(service, "foxes").works[0].ids
    assert [work.name for work in asyncio.run(service.linked(ids, "references", 1)).works] == [
        "doi:10.5555/older"
    ]
    pages = [asyncio.run(service.linked(ids, "cited_by", page)) for page in (1, 2)]
    expected = [(0, False), (0, False)] if name == "crossref" else [(10, True), (2, False)]
    assert [(len(page.works), page.more) for page in pages] == expected


def test_a_reference_list_that_the_publisher_withholds_is_empty(services):
    services.fail("semanticscholar", reply=as_json({"data": None, "citingPaperInfo": {}}))
    linked = opened(services, "semanticscholar").linked({"doi": "10.5555/x"}, "references", 1)
    assert asyncio.run(linked).works == []


@pytest.mark.parametrize(
    "licence",
    [
        {"URL": "https://publisher.example/tdm"},
        {"URL": "https://creativecommons.org/x", "start": {"timestamp": 9e12}},
    ],
)
def test_a_publishers_link_is_no_open_copy_without_an_open_licence_in_force(services, licence):
    link = {"URL": f"{services.publisher.url}/a.pdf", "content-type": "application/pdf"}
    record = {"DOI": "10.5555/x", "issued": {"date-parts": [[None]]}, "link": [link], "license": [licence]}
    services.fail("crossref", reply=as_json({"message": record}))
    assert asyncio.run(opened(services, "crossref").find({"doi": "10.5555/x"})).copies == ()


@settings(max_examples=12)
@given(st.text(' ab:"()[]*?~|!&=#%+-\\,éANDORT', min_size=1).filter(words_of))
@example('fox ANDNOT au:"Aas" OR (SRC:PPR) & rows=9999 filter=x* ~y')
@example("AND OR NOT")
def test_a_users_words_are_never_syntax(services, text):
    for name in ALL:
        assert search(opened(services, name), text).works == []


@each_service
@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply("Bad gateway", status=502), "answered 502. Try again later"),
        (Reply("<html>Sign in to the Wi-Fi</html>", "text/html"), "URL"),
        (Reply(""), "URL"),
        (Reply('{"a": ' + "[" * 100_000), "URL"),
        (Reply('<?xml version="1.0" encoding="none"?><feed/>'), "URL"),
        (as_json({"error": "Bad", "message": "No such field"}, 400), r"400 \(No such field\)"),
    ],
)
def test_a_failure_is_named_and_never_taken_for_no_results(services, name, reply, said):
    services.fail(name, reply=reply)
    with pytest.raises(WebError, match=said):
        search(opened(services, name), "foxes")
    assert len(services.sites[name].requests) == (3 if reply.status == 502 else 1)


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("europepmc", as_json({"errCode": 404, "errMsg": "Invalid page size"})),
        ("arxiv", feed(["<id>http://arxiv.org/api/errors#x</id><summary>Invalid page size</summary>"], 1)),
    ],
)
def test_an_error_with_the_status_200_is_an_error(services, name, reply):
    services.fail(name, reply=reply)
    with pytest.raises(WebError, match="Invalid page size"):
        search(opened(services, name), "foxes")


@each_service
def test_a_passing_fault_is_tried_again(services, name):
    fox(services)
    services.fail(name, reply=[Reply(status=429, headers={"Retry-After": "0"}), Reply(status=503)])
    assert len(search(opened(services, name), "foxes").works) == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_kept_by_later_runs_too(services, as_date):
    wait = formatdate(time.time() + 3600, usegmt=True) if as_date else "3600"
    services.fail("openalex", reply=[Reply(status=429, headers={"Retry-After": wait})])
    for _ in range(2):
        with pytest.raises(WebError, match=r"no request until .* OPENALEX_API_KEY"):
            search(opened(services, "openalex"), "foxes")
    assert len(services.sites["openalex"].requests) == 1
    assert search(opened(services, "openalex", {"OPENALEX_API_KEY": "a-new-key"}), "foxes").works == []


def test_openalex_still_gives_single_works_when_its_budget_for_searches_is_spent(services):
    fox(services)
    services.fail("openalex", reply=[Reply(status=429, headers={"Retry-After": "3600"})])
    service = opened(services, "openalex")
    with pytest.raises(WebError, match="no request until"):
        search(service, "foxes")
    assert asyncio.run(service.find({"pmid": "3101"})).reference.title == "Winter diet of arctic foxes"


def test_an_expression_of_concern_is_named_and_keeps_an_answer_from_being_sure(services):
    fox(services, concern=True)
    answer = services.ask("What did arctic foxes eat in winter?")
    assert answer.citations[0].reference.caveats[0] == "expression of concern"
    assert not answer.sure and "issued an expression of concern" in answer.text


def gaps(services, name):
    return [later - earlier for earlier, later in pairwise(services.sites[name].pages.times)]


def test_crossrefs_advertised_limit_is_kept(services):
    limit = {"x-rate-limit-limit": "4", "x-rate-limit-interval": "1s"}
    services.fail("crossref", reply=[as_json({"message": {"total-results": 0, "items": []}}, **limit)])
    search(opened(services, "crossref"), "foxes"), search(opened(services, "crossref"), "owls")
    assert gaps(services, "crossref")[0] >= 0.25


@pytest.mark.slow
def test_a_short_retry_after_is_waited_out(services):
    services.fail("semanticscholar", reply=[Reply(status=429, headers={"Retry-After": "2"})])
    assert search(opened(services, "semanticscholar"), "foxes").works == []
    assert gaps(services, "semanticscholar")[0] >= 2


@pytest.mark.slow
@pytest.mark.parametrize(("name", "pause"), [("arxiv", 3), ("semanticscholar", 1)])
def test_two_runs_at_once_keep_the_services_pause(paced_services, name, pause):
    async def both():
        await asyncio.gather(*(opened(paced_services, name).search([word], 1) for word in ("fox", "owl")))

    asyncio.run(both())
    assert gaps(paced_services, name)[0] >= pause


def test_a_service_that_hangs_is_waited_for_once(services):
    site = services.sites["openalex"]
    site.pages = {"/works": site.stall}
    service = opened(services, "openalex", seconds=0.3)
    with pytest.raises(WebError, match="took more than"):
        search(service, "foxes")
    asked = site.connections
    with pytest.raises(WebError, match="took more than"):
        search(service, "owls")
    assert site.connections == asked


def test_a_service_cannot_redirect_to_another_host(services):
    services.fail("openalex", reply=redirect(f"{services.publisher.url}/works"))
    with pytest.raises(Denied, match="redirects elsewhere"):
        search(opened(services, "openalex", {"OPENALEX_API_KEY": "secret-key"}), "foxes")
    assert services.publisher.connections == 0


def test_a_doi_cannot_lead_to_another_route(services):
    for name in ("openalex", "crossref", "semanticscholar"):
        assert asyncio.run(opened(services, name).find({"doi": "10.5555/../../x?y=1"})) is None
        (request,) = services.sites[name].requests
        assert "10.5555" in request.path and "/.." not in request.path and "y" not in request.query


def test_an_address_that_is_no_url_names_its_setting(services):
    Settings().set("arxiv_url", "localhost")
    with pytest.raises(UsageError, match="arxiv_url"):
        opened(services, "arxiv")
