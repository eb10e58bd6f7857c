"""Show, edit or hand on the notebook: your own lines, and the answers that you kept.

The exit status of --refresh is 1 if a kept answer has changed.
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from notebound.apps.cli.arguments import (
    add_meaning_option,
    add_model_options,
    add_notebook_option,
    given_options,
)
from notebound.apps.cli.terminal.lines import indented, one_line, printable
from notebound.errors import UsageError, command_line

if TYPE_CHECKING:
    from notebound.apps.notebook.api import Notebook
    from notebound.notes.notebook.standing import Standing

_MOST_NAMED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("notebook")
    group.add_argument("--folder", metavar="DIR", action="append", help="the documents (repeatable)")
    add_notebook_option(group)
    add = group.add_mutually_exclusive_group().add_argument
    add("--edit", action="store_true", help="open it in $VISUAL or $EDITOR")
    add("--add", metavar="TEXT", help="add words of your own")
    add("--keep", metavar="SESSION", help="keep the answers of this session, by id or folder")
    add("--refresh", action="store_true", help="ask again where the documents have changed")
    add("--output", metavar="FILE", help="write a memo: a .docx, .html, .md or .bib file")
    add = group.add_argument
    add(
        "--only",
        metavar="HEADING",
        action="append",
        help="for the memo: this heading or question (repeatable)",
    )
    add("--style", metavar="CSL", help="of the memo's references (default: Harvard)")
    add_meaning_option(group)
    add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from notebound.apps.cli.editor import edit_file

    if (arguments.only or arguments.style) and not arguments.output:
        raise UsageError("--only and --style are for a memo. Name its file with --output.")
    notebook = _open(arguments)
    if arguments.refresh:
        return _refresh(notebook, arguments)
    if arguments.output is not None:
        print(printable(str(notebook.save(arguments.output, arguments.only or (), arguments.style))))
    elif arguments.add is not None:
        notebook.add(arguments.add)
    elif arguments.keep is not None:
        notebook.keep(arguments.keep)
    elif arguments.edit:
        with notebook.file.editing():
            edit_file(notebook.path)
    else:
        _show(notebook)
    print(one_line(f"The notebook is {notebook.path}"), file=sys.stderr)
    _tell_outdated(notebook.outdated())
    return 0


def _open(arguments: argparse.Namespace) -> "Notebook":
    from notebound.apps.notebook.api import Notebook

    if arguments.folder:
        return Notebook(arguments.folder, arguments.notebook)
    if arguments.keep is None:
        raise UsageError("Say whose notebook you mean, with --folder DIR.")
    theirs = Notebook.of_session(arguments.keep)
    return Notebook(theirs.options.documents or None, arguments.notebook) if arguments.notebook else theirs


def _show(notebook: "Notebook") -> None:
    from notebound.notes.notebook.entries import shown

    if text := shown(notebook.file.read()):
        print(printable(text))
    else:
        print("The notebook is empty. Fill it with --add, or with `notebound run --keep`.", file=sys.stderr)


def _tell_outdated(outdated: "list[Standing]", advice: str = " --refresh asks again.") -> None:
    if outdated:
        count = "1 entry" if len(outdated) == 1 else f"{len(outdated):,} entries"
        print(f"{count} may be out of date.{advice}", file=sys.stderr)
    for one in outdated[:_MOST_NAMED]:
        name = one.entry.question or f'"{one.entry.quotes[0].words[:60]}"'
        print(one_line(f"- {name} ({one.reasons[0][:200]})"), file=sys.stderr)


def _refresh(notebook: "Notebook", arguments: argparse.Namespace) -> int:
    from notebound.apps.notebook.refresh import can_ask_again, changes
    from notebound.base.config.settings import with_default_model
    from notebound.session.store import session_name

    given = with_default_model(given_options(arguments))
    options = {name: value for name, value in given.items() if name not in ("folder", "model")}
    where = ["--notebook", str(notebook.path)] if arguments.notebook else []
    count = 0
    for change in changes(notebook.file, notebook.options, given.get("model", "builtin"), options):
        count += 1
        keep = ["notebound", "notebook", "--keep", session_name(Path(change.now.session or "")), *where]
        lines = [change.question, *(f"- {reason}" for reason in change.reasons)]
        lines += [
            f"Kept on {change.entry.date}:",
            *indented(change.before),
            "Now:",
            *indented(change.now.text),
        ]
        lines += [f"To keep the new answer: {command_line(*keep)}", ""]
        print(printable("\n".join(lines)), flush=True)
    others = [one for one in notebook.outdated() if not can_ask_again(one.entry)]
    _tell_outdated(others, " These cannot be asked again, so look at them yourself.")
    print(f"Kept answers that have changed: {count}." if count else "No kept answer has changed.")
    return int(bool(count or others))
