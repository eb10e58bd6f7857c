"""The parts of an agent that can be given to it in place of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from notebound.context.window import ContextPolicy
from notebound.documents.library import Library
from notebound.gate import Gate
from notebound.notes.file import NotesFile

if TYPE_CHECKING:
    from notebound.evidence.checks.claims import Check


@dataclass(frozen=True)
class Parts:
    menu: Sequence[object] | None = None
    """In place of the core tools."""
    gate: Gate | None = None
    notes: NotesFile | None = None
    context: ContextPolicy | None = None
    library: Library | None = None
    """One that several agents share. Its owner refreshes it."""
    checks: Sequence["Check"] = ()
    """Further checks of a language model's answer."""
