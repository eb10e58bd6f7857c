"""What a sentence of a draft is about: the documents that it means or cites, its period, and who "she" is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

from notebound.answering.understand.references import kinds_of
from notebound.answering.understand.scope import Scope, find_scope
from notebound.answering.understand.wording import language_of
from notebound.apps.factcheck.claims import Drafted
from notebound.apps.factcheck.opinions import asserted
from notebound.documents.library import Library
from notebound.documents.text.periods import MONTH, YEAR, find_years, years_in
from notebound.evidence.checks.timing import Period, period_of
from notebound.evidence.checks.wording import content, statement
from notebound.evidence.citations import files_named
from notebound.evidence.verdicts.values import Statement

Why = Literal["", "cited", "named", "carried"]
"""The draft cites the documents, the sentence or its heading names them, or a sentence before it did."""

_MARK = re.compile(r" ?\[\^?(\d{1,3}(?:[,;–-] ?\d{1,3})*|(?<=\^)\w+)\]")
_IN_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]{4,200})[)\]]")
_NAME = r"[A-Z][\w'’-]+"
_CITES = re.compile(
    r"^(?i:see|source|per|cf)\b|https?://|\bet al\b|\bpp?\. ?\d|\bdoi\b"
    rf"|^{_NAME}(?: (?:and|&) {_NAME})?,? {YEAR}[a-z]?\b"
)
_PLACE_ALONE = re.compile(
    r"(?i)(?:see )?(?:section|clause|article|table|figure|fig\.|page|pp?\.|§|above|below) ?[\w.()–-]*"
)
_NO_AUTHOR = re.compile(rf"(?:Fiscal|FY|Q\d|In|Since|From|{MONTH})\b")
_LEANS_BACK = re.compile(
    r"(?i)^(?:[\w ]{0,20},? )??(?:it|its|they|them|their|he|his|she|her|this|these|that|those|both|such)\b"
    r"|\bthe (?:same|former|latter|authors|researchers|team|study|trial|paper|deal|agreement|contract"
    r"|company)\b"
)
_PERSON = re.compile(
    r"^(?:(?:Mrs?|Ms|Dr)\.? )?(?!The |An? |In |On |At |For )[A-Z][a-z]+(?: [A-Z]\.)? [A-Z][a-z]+\b"
    r"(?= [a-z]|,)"
)
_PRONOUN = re.compile(r"^(?:(He|She)|His|Her)\b")
_THAT_YEAR = re.compile(
    r"\b(?P<link>(?:in|for|of|during|over) )?(?:that|the same) year\b(?P<owns>['’]s)?", re.IGNORECASE
)
_LATEST = re.compile(r"(?i)\b(?:latest|current(?:ly)?|newest|most recent|now|today)\b")
_FOUND_THAT = re.compile(
    r"(?i)^(?:the|an?|their|this) (?:[\w-]+ ){0,4}?(?:researchers|authors|team|study|trial|paper|review) "
    r"(?:also )?(?:f[io]u?nd|report|show|conclude|note|observe|estimate|argue)\w* that "
)
_AND_OTHERS = r" et al\b\.?| (?:and|&) (?:colleagues|co-?workers|co-?authors)"
_FEW_WORDS = 4
_TITLE = 0.8
_MOST_COMPARED = 12


@dataclass(frozen=True)
class Subject:
    written: str
    """The sentence without its citations."""
    statement: Statement
    sources: tuple[str, ...] = ()
    """Empty for all."""
    why: Why = ""
    missing: str = ""
    """A source that it cites and the folder lacks."""
    leans: bool = False
    """Whether it takes its subject from the sentence before."""
    is_particular: bool = False


class Subjects:
    """Is given the draft's sentences in order, and remembers what they spoke of."""

    def __init__(
        self, library: Library, among: tuple[str, ...], notes: Mapping[str, str], links: Mapping[str, str]
    ) -> None:
        """`notes` are the draft's footnotes by number, and `links` its links' targets by their words."""
        self._library, self._among, self._notes, self._links = library, among, notes, links
        self._scope = cache(self._find_scope)
        self._headings: tuple[str, ...] | None = None
        self._paragraph = -1
        self._named: tuple[str, ...] = ()
        self._found: tuple[str, ...] = ()
        self._period = Period()
        self._previous = self._person = ""

    def of(self, drafted: Drafted, words: str) -> Subject:
        self._move_to(drafted)
        words, cited = self._without_citations(words)
        leans = bool(_LEANS_BACK.search(words))
        sources, why = self._sources(drafted, words, leans)
        known = {name: self._cited(name) for name in cited}
        if any(known.values()):
            sources, why = tuple(sorted({s for each in known.values() for s in each})), "cited"
        period = Period()
        for heading in drafted.headings:
            period = period_of(heading).within(period)
        is_headed = any(self._scope(heading).sources for heading in drafted.headings)
        needs_more = leans and (not sources or len(content(words)) < _FEW_WORDS)
        telling = [*filter(years_in, drafted.headings[:-1]), *drafted.headings[-1:]]
        topic = [*telling * (not is_headed), *[self._previous] * needs_more]
        said = self._standing_alone(statement(asserted(words)) or words, period)
        said = self._without_authors(said, sources) if why else said
        self._remember(words, sources, why)
        missing = cited[0] if cited and why != "cited" else ""
        return Subject(
            words,
            Statement(said, period, ". ".join(topic)),
            self._latest(sources, words),
            why,
            missing,
            leans,
            self.are_particular(sources),
        )

    def was_found_in(self, source: str) -> None:
        """A next sentence such as "The trial ran for a year" is about the same document."""
        self._found = (source,)

    def are_particular(self, sources: tuple[str, ...]) -> bool:
        """No other document speaks for an agreement, a paper or a report. For a handbook's page, one may."""
        return any(
            each.parties
            or each.reference
            or each.authors
            or years_in(each.title)
            or "agreements" in kinds_of(each.title)
            for each in map(self._library.document, sources[:3])
        )

    def is_a_reference(self, note: str) -> bool:
        text = self._notes.get(note, "")
        return bool(
            files_named(text) or _CITES.search(text) or (len(text.split()) < 12 and self._cited(text))
        )

    def _move_to(self, drafted: Drafted) -> None:
        if drafted.headings != self._headings:
            self._named, self._found, self._period, self._previous, self._person = (), (), Period(), "", ""
        elif drafted.paragraph != self._paragraph:
            self._found = ()
        self._headings, self._paragraph = drafted.headings, drafted.paragraph

    def _remember(self, words: str, sources: tuple[str, ...], why: Why) -> None:
        self._previous = words
        if why in ("cited", "named") and (why == "cited" or self._own(words)):
            self._named, self._found = sources, ()
        if (period := period_of(words)).years:
            self._period = period
        if person := _PERSON.match(words):
            self._person = person[0]

    def _sources(self, drafted: Drafted, words: str, leans: bool) -> tuple[tuple[str, ...], Why]:
        """A name in a sentence that leans on the one before is what it says, and not what it is about."""
        headed: tuple[str, ...] = ()
        for heading in drafted.headings:
            dated = _in_years(heading, years_in(words)) if period_of(words).is_fiscal else heading
            inner = {*self._scope(heading).sources, *self._scope(dated).sources}
            headed = tuple(sorted(inner & set(headed) or inner)) or headed
        own = () if _PRONOUN.match(words) or words.startswith(("It ", "Its ", "They ")) else self._own(words)
        if own:
            return (headed if set(own) & set(headed) and len(headed) < len(own) else own), "named"
        if (
            self._named
            and not set(self._named) <= set(headed)
            and (leans or (not headed and self.are_particular(self._named)))
        ):
            return self._named, "named" if leans else "carried"
        if headed:
            return headed, "named"
        return (self._found, "carried") if leans and self._found else ((), "")

    def _own(self, words: str) -> tuple[str, ...]:
        """The documents that go by a name in it. A name that they merely use points nowhere."""
        if papers := self._by_first_author(words):
            return papers
        scope = self._scope(words)
        is_named = scope.names or any(
            words[a:b] != words[a:b].lower() or "." in words[a:b] for a, b in scope.pointers if a
        )
        return scope.sources if is_named or re.search(r"\bet al\b", words) else ()

    def _by_first_author(self, words: str) -> tuple[str, ...]:
        if not (named := re.search(rf"({_NAME})(?:{_AND_OTHERS})", words)):
            return ()
        openings = self._library.search(named[1], _MOST_COMPARED, sources=self._among or None)
        papers = {each.source: self._library.document(each.source).reference for each in openings}
        own = {
            s: paper
            for s, paper in papers.items()
            if paper and paper.authors and paper.authors[0].family == named[1]
        }
        return tuple(
            sorted([source for source, paper in own.items() if paper.year in years_in(words)] or own)
        )

    def _find_scope(self, text: str) -> Scope:
        return find_scope(self._library, text, language_of(text, self._library.languages()), self._among)

    def _without_citations(self, words: str) -> tuple[str, list[str]]:
        cited = [target for text, target in self._links.items() if text in words]
        for mark in _MARK.findall(words):
            cited += (self._notes[key] for key in re.findall(r"\w+", mark) if self.is_a_reference(key))
        words = _MARK.sub("", words)
        for found in _IN_BRACKETS.finditer(words):
            inside = found[1]
            is_a_source = (files_named(inside) or _CITES.search(inside)) and not _NO_AUTHOR.match(inside)
            if _PLACE_ALONE.fullmatch(inside) or is_a_source or inside in self._links:
                words = words.replace(found[0], "")
                cited += inside.split("; ") if is_a_source and not _PLACE_ALONE.fullmatch(inside) else []
        return words, cited

    def _cited(self, reference: str) -> tuple[str, ...]:
        """By its file's name, by its title, or as a question would name it."""
        plain = re.sub(r"(?i)^(?:see|source|per|cf)\b[.:]? ?", "", reference)
        named = self._scope(f"According to {re.sub(rf',(?= {YEAR})', '', plain)}")
        if files_named(plain):
            return tuple(s for s in named.sources if s.rpartition("/")[2].lower() in plain.lower())
        said = content(plain)
        for passage in self._library.search(plain, 3, sources=self._among or None, openings=True):
            title = content(passage.title)
            if len(title) > 3 and len(title & said) >= _TITLE * len(title):
                return (passage.source,)
        return self._by_first_author(plain) or named.sources

    def _standing_alone(self, words: str, headed: Period) -> str:
        period = self._period if self._period.years else headed
        if len(period.years) == 1:
            year = f"{'fiscal ' * period.is_fiscal}{max(period.years)}"
            words = _THAT_YEAR.sub(
                lambda m: f"{m['link'] or ''}the {year}" if m["owns"] else f"{m['link'] or 'in '}{year}",
                words,
            )
        if self._person:
            words = _PRONOUN.sub(lambda found: self._person + "'s" * (not found[1]), words)
        return words

    def _without_authors(self, words: str, sources: tuple[str, ...]) -> str:
        """A paper does not name its authors where it gives its findings."""
        documents = map(self._library.document, sources[:_MOST_COMPARED])
        names = {
            re.escape(one.family)
            for each in documents
            if each.reference
            for one in each.reference.authors[:2]
        }
        if not names:
            return words
        name = "|".join(sorted(names))
        authors = rf"\b(?:{name})(?:{_AND_OTHERS}| (?:and|&) (?:{name}))?(?: \(?{YEAR}\)?)?"
        words = re.sub(rf"{authors}['’]s?(?= )", "the", words)
        words = _FOUND_THAT.sub("", re.sub(authors, "the researchers", words))
        return words[:1].upper() + words[1:]

    def _latest(self, sources: tuple[str, ...], words: str) -> tuple[str, ...]:
        """Of several versions of one document, "the current terms" means the newest."""
        if not _LATEST.search(words) or len(sources) > _MOST_COMPARED:
            return sources
        documents = {source: self._library.document(source) for source in sources}
        return tuple(
            source
            for source, own in documents.items()
            if not any(
                own.date and own.title == other.title and own.date < other.date
                for other in documents.values()
            )
        )


def _in_years(heading: str, years: frozenset[int]) -> str:
    """Under "Acme in 2023", a sentence about 2021 may mean that year's report."""
    first = next(iter(find_years(heading)), None)
    return f"{heading[: first.start]}{max(years)}{heading[first.end :]}" if first and years else heading
