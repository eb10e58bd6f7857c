"""The built-in researcher's arithmetic: note the rows, calculate, and answer with the sum."""

from notebound.answering.operations import TableSum
from notebound.models.keyless.base import data_of
from notebound.models.scripted import call
from notebound.session.events import Result, ToolOk
from notebound.session.values import Call
from notebound.tools.builtin.notes import Noted

_NOT_SURE = "No sure answer was found. This is the closest sum, so check that its rows are the right ones:"


def work(found: TableSum) -> list[Call]:
    """The first note says all that the answer needs, since a fold may drop the search's result."""
    said = f"{found.subject}: {found.value}"
    notes = [
        call("add_note", text="" if at else said, source=found.source, quote=row.quote, line=row.line)
        for at, row in enumerate(found.rows)
    ]
    doubt = [] if found.sure else [call("add_note", text=_NOT_SURE)]
    return [*notes, *doubt, call("calculate", expression=found.expression)]


def answer(work_done: list[tuple[Call, Result]]) -> Call:
    if not all(isinstance(result, ToolOk) for _, result in work_done):
        why = "The rows of the sum could not be confirmed. Ask again if the documents have changed."
        return call("write_summary", text=why, found=False)
    noted = [data_of(result, Noted) for made, result in work_done if "quote" in made.arguments]
    said = work_done[0][0].arguments["text"]
    sure = all(made.arguments.get("text") != _NOT_SURE for made, _ in work_done)
    claim = f"{said} {''.join(f'[{note.id}]' for note in noted if note)}"
    text = claim if sure else f"{_NOT_SURE}\n\n{claim}"
    return call("write_summary", text=text, sure=sure, value=said.rpartition(": ")[2])
