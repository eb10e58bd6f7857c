"""Running one block of a model's Python in pydantic-monty, in a process of its own."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import pydantic_monty as monty

from notebound.outside.sandbox import templates
from notebound.outside.sandbox.limits import Limits

MOST_CALLS = 2000

Host = Callable[[str, tuple[Any, ...], dict[str, Any]], Awaitable[monty.ExternalResult]]
"""Carries out a call that the code makes."""

_TOO_MANY_CALLS = f"A block may make {MOST_CALLS:,} calls. Do the rest in another."
_UNCHANGED = "The variables are as they were before this block."
_LOST = "The variables of earlier blocks could not be loaded, and are gone.\n"


@dataclass(frozen=True)
class Ran:
    printed: str
    error: str = ""
    variables: bytes | None = None
    """The interpreter's state afterwards. None where the earlier one stands."""


class Interpreter:
    """The clock stands at `now`, which seeds `random` too: run again, a block makes the same calls."""

    def __init__(self, functions: Collection[str], host: Host, limits: Limits, now: datetime) -> None:
        self._functions = functions
        self._host = host
        self._limits = limits
        self._now = now
        self._printed = bytearray()

    async def run(self, pool: monty.AsyncMonty, code: str, variables: bytes | None) -> Ran:
        limits: monty.ResourceLimits = {
            "max_feed_duration_secs": self._limits.seconds,
            "max_total_sleep_secs": self._limits.seconds,
            "max_memory": self._limits.memory,
            "max_suspensions": MOST_CALLS,
        }
        policy: monty.OSPolicy = {"datetime": self._now, "random_start": {"seed": self._now.isoformat()}}
        async with pool.checkout(limits=limits, os_policy=policy) as session:
            try:
                if variables:
                    await session.load_session(variables)
                else:
                    await session.feed_run("import json")
            except monty.MontyError:
                self._print("stderr", _LOST)
            else:
                return await self._run_in(session, code)
        return await self.run(pool, code, None)

    async def _run_in(self, session: monty.AsyncMontySession, code: str) -> Ran:
        error = ""
        try:
            if (mended := templates.mended(code)) != code:
                await session.feed_run(templates.HELPER)
            await self._drive(await session.feed_start(mended, print_callback=self._print))
        except (monty.MontySyntaxError, monty.MontyRuntimeError) as raised:
            error = raised.display().replace(f"suspension limit {MOST_CALLS} exceeded", _TOO_MANY_CALLS)
            # A limit stops the interpreter in mid-operation, and its heap cannot be trusted after that.
            if isinstance(raised.exception(), TimeoutError | MemoryError):
                return self._ran(f"{error}\n{_UNCHANGED}")
        except monty.MontyError as crash:
            return self._ran(f"The interpreter stopped: {crash}\n{_UNCHANGED}")
        try:
            return self._ran(error, await session.dump())
        except monty.MontyError as failure:
            return self._ran(f"{error}\nThe variables could not be kept: {failure}\n{_UNCHANGED}".strip())

    async def _drive(self, paused: monty.AsyncSnapshot) -> None:
        """Answers the code each time that it pauses."""
        while not isinstance(paused, monty.MontyComplete):
            if isinstance(paused, monty.AsyncNameLookupSnapshot) and paused.variable_name in self._functions:
                paused = await paused.resume(value=_reference(paused.variable_name))
            elif isinstance(paused, monty.AsyncFunctionSnapshot) and self._is_ours(paused):
                result = await self._host(paused.function_name, paused.args, paused.kwargs)
                paused = await paused.resume(result)
            else:  # Monty was given no files and no names, so it refuses.
                paused = await paused.resume_auto()
        if paused.output is not None:
            self._printed += f"{paused.output}\n".encode(errors="replace")

    def _is_ours(self, call: monty.AsyncFunctionSnapshot) -> bool:
        return not call.is_os_function and call.function_name in self._functions

    def _print(self, _stream: str, text: str) -> None:
        self._printed += text.encode(errors="replace")
        if len(self._printed) > self._limits.output:
            raise MemoryError(self._limits.flooded)

    def _ran(self, error: str = "", variables: bytes | None = None) -> Ran:
        printed = self._printed[: self._limits.output].decode(errors="replace")
        if len(self._printed) > self._limits.output:
            printed += f"\n[Cut here: a block may print {self._limits.output:,} bytes.]"
        return Ran(printed, error, variables)


def _reference(name: str) -> Callable[[], None]:
    """Stands for a function that the code names without calling it. Monty keeps only its name."""

    def function() -> None: ...

    function.__name__ = name
    return function
