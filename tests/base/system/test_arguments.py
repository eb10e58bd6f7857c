import pytest

from notebound.base.system.arguments import with_json_whole

VALUE = '{"command": "my agent", "args": ["a", "-y"]}'


@pytest.mark.parametrize(
    ("typed", "arrived"),
    [
        (f"'{VALUE}'", ["'{command:", "my agent,", "args:", "[a,", "-y]}'"]),
        (f'"{VALUE}"', ["{command: my", "agent, args: [a, -y]}"]),
        ('"' + VALUE.replace('"', '\\"') + '"', [VALUE]),
    ],
    ids=["cmd.exe", "Windows PowerShell", "escaped"],
)
def test_json_arrives_whole(typed, arrived):
    line = f"notebound.exe set key {typed} --own"

    assert with_json_whole(["set", "key", *arrived, "--own"], line) == ["set", "key", VALUE, "--own"]


def test_brackets_that_are_no_json_are_left_alone():
    words = ["run", "[draft] Who signed?", "--include", "[ab]"]

    assert with_json_whole(words, 'notebound run "[draft] Who signed?" --include [ab]') == words


def test_json_within_a_question_is_left_alone():
    words = ["run", "{name} is what in [1] here?", "--include", "x}"]

    assert with_json_whole(words, 'notebound run "{name} is what in [1] here?" --include x}') == words
