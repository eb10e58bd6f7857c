"""Records as lines of plain text."""

import re

from notebound.session import events as e

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Control characters are shown as escapes, so that a document cannot drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def describe(record: e.Record) -> list[str]:
    """What a person watching should be told of a record. Often nothing."""
    match event := record.data:
        case e.ModelReply():
            lines = [f"{call.name} {' '.join(map(str, call.arguments.values()))}" for call in event.calls]
            lines = [f"{event.step:>3}  {line}" for line in lines]
        case e.ToolError() | e.Blocked() | e.Notice() | e.ToolProgress():
            lines = [f"     {event.text}"]
        case e.Compacted():
            lines = [f"     folded: {event.tokens_before} -> {event.tokens_after} tokens"]
        case e.Skipped():
            return [printable(f"skipped {file.source}: {file.reason}") for file in event.files]
        case _:
            lines = []
    return [printable(line.replace("\n", " ")[:100]) for line in lines]
