"""The mouse and the keyboard, through xdotool, and a picture of the screen."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass

from notebound.base.system.process import run_process
from notebound.errors import ToolFailure
from notebound.outside.screen.display import Environment

_OUTERMOST = ("search", "--onlyvisible", "--maxdepth", "1")
# In a process of its own, because the X library takes its cookie from the environment.
_GRAB = (
    "import base64, io; from PIL import ImageGrab; "
    "ImageGrab.grab(xdisplay='').save(png := io.BytesIO(), 'PNG'); "
    "print(base64.b64encode(png.getvalue()).decode())"
)


@dataclass(frozen=True)
class Devices:
    """Input is given only if it would reach the process that it is meant for."""

    environment: Environment

    async def screenshot(self) -> str:
        """A PNG in base64."""
        return await self._run(sys.executable, "-I", "-c", _GRAB)

    async def click(self, at: tuple[int, int], pid: int, button: int, times: int = 1) -> None:
        if await self._owner("getwindowpid", await self._window_at(at)) != pid:
            with suppress(ToolFailure):  # Only with no window manager are these the program's own.
                await self._xdotool(*_OUTERMOST, "--pid", str(pid), "windowraise", "%@")
        if await self._owner("getwindowpid", window := await self._window_at(at)) != pid:
            raise ToolFailure("Another window is in front of it, or it has moved. Use read_screen again.")
        if not await self._has_focus(pid):
            await self._xdotool("windowfocus", window)
        await self._xdotool("click", "--repeat", str(times), str(button))

    async def type(self, text: str, pid: int) -> None:
        await self._require_focus(pid)
        await self._run("xdotool", "type", "--file", "-", stdin=text.encode())

    async def press(self, keys: str, pid: int) -> None:
        if not re.fullmatch(
            r"(\w+\+)+\w+|[A-Z]\w*|\w|space", keys, re.ASCII
        ):  # Another word may be a command of xdotool's.
            raise ToolFailure("Give one key or chord, such as Return or ctrl+a.")
        await self._require_focus(pid)
        await self._xdotool("key", keys)

    async def _window_at(self, at: tuple[int, int]) -> str:
        """Moves the pointer there. xdotool names only a window that a window manager holds, so no menu."""
        x, y = at
        where = await self._xdotool("mousemove", "--", str(x), str(y), "getmouselocation")
        if (window := where.rpartition("window:")[2]) != "0":
            return window
        stack = await self._xdotool(*_OUTERMOST, "--name", "", "getwindowgeometry", "--shell", "%@")
        for described in reversed(stack.split("WINDOW=")[1:]):
            number, left, top, width, height, *_ = map(int, re.findall(r"-?\d+", described))
            if left <= x < left + width and top <= y < top + height:
                return str(number)
        return window

    async def _has_focus(self, pid: int) -> bool:
        managed = await self._owner("getwindowfocus", "getwindowpid")
        return pid == (managed or await self._owner("getwindowfocus", "-f", "getwindowpid"))

    async def _require_focus(self, pid: int) -> None:
        if not await self._has_focus(pid):
            raise ToolFailure("Another program has the keyboard. Click the element first.")

    async def _owner(self, *words: str) -> int | None:
        try:
            return int(await self._xdotool(*words))
        except ToolFailure:
            return None

    async def _xdotool(self, *words: str) -> str:
        return await self._run("xdotool", *words)

    async def _run(self, *command: str, stdin: bytes = b"") -> str:
        ended = await run_process(command, 100_000_000, stdin, self.environment | {"LC_ALL": "C.UTF-8"})
        if ended.status or "No such key" in ended.errors:
            raise ToolFailure(f"That failed on the screen: {ended.errors.strip()[-300:]}")
        return ended.output.strip()
