import io

import pytest

from notebound.apps.cli.main import main
from notebound.base.config.settings import Secrets, Settings


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("true", True),
        ("12", 12),
        ("0.5", 0.5),
        ('["a"]', ["a"]),
        ("Leith", "Leith"),
        ("1.10", "1.10"),
        ("NaN", "NaN"),
    ],
)
def test_a_value_is_json_or_else_text(text, value):
    assert main(["set", "port", text]) == 0
    assert Settings().all() == {"port": value}


def test_a_setting_can_be_shown_and_removed(capsys):
    main(["set", "port", "Leith"])
    assert (main(["set", "port"]), capsys.readouterr().out) == (0, "Leith\n")
    assert (main(["set"]), capsys.readouterr().out) == (0, '{\n  "port": "Leith"\n}\n')
    assert main(["set", "--unset", "port"]) == 0
    assert main(["set", "port"]) == 1


def test_one_entry_is_changed_without_the_others():
    main(["set", "mcpServers.a", '{"command": "a"}'])
    main(["set", "mcpServers.b.1", '{"command": "b"}'])
    main(["set", "--unset", "mcpServers.a"])
    assert Settings().all() == {"mcpServers": {"b.1": {"command": "b"}}}


def test_a_tool_is_stored_by_its_whole_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tides.py").touch()
    main(["set", "tools.sea", "tides.py"])
    assert Settings().all() == {"tools": {"sea": str(tmp_path / "tides.py")}}


def test_a_secret_is_read_from_stdin_and_never_shown(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("k-4471\r\n"))
    assert main(["set", "--secret", "PORT_KEY"]) == 0
    assert Secrets().get("PORT_KEY") == "k-4471"
    main(["set"])
    main(["set", "--secret"])
    shown = "".join(capsys.readouterr())
    assert "k-4471" not in shown and "PORT_KEY\n" in shown
    main(["set", "--secret", "--unset", "PORT_KEY"])
    assert Secrets().get("PORT_KEY") is None


@pytest.mark.parametrize(
    "words",
    [
        ["--secret", "KEY", "k-4471"],
        ["--secret", "KEY=k-4471"],
        ["--secret", "KEY"],
        ["--unset"],
        ["format", "2"],
        ["models", "big"],
        ["models.big", "{model: 1}"],
        ["always_ask", "yes"],
        ["workspace", "garden"],
        ["sandbox_seconds", "long"],
        ["models.lab", '{"model": "a", "baseurl": "b"}'],
        ["tools.sea", "missing.py"],
    ],
)
def test_wrong_usage_changes_nothing(words, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert main(["set", *words]) == 2
    assert Settings().all() == Secrets().store.all() == {}
