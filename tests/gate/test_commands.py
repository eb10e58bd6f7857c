import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notebound.gate import Denied
from notebound.gate.commands import NAMES, judge


@pytest.mark.parametrize(
    "line",
    [
        "",
        "sh -c ls",
        "/bin/cat a",
        "'cat a'",
        "cat",
        "rg",
        "rg a -A",
        "rg --pre sh a",
        "rg a --pre=sh",
        "rg -iz a",
        "rg -nf.env",
        "rg --file .env",
        "rg --hostname-bin=sh a",
        "rg -r mine a",
        "rg --context-separator mine a",
        "tail -f a",
        "tail --fol a",
        "wc --files0-from=a",
        "wc --files0=a",
    ],
)
def test_what_may_never_run_is_refused(line):
    with pytest.raises(Denied):
        judge(shlex.split(line))


@pytest.mark.parametrize(
    ("line", "words", "paths"),
    [
        ("head -5 a", ["-n5"], ["a"]),
        ("tail a -n +2 b", ["-n+2"], ["a", "b"]),
        ("wc -lw -- -c", ["-l", "-w"], ["-c"]),
        ("rg -inA 2 tide", ["-i", "-n", "-A2", "--regexp=tide"], ["."]),
        ("rg -e --pre a", ["--regexp=--pre"], ["a"]),
        ("rg -efuzz a", ["--regexp=fuzz"], ["a"]),
        ("rg -- -z a", ["--regexp=-z"], ["a"]),
        ("rg --files a", ["--files"], ["a"]),
        ("rg '' a", ["--regexp="], ["a"]),
    ],
)
def test_flags_and_paths_are_told_apart(line, words, paths):
    command = judge(shlex.split(line))
    assert (list(command.words[-len(words) :]), list(command.paths), command.doubts) == (words, paths, ())


def test_an_unknown_flag_is_a_doubt_and_what_follows_it_is_still_judged():
    command = judge(["cat", "--novel", "../outside"])
    assert (command.doubts, command.paths) == (("--novel",), ("../outside",))


def test_output_that_the_model_could_compose_is_no_evidence():
    lines = ["echo a", "rg -io a", "cat --novel a", "rg -i a"]
    assert [judge(line.split()).quotable for line in lines] == [False, False, False, True]


WORDS = [
    "-e",
    "-n",
    "-A",
    "-g",
    "--",
    "-",
    "",
    "a",
    ".env",
    "--sort",
    "--novel",
    "-i",
    "--pre",
    "-5",
    "--regexp",
]


@given(
    st.sampled_from([name for name in NAMES if name != "echo"]), st.lists(st.sampled_from(WORDS), max_size=6)
)
def test_no_word_before_the_files_can_be_taken_for_a_file(program, words):
    try:
        command = judge([program, *words])
    except Denied:
        return
    assert all(word.startswith("-") and word not in ("-", "--") for word in command.words)
