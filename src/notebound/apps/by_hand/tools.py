"""A menu that is also a table: from a tool's name to a function of its arguments."""

import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from notebound.agent.api import Agent
from notebound.agent.parts import Parts
from notebound.base.config.options import NO_NOTEBOOK, Options
from notebound.gate import Denied, Gate
from notebound.models.scripted import ScriptedModel
from notebound.session.events import Blocked, Record, Result, ToolOk
from notebound.session.values import Call
from notebound.tools.adapters.declare import as_tools
from notebound.tools.requests import decline
from notebound.tools.tool import Arguments, Tool

TELLING = "Most telling sentence: "
_NEED_A_SESSION = ("add_note", "recall", "plan", "write_section")


def usable(menu: Iterable[object]) -> list[Tool]:
    declared = as_tools(list(menu), Options())
    return [tool for tool in declared if isinstance(tool, Tool) and tool.name not in _NEED_A_SESSION]


class ToolTable(list[object]):
    """`dict(table)[name](arguments)` runs one call on the documents in `folder`, and gives its text."""

    def __init__(self, tools: Iterable[object], folder: Path, check_write: Callable[[str], Path]) -> None:
        super().__init__(tools)
        self._folder = folder
        self._check_write = check_write

    def keys(self) -> list[str]:
        return [name for tool in usable(self) for name in (tool.name, *tool.aliases)]

    def __contains__(self, item: object) -> bool:
        return item in self.keys() or super().__contains__(item)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        if key not in self.keys():
            raise KeyError(key)
        return self._write if key == "write_summary" else partial(self._run, key)

    def _write(self, arguments: Arguments) -> str:
        target = self._check_write(arguments.get("path", "output/answer.txt"))
        Gate(write=[target]).replace(target, f"{arguments.get('text', '')}\n".encode())
        return f"Written to {target.name}."

    def _run(self, name: str, arguments: Arguments) -> str:
        """A refusal raises `Denied`. Paths may start with the folder's own name."""
        if isinstance(path := arguments.get("path"), str):
            whole = (self._folder.parent / path).resolve()
            if whole.is_relative_to(folder := self._folder.resolve()):
                arguments = arguments | {"path": whole.relative_to(folder).as_posix()}
            else:
                Gate(read=[folder]).check_read(folder / path)
        records: list[Record] = []
        with tempfile.TemporaryDirectory() as session:
            model, parts = ScriptedModel([Call(name, arguments)]), Parts(self)
            agent = Agent(
                self._folder,
                output=session,
                model=model,
                ask=decline,
                parts=parts,
                max_steps=1,
                notebook=NO_NOTEBOOK,
            )
            agent.subscribe(records.append)
            answer = agent.run(f"Call {name}.")
        result = next((record.data for record in records if isinstance(record.data, Result)), None)
        if isinstance(result, Blocked):
            raise Denied(result.text.removeprefix("Blocked: "))
        if isinstance(result, ToolOk) and arguments.get("key_sentence") and result.data:
            return f"{TELLING}{' '.join(result.data['key_sentence'].split())}\n{result.text}"
        return (result or answer).text
