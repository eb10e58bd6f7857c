"""tiktoken is used where it costs no wait. Its download is sent to a loopback proxy, and never beyond."""

import socket
from pathlib import Path

import pytest
from support.scripts import FINISH
from support.server import Server
from support.sessions import events

from notebound import call, research
from notebound.context import encodings
from notebound.context.encodings import ESTIMATE, cache_path, choose_counter, load_counter

CACHED = Path(__file__).parents[2] / ".test_cache" / "llama" / "tiktoken"


@pytest.fixture(autouse=True)
def proxy(monkeypatch):
    """Takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.setblocking(False)
        for name in ("https_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{silent.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield silent


def was_tried(proxy):
    try:
        proxy.accept()[0].close()
    except BlockingIOError:
        return False
    return True


@pytest.mark.parametrize("model", ["builtin", "openai:a-name-that-no-tokenizer-knows"])
def test_keyless_and_loopback_runs_try_no_download(docs, out, monkeypatch, proxy, model):
    (docs / "odd.txt").write_text("One.<|endoftext|>Two.")
    with Server([call("read_file", path="odd.txt"), *FINISH]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        answer = research("How many tonnes does the harbour crane lift?", docs, out, model)

    assert answer.status == "answered"
    assert events(out, "configured")[0]["counter"] == ESTIMATE
    assert not was_tried(proxy)


@pytest.mark.slow
def test_a_download_that_hangs_is_given_up_and_not_tried_again_that_day(proxy):
    assert choose_counter(may_download=True) == ESTIMATE
    assert was_tried(proxy)
    assert choose_counter(may_download=True) == ESTIMATE
    assert not was_tried(proxy)


def test_a_damaged_encoding_is_not_fetched_again(proxy):
    path = cache_path("o200k_base")
    path.parent.mkdir()
    path.write_text("half a file")

    assert choose_counter(may_download=False) == ESTIMATE
    assert load_counter("o200k_base") is encodings.estimate_tokens
    assert not was_tried(proxy)


@pytest.mark.slow
def test_a_cached_encoding_is_used_and_takes_special_tokens_as_text(monkeypatch, proxy):
    if not CACHED.exists():
        pytest.skip("tiktoken's encodings are not installed: run .ci/install-llama")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(CACHED))

    count = load_counter(choose_counter(may_download=True))

    assert count("hello world") == 2
    assert count("<|endoftext|>") > 1
    assert count("a" * 1_000_000) > 50_000
    assert not was_tried(proxy)
