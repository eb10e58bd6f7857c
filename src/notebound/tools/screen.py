"""The tools of the workspaces display, apps and desktop. Input goes to an element that was listed."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from notebound.base.system.threads import in_thread
from notebound.context.view import as_json
from notebound.outside.screen.devices import Devices
from notebound.outside.screen.display import Environment, private_screen
from notebound.outside.screen.tree import MOST_NODES, Element, read_tree
from notebound.session.values import Image
from notebound.tools.adapters.functions import function_tool
from notebound.tools.run_context import RunContext, approve
from notebound.tools.tool import Arguments, Output, Tool, ToolFailure

_SECONDS_TO_APPEAR = 30
_SECONDS_TO_SETTLE = 0.5


@dataclass(frozen=True)
class ScreenTools:
    workspace: str
    apps: tuple[str, ...]

    @asynccontextmanager
    async def open_tools(self) -> AsyncIterator[list[Tool]]:
        with ExitStack() as stack:
            private = self.workspace == "display"
            environment = stack.enter_context(private_screen(self.apps)) if private else dict(os.environ)
            screen = _Screen(environment, () if private else self.apps)
            if private:
                await screen.wait_for(len(self.apps))
            looking = _may_look if self.workspace == "desktop" else None
            acting: Callable[..., Tool] = partial(function_tool, permit=screen.may_act, quotable=False)
            yield [
                function_tool(screen.read_screen, repeatable=True, permit=looking),
                *map(acting, (screen.click, screen.type_text, screen.press_key, screen.scroll)),
                # A picture would show the programs that were not named too.
                *[function_tool(screen.screenshot, repeatable=True, permit=looking, quotable=False)]
                * (self.workspace != "apps"),
            ]


async def _may_look(arguments: Arguments, run_context: RunContext) -> None:
    await approve(
        run_context, "Read all that is on your screen, and show it to the model.", "reading your screen"
    )


class _Screen:
    def __init__(self, environment: Environment, only: tuple[str, ...]) -> None:
        self._read = partial(read_tree, environment, only)
        self._devices = Devices(environment)
        self._elements: list[Element] = []
        self._clicked: Element | None = None
        self._typed: set[str] = set()

    async def wait_for(self, programs: int) -> None:
        """Not for ever, since a program may describe nothing."""
        for _ in range(int(_SECONDS_TO_APPEAR / _SECONDS_TO_SETTLE)):
            if len({element.pid for element in (await in_thread(self._read))[0]}) >= programs:
                return
            await asyncio.sleep(_SECONDS_TO_SETTLE)

    async def may_act(self, arguments: Arguments, run_context: RunContext) -> None:
        target = self._target(arguments.get("element"))
        what = f"{run_context.call.name} {as_json(arguments)} in {target.program}"
        if "element" in arguments:
            what += f", on the {target.role} {(target.name or target.text)[:80]}"
        await approve(run_context, what, f"the mouse and keyboard in {target.program}")

    async def read_screen(self) -> str:
        """The screen's elements, numbered, with their text. To quote one, give read_screen as the source."""
        await asyncio.sleep(_SECONDS_TO_SETTLE)
        self._elements, is_all = await in_thread(self._read)
        lines, pid = [], None
        for number, element in enumerate(self._elements, 1):
            if element.pid != pid:
                lines.append(f"In {element.program}:")
            pid = element.pid
            # The model's own words must not come back as evidence.
            is_echo = "editable" in element.states and any(typed in element.text for typed in self._typed)
            states = f" ({', '.join(element.states)})" * bool(element.states)
            text = "(holds what you typed)" if is_echo else element.text
            lines.append(f"[{number}] {element.role}{states}: {' '.join(filter(None, [element.name, text]))}")
        if not lines:
            raise ToolFailure("No program that you may use describes anything on the screen.")
        return "\n".join(lines if is_all else [*lines, f"[Cut after {MOST_NODES:,} nodes.]"])

    async def screenshot(self, run_context: RunContext) -> Output:
        """See the screen."""
        from notebound.documents.readers.pictures import picture_of_image

        if not run_context.resources.traits.images:
            raise ToolFailure("This model is not given images. Use read_screen.")
        png = await self._devices.screenshot()
        picture = await in_thread(lambda: picture_of_image(png, run_context.allowance - 60))
        if isinstance(picture, str):
            raise ToolFailure(f"The screen cannot be shown: {picture}.")
        return Output("The screen.", images=(Image(*picture),))

    async def click(self, element: int, how: Literal["left", "right", "double"] = "left") -> None:
        """Click an element, by its number in the last read_screen."""
        target = self._target(element)
        await self._devices.click(
            target.centre, target.pid, 3 if how == "right" else 1, 2 if how == "double" else 1
        )
        self._clicked = target

    async def scroll(self, element: int, notches: Annotated[int, Field(ge=-50, le=50)] = 5) -> None:
        """Turn the wheel over an element: down, or up if negative."""
        target = self._target(element)
        await self._devices.click(target.centre, target.pid, 5 if notches > 0 else 4, max(abs(notches), 1))

    async def type_text(self, text: Annotated[str, Field(min_length=1, max_length=5000)]) -> None:
        """Type into the element that was clicked last."""
        self._typed.update(filter(None, map(str.strip, text.splitlines())))
        await self._devices.type(text, self._target(None).pid)

    async def press_key(self, keys: str) -> None:
        """Press a key or a chord, such as Return or ctrl+a, in the program that was clicked last."""
        await self._devices.press(keys, self._target(None).pid)

    def _target(self, number: int | None) -> Element:
        if number is None and self._clicked:
            return self._clicked
        if number is None:
            raise ToolFailure("Click an element first.")
        if not 1 <= number <= len(self._elements):
            raise ToolFailure(f"There is no element {number}. Use read_screen first.")
        return self._elements[number - 1]
