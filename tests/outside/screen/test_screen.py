"""A real program, on screens that these tests start."""

import re
import shlex
import time

import psutil
import pytest
from support.calls import Run, approve
from support.sandboxes import require

from notebound import Agent, Decision, ScriptedModel, Traits, UsageError, call
from notebound.outside.screen.display import private_screen

pytestmark = pytest.mark.slow
FEE = "The berth fee is 42 euros"


@pytest.fixture
def form(tmp_path, monkeypatch):
    """A dialog that writes what was entered to a file."""
    require("Xvfb", "xdotool", "zenity")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.delenv(name, raising=False)
    return shlex.join(["sh", "-c", f"zenity --entry --text '{FEE}' > {tmp_path}/entered"])


@pytest.fixture
def own_screen(form, monkeypatch):
    """Stands for the user's."""
    from notebound.outside.screen.tree import read_tree

    with private_screen([form]) as environment:
        for name in ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"):
            monkeypatch.setenv(name, environment[name])
        end = time.monotonic() + 60
        while not read_tree(environment, ())[0] and time.monotonic() < end:
            time.sleep(0.2)
        yield


def on(tool, line):
    """A call on the element that the last reading listed so."""

    def reply(context):
        read = [r.text for step in context.steps for c, r in step.pairs() if c.name == "read_screen"]
        return call(tool, element=int(re.search(rf"\[(\d+)\] {line}", read[-1])[1]))

    return reply


class Seeing(ScriptedModel):
    async def open(self, notify):
        return Traits(images=True)


def test_a_program_on_a_private_screen_is_read_seen_quoted_and_filled_in(form, tmp_path):
    read, asked, before = call("read_screen"), [], psutil.Process().children(recursive=True)
    steps = [read, call("add_note", text=FEE, source="read_screen", quote=FEE), call("screenshot")]
    steps += [on("scroll", "text"), on("click", "text"), call("type_text", text="wrong")]
    steps += [call("press_key", keys="ctrl+a"), call("type_text", text="--Marigold 7"), read]
    model = Seeing([*steps, on("click", "push button.*OK"), read, f"{FEE} [n1]."])
    agent = Agent(
        model=model,
        screen="display",
        apps=form,
        ask=lambda r: asked.append(r) or Decision(remember="session"),
    )
    results = []
    agent.subscribe(lambda record: record.event in ("tool_ok", "tool_error") and results.append(record.data))

    answer = agent.run("What is the fee? Book it for Marigold.")

    assert (tmp_path / "entered").read_text() == "--Marigold 7\n", [result.text for result in results]
    assert [(cited.source, cited.quote) for cited in answer.citations] == [("read_screen#c1", FEE)]
    assert results[2].images and "Marigold" not in results[8].text
    assert [request.scope for request in asked] == ["the mouse and keyboard in zenity"]
    assert psutil.Process().children(recursive=True) == before


def test_the_desktop_is_not_read_unless_that_is_allowed(own_screen):
    assert Run(call("read_screen"), screen="desktop").texts[0].startswith("Blocked")
    assert FEE in Run(call("read_screen"), screen="desktop", ask=approve).texts[0]


def test_only_the_named_programs_are_read_and_a_refused_click_is_not_made(own_screen):
    assert FEE not in Run(call("read_screen"), screen="apps", apps="gedit").texts[0]

    run = Run(
        call("read_screen"), on("click", "push button.*OK"), call("read_screen"), screen="apps", apps="zenity"
    )

    assert run.texts[1].startswith("Blocked") and FEE in run.texts[2]
    assert "screenshot" not in run.offered


def test_what_a_workspace_lacks_is_said_in_one_line(form, cli, monkeypatch):
    for words, told in [
        ("display", "--app"),
        ("desktop", "X11 session"),
        ("none --app zenity", "display or apps"),
    ]:
        status, _, said = cli("run", "Hello?", "--workspace", *words.split())
        assert (status, said.count("\n")) == (2, 1) and told in said
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="apt install"):
        Agent(screen="display", apps=form)
