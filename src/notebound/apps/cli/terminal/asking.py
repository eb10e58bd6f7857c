"""Putting a run's requests to the user, on the terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from notebound.apps.cli.terminal.lines import printable, request_text
from notebound.apps.cli.terminal.view import View
from notebound.base.system.threads import in_thread
from notebound.session.events import Decision
from notebound.session.values import Remember, Request

ALLOW = "Allow? [y/N] "
YES: dict[str, Remember] = {"y": "once", "yes": "once", "session": "session", "always": "always"}
NO = ("", "n", "no")


async def ask_on_terminal(view: View, request: Request) -> Decision | None:
    with view.held():
        _forget_typed_ahead()
        view.say(request_text(request), "yellow")
        if request.kind == "approval":
            view.say(f'"session" or "always" allows {request.scope} for longer. Or say why not.', "dim")
            return decision_from(await _read(ALLOW) or "")
        values = {}
        for key in request.prompts:
            reply = await _read(field_prompt(request, key), hidden=request.kind == "secret")
            if reply is None:
                return None
            values[key] = reply
        return Decision(values=values)


def decision_from(typed: str) -> Decision:
    """Only a plain yes approves. Other words go to the model as the reason."""
    word = typed.strip().lower()
    if word in YES:
        return Decision(True, YES[word])
    return Decision(False, reason="The user said no." if word in NO else f"The user said: {typed.strip()}")


def field_prompt(request: Request, key: str) -> str:
    if request.kind == "secret":
        return printable(f"{key} (not shown): ")
    return "Reply: " if len(request.prompts) == 1 else printable(f"{request.prompts[key]} ")


def read_line() -> str | None:
    """None at the end of input. It bypasses sys.stdin, whose lock a waiting thread would hold at exit."""
    if sys.platform == "win32":
        return line.rstrip("\r\n") if (line := sys.stdin.readline()) else None
    typed = b""
    while not typed.endswith(b"\n"):
        if not (byte := os.read(0, 1)):
            print(file=sys.stderr)
            return None
        typed += byte
    return typed.decode(sys.stdin.encoding, "replace").rstrip("\r\n")


def _forget_typed_ahead() -> None:
    """A "y" typed before the request was shown must not approve it."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(0, termios.TCIFLUSH)


async def _read(prompt: str, *, hidden: bool = False) -> str | None:
    """Waits in a thread, so that Ctrl-C, the time cap and the other calls still work."""
    if hidden and sys.platform == "win32":
        from getpass import getpass

        return await in_thread(lambda: getpass(prompt))
    with _echo(not hidden):
        print(prompt, end="", file=sys.stderr, flush=True)
        return await in_thread(read_line)


@contextmanager
def _echo(on: bool) -> Iterator[None]:
    if on or sys.platform == "win32":
        yield
        return
    import termios

    before, silent = termios.tcgetattr(0), termios.tcgetattr(0)
    silent[3] = silent[3] & ~termios.ECHO | termios.ECHONL
    termios.tcsetattr(0, termios.TCSANOW, silent)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)
