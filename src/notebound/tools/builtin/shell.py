"""`exec_cmd`: a few programs that only read, run on the documents and nothing else."""

import mmap
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from notebound.base.system.programs import run_program
from notebound.base.system.threads import in_thread
from notebound.documents.library.rules import option_patterns
from notebound.gate import Denied
from notebound.gate.commands import NAMES, Command, judge
from notebound.tools.adapters.functions import function_tool
from notebound.tools.results import MOST_CHARACTERS
from notebound.tools.run_context import Resources, RunContext, approve
from notebound.tools.tool import Arguments, Output, ToolFailure

# Under Windows' limit on a command line, and bubblewrap's of 9,000 arguments.
_BATCH_CHARACTERS = 24_000 if os.name == "nt" else 100_000


class ShellFiles:
    """The files that a program may be given: those that the library lists under the documents' roots."""

    def __init__(self, resources: Resources) -> None:
        library, self._sources = resources.current_library(seconds=0), resources.sources
        self._roots = library.roots
        self.reads = [root.path for root in self._roots]
        self.folder = next((root.origin for root in self._roots), Path(os.sep))
        """Where a program runs, so that it prints documents under their names."""
        attached = resources.session.state.attached
        # A file from elsewhere may bear the name of one that is hidden here.
        self._names = [
            name for name in library.files() if name not in attached or self._roots.name(library.path(name))
        ]

    def find(self, path: str) -> tuple[str, list[str]]:
        """The path as a name, and the documents at or under it. Raises `Denied` where there are none."""
        if not self.reads:
            raise Denied("Commands see only the documents' folder, and none was given.")
        if self.folder / path == self.folder:
            return ".", self._names
        name = self._sources.relative(path)
        if place := self._roots.path(name):
            name = self._roots.name(place.resolve()) or name
        found = [each for each in self._names if name in (".", each) or each.startswith(f"{name}/")]
        if not found:
            raise Denied(f"{path} is not among the documents. list_files names them; * is not expanded.")
        return name, found

    def entry(self, name: str, depth: int) -> str:
        """The first parts of a name, and at least those that lead into a root."""
        parts = name.split("/")
        beginnings = ("/".join(parts[:end]) for end in range(depth, len(parts)))
        return next((each for each in beginnings if self._roots.path(each)), name)

    def operand(self, name: str) -> str:
        """Its name where that leads to it from `folder`, and otherwise its full path."""
        if len(self._roots) > 1 and (place := self._roots.path(name)) and place != self.folder / name:
            return str(place)
        return f"./{name}" if name[0] in "-+" else name


async def _permit(arguments: Arguments, run_context: RunContext) -> None:
    command = judge(arguments["argv"])
    if command.doubts:
        await in_thread(lambda: _files(command, ShellFiles(run_context.resources)))
        scope = f"exec_cmd {shlex.join([command.program, *command.doubts])}"
        await approve(run_context, f"exec_cmd {shlex.join(arguments['argv'])}", scope)


async def _exec_cmd(run_context: RunContext, argv: list[str]) -> Output:
    command = judge(argv)
    documents = await in_thread(lambda: ShellFiles(run_context.resources))
    files = await in_thread(lambda: _files(command, documents))
    secrets = run_context.resources.session.secrets.known if command.cuts_lines else set()
    barred = await in_thread(lambda: {file for file in files if _holds_any(documents.folder / file, secrets)})
    files, named = [file for file in files if file not in barred], ", ".join(sorted(barred))
    output = named and f"[Left out, since a part of a secret could show: {named}. Read whole lines.]\n"
    for operands in _batches(files) if command.paths else [[]]:
        ended = await run_program(
            [command.program, *command.words, *operands], documents.folder, documents.reads
        )
        output += ended.output
        if ended.cut or len(output) > MOST_CHARACTERS:
            output += "\n[Cut here: it printed too much.]"
            break
        found_nothing = (command.program, ended.status) == ("rg", 1)
        if ended.status and not found_nothing:
            raise ToolFailure(
                f"{command.program} ended with status {ended.status}. {ended.errors}{output}".strip()
            )
    return Output(output.removesuffix("\n") or "(no output)", quotable=command.quotable)


def _files(command: Command, documents: ShellFiles) -> list[str]:
    matches = option_patterns("glob", command.globs)
    only_exclusions = all(glob.startswith("!") for glob in command.globs)
    files: list[str] = []
    for path in command.paths:
        name, found = documents.find(path)
        if found == [name]:
            files.append(name)
        elif command.recursive:
            verdicts = ((file, matches(file) if matches else None) for file in found)
            files += [file for file, verdict in verdicts if verdict or (verdict is None and only_exclusions)]
        elif command.program == "ls":
            files += dict.fromkeys(documents.entry(file, len(Path(name).parts) + 1) for file in found)
        else:
            raise ToolFailure(f"{path} is a folder. Name the files.")
    # A name that is not UTF-8 is listed with escapes, which name no file.
    return [documents.operand(file) for file in files if "\\x" not in file]


def _holds_any(file: Path, secrets: set[str]) -> bool:
    if not secrets:
        return False
    forms = [secret.encode(form, "replace") for secret in secrets for form in ("utf-8", "utf-16-le")]
    with (
        suppress(OSError, ValueError),
        file.open("rb") as opened,
        mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return any(content.find(form) >= 0 for form in forms)
    return False


def _batches(files: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for file in files:
        if size > _BATCH_CHARACTERS:
            yield ["--", *batch]
            batch, size = [], 0
        batch.append(file)
        size += len(file) + 16
    if batch:
        yield ["--", *batch]


exec_cmd = function_tool(
    _exec_cmd,
    name="exec_cmd",
    description=f"Run one of {', '.join(NAMES)} on the documents' raw files. No shell, pipes or wildcards.",
    read_only=True,
    permit=_permit,
)
