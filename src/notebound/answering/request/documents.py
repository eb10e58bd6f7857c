"""Which documents go by a name: in their file's name, their title, their parties or their first lines."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from notebound.answering.reading import find_phrase
from notebound.answering.wording import Word, years_in
from notebound.documents.library import Clause, Library, Passage, Unreadable
from notebound.documents.library.bibliography import names_of
from notebound.documents.text.reference import Reference
from notebound.documents.text.terms import analyse, stop_terms
from notebound.documents.text.words import split_words, squeezed

CALLED = 1.0
"""The name is in the document's path or title, or is that of a party or an author."""
MENTIONED = 0.6
"""It is only in its first lines."""

_FIRST_LINES = 2500
_SAMPLE = 60
_MOST_TITLES = 1000
_MOST_OPENED = 12
_SHORTEST_START = 4
_CAPITALISED = 0.85
_FOOTNOTE = re.compile(r"(?<=[a-z]{3})\d\b")
_ENDING = re.compile(r"\.[A-Za-z]\w{0,4}$")
_PATH_PARTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)|(?<=\d{4})(?=[A-Za-z])")


class Names:
    """One question's look-ups, among `sources` or else all documents."""

    def __init__(self, library: Library, sources: Collection[str] | None) -> None:
        self._library = library
        self._sources = sources
        self._mentions: dict[tuple[str, ...], list[Passage]] = {}
        self._listed: dict[Word, list[str]] = {}

    @cached_property
    def files(self) -> list[str]:
        return list(self._sources or self._library.files())

    def called(self, word: Word) -> dict[str, float]:
        """The documents that have the word in their path or title."""
        titled = self._library.search(
            [Clause(word.terms, "title"), Clause(word.terms, "name")],
            _MOST_TITLES,
            sources=self._sources,
            openings=True,
        )
        sources = [*(passage.source for passage in titled), *self.in_paths([word]), *self._listed_as(word)]
        return dict.fromkeys(sources, CALLED)

    def _listed_as(self, word: Word) -> list[str]:
        """The documents whose entry in a bibliography has the word as its key, first author or title."""
        if word not in self._listed:
            name = squeezed(word.text)
            filed, unfiled = self._library.bibliography().going_by(name)
            found = list(filed)
            for entry in unfiled[:_MOST_OPENED]:
                hits = self._library.search(entry.title, 3, sources=self._sources, openings=True)
                found += [hit.source for hit in hits if name in names_of(self._reference(hit.source))]
            known = set(self.files) if found else ()
            self._listed[word] = [source for source in found if source in known]
        return self._listed[word]

    def _reference(self, source: str) -> Reference:
        with suppress(Unreadable):
            return self._library.document(source).reference or Reference()
        return Reference()

    def appeared_in(self, sources: Sequence[str], year: int) -> bool:
        """In "Moe 2021" the year only names the paper."""
        return all(self._reference(source).year == year for source in sources[:_MOST_OPENED])

    def is_whole_title(self, word: Word) -> bool:
        """An entry with just this title is about the subject, and other entries may say more of it."""
        titled = self._library.search([Clause(word.terms, "title")], 1, sources=self._sources, openings=True)
        stop = stop_terms(word.language)
        return any(set(analyse(each.title, word.language)) - stop <= set(word.terms) for each in titled)

    def in_paths(self, words: Sequence[Word]) -> list[str]:
        """The files with these words run together: "BESTBUY_2019" for "Best Buy", "PEPSICO" for "Pepsi"."""
        joined = "".join(split_words(" ".join(word.text for word in words)))

        def fits(part: str) -> bool:
            return part == joined or (len(joined) >= _SHORTEST_START and part.startswith(joined))

        return [
            source for source in self.files if joined in source.lower() and any(map(fits, path_words(source)))
        ]

    def introduced(self, word: Word, among: Collection[str] = ()) -> dict[str, float]:
        """Of the documents that use the word most, and those `among`, the ones whose first page has it."""
        fits = {}
        users = dict.fromkeys([*among, *(passage.source for passage in self.mentions(word.terms))])
        for source in list(users)[:_MOST_OPENED]:
            with suppress(Unreadable):
                document = self._library.document(source)
                reference = document.reference or Reference()
                people = " ".join(
                    [*document.parties, *map(str, reference.named_authors or document.authors[:1])]
                )
                if find_phrase(word.terms, analyse(people, word.language)) >= 0:
                    fits[source] = CALLED
                elif (
                    find_phrase(
                        word.terms, analyse(_FOOTNOTE.sub("", document.text[:_FIRST_LINES]), word.language)
                    )
                    >= 0
                ):
                    fits[source] = MENTIONED
        return fits

    def mentions(self, terms: tuple[str, ...]) -> list[Passage]:
        """A sample of the passages that have these words."""
        if terms not in self._mentions:
            # In a paper, the number of an author's institute sticks to the name.
            spellings = tuple(Clause((*terms[:-1], terms[-1] + mark)) for mark in ("", "1", "2"))
            self._mentions[terms] = self._library.search([spellings], _SAMPLE, sources=self._sources)
        return self._mentions[terms]

    def is_proper(self, word: Word) -> bool:
        """Whether the documents write it as a name. "The Supplier" is none."""
        found = self.uses(word)
        uses = [use for use in found if not (use["stop"] and use["word"].istitle())]
        if not uses:
            return word.text != word.text.lower() or bool(
                self.in_paths([word]) and (found or not self.mentions(word.terms))
            )
        named = sum(use["word"] != use["word"].lower() for use in uses)
        roles = sum(bool(use["article"]) and not use["next"].isupper() for use in uses)
        return named >= _CAPITALISED * len(uses) and 2 * roles <= len(uses)

    def uses(self, word: Word) -> list[re.Match[str]]:
        """In the sample. After a `stop`, any word may have a capital."""
        text = " ".join("".join(f" . {passage.text}" for passage in self.mentions(word.terms)).split())
        before = r"(?:(?P<stop>[.!?:#|*] ?)|(?P<article>\bthe ))?(?<![\w/@.-])"
        after = r"(?![\w/@-]|\.\w)(?= ?(?P<next>.?))"
        return list(re.finditer(f"(?i){before}(?P<word>{re.escape(word.text)}){after}", text))

    def share_in(self, terms: tuple[str, ...], sources: Collection[str]) -> float:
        """The part of the words' uses that is in these documents."""
        mentions = self.mentions(terms)
        return sum(passage.source in sources for passage in mentions) / len(mentions) if mentions else 1

    def years(self, source: str, *, closely: bool) -> list[str]:
        """The years that a document goes by. Only `closely` opens it, for its title and date."""
        if (in_path := years_in(" ".join(path_words(source)))) or not closely:
            return in_path
        try:
            document = self._library.document(source)
        except Unreadable:
            return []
        published = document.reference and document.reference.year
        return [str(published)] if published else years_in(document.title) or years_in(document.date)


def path_words(source: str) -> list[str]:
    path = _ENDING.sub("", source)
    return split_words(f"{path} {_PATH_PARTS.sub(' ', path)}")
