import asyncio
import gzip
import itertools
import socket
import ssl
import tracemalloc
from contextlib import ExitStack, suppress

import pytest
import trustme
from support.web import Reply, redirect, serving

from notebound.gate import Denied
from notebound.gate.network import NetworkGate
from notebound.outside.web.client import Client, Limits, WebError


def get(url, hosts, headers=None, resolver=lambda host: ["127.0.0.1"], **limits):
    return asyncio.run(Client(NetworkGate(hosts, resolver), Limits(**limits)).get(url, headers))


def test_it_connects_to_the_address_that_was_judged_and_looks_up_no_other():
    answers = iter([["127.0.0.1"]])
    with serving({"/": "Hello."}) as site:
        host = f"site.test:{site.port}"
        response = get(f"http://{host}/", [host], resolver=lambda name: next(answers))
    assert response.body == b"Hello."
    assert site.requests[0].headers["Host"] == host


def test_a_hosts_next_address_is_tried_when_one_does_not_answer():
    with serving({"/": "Hello."}) as site, ExitStack() as stack:
        with suppress(OSError):  # Without IPv6, that address does not answer either.
            stack.enter_context(socket.socket(socket.AF_INET6)).bind(("::1", site.port))
        url = f"http://site.test:{site.port}/"
        assert get(url, ["site.test"], resolver=lambda name: ["::1", "127.0.0.1"]).body == b"Hello."


def test_a_certificate_is_checked_against_the_name(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("site.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with serving({"/": "Hello."}, tls) as site:
        site.pages["/away"] = redirect(f"https://other.test:{site.port}/")
        assert get(f"https://site.test:{site.port}/", ["site.test"]).body == b"Hello."
        with pytest.raises(WebError, match=r"other\.test.*CERTIFICATE_VERIFY_FAILED"):
            get(f"https://site.test:{site.port}/away", ["site.test", "other.test"])


@pytest.mark.parametrize("spelling", ["127.0.0.1", "2130706433", "inner.test"])
def test_a_redirect_to_a_private_address_is_refused(spelling):
    with serving({"/": "Private."}) as inner, serving() as site:
        site.pages["/"] = redirect(f"http://{spelling}:{inner.port}/")
        with pytest.raises(Denied, match=r"redirects elsewhere.*not a public address"):
            get(site.url, ["*", site.host])
    assert inner.connections == 0


def test_a_redirect_cannot_leave_http(tmp_path):
    with serving({"/": redirect(tmp_path.as_uri())}) as site, pytest.raises(Denied, match="must begin with"):
        get(site.url, [site.host])


def test_redirects_are_followed_up_to_the_limit():
    with serving({"/a/b": redirect("../c"), "/c": redirect("/d"), "/d": "Here."}) as site:
        assert str(get(f"{site.url}/a/b", [site.host], redirects=2).url) == f"{site.url}/d"
        with pytest.raises(WebError, match="redirects more than 1 times"):
            get(f"{site.url}/a/b", [site.host], redirects=1)


def test_a_key_does_not_follow_a_redirect_to_another_origin():
    with serving({"/": "Hello."}) as other, serving({"/": redirect("/next")}) as site:
        site.pages["/next"] = redirect(other.url)
        get(site.url, [site.host, other.host], {"X-Key": "sesame"})
    assert [request.headers["X-Key"] for request in site.requests + other.requests] == ["sesame"] * 2 + [None]


def test_loopback_is_not_reached_through_a_proxy(monkeypatch):
    with serving() as proxy, serving({"/": "Hello."}) as site:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert get(site.url, [site.host]).body == b"Hello."
    assert proxy.connections == 0


def test_an_endless_body_ends_at_the_size_limit():
    endless = Reply(itertools.repeat(b"x" * 10_000))
    with serving({"/": endless}) as site, pytest.raises(WebError, match="over the limit of 1 MB"):
        get(site.url, [site.host], size=1_000_000)


def test_a_compressed_body_is_limited_as_it_unpacks():
    bomb = gzip.compress(gzip.compress(bytes(40_000_000), 1))
    with serving({"/": Reply(bomb, headers={"Content-Encoding": "gzip, gzip"})}) as site:
        tracemalloc.start()
        with pytest.raises(WebError, match="over the limit"):
            get(site.url, [site.host], size=1_000_000)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 20_000_000


def test_a_body_that_drips_ends_at_the_time_limit():
    with serving() as site:
        site.pages["/"] = Reply(b"x" for _ in iter(lambda: site.closing.wait(0.02), True))
        with pytest.raises(WebError, match=r"more than 0\.3 seconds"):
            get(site.url, [site.host], seconds=0.3)


@pytest.mark.parametrize("headers", [{"Content-Length": "999"}, {"Content-Encoding": "gzip"}])
def test_a_damaged_body_is_not_taken_for_the_page(headers):
    with serving({"/": Reply("Half", headers=headers)}) as site, pytest.raises(WebError, match=r"failed: \S"):
        get(site.url, [site.host])


def test_an_unknown_name_is_an_error_that_names_it():
    with pytest.raises(WebError, match=r"site\.test cannot be found"):
        get("http://site.test/", [], resolver=lambda name: [])
