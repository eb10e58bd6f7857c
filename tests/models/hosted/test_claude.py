"""Claude, through the anthropic SDK and through OpenRouter."""

import json
import subprocess
import sys

import pytest
from support.claude import BOUND
from support.scripts import ANSWER, FINISH, SURVEY, note, notices, read, reads
from support.server import Raw, Reply, Server, claude_error, error
from support.sessions import FACTS, events

from notebound import call
from notebound.base.config.settings import Settings

CLAUDE = {"model": "anthropic:claude-sonnet-5"}
NOW = {"Retry-After": "0"}


def thinking(script):
    return [
        Reply(step, reasoning="Hm.") if step == ANSWER else Reply("", [step], reasoning="Hm.")
        for step in script
    ]


def thoughts(request):
    return json.dumps(request.body).count('"signature"')


def test_the_provider_gets_its_own_api_and_key_and_tells_its_window(ask, out, monkeypatch):
    with Server(SURVEY, pages={"/v1/models/claude-x": {"max_input_tokens": 4096}}, window=4096) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url.removesuffix("/v1"))
        monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-0123456789")
        answer = ask("anthropic:claude-x")

    assert answer.citations[0].quote == FACTS[0]
    assert ({request.path for request in server.requests}, server.refused) == ({"/v1/messages"}, [])
    assert server.requests[0].headers["authorization"] == "Bearer sk-ant-0123456789"
    assert "x-stainless" not in str(server.requests).lower()
    assert events(out, "configured")[0]["token_limit"] == 4096


def test_between_folds_all_that_was_sent_before_is_read_from_the_cache(serve, ask, out):
    many = [call("recall", query=f"word{number}") for number in range(15)]
    server = serve([read(), many, *FINISH], CLAUDE)

    ask()

    _, second, third, fourth = (reply["usage"] for reply in events(out, "model_reply"))
    assert (third["cached_tokens"], fourth["cached_tokens"]) == (
        second["input_tokens"],
        third["input_tokens"],
    )
    assert fourth["cache_write_tokens"] == fourth["input_tokens"] - fourth["cached_tokens"]
    assert not server.refused


@pytest.mark.parametrize("model", ["anthropic:claude-sonnet-5", "openrouter:anthropic/claude-sonnet-5"])
def test_after_a_fold_the_earlier_notes_are_still_read_from_the_cache(serve, ask, model):
    hit = {"cache_read_input_tokens": 1, "prompt_tokens": 2, "prompt_tokens_details": {"cached_tokens": 1}}
    server = serve([*(Reply(calls=[step], usage=hit) for step in SURVEY[:-1]), ANSWER], {"model": model})

    ask()

    cache = type(server.cache)(least=1)
    cached = [cache.usage(request.body)["cache_read_input_tokens"] for request in server.requests]
    noted = [request.text.partition("Your notes:")[2].partition("folded")[0] for request in server.requests]
    after_folds = [cached[at] for at in range(1, len(noted)) if noted[at] != noted[at - 1]]
    assert len(after_folds) >= 2
    assert after_folds == sorted(set(after_folds))
    assert all(json.dumps(request.body).count("cache_control") <= 4 for request in server.requests)


def test_folds_wait_while_the_beginning_is_too_short_to_be_cached(serve, ask, out):
    def folds(entry, least):
        serve(SURVEY, entry).cache.least = least
        ask(token_limit=16_000)
        return len(events(out, "compacted"))

    uncached = folds({}, least=4096)

    assert folds(CLAUDE, least=4096) < folds(CLAUDE, least=512) == uncached


def test_nothing_is_marked_for_a_summary_or_for_another_model(serve, ask):
    claude = serve(SURVEY, CLAUDE, rule=lambda request: None if request.tools else "Cranes.")
    ask(summary="model", token_limit=3500)
    other = serve(FINISH, {"model": "openrouter:mistralai/mistral-large"})
    ask()

    assert {("cache_control" in str(r.body), bool(r.tools)) for r in claude.requests} == {
        (True,) * 2,
        (False,) * 2,
    }
    assert "cache_control" not in str(other.requests)


def test_thinking_goes_back_unchanged_until_a_fold_voids_its_signature(serve, ask, out):
    server = serve(thinking(SURVEY), CLAUDE)

    ask(effort="high", max_steps=1)
    answer = ask(effort="high")

    assert (answer.status, server.refused) == ("answered", [])
    assert [thoughts(request) for request in server.requests[:3]] == [0, 1, 2]
    assert events(out, "compacted")
    assert max(map(thoughts, server.requests[-3:])) > 0
    assert server.requests[0].body["thinking"] == {"type": "adaptive"}
    assert server.requests[0].body["output_config"] == {"effort": "high"}
    assert "Hm." not in answer.text


def test_thinking_that_is_refused_all_the_same_is_left_out(serve, ask):
    refusal = claude_error(400, "invalid_request_error", BOUND)
    first, *rest = thinking([read(), *FINISH])
    server = serve([first, refusal, *rest], CLAUDE)

    assert ask().status == "answered"
    assert [thoughts(request) for request in server.requests] == [0, 1, 0, 1]
    assert not server.refused


def test_an_older_model_gets_a_budget_for_thinking(serve, ask):
    def older(request):
        if request.body["thinking"]["type"] == "adaptive":
            return claude_error(
                400, "invalid_request_error", "adaptive thinking is not supported on this model"
            )
        if "output_config" in request.body:
            return claude_error(
                400, "invalid_request_error", "This model does not support the effort parameter."
            )
        return None

    server = serve(thinking(SURVEY), CLAUDE, rule=older)

    assert ask(effort="low").status == "answered"
    assert server.requests[-1].body["thinking"] == {"type": "enabled", "budget_tokens": 2048}
    assert all(map(thoughts, server.requests[3:]))
    assert not server.refused


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        (
            '"thinking.type.disabled" is not supported for this model. '
            'Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.',
            [{"type": "adaptive"}, {"effort": "low"}],
        ),
        (
            'To turn thinking off on this model, send "thinking": {"type": "between_tools"}.',
            [{"type": "between_tools"}, None],
        ),
    ],
)
def test_no_effort_is_the_least_that_the_model_allows(serve, ask, said, asked):
    server = serve([claude_error(400, "invalid_request_error", said), *FINISH], CLAUDE)

    assert ask(effort="none").status == "answered"
    assert [server.requests[-1].body.get(name) for name in ("thinking", "output_config")] == asked


@pytest.mark.parametrize(
    ("status", "refusal"),
    [
        (429, {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}),
        (400, {"message": "You have reached your specified workspace API usage limits."}),
        (429, {"code": "project_spend_limit_exceeded"}),
    ],
)
def test_a_spend_limit_is_named_and_not_tried_again(serve, ask, status, refusal):
    server = serve([Raw({"type": "error", "error": refusal}, status), *FINISH], CLAUDE)

    answer = ask()

    assert (answer.status, len(server.requests)) == ("error", 1)
    assert "at its spend limit" in answer.text


def test_a_session_begun_on_the_compatibility_endpoint_resumes(serve, ask):
    server = serve([Reply("I read.", reads(1, 2), reasoning="Hm."), *FINISH], CLAUDE | {"api": "chat"})
    ask(max_steps=1)
    Settings().set("models", {"test": CLAUDE | {"base_url": server.url}})

    assert ask().status == "answered"
    assert [request.path for request in server.requests] == ["/v1/chat/completions", *["/v1/messages"] * 2]
    assert FACTS[1] in server.requests[1].text
    assert not server.refused


def test_a_gateway_without_the_messages_api_gets_chat_completions(serve, ask):
    server = serve(FINISH, CLAUDE, rule=lambda r: error(404, "No route.") if "messages" in r.path else None)

    assert ask().status == "answered"
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "failure",
    [
        claude_error(529, "overloaded_error", "Overloaded", NOW),
        claude_error(429, "rate_limit_error", "This request would exceed your rate limit.", NOW),
        Raw(events=[claude_error(0, "api_error", "Try again in 1ms").body], then="end"),
        Raw(events=[{"type": "message_start", "message": {}}], then="end"),
    ],
)
def test_a_passing_error_is_tried_again(serve, ask, out, failure):
    serve([failure, *FINISH], CLAUDE)

    assert ask().status == "answered"
    assert "Trying again" in notices(out)


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (claude_error(401, "authentication_error", "invalid x-api-key"), "key"),
        (claude_error(404, "not_found_error", "model: claude-sonnet-5"), "--model"),
        (claude_error(400, "invalid_request_error", "Your credit balance is too low."), "Add credit"),
    ],
)
def test_a_lasting_error_names_the_setting(serve, ask, failure, advice):
    server = serve([failure], CLAUDE)

    assert advice in ask().text
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "message",
    [
        "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for claude-x",
        "input length and `max_tokens` exceed context limit: 180000 + 32000 > 200000",
    ],
)
def test_a_reply_cap_that_is_too_large_is_lowered(serve, ask, message):
    refusal = claude_error(400, "invalid_request_error", message)
    serve(FINISH, CLAUDE, rule=lambda request: refusal if request.cap > 8192 else None)

    assert ask().status == "answered"


def test_a_prompt_that_is_too_long_is_folded(serve, ask, out):
    serve([*reads(1, 2, 3, 4, 5, 6), *FINISH], CLAUDE, window=4000)

    assert ask().status == "answered"
    assert events(out, "limit_lowered")[0]["token_limit"] == 4000


def test_a_failed_call_is_marked_as_an_error(serve, ask):
    server = serve([[call("read_file", path="none.txt"), note()], ANSWER], CLAUDE)

    ask()

    assert [block.get("is_error") for block in server.requests[1].body["messages"][-1]["content"]] == [
        True,
        None,
    ]


def test_a_keyless_run_imports_no_sdk_and_no_prices(docs):
    code = (
        "import notebound, sys; notebound.research('Which crane?', sys.argv[1]);"
        "sys.exit(bool({'anthropic', 'openai', 'genai_prices', 'httpx2'} & sys.modules.keys()))"
    )

    assert subprocess.run([sys.executable, "-c", code, docs], check=False).returncode == 0
