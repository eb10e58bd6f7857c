"""What passes is waited out, what does not is explained, and the session resumes either way."""

import socket
import time
from email.utils import formatdate

import pytest
from support.scripts import FINISH, notices, read
from support.server import Raw, chunk, error
from support.sessions import events, results

HALF_A_CALL = chunk(tool_calls=[{"index": 0, "function": {"name": "read_file", "arguments": '{"path": "fi'}}])
NOW = {"Retry-After": "0"}


@pytest.mark.parametrize(
    "failure",
    [
        Raw({"choices": []}),
        Raw({"error": {"message": "Upstream failed.", "code": 502}}),
        Raw([{"error": {"code": 503, "message": "Busy.", "status": "UNAVAILABLE"}}], 503, NOW),
        Raw("<html>Bad gateway</html>", 502, NOW),
        Raw(""),
        Raw(events=[HALF_A_CALL], then="drop"),
        Raw(events=[HALF_A_CALL], then="end"),
        Raw(events=[HALF_A_CALL], then="stall"),
        Raw(events=[HALF_A_CALL, '{"choices": [{"del']),
        Raw(events=[chunk(content="It lifts"), chunk("error")]),
        Raw(events=[chunk(content="It lifts"), {"error": {"code": 429, "message": "Try again in 5ms."}}]),
        error(429, "Too many tokens in the context window this minute.", NOW),
        error(400, "Too many tokens, please wait before trying again.", NOW),
        error(429, "Slow down.", {"Retry-After": formatdate(0, usegmt=True)}),
    ],
)
def test_a_passing_failure_is_retried_and_leaves_no_trace_in_the_history(serve, ask, out, failure):
    server = serve([read(), failure, *FINISH], {"timeout": 1.5})

    assert ask().status == "answered"
    assert server.requests[1].body == server.requests[2].body
    assert [result["tool"] for result in results(out)] == ["read_file", "add_note"]
    assert not events(out, "compacted", "limit_lowered")
    assert "Trying again" in notices(out)


@pytest.mark.parametrize(
    "last",
    [
        {"type": "response.output_text.delta", "delta": "It lifts"},
        {"type": "error", "code": "rate_limit_exceeded", "message": "Please try again in 5ms."},
        {"type": "response.failed", "response": {"status": "failed", "error": {"code": "server_error"}}},
    ],
)
def test_a_responses_stream_that_does_not_complete_is_retried(serve, ask, last):
    server = serve([Raw(events=[last], then="end"), *FINISH], {"api": "responses"})

    assert ask().usage.steps == 2
    assert server.requests[0].body == server.requests[1].body


def test_a_connection_that_had_gone_stale_is_replaced_without_a_word(serve, ask, out):
    serve([read(), Raw(then="drop"), *FINISH], {"retries": 0})

    assert ask().status == "answered"
    assert not notices(out)


def test_retry_after_is_waited_out(serve, ask):
    times = []
    serve(
        [error(429, "Slow down.", {"Retry-After": "0.7"}), *FINISH],
        rule=lambda _: times.append(time.monotonic()),
    )

    ask()

    assert times[1] - times[0] >= 0.7


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (error(429, "You exceeded your current quota.", code="insufficient_quota"), "Add credit"),
        (error(401, "Incorrect API key provided: a-key-to-hide."), "Check the key in MY_KEY"),
        (Raw([{"error": {"code": 400, "message": "API key not valid."}}], 400), "valid. Check the key"),
        (error(404, "The model m does not exist."), "--model"),
        (error(429, "Daily limit.", {"Retry-After": "7200"}), "7200 seconds"),
        (Raw("", 307, {"Location": "/elsewhere"}), "base_url"),
        (Raw(events=[chunk("content_filter", content="It")]), "content filter"),
    ],
)
def test_a_lasting_failure_is_not_retried_and_names_the_setting(
    serve, ask, out, monkeypatch, failure, advice
):
    monkeypatch.setenv("MY_KEY", "a-key-to-hide")
    server = serve([read(), failure, *FINISH], {"key": "MY_KEY"})

    failed = ask()

    assert (failed.status, len(server.requests)) == ("error", 2)
    assert advice in failed.text
    assert ask().usage.steps == 3
    assert "a-key-to-hide" not in (out / "journal.jsonl").read_text() + failed.text


def test_retries_end(serve, ask):
    server = serve(lambda request: error(500, "Broken.", NOW), {"retries": 3})

    assert "Broken" in ask().text
    assert len(server.requests) == 4


def test_a_server_that_is_not_running_is_named(serve, ask):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        serve(entry={"base_url": url, "retries": 0})

        assert f"Cannot connect to {url}" in ask().text
