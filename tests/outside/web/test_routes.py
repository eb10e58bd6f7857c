"""The web behind a proxy. No name is looked up for real, and the proxy leads only to the test's site."""

import asyncio

import pytest
from support.network import private_authority, proxy
from support.web import html, play, redirect, serving

from notebound import call
from notebound.gate import Denied
from notebound.gate.network import NetworkGate
from notebound.outside.web.browser import find_chromium
from notebound.outside.web.client import Client, Limits, WebError
from notebound.tools.builtin.web import WebTools


def unknown(host):
    raise OSError("Only the proxy knows outside names.")


def get(url, hosts=(), resolver=unknown):
    return asyncio.run(Client(NetworkGate(hosts, resolver), Limits()).get(url))


@pytest.mark.parametrize(
    ("scheme", "variable", "kind"),
    [("https", "HTTPS_PROXY", "http"), ("http", "HTTP_PROXY", "http"), ("https", "ALL_PROXY", "socks5")],
)
def test_a_page_comes_through_the_proxy(tmp_path, monkeypatch, scheme, variable, kind):
    authority, tls = private_authority(tmp_path, "site.test")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", authority)
    with serving({"/": "Hello."}, tls if scheme == "https" else None) as site, proxy(site.port) as way:
        monkeypatch.setenv(variable, f"{kind}://{way.address}")

        assert get(f"{scheme}://site.test:{site.port}/").body == b"Hello."
    assert way.asked == ["site.test"]


@pytest.mark.parametrize(
    ("host", "hosts", "why"),
    [
        ("other.test", ["site.test"], "not among the allowed hosts"),
        ("private.test", [], "not a public address"),
        ("wiki", [], "not a public name"),
        ("wiki.corp", ["*"], "not a public name"),
    ],
)
def test_the_gates_rules_hold_behind_a_proxy(monkeypatch, host, hosts, why):
    with serving() as site, proxy(site.port) as way:
        site.pages["/"] = redirect(f"http://{host}:{site.port}/")
        monkeypatch.setenv("HTTP_PROXY", way.address)

        with pytest.raises(Denied, match=why):
            get(
                f"http://site.test:{site.port}/",
                hosts,
                lambda name: ["127.0.0.1"] if name == "private.test" else unknown(name),
            )
    assert way.asked == ["site.test"]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_password_is_named(monkeypatch, scheme):
    with proxy(login="ann:hunter2") as way:
        monkeypatch.setenv("ALL_PROXY", way.address)

        with pytest.raises(WebError, match=r"407.*in ALL_PROXY"):
            get(f"{scheme}://site.test/")


@pytest.mark.slow
def test_the_browser_goes_through_the_proxy_too(monkeypatch):
    page = html("<script>document.write('The viaduct opened in ' + 1932)</script>")
    with serving({"/": page}) as site, proxy(site.port, login="ann:hunter2") as way:
        monkeypatch.setenv("HTTPS_PROXY", f"http://ann:hunter2@{way.address}")
        tools = WebTools(NetworkGate(["site.test"], unknown), Limits(), find_chromium())

        [result] = play(call("web_fetch", url=f"http://site.test:{site.port}/"), tools=[tools])
    assert "opened in 1932" in result.text
    assert set(way.asked) == {"site.test"}
