"""A model behind a proxy, with a certificate from a private authority.

These use `check`: a run with a remote model would also try to download a tokenizer.
"""

import socket

import pytest
from support.network import private_authority, proxy
from support.server import Server

from notebound import call
from notebound.apps.cli.main import main
from notebound.base.config.settings import Settings


@pytest.fixture
def authority(tmp_path, monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    return private_authority(tmp_path, "model.test", "127.0.0.1")


@pytest.fixture
def server(authority):
    with Server(["OK", call("look_up", word="heron"), "A bird."], tls=authority[1]) as server:
        yield server


def name_it(server, model="m", host="model.test"):
    url = f"https://{host}:{server.port}/v1"
    Settings().set("models", {"test": {"model": model, "base_url": url, "retries": 0}})


@pytest.mark.parametrize(
    ("model", "variable", "scheme", "trust"),
    [
        ("m", "HTTPS_PROXY", "http://ann:hunter2@", "SSL_CERT_FILE"),
        ("m", "ALL_PROXY", "socks5://", "REQUESTS_CA_BUNDLE"),
        ("anthropic:m", "https_proxy", "ann:hunter2@", "CURL_CA_BUNDLE"),
    ],
)
def test_the_usual_variables_are_followed(
    server, authority, capsys, monkeypatch, model, variable, scheme, trust
):
    name_it(server, model)
    with proxy(server.port, login="ann:hunter2") as way:
        monkeypatch.setenv(variable, scheme + way.address)
        monkeypatch.setenv(trust, authority[0])

        assert main(["check", "--model", "test"]) == 0
    assert set(way.asked) == {"model.test"}
    assert f"through the proxy {way.address} in {variable}" in capsys.readouterr().out


def test_loopback_goes_past_the_proxy_with_tls_too(server, authority, monkeypatch):
    name_it(server, host="127.0.0.1")
    with proxy() as way:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{way.address}")
        monkeypatch.setenv("SSL_CERT_FILE", authority[0])

        assert main(["check", "--model", "test"]) == 0
    assert not way.asked


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({}, "authority that is not trusted. If that is your company's, name its PEM file in SSL_CERT_FILE."),
        ({"SSL_CERT_FILE": "absent.pem"}, "SSL_CERT_FILE names absent.pem, from which no certificate"),
        ({"REQUESTS_CA_BUNDLE": "absent.pem"}, "REQUESTS_CA_BUNDLE names absent.pem"),
        ({"HTTPS_PROXY": "ann:hunter3@{proxy}"}, "in HTTPS_PROXY, with its user and password"),
        ({"HTTPS_PROXY": "ann:hunter2@{deaf}"}, "in HTTPS_PROXY"),
        ({"HTTPS_PROXY": "gopher://{proxy}"}, "HTTPS_PROXY holds no proxy's address"),
    ],
)
def test_check_names_the_variable_that_is_wrong(server, monkeypatch, capsys, variables, named):
    name_it(server)
    with proxy(server.port, login="ann:hunter2") as way, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name, value in ({"HTTPS_PROXY": "ann:hunter2@{proxy}"} | variables).items():
            monkeypatch.setenv(
                name, value.format(proxy=way.address, deaf=f"127.0.0.1:{deaf.getsockname()[1]}")
            )

        assert main(["check", "--model", "test"]) == 1
    printed = capsys.readouterr().out
    assert named in printed
    assert "hunter" not in printed and "Start the server" not in printed
