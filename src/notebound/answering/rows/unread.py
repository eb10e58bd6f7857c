"""A question whose words are struck out as they are understood."""

import re
from collections.abc import Iterator

from notebound.answering.understand.wording import Word, words_of
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.sentences import Span
from notebound.documents.text.terms import analyse


class Unread:
    def __init__(self, text: str) -> None:
        self.whole = self.text = text

    @property
    def words(self) -> list[Word]:
        return words_of(self.text, DEFAULT)

    def strike(self, start: int, end: int) -> None:
        """Offsets still hold."""
        self.text = self.text[:start] + "·" * (end - start) + self.text[end:]

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.text, re.IGNORECASE):
            self.strike(*found.span())
        return found

    def places_of(self, name: str) -> Iterator[Span]:
        """Where the name's words stand in a row, in any of their forms."""
        wanted, words = tuple(analyse(name, DEFAULT)), self.words
        for at, first in enumerate(words if wanted else ()):
            terms: tuple[str, ...] = ()
            for word in words[at : at + len(wanted)]:
                if (terms := terms + word.terms) == wanted and "·" not in self.text[first.start : word.end]:
                    yield first.start, word.end

    def follows(self, pattern: str, start: int) -> re.Match[str] | None:
        """Whether the question has these words just before the offset."""
        return re.search(rf"(?<!\w)(?:{pattern}) $", self.whole[:start], re.IGNORECASE)
