"""The servers here answer as each service's documentation says that it does."""

from pathlib import Path

import pytest
from support.web import Reply, as_json, html, play, redirect, searxng, serving

from notebound import call, decline
from notebound.base.config.settings import Settings
from notebound.gate.network import NetworkGate
from notebound.outside.web.client import Limits
from notebound.session.events import Blocked, ToolError
from notebound.tools.builtin.web import WebTools

KEY = "BSA-0123456789"
URLS = [f"https://result.test/{number}" for number in range(14)]
PATHS = {"searxng": "/search", "brave": "/web/search", "hub": "/api/models"}


def searxng_search(request):
    if request.query.get("format") != "json":
        return html("Results for people.")
    page = int(request.query["pageno"])
    return searxng(*URLS[10 * page - 10 : 10 * page] if request.query["q"] != "nothing" else [])


def brave_search(request):
    query, count, offset = request.query["q"], int(request.query["count"]), int(request.query["offset"])
    if request.headers["X-Subscription-Token"] != KEY:
        return as_json({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
    if len(query) > 400 or len(query.split()) > 50 or count > 20 or offset > 9:
        return as_json({"type": "ErrorResponse", "error": {"code": "VALIDATION"}}, 422)
    if query == "nothing":
        return as_json({"type": "search", "query": {"original": query}})
    snippet = "Tom &amp; <strong>Jerry</strong>"
    results = [{"url": url, "title": "T", "description": snippet} for url in URLS[count * offset :][:count]]
    more = count * (offset + 1) < len(URLS)
    return as_json({"type": "search", "query": {"more_results_available": more}, "web": {"results": results}})


def hub_search(request):
    if request.query.get("search") == "nothing":
        return as_json([])
    if request.query.get("cursor") == "abc":
        return as_json([{"id": "acme/small"}])
    first = {"id": "acme/big", "downloads": 1200, "likes": 7, "tags": ["en", "license:mit"]}
    return as_json([first], Link=f'<http://{request.headers["Host"]}{request.path}?cursor=abc>; rel="next"')


@pytest.fixture
def site(monkeypatch):
    hub = {f"/api/{kind}": hub_search for kind in ("models", "datasets", "spaces")}
    with serving({"/search": searxng_search, "/web/search": brave_search, **hub}) as site:
        monkeypatch.setenv("HF_ENDPOINT", site.url)
        monkeypatch.delenv("BRAVE_API_KEY", raising=False)
        Settings().set("brave_url", site.url)
        yield site


@pytest.fixture
def search(site, service, monkeypatch):
    if service == "searxng":
        Settings().set("searxng_url", site.url)
    monkeypatch.setenv("BRAVE_API_KEY", KEY)

    def search(query, seconds=20, **arguments):
        tools = WebTools(NetworkGate(["result.test", site.host]), Limits(seconds=seconds))
        name = "hf_search" if service == "hub" else "web_search"
        return play(call(name, query=query, **arguments), tools=[tools])[0]

    return search


def only(*services):
    return pytest.mark.parametrize("service", services)


@only("searxng", "brave")
def test_results_come_a_page_at_a_time(search, site):
    first, second = search("bridges & tunnels?"), search("bridges", page=2)
    assert list(first.leads + second.leads) == URLS
    assert first.text.endswith("[More: page=2]")
    assert site.requests[0].query["q"] == "bridges & tunnels?"


@only(*PATHS)
def test_an_empty_reply_says_so(search):
    assert search("nothing").text == "Nothing found."


@only(*PATHS)
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("Oops", status=502), "answered 502. Try again later"),
        (Reply(status=429, headers={"Retry-After": "3600"}), "rate limit or quota"),
        (html("Please log in."), "gave no search results"),
        (as_json({"error": "busy"}), "gave no search results"),
    ],
)
def test_a_failure_is_never_taken_for_no_results(search, site, service, reply, message):
    site.pages[PATHS[service]] = reply
    result = search("bridges")
    assert isinstance(result, ToolError) and message in result.text


@only(*PATHS)
def test_a_slow_service_is_given_up(search, site, service):
    site.pages[PATHS[service]] = site.stall
    assert "took more than 0.2 seconds" in search("bridges", seconds=0.2).text


@only("brave")
def test_a_short_rate_limit_is_waited_out(search, site):
    limited = iter([Reply(status=429, headers={"Retry-After": "0"})])
    site.pages["/web/search"] = lambda request: next(limited, None) or brave_search(request)
    assert search("bridges").leads


@only("searxng")
def test_searxngs_own_failures_name_their_cause(search, site):
    site.pages["/search"] = Reply("Forbidden", status=403)
    assert "search.formats" in search("bridges").text
    site.pages["/search"] = as_json({"results": [], "unresponsive_engines": [["duckduckgo", "CAPTCHA"]]})
    assert "duckduckgo: CAPTCHA" in search("bridges").text


@only("searxng")
def test_only_what_may_be_fetched_is_listed(search, site):
    site.pages["/search"] = searxng("magnet:?xt=1", "https://other.test/", URLS[0], f"{URLS[0]}#again")
    result = search("bridges")
    assert result.leads == (URLS[0],)
    assert "1 on hosts that are not allowed" in result.text


@only("brave")
def test_brave_takes_a_long_question_and_gives_plain_text(search):
    last = search("word " * 200, page=2)
    assert last.text.endswith("  Tom & Jerry")


@only("brave")
def test_a_wrong_key_is_named(search, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "wrong-key")
    assert "Check BRAVE_API_KEY" in search("bridges").text


@only(*PATHS)
def test_the_key_goes_to_its_own_service_only_and_is_not_stored(search, site, service, home):
    assert search("bridges").leads
    assert (KEY in str(site.requests[0].headers)) == (service == "brave")
    assert not any(KEY.encode() in path.read_bytes() for path in Path(home).rglob("*") if path.is_file())


@only("searxng", "brave")
def test_a_service_cannot_send_the_query_on_to_another_host(search, site, service):
    with serving() as other:
        site.pages[PATHS[service]] = redirect(other.url)
        assert isinstance(search("bridges"), Blocked)
    assert other.connections == 0


def test_with_no_service_the_error_says_how_to_set_one_up(site):
    [result] = play(call("web_search", query="bridges"), web=True)
    assert "notebound set searxng_url" in result.text
    assert site.connections == 0


def test_a_snippet_cannot_be_cited(site):
    Settings().set("searxng_url", site.url)
    notes = [
        call("add_note", text="", source=name, quote="A snippet.") for name in (URLS[0], "web_search", "c1")
    ]
    found, *noted = play(call("web_search", query="bridges"), notes, web=True)
    assert "A snippet." in found.text
    assert [type(result) for result in noted] == [ToolError] * 3


def test_results_are_shortened_to_fit_a_small_limit(site):
    results = [{"url": url, "title": "A title", "content": "Many words. " * 200} for url in URLS]
    site.pages["/search"] = as_json({"results": results})
    Settings().set("searxng_url", site.url)
    [found] = play(call("web_search", query="bridges"), web=True, token_limit=3500)
    assert list(found.leads) == URLS
    assert len(found.text) < 3500


@only("hub")
@pytest.mark.parametrize(("kind", "root"), [("models", ""), ("datasets", "/datasets"), ("spaces", "/spaces")])
def test_the_hub_lists_each_kind_and_follows_its_cursor(search, site, kind, root):
    first, second, third = (search("acme", kind=kind, page=page) for page in (1, 2, 3))
    assert (
        first.text
        == f"{site.url}{root}/acme/big acme/big\n  1200 downloads, 7 likes, license:mit\n[More: page=2]"
    )
    assert second.text == f"{site.url}{root}/acme/small acme/small"
    assert third.text == "Nothing found."


def test_the_hubs_figures_are_cited_as_its_result_and_not_as_a_page(site):
    note = call("add_note", text="", source="hf_search", quote="1200 downloads")
    *_, recalled = play(
        call("hf_search", query="acme"), note, call("recall", query="n1"), web=True, allow_hosts=[site.host]
    )
    assert recalled.text.startswith("[n1] hf_search#c1")


def test_a_list_of_hosts_binds_the_hub_too(site):
    [result] = play(call("hf_search", query="acme"), web=True, allow_hosts=["result.test"])
    assert isinstance(result, Blocked)
    assert site.connections == 0


@only("searxng")
def test_searxngs_limiter_accepts_the_request_and_is_named_when_it_counts_too_many(search, site):
    def limiter(request):
        headers = request.headers
        sound = (
            "text/html" in headers["Accept"]
            and headers["Accept-Language"]
            and "gzip" in headers["Accept-Encoding"]
        )
        refusal = Reply("Too Many Requests", status=429, headers={"Retry-After": "0"})
        return searxng_search(request) if sound and len(site.requests) == 1 else refusal

    site.pages["/search"] = limiter
    assert search("bridges").leads
    assert "pass_ip" in search("bridges").text


@only("searxng")
def test_an_infobox_is_a_result(search, site):
    box = {"infobox": "Forth Bridge", "id": None, "content": "A bridge.", "urls": [{"url": URLS[0]}]}
    reply = {"results": [], "infoboxes": [box], "unresponsive_engines": [["brave", "timeout"]]}
    site.pages["/search"] = as_json(reply)
    assert search("bridges").text == f"{URLS[0]} Forth Bridge\n  A bridge."


@pytest.mark.parametrize("tool", ["web_search", "hf_search"])
def test_a_query_in_a_documents_words_is_not_sent_without_approval(tool, tmp_path, monkeypatch):
    (tmp_path / "plan.txt").write_text("Project Heron acquires Saltern Wharf next spring.")
    copied, own = "project heron acquires saltern wharf", "harbour takeovers"
    with serving({"/search": searxng_search, "/api/models": hub_search}) as site:
        Settings().set("searxng_url", site.url)
        monkeypatch.setenv("HF_ENDPOINT", site.url)
        steps = (call(tool, query=query) for query in (copied, own))
        refused, _ = play(*steps, folder=tmp_path, web=True, allow_hosts=[site.host], ask=decline)

    assert isinstance(refused, Blocked)
    assert [request.query.get("q") or request.query["search"] for request in site.requests] == [own]
