"""Code mode's one tool: it runs a block of the model's Python, with the other tools as its functions."""

from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager
from datetime import datetime
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from notebound.base.prompts import prompt
from notebound.errors import missing_extra
from notebound.outside.sandbox.limits import users_limits
from notebound.session.events import ToolSpec
from notebound.session.session import Session
from notebound.tools.code_mode.functions import Functions, stubs
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Arguments, Tool, ToolFailure

if TYPE_CHECKING:
    from pydantic_monty import AsyncMonty


def code_tool() -> "_RunCode":
    if not find_spec("pydantic_monty"):
        raise missing_extra("Code mode", "code")
    return RUN_CODE


def code_instructions(specs: Iterable[ToolSpec], users_tools: Collection[str] = ()) -> str:
    """They take the place of the tools' schemas in a request."""
    return prompt("code").format(functions=stubs(specs, users_tools))


class _Saved:
    """A block's files in `.code/`: when it first began, and the variables that it left.

    A block that is run again after a kill must start as it did before, so it never reads its own variables.
    """

    def __init__(self, session: Session, call_id: str) -> None:
        self._session = session
        self._folder = session.folder / ".code"
        self._number = int(call_id.removeprefix("c"))
        earlier = (int(path.stem) for path in self._folder.glob("[0-9]*.variables"))
        self._last = max((number for number in earlier if number < self._number), default=0)

    def began(self) -> datetime:
        path = self._folder / f"{self._number}.began"
        if not path.exists():
            self._session.write(f".code/{path.name}", datetime.now().astimezone().isoformat().encode())
        return datetime.fromisoformat(path.read_text("utf-8"))

    def variables(self) -> bytes | None:
        return (self._folder / f"{self._last}.variables").read_bytes() if self._last else None

    def keep(self, variables: bytes) -> None:
        self._session.write(f".code/{self._number}.variables", variables)
        with self._session.storing():
            for path in self._folder.glob("[0-9]*"):
                if path.stem not in (str(self._last), str(self._number)):
                    self._session.gate.check_write(path).unlink()


async def _run(pool: "AsyncMonty", arguments: Arguments, run_context: RunContext) -> str:
    from notebound.outside.sandbox.interpreter import Interpreter

    saved = _Saved(run_context.resources.session, run_context.call.id)
    functions = Functions(run_context, arguments["code"])
    interpreter = Interpreter(functions.specs, functions.call, users_limits(), saved.began())
    ran = await interpreter.run(pool, arguments["code"], saved.variables())
    if ran.variables:
        saved.keep(ran.variables)
    if functions.answered:
        return f"{ran.printed}Submitted."
    if ran.error:  # It comes first, so that it is on the first page.
        raise ToolFailure(ran.error + (f"\nPrinted before that:\n{ran.printed}" if ran.printed else ""))
    return ran.printed or "Done. Nothing was printed."


class _RunCode:
    """The interpreter's process is kept for the launch: starting one takes longer than most blocks."""

    name = "run_code"

    @asynccontextmanager
    async def open_tools(self) -> AsyncIterator[list[Tool]]:
        from pydantic_monty import AsyncMonty

        schema = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
        # Sub-agents share the pool while their parent holds a process, so the number of cores is too few.
        async with AsyncMonty(max_processes=64) as pool:
            yield [
                Tool(
                    self.name,
                    "Run a block of Python.",
                    schema,
                    partial(_run, pool),
                    repeatable=True,
                    timeout=None,  # The interpreter limits the code's own time, and each tool its own.
                    quotable=False,
                    offered=False,
                )
            ]


RUN_CODE = _RunCode()
