"""The window is asked of the server, and learnt from it where it does not tell."""

import pytest
from support.scripts import ANSWER, FINISH, note, notices, reads
from support.server import Raw, Reply, error
from support.sessions import events

from notebound import call

HOARD = [*reads(1, 2, 3, 4, 5, 6), note(), ANSWER]
"""Reading with no notes, so that the context grows until something folds it."""


def listing(**fields):
    return {"/v1/models": {"data": [{"id": "other", "context_length": 3000}, {"id": "m", **fields}]}}


def counting(count, script=HOARD):
    """Plays the script, and reports `count(request)` tokens."""

    def replying(item):
        text, calls = (item, []) if isinstance(item, str) else ("", [item])
        return lambda request: Reply(
            text, calls, usage={"prompt_tokens": count(request), "completion_tokens": 9}
        )

    return [replying(item) for item in script]


@pytest.mark.parametrize(
    ("model", "pages", "limit"),
    [
        ("llamacpp:m", listing(meta={"n_ctx": 5000, "n_ctx_train": 9000}), 5000),
        ("llamacpp:any", {"/v1/models": {"data": [{"id": "a.gguf", "meta": {"n_ctx": 5000}}]}}, 5000),
        ("vllm:m", listing(max_model_len=5000), 5000),
        ("openrouter:m", listing(context_length=1_000_000), 64_000),
        ("hf:m", listing(providers=[{"provider": "a"}, {"provider": "b", "context_length": 5000}]), 5000),
        (
            "hf:m:b",
            listing(providers=[{"context_length": 5000}, {"provider": "b", "context_length": 9000}]),
            9000,
        ),
        ("ollama:m", {"/api/ps": {"models": [{"name": "m:latest", "context_length": 5000}]}}, 5000),
        ("lmstudio:m", {"/api/v0/models": {"data": [{"id": "m", "loaded_context_length": 5000}]}}, 5000),
        ("m", listing(), 16_000),
        ("m", {"/v1/models": "<html>"}, 16_000),
    ],
)
def test_the_default_limit_follows_from_the_window(serve, ask, out, model, pages, limit):
    serve(FINISH, {"model": model}, pages=pages)

    ask()

    assert events(out, "configured")[0]["token_limit"] == limit


def test_a_limit_above_the_window_is_lowered(serve, ask, out):
    serve(FINISH, {"window": 4096})

    ask(token_limit=50_000)

    assert "lowered from 50000" in notices(out)


@pytest.mark.parametrize(
    ("refusal", "window"),
    [
        (error(400, "This model's maximum context length is 3000 tokens."), 3000),
        (error(400, "request exceeds the available context size", n_ctx=3000), 3000),
        (error(400, "prompt is too long: 3500 tokens > 3000 maximum"), 3000),
        (
            Raw([{"error": {"message": "The input token count exceeds the tokens allowed (3000)."}}], 400),
            3000,
        ),
        (Raw(events=[{"error": {"code": "context_length_exceeded", "message": "Too much."}}]), None),
        (Raw("Request Entity Too Large", 413), None),
    ],
)
def test_an_overflow_folds_harder(serve, ask, out, refusal, window):
    serve(HOARD, rule=lambda request: refusal if request.tokens > 3000 else None)

    assert ask().status == "answered"
    assert events(out, "compacted")
    assert [event["token_limit"] for event in events(out, "limit_lowered")] == [window] or not window


def test_an_overflow_because_of_the_reply_asks_for_less(serve, ask, out):
    refusal = error(400, "max_tokens is too large: this model supports at most 1024 completion tokens.")
    server = serve(FINISH, rule=lambda request: refusal if request.cap > 1024 else None)

    assert ask(max_tokens=10**6).status == "answered"
    assert [request.cap for request in server.requests] == [2000, 1000, 1000]
    assert not events(out, "limit_lowered")


def test_a_window_that_is_only_learnt_from_an_overflow_leaves_room_for_the_reply(serve, ask):
    server = serve(HOARD, window=3000)

    assert ask(max_tokens=10**6).status == "answered"
    assert (len(server.refused), server.requests[-1].cap) == (1, 3000 // 8)


def test_a_default_reply_size_that_overflows_is_replaced_by_ours(serve, ask):
    refusal = error(
        400, "The maximum context length is 32000 tokens (600 in the input, 32000 in the output)."
    )
    server = serve(FINISH, rule=lambda request: None if request.cap else refusal)

    assert ask().status == "answered"
    assert len(server.requests) == 3


def test_an_overflow_at_every_size_is_a_clear_stop_that_resumes(serve, ask):
    server = serve(lambda request: error(400, "Context length exceeded."))

    failed = ask()
    assert failed.status == "error"
    assert "window" in failed.text
    assert len(server.requests) < 15

    serve(FINISH)
    assert ask().status == "answered"


@pytest.mark.parametrize("tells", [True, False])
def test_a_silent_cut_lowers_the_limit_and_says_how_to_raise_the_window(serve, ask, out, tells):
    def cutting(request):
        usage = {"prompt_tokens": 1500 if tells else 2048}
        return request.tokens > 2048 and Reply("", [call("add_note", text="Blind.")], usage=usage)

    pages = {"/api/ps": {"models": [{"name": "m", "context_length": 2048}]}} if tells else {}
    server = serve([reads(1), reads(2, 3, 4, 5), *FINISH], rule=cutting, pages=pages)

    assert ask().status == "answered"
    (lowered,) = events(out, "limit_lowered")
    assert lowered["token_limit"] == 2048
    assert "OLLAMA_CONTEXT_LENGTH" in lowered["reason"]
    assert "Blind" not in (out / "notes.md").read_text()
    assert server.requests[-1].tokens <= 2048


@pytest.mark.parametrize("constant", [1, 100, 600, 1000, 2048, 5000, 10**6])
def test_a_constant_count_changes_nothing(serve, ask, out, constant):
    serve(counting(lambda request: constant))

    assert ask().status == "answered"
    assert not events(out, "limit_lowered", "compacted")


def test_tiny_counts_change_nothing(serve, ask, out):
    server = serve(counting(lambda request: len(request.messages) * 10), window=4000)

    assert ask(token_limit=4000).status == "answered"
    assert not events(out, "limit_lowered") + server.refused


def test_a_server_that_counts_more_than_we_do_is_not_overrun(serve, ask, out):
    server = serve(counting(lambda request: request.tokens * 2))

    assert ask(token_limit=8000).status == "answered"
    assert max(request.tokens * 2 for request in server.requests) <= 8000


def test_a_server_that_counts_less_lets_more_stay(serve, ask, out):
    serve(counting(lambda request: None))
    ask(token_limit=4900)
    assert events(out, "compacted")

    serve(counting(lambda request: request.tokens * 0.75))
    assert ask(token_limit=4900).status == "answered"
    assert not events(out, "compacted")
