"""A passage, or two that answer together, with its score."""

from msgspec import Struct

from notebound.answering.names import Name
from notebound.answering.reading import Reading


class Trail(Struct, frozen=True):
    """One passage, or two that answer together. `via` is the name that leads from one to the other."""

    score: float
    first: Reading
    signals: dict[str, float]
    second: Reading | None = None
    link_signals: dict[str, float] = {}
    via: Name = ()

    @property
    def readings(self) -> list[Reading]:
        return [self.first, self.second] if self.second else [self.first]
