"""Real Chromium. `inner` is a second loopback server, which the gate does not allow."""

import socket

import pytest
from support.documents import make_pdf
from support.web import Reply, html, play, redirect, serving

from notebound import Agent, call, research
from notebound.base.config.settings import Settings
from notebound.errors import UsageError
from notebound.gate.network import NetworkGate
from notebound.outside.web.browser import find_chromium
from notebound.outside.web.client import Limits
from notebound.session.events import Blocked, ToolError, ToolOk
from notebound.tools.builtin.web import WebTools

FACT = "The Kestrel viaduct opened to traffic in 1932."


@pytest.fixture
def chromium():
    try:
        return find_chromium()
    except UsageError as missing:
        pytest.skip(str(missing))


@pytest.fixture
def site(chromium):
    with serving({"/fact": FACT}) as site:
        # A page that fetches this is never quiet, so its scripts get all the time that there is.
        site.pages["/hold"] = site.stall
        yield site


@pytest.fixture
def inner():
    with serving({"/": html("Private.")}) as inner:
        yield inner


def fetch(site, *paths, hosts=(), **limits):
    gate = NetworkGate([site.host, *hosts], lambda name: ["127.0.0.1"])
    tools = WebTools(gate, Limits(**limits), find_chromium())
    return play(*(call("web_fetch", url=site.url + path) for path in paths), tools=[tools])


def test_a_missing_browser_is_a_usage_error_before_the_run(tmp_path):
    Settings().set("chromium", str(tmp_path / "absent"))
    with pytest.raises(UsageError, match="The browser workspace"):
        Agent(browser=True)


@pytest.mark.slow
def test_text_that_a_script_loads_is_cited_only_with_the_browser(site):
    script = "fetch('/fact').then(r => r.text()).then(text => document.querySelector('p').textContent = text)"
    site.pages["/app"] = html(f"<p>Loading.</p><script>{script}</script>")
    question = f"When did the Kestrel viaduct open? See {site.url}/app"
    assert research(question, web=True, allow_hosts=[site.host]).status == "not_found"
    answer = research(question, browser=True, allow_hosts=[site.host])
    assert [(c.source, c.quote) for c in answer.citations] == [(f"{site.url}/app", FACT)]


@pytest.mark.slow
@pytest.mark.parametrize("allowed", [False, True])
def test_every_kind_of_request_by_a_page_passes_the_gate(site, inner, allowed):
    """With the host allowed, each request arrives: so it is the gate that stops them otherwise."""
    there = inner.url
    site.pages |= {
        "/bounce": redirect(f"{there}/redirect"),
        "/worker.js": Reply(f"fetch('{there}/worker')", "text/javascript"),
        "/app": html(f"""<p>Shown.</p>
            <script src="{there}/script"></script><link rel=stylesheet href="{there}/style">
            <iframe src="{there}/frame"></iframe>
            <script>
              fetch('{there}/fetch'); fetch('/bounce'); fetch('http://inner.test:{inner.port}/name');
              new WebSocket('ws://{inner.host}/socket'); new EventSource('{there}/events');
              new Worker('/worker.js'); window.open('{there}/window'); fetch('/hold');
            </script>"""),
    }
    [result] = fetch(site, "/app", hosts=[inner.host, "inner.test"] if allowed else [])
    assert "Shown." in result.text
    if allowed:
        kinds = (
            "redirect",
            "worker",
            "script",
            "style",
            "frame",
            "fetch",
            "name",
            "socket",
            "events",
            "window",
        )
        assert set(inner.paths) >= {f"/{kind}" for kind in kinds}
    else:
        assert inner.connections == 0
        assert "The gate refused its requests to" in result.text and "inner.test" in result.text


@pytest.mark.slow
def test_the_browser_asks_for_nothing_of_its_own(site):
    site.pages["/form"] = html(
        "Sign in.<form><input name=email><input name=city><input type=password></form>"
    )
    [result] = fetch(site, "/form")
    assert "Sign in." in result.text and "refused" not in result.text


@pytest.mark.slow
def test_a_page_cannot_send_udp_round_the_gate(site, chromium, tmp_path):
    # WebRTC leaves loopback alone by default, which would let this pass whatever the browser's policy.
    wrapper = tmp_path / "chromium"
    wrapper.write_text(f'#!/bin/sh\nexec "{chromium}" --allow-loopback-in-peer-connection "$@"\n')
    wrapper.chmod(0o755)
    Settings().set("chromium", str(wrapper))
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(0.2)
        server = f"stun:127.0.0.1:{listener.getsockname()[1]}"
        site.pages["/call"] = html(f"""<p>Calling.</p><script>
            const peer = new RTCPeerConnection({{iceServers: [{{urls: '{server}'}}]}});
            peer.createDataChannel('x'); fetch('/hold');
            peer.setLocalDescription().then(() => document.querySelector('p').textContent = 'Offered.');
            </script>""")
        [result] = play(call("web_fetch", url=f"{site.url}/call"), browser=True, allow_hosts=[site.host])
        assert "Offered." in result.text
        with pytest.raises(TimeoutError):
            listener.recv(100)


@pytest.mark.slow
def test_a_page_cannot_send_the_browser_on_to_a_refused_host_or_a_file(site, inner, tmp_path):
    (tmp_path / "private.html").write_text("Private.")
    site.pages |= {
        "/header": redirect(inner.url),
        "/script": html(f"Wait.<script>location = '{inner.url}'</script>"),
        "/meta": html(f"Wait.<meta http-equiv=refresh content='0; url={inner.url}'>"),
        "/file": html(f"Wait.<script>location = '{(tmp_path / 'private.html').as_uri()}'</script>"),
    }
    *sent_on, file = fetch(site, "/header", "/script", "/meta", "/file")
    assert [type(result) for result in sent_on] == [Blocked] * 3
    assert "Private." not in file.text
    assert inner.connections == 0


@pytest.mark.slow
def test_files_errors_and_moves_are_handled_as_without_a_browser(site, tmp_path):
    site.pages |= {
        "/report": Reply(make_pdf(tmp_path / "a.pdf", [FACT]).read_bytes(), "application/pdf"),
        "/download": Reply(f"a,b\n{FACT},2", "text/csv", headers={"Content-Disposition": "attachment"}),
        "/moved": html("<script>location = '/here'</script>"),
        "/here": html(FACT),
        "/gone": Reply("<p>Sorry.</p>", "text/html", 404),
    }
    *read, moved, gone = fetch(site, "/report", "/download", "/fact", "/moved", "/gone")
    assert all(FACT in result.text for result in (*read, moved))
    assert moved.read == (f"{site.url}/here",)
    assert isinstance(gone, ToolError) and "404" in gone.text


@pytest.mark.slow
def test_a_page_that_hangs_or_is_too_large_costs_only_itself(site):
    site.pages |= {
        "/busy": html("<script>while (true) {}</script>"),
        "/large": html("word " * 100_000),
        "/grows": html("<script>document.write('word '.repeat(100000))</script>"),
        "/fine": html(FACT),
    }
    [busy] = fetch(site, "/busy", seconds=2)
    large, grows, fine = fetch(site, "/large", "/grows", "/fine", size=200_000)
    assert "more than 2 seconds" in busy.text
    assert "over the limit" in large.text and "over the limit" in grows.text
    assert isinstance(fine, ToolOk)
