"""What a model is shown in code mode, and how its replies are read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.server import Reply, Server
from support.sessions import results

import notebound
from notebound import Context, ScriptedModel, UsageError, call
from notebound.base.config.settings import Settings
from notebound.base.system.threads import run_sync
from notebound.context.tokens import estimate_tokens
from notebound.context.view import total_tokens
from notebound.models.code import CodeModel
from notebound.session.events import ToolOk, ToolSpec
from notebound.session.steps import Step
from notebound.session.values import Call
from notebound.tools.code_mode.run import code_instructions

pytest.importorskip("pydantic_monty")

END = '```python\nfinal_answer("Done.")\n```'


def context(*recent):
    return Context("Instructions.", (), ("Go.",), recent, "Go.", (), (), 8000, 1000)


def reply_to(text):
    return run_sync(CodeModel(ScriptedModel([text])).reply(context()))


@pytest.mark.parametrize(
    "text",
    [
        "```python\nprint(1)\n```",
        "First I print.\r\n```Python\r\nprint(1)\r\n```\r\n",
        "Here: ```py\nprint(1)```",
        "```\nprint(1)\n```",
        "1. Print:\n   ```python\n   print(1)\n   ```",
        "The file has:\n```json\n{}\n```\nso\n```python\nprint(1)\n```",
        "```\nan example\n```\n```python\nprint(1)\n```",
        "```python\nprint(1)\n```\nOutput: 7\n```python\nfinal_answer(7)\n```",
    ],
)
def test_the_first_python_block_is_the_call(text):
    reply = reply_to(text)
    assert [made.arguments for made in reply.calls] == [{"code": "print(1)"}]
    assert "Output" not in reply.text


@pytest.mark.parametrize("fence", ["```", "````"])
def test_a_block_may_hold_a_fence(fence):
    code = "text = '''\n```\ninside\n```\n'''"
    assert reply_to(f"{fence}python\n{code}\n{fence}").calls[0].arguments["code"] == code


@pytest.mark.parametrize("code", ["mark = \"'''\"", "print(1)  # '''"])
def test_quotes_that_open_no_string_do_not_join_two_blocks(code):
    assert reply_to(f"```python\n{code}\n```\n" * 2).calls[0].arguments["code"] == code


@pytest.mark.parametrize(
    "reply",
    ["The answer is 4.", "", "```python\nfinal_answer('cut", "```python\n```", call("recall", query="x")],
)
def test_a_reply_with_no_code_gets_a_correction(reply):
    model = ScriptedModel([reply, END])
    assert notebound.research("Go.", model=model, code=True).text == "Done."
    assert "no complete block of code" in model.contexts[1].recent[-1].text


def test_a_reply_that_was_cut_short_is_told_that_instead():
    assert reply_to(Call("invalid_call", fault="Cut short.")).calls[0].fault == "Cut short."


def test_a_model_that_never_writes_code_is_stopped():
    model = ScriptedModel(f"Thought {n}." for n in range(30))
    assert notebound.research("Go.", model=model, code=True).status == "stopped"
    assert len(model.contexts) < 10


@settings(max_examples=60)
@given(st.text(max_size=30), st.text('ab1 \n\t"\\é港', max_size=200), st.text(max_size=50))
def test_the_history_as_text_is_no_larger_than_what_was_counted(prose, code, printed):
    step = Step(reply_to(f"{prose}\n```python\n{code}\n```"), {"": ToolOk("", "run_code", printed)})
    model = ScriptedModel([END])
    run_sync(CodeModel(model).reply(context(step)))
    assert total_tokens(model.contexts[0], estimate_tokens) <= total_tokens(context(step), estimate_tokens)


def test_signatures_show_types_choices_and_defaults():
    schema = {
        "properties": {
            "unit": {"enum": ["kg", "t"], "default": "t"},
            "from": {"$ref": "#/$defs/Port", "description": "Where it starts."},
            "tags": {"anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "null"}]},
            "extra": True,
        },
        "required": ["from"],
        "$defs": {"Port": {"type": "object", "properties": {"code": {"type": ["integer", "string"]}}}},
    }
    assert (
        "ship_it(from_: {'code': int | str}, unit: 'kg' | 't' = 't', tags: list[str] | None = ..., "
        "extra: Any = ...) -> str\n  Ship {it}.\n  from_: Where it starts."
    ) in code_instructions([ToolSpec("ship-it", "Ship {it}.", schema)])


def test_a_keyless_model_is_refused():
    with pytest.raises(UsageError, match="--model"):
        notebound.research("Go.", code=True)


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_both_apis_are_sent_plain_text_within_the_limit(api, tmp_path):
    blocks = [f"```python\nprint({n}, 'words ' * 2000)\n```" for n in range(5)]
    script = [Reply("No code.", reasoning="Hm."), *(Reply(b, reasoning="Hm.") for b in blocks), END]
    with Server(script, window=3000) as server:
        Settings().set("models", {"local": {"base_url": server.url, "model": "test", "api": api}})
        answer = notebound.research("Go.", output=tmp_path / "s", model="local", code=True, token_limit=3000)
    assert answer.text == "Done." and not server.refused
    assert all(request.path.endswith("/responses") == (api == "responses") for request in server.requests)
    assert not any(request.tools for request in server.requests)
    messages = [message for request in server.requests for message in request.messages]
    assert not any(message["role"] == "tool" or message.get("tool_calls") for message in messages)
    assert "add_note(text: str" in server.requests[0].text and "0 words words" in server.requests[2].last
    assert len(results(tmp_path / "s")) == 8
