"""The documents that a conversation, a grid or a fact-check was given. They are read as the agent reads."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from notebound.answering.process import PROCESS
from notebound.base.config.options import Options
from notebound.documents.library import Library, Unreadable
from notebound.gate import Gate
from notebound.notes.sources import Sources
from notebound.session.state import State

_library = lru_cache(maxsize=4)(PROCESS.library)


class Holdings(NamedTuple):
    options: Options
    session: Path = Path()
    attached: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, state: State, session: Path) -> Self:
        return cls(state.options, session, tuple(state.attached.items()))

    @property
    def library(self) -> Library:
        return _library(self.options, self.session)

    def file(self, source: str) -> Path | None:
        """A web page, a tool's result and a document that is gone have none."""
        with suppress(Unreadable):
            return self.library.file(source)
        return None

    def sources(self) -> Sources:
        sources = Sources(self.library, Gate(self.options.documents), self.session)
        for name, path in self.attached:
            if Path(path).is_file():
                sources.attach(name, path)
        return sources
