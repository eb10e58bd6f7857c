"""`notebound check`."""

from support.server import error

from notebound import call
from notebound.apps.cli.main import main

SOUND = ["OK", call("look_up", word="heron"), "A bird."]


def check(capsys, model="test"):
    status = main(["check", "--model", model])
    return status, capsys.readouterr().out


def test_a_sound_model_passes(serve, capsys):
    server = serve(SOUND, pages={"/v1/models": {"data": [{"id": "m", "max_model_len": 32768}]}})

    status, printed = check(capsys)

    assert status == 0
    assert [line[14:22].strip() for line in printed.splitlines()] == ["ok"] * 4
    assert "32,768" in printed
    assert server.requests[-1].messages[-1]["role"] == "tool"


def test_a_small_window_comes_with_the_way_to_raise_it(serve, capsys):
    serve(SOUND, {"model": "llamacpp:m", "window": 1024})

    status, printed = check(capsys)

    assert status == 1
    assert "larger -c" in printed


def test_a_model_that_ignores_tools_is_pointed_to_json_replies(serve, capsys):
    serve(["OK", "A heron is a bird."])

    status, printed = check(capsys)

    assert status == 1
    assert '"tools": "json"' in printed


def test_a_wrong_name_is_answered_with_the_names_that_the_server_has(serve, capsys):
    serve([error(404, "No such model.\x1b[2J")], pages={"/v1/models": {"data": [{"id": "m-7b"}]}})

    status, printed = check(capsys)

    assert status == 1
    assert "lists m-7b" in printed
    assert "\x1b" not in printed


def test_what_was_learnt_about_the_server_is_learnt_anew(serve, capsys):
    written = '{"name": "look_up", "arguments": {"word": "heron"}}'
    server = serve(["OK", error(400, "m does not support tools"), written, written, *SOUND])

    assert "by JSON replies" in check(capsys)[1]
    assert "native" in check(capsys)[1]
    assert not server.script


def test_a_keyless_model_has_nothing_to_check_and_an_unknown_one_is_wrong_usage(capsys):
    assert check(capsys, "builtin")[0] == 0
    assert check(capsys, "typo")[0] == 2
