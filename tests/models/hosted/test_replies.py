"""Replies that stray from the API are mended, or the model is told."""

import json

import pytest
from support.scripts import ANSWER, FINISH, note, read
from support.server import Raw, Reply, chunk, error
from support.sessions import FACTS, events, results

from notebound import Agent
from notebound.base.config.settings import Settings
from notebound.session.values import Call

PATH = '{"path": "file_1.txt"}'
WRITTEN = f'{{"name": "read_file", "arguments": {PATH}}}'


def streamed(*parts, **delta):
    return Raw(events=[chunk(**delta), *(chunk(tool_calls=[part]) for part in parts), chunk("stop")])


def part(number, **fields):
    return {"function": {"name": "read_file", "arguments": f'{{"path": "file_{number}.txt"}}'}, **fields}


@pytest.mark.parametrize("fields", [{}, {"id": ""}, {"id": "same", "index": 0}, {"id": None, "index": None}])
def test_empty_or_repeated_ids_give_way_to_ours(serve, ask, fields):
    server = serve([streamed(part(1, **fields), part(2, **fields)), streamed(part(3, **fields)), *FINISH])

    assert ask().status == "answered"
    assert all(fact in server.requests[2].text for fact in FACTS[:3])
    assert not server.refused


@pytest.mark.parametrize("arguments", [json.loads(PATH), f"```json\n{PATH}\n```", json.dumps(PATH)])
def test_arguments_as_an_object_in_a_fence_or_encoded_twice_are_accepted(serve, ask, arguments):
    server = serve([streamed({"function": {"name": "read_file", "arguments": arguments}}), *FINISH])

    ask()

    assert FACTS[0] in server.requests[1].last


def test_an_event_may_run_over_several_data_lines(serve, ask):
    spread = [json.dumps(event, indent=1) for event in streamed(part(1)).events]
    server = serve([Raw(events=spread), *FINISH])

    assert ask().status == "answered"
    assert FACTS[0] in server.requests[1].last


@pytest.mark.parametrize("arguments", ["", None, "null"])
def test_no_arguments_are_accepted(serve, ask, arguments):
    server = serve([streamed({"function": {"name": "list_files", "arguments": arguments}}), *FINISH])

    ask()

    assert "file_6.txt" in server.requests[1].last


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (Call("read_file", '{"path": "file_1'), "not one valid JSON object"),
        (Call("read_file", "[1]"), "not one valid JSON object"),
        (Call("read_file", "[" * 50_000), "not one valid JSON object"),
        (Call("read\x00_file<|channel|>", PATH), "not the name of a tool"),
        (Call("", PATH), "not the name of a tool"),
        (error(500, 'Failed to parse input at pos 22: <tool_call> {"name"'), "malformed"),
        ('<tool_call>{"name": "read_file", "arguments": {"path": </tool_call>', "not one valid JSON object"),
    ],
)
def test_a_broken_call_is_explained_and_replayed_in_a_valid_form(serve, ask, api, reply, told):
    server = serve([reply, *FINISH], {"api": api})

    assert ask().status == "answered"
    assert told in server.requests[1].last
    assert not server.refused


@pytest.mark.parametrize(
    "text",
    [
        f"I will read it.\n<tool_call>\n{WRITTEN}\n</tool_call>",
        f"<think>Read.</think><tool_call>{WRITTEN}",
        "<tool_call><function=read_file><parameter=path>\nfile_1.txt\n</parameter><parameter=line>1</parameter>",
        f"[TOOL_CALLS][{WRITTEN}]",
        f"```json\n{WRITTEN.replace('arguments', 'parameters')}\n```",
    ],
)
def test_a_call_in_the_text_is_run(serve, ask, text):
    server = serve([text, *FINISH])

    ask()

    assert server.requests[1].messages[-1]["role"] == "tool"
    assert FACTS[0] in server.requests[1].last


@pytest.mark.parametrize(
    "text", ["Calls go in <tool_call> tags.", '{"name": "Ann", "age": 3}', "One\u2028two."]
)
def test_text_that_only_resembles_a_call_is_the_answer(serve, text):
    serve([text])

    assert Agent(model="test").run("Say it.").text == text


@pytest.mark.parametrize(
    "text",
    [
        f"<think>\nhidden\n</think>\n{ANSWER}",
        f'Is it "hidden"?</think>\n\n{ANSWER}',
        f"{ANSWER}<think>hidden",
    ],
)
def test_thinking_is_never_part_of_the_answer(serve, ask, text):
    serve([note(), text])

    answer = ask()

    assert answer.status == "answered"
    assert "hidden" not in answer.text


def test_half_a_surrogate_pair_does_not_end_the_run(serve, ask):
    half = '{"choices": [{"delta": {"content": "Hm \\ud83d"}}]}'
    server = serve([Raw(events=[half, chunk("stop", tool_calls=[part(1)])]), *FINISH])

    assert ask().status == "answered"
    assert FACTS[0] in server.requests[1].last


SIGNATURE = {"google": {"thought_signature": "OPAQUE"}}
DETAILS = [{"type": "reasoning.encrypted", "id": "theirs", "data": "OPAQUE"}]


@pytest.mark.parametrize(
    ("api", "reply", "replayed"),
    [
        ("chat", Reply(calls=[read()], reasoning="OPAQUE"), '"reasoning_content": "OPAQUE"'),
        (
            "chat",
            streamed(part(1, extra_content=SIGNATURE)),
            f'}}, "extra_content": {json.dumps(SIGNATURE)}}}]',
        ),
        (
            "chat",
            streamed(part(1, id="theirs"), reasoning_details=DETAILS),
            '"id": "c00000001", "data": "OPAQUE"',
        ),
        ("responses", Reply(calls=[read()], reasoning="OPAQUE"), '"OPAQUE"}, {"type": "function_call"'),
    ],
)
def test_reasoning_goes_back_to_its_own_model_only_after_a_resume_too(serve, ask, api, reply, replayed):
    server = serve([reply, *FINISH], {"api": api})
    entry = Settings().all()["models"]["test"]
    Settings().set("models", {"test": entry, "other": entry})

    ask(max_steps=1)
    ask(max_steps=1)
    answer = ask("other")

    assert replayed in json.dumps(server.requests[1].body)
    assert FACTS[0] in server.requests[2].text
    assert "OPAQUE" not in json.dumps(server.requests[2].body) + answer.text


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None, "prompt_tokens_details": None}, "none"])
def test_without_usage_our_own_count_is_reported(serve, ask, usage):
    serve([Reply(calls=[note()], usage=usage), Reply(ANSWER, usage=usage)])

    assert ask().usage.input_tokens > 1000


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
@pytest.mark.parametrize(
    "cut", [Reply("It lifts 62 tonnes [n1] and", finish="length"), Reply("", [note(2)], "length")]
)
def test_a_reply_that_ran_out_of_room_is_not_used(serve, ask, out, api, cut):
    server = serve([note(), cut, ANSWER], {"api": api})

    answer = ask()

    assert answer.text.startswith("The crane lifts")
    assert "ran out of room" in server.requests[2].last
    assert len(events(out, "note_added")) == 1
    assert answer.usage.steps == 3


def test_replies_that_are_always_cut_end_in_a_clear_stop(serve, ask, out):
    serve(lambda request: Reply("It lifts", finish="length"))

    answer = ask()

    assert (answer.status, len(results(out))) == ("error", 3)
    assert "--token-limit" in answer.text
