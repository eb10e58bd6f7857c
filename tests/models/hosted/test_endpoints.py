"""Which server a name means, and which key goes there."""

import subprocess
import sys

import pytest
from support.scripts import FINISH
from support.server import Server

from notebound import Agent, UsageError, call
from notebound.base.config.settings import Secrets, Settings
from notebound.models.hosted.endpoint import PROVIDERS, find_endpoint


@pytest.mark.parametrize("name", ["gpt-5", "olama:qwen3", "ollama:", "", "Builtin"])
def test_an_unknown_name_is_a_usage_error_even_with_a_key(monkeypatch, name):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")

    with pytest.raises(UsageError, match="NAME"):
        Agent(model=name)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_hosted_provider_needs_its_key_and_a_local_one_none(provider):
    if find_endpoint(f"{provider}:a/b:c").remote:
        with pytest.raises(UsageError, match=PROVIDERS[provider].key):
            Agent(model=f"{provider}:a/b:c")
    else:
        assert Agent(model=f"{provider}:a/b:c").model.endpoint.model == "a/b:c"


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        ("box:99", "http://box:99/v1"),
        ("[::1]", "http://[::1]:11434/v1"),
        (":99", "http://127.0.0.1:99/v1"),
        ("::", "http://[::1]:11434/v1"),
        ('"box/ollama"', "http://box:11434/ollama/v1"),
        ("http://0.0.0.0:99/v1", "http://127.0.0.1:99/v1"),
        ("https://box/", "https://box/v1"),
    ],
)
def test_ollama_host_is_followed(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)

    assert find_endpoint("ollama:m").server.base_url == url


@pytest.mark.parametrize(
    "fields",
    [
        {"base_url": "localhost:80"},
        {"base_url": "http://u:hunter2@box"},
        {"key": "sk-hunter2"},
        {"windw": 1},
        {"window": 0},
    ],
)
def test_a_wrong_entry_is_a_usage_error_that_shows_no_secret(fields):
    Settings().set("models", {"test": {"model": "ollama:m", **fields}})

    with pytest.raises(UsageError) as refused:
        Agent(model="test")
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize("name", ["openai:qwen3:8b", "qwen3:8b"])
def test_openai_base_url_gets_the_openai_key(ask, monkeypatch, name):
    with Server(FINISH) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789\n")
        ask(name)

    request = server.requests[0]
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "qwen3:8b")
    assert request.headers["authorization"] == "Bearer sk-0123456789"


@pytest.mark.parametrize("model", ["m", "openai:m", "hf:m", "ollama:m", "anthropic:m"])
def test_another_server_gets_nothing_from_the_environment(serve, ask, monkeypatch, model):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "HF_TOKEN"):
        monkeypatch.setenv(name, "private-value")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private-value\nAuthorization: private-value")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway: private-value")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "private-value")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "private-value")
    server = serve(FINISH, {"model": model})

    assert ask().status == "answered"
    assert "private-value" not in str(server.requests)


def test_no_server_is_told_about_this_machine(ask, monkeypatch):
    with Server(FINISH) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
        assert ask("openai:m").status == "answered"

    assert "x-stainless" not in str(server.requests).lower()


def test_a_local_server_is_not_reached_through_a_proxy(serve, ask, monkeypatch):
    serve(FINISH)
    with Server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")

        assert ask().status == "answered"


@pytest.mark.parametrize("stored", [True, False])
def test_a_key_in_a_document_reaches_neither_the_model_nor_the_session(
    serve, ask, docs, out, monkeypatch, stored
):
    (Secrets().set if stored else monkeypatch.setenv)("GATEWAY", "k3y-of-mine")
    (docs / "setup.txt").write_text("The key is k3y-of-mine.")
    server = serve([call("read_file", path="setup.txt"), *FINISH], {"key": "GATEWAY"})

    ask()

    assert server.requests[1].headers["authorization"] == "Bearer k3y-of-mine"
    assert "The key is [secret]" in server.requests[1].last
    assert "k3y-of-mine" not in (out / "journal.jsonl").read_text()


def test_naming_a_model_does_not_import_the_sdk():
    code = "import notebound, sys; notebound.Agent(model='ollama:m'); sys.exit('openai' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
