"""Which documents go by a name: in their file's name, their title, their parties or their first lines."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from notebound.answering.understand.glossary import spellings
from notebound.answering.understand.references import KINDS, kinds_of
from notebound.answering.understand.wording import Word
from notebound.documents.library import Clause, Document, Library, Passage
from notebound.documents.library.bibliography import names_of
from notebound.documents.text.periods import years_in
from notebound.documents.text.reference import Reference
from notebound.documents.text.sentences import Span
from notebound.documents.text.terms import analyse, holds, stop_terms
from notebound.documents.text.words import split_words, squeezed

MOSTLY, _NEARLY_ALL = 0.45, 0.75
_MOST_BY_FIRST_LINES = 3
_OFTEN = 4
_VERSION = re.compile(
    r"(?i)(?:(?<![a-z])v|version|rev(?:ision|\.)?)[ _:-]{0,2}(\d+(?:\.\d+)*)|[ _-](\d(?:\.\d+)*)$"
)
_TITLE, _LABEL = 300, 80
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

    def files_in(self, text: str) -> Iterator[tuple[set[str], Span]]:
        """The files that a text names: with their ending, or whole where no one would write so by chance."""
        lower, found = text.lower(), dict[Span, set[str]]()
        for source in self.files:
            name = source.rpartition("/")[2].lower()
            forms = [source.lower(), name] * ("." in name) + [_ENDING.sub("", name)] * ("_" in name)
            for form in (form for form in forms if form in lower):
                pattern = (
                    rf"(?:\b(?:in|of|from|under|according to) )?(?<![\w/-]){re.escape(form)}(?![\w-]|\.\w)"
                )
                if at := re.search(pattern, lower):
                    found.setdefault(at.span(), set()).add(source)
                    break
        for (start, end), sources in found.items():
            if not any(a <= start and end <= b and b - a > end - start for a, b in found):
                yield sources, (start, end)

    def going_by(self, name: Word) -> tuple[set[str], bool]:
        """The documents that a proper name points at, unless the others use it as much; and whether it is
        their own. A name in a headline is only a topic, unless the document is of some kind, as a lease is.
        """
        introduced, filed = self.introduced(name), {*self.in_paths([name]), *self.listed_as(name)}
        own = filed | {source for source, is_own in introduced.items() if is_own}
        own |= {each.source for each in self._titled(name) if kinds_of(each.title)}
        if own and self.share_in(name.terms, own) >= MOSTLY:
            return own, True
        sources = own | introduced.keys()
        is_theirs = len(sources) <= _MOST_BY_FIRST_LINES and self.share_in(name.terms, sources) >= _NEARLY_ALL
        is_often = len(self.uses(name)) >= _OFTEN * len(sources)
        return (sources if is_theirs and is_often and all(map(self._kinds, sources)) else set()), False

    def of_the_kind(self, kind: Word) -> set[str]:
        """Those that are called so, or by what it stands for: "NDA" or "non-disclosure agreement"."""
        return set().union(*map(self.called, spellings(kind)))

    def is_a(self, source: str, kind: Word | None) -> bool:
        """Whether a document is of this kind or one like it, as minutes are not of "policy"."""
        return not kind or kind.is_a("folder") or any(map(kind.is_a, self._kinds(source)))

    def are_alike(self, one: str, other: str) -> bool:
        return bool(self._kinds(one) & self._kinds(other))

    def _kinds(self, source: str) -> set[str]:
        document = self._library.document(source)
        known = {KINDS[0]} if document.parties else {KINDS[2]} if document.reference else set()
        labels = (
            *_ENDING.sub("", source).split("/"),
            document.title,
            *document.text[:_TITLE].split("\n")[:5],
        )
        return known.union(*(kinds_of(re.sub(r"\(.*", "", label)) for label in labels if len(label) < _LABEL))

    def versions(self, source: str) -> set[str]:
        labels = (_ENDING.sub("", source), self._library.document(source).text[:_TITLE])
        return next(
            filter(None, ({"".join(each) for each in _VERSION.findall(one)} for one in labels)), set()
        )

    def called(self, word: Word) -> set[str]:
        """The documents that have the word in their path or title."""
        return {*(each.source for each in self._titled(word)), *self.in_paths([word]), *self.listed_as(word)}

    def _titled(self, word: Word) -> list[Passage]:
        clauses = [Clause(word.terms, "title"), Clause(word.terms, "name")]
        return self._library.search(clauses, _MOST_TITLES, sources=self._sources, openings=True)

    def listed_as(self, word: Word) -> list[str]:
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
        return self._library.document(source).reference or Reference()

    def appeared_in(self, sources: Sequence[str], year: int) -> bool:
        """In "Moe 2021" the year only names the paper."""
        return all(self._reference(source).year == year for source in sources[:_MOST_OPENED])

    def is_whole_title(self, word: Word) -> bool:
        """An entry with just this title is about the subject, and other entries may say more of it."""
        titled = self._library.search([Clause(word.terms, "title")], 1, sources=self._sources, openings=True)
        stop = stop_terms(word.language)
        return any(set(analyse(each.title, word.language)) - stop <= set(word.terms) for each in titled)

    def in_paths(self, words: Sequence[Word]) -> list[str]:
        """The files with these words run together: "BESTBUY_2019" for "Best Buy", "PEPSICO" for "Pepsi".

        Not "spending" for "spend", which is only another form of the word.
        """
        joined = "".join(split_words(" ".join(word.text for word in words)))

        def fits(part: str) -> bool:
            is_longer = len(joined) >= _SHORTEST_START and part.startswith(joined)
            return part == joined or (is_longer and not re.fullmatch(".?(?:ing|ed)", part[len(joined) :]))

        return [
            source for source in self.files if joined in source.lower() and any(map(fits, path_words(source)))
        ]

    def introduced(self, word: Word, among: Collection[str] = ()) -> dict[str, bool]:
        """Of the documents that use the word most, and those `among`, the ones whose first page has it.

        Each comes with whether the word is the name of a party or an author.
        """
        fits = {}
        users = dict.fromkeys([*among, *(passage.source for passage in self.mentions(word.terms))])
        for source in list(users)[:_MOST_OPENED]:
            document = self._library.document(source)
            authors = self._reference(source).named_authors or document.authors[:1]
            is_own = holds(" ".join([*document.parties, *map(str, authors)]), word.terms, word.language)
            if is_own or holds(_FOOTNOTE.sub("", document.text[:_FIRST_LINES]), word.terms, word.language):
                fits[source] = is_own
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
            return word.text != word.text.lower() or bool(self.in_paths([word]) and not found)
        named = sum(use["word"] != use["word"].lower() for use in uses)
        roles = sum(bool(use["article"]) and not use["next"].isupper() for use in uses)
        return named >= _CAPITALISED * len(uses) and 2 * roles <= len(uses)

    def uses(self, word: Word) -> list[re.Match[str]]:
        """In the sample. After a `stop`, any word may have a capital."""
        text = " ".join(
            "".join(f"\n{passage.text}" for passage in self.mentions(word.terms)).replace("\n", " . ").split()
        )
        before = r"(?:(?P<stop>[.!?:#|*] ?)|(?P<article>\bthe ))?(?<![\w/@.-])"
        after = r"(?![\w/@-]|\.\w)(?= ?(?P<next>.?))"
        return list(re.finditer(f"(?i){before}(?P<word>{re.escape(word.text)}){after}", text))

    def share_in(self, terms: tuple[str, ...], sources: Collection[str]) -> float:
        """The part of the words' uses that is in these documents."""
        mentions = self.mentions(terms)
        return sum(passage.source in sources for passage in mentions) / len(mentions) if mentions else 1

    def years(self, source: str, *, closely: bool) -> frozenset[int]:
        """The years that a document goes by. Only `closely` opens it, for its title and date."""
        return years_of(source, self._library.document(source) if closely else Document(""))


def years_of(source: str, document: Document) -> frozenset[int]:
    published = document.reference and document.reference.year
    labels = (" ".join(path_words(source)), str(published), document.title, document.date[:4])
    return next(filter(None, map(years_in, labels)), frozenset())


def path_words(source: str) -> list[str]:
    path = _ENDING.sub("", source)
    return split_words(f"{path} {_PATH_PARTS.sub(' ', path)}")
