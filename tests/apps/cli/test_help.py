"""`--help` leads with what most people need, and leaves nothing out."""

import pkgutil
import re
import subprocess

import pytest
from support.terminal import PROGRAM

from notebound.apps.cli import commands
from notebound.apps.cli.main import main


def helped(capsys, *words):
    with pytest.raises(SystemExit):
        main([*words, "--help"])
    return re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)


def test_every_command_is_listed_once_and_the_common_ones_first(capsys):
    listed = re.findall(r"^  ([a-z]+)  ", helped(capsys), re.MULTILINE)

    assert listed[:3] == ["run", "app", "chat"]
    assert sorted(listed) == sorted(module.name for module in pkgutil.iter_modules(commands.__path__))


def test_help_into_a_closed_pipe_is_silent(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with subprocess.Popen([*PROGRAM, "--help"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("command", ["run", "chat", "app", "grid"])
def test_the_folder_and_the_model_come_before_the_other_flags(command, capsys):
    listed = re.findall(r"^  (--[a-z-]+)", helped(capsys, command), re.MULTILINE)

    assert listed[:2] == ["--folder", "--model"]
    assert "--token-limit" in listed
    assert len(listed) == len(set(listed))


def test_the_usage_line_has_only_what_must_be_given(capsys):
    usage = helped(capsys, "grid").splitlines()[0]

    assert usage == "usage: notebound grid QUESTIONS --output FILE --folder DIR [options]"
