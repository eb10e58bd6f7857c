"""Works out which documents a question means, and which of its words only say so.

A file's name, a party or an author, a kind ("the NDA") or a description of a document of that kind sets the
scope. The words beside it, a version and a year narrow it. A topic's words set none.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from msgspec import Struct

from notebound.answering.understand.names import MOSTLY, Names
from notebound.answering.understand.references import KINDS, Reference, find_references
from notebound.answering.understand.wording import Word, joined, words_of
from notebound.documents.library import Library
from notebound.documents.text.periods import quarters_in, years_in
from notebound.documents.text.sentences import Span

_VERSION = re.compile(r"(?i)\b(?:v|version |rev\.? ?|revision )(\d+(?:\.\d+)*)\b")
_JOINED = re.compile(r"(?i)\b(?:and|or|than|vs|versus|compared)\b")
_MOST_DESCRIBED = 3
_MOST_OPENED = 12
_MANY_FILES = 100
_SHORT_ENTRY = 5
"""Passages."""
_MOST_WORDS = 60


class Scope(Struct, frozen=True):
    groups: tuple[tuple[str, ...], ...] = ()
    """The documents of each thing that the question names."""
    pointers: tuple[Span, ...] = ()
    """The phrases that only point at them."""
    names: tuple[Span, ...] = ()
    """Names that point at them, and may be part of the question too, as a party's is."""
    unknown: str = ""
    """What it calls a document that is not there."""

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(sorted({source for group in self.groups for source in group}))


@dataclass
class _Mention:
    sources: set[str]
    span: Span
    only_points: bool
    is_own_name: bool = False
    """Whether the documents go by it, rather than only speak of it."""


def find_scope(library: Library, text: str, language: str, among: Sequence[str] = ()) -> Scope:
    names, words = Names(library, among or None), words_of(text, language)[:_MOST_WORDS]
    mentions = [_Mention(sources, span, True) for sources, span in names.files_in(text)]
    words = [word for word in words if not any(_is_in(word, each.span) for each in mentions)]
    strict = is_encyclopaedia(library)
    named = [] if strict else list(_by_name(names, words, text))
    for reference in (each for each in find_references(words) if each.is_aside or not strict):
        inside = [each for each in named if any(_is_in(word, each.span) for word in reference.words)]
        if sources := _described(names, reference, inside):
            # What stands between a name and a kind may be the rest of the question.
            span = inside[0].span if inside and reference.kind and not reference.is_aside else reference.span
            mentions.append(_Mention(sources, span, True))
        elif unknown := _unknown_name(names, reference):
            return Scope(unknown=unknown)
    if not mentions and _leaves_out(names, named, words):
        return Scope()
    named = [each for each in named if not mentions or any(_goes_with(each, one, text) for one in mentions)]
    groups = [_narrowed(names, group, text) for group in _grouped([*mentions, *named])]
    sources = {source for group in groups for source in group}
    if not sources or (len(sources) == len(names.files) > 1 and len(groups) == 1 and not named):
        return Scope()
    pointers = [each.span for each in mentions] + [found.span() for found in _VERSION.finditer(text)]
    pointers += [
        (year.start, year.end)
        for name, year in pairwise(words)
        if year.text.isdigit() and any(_is_in(name, each.span) for each in named)
        if names.appeared_in(sorted(sources), int(year.text))
    ]
    owners = (_with_possessive(text, each.span) for each in named if each.is_own_name)
    return Scope(tuple(dict.fromkeys(groups)), tuple(pointers), tuple(owners))


def is_encyclopaedia(library: Library) -> bool:
    """Among many short entries a name is a subject that leads from one to another, not a place to look."""
    files = len(library.files())
    return files > _MANY_FILES and library.passage_count() < _SHORT_ENTRY * files


def _by_name(names: Names, words: list[Word], text: str) -> Iterator[_Mention]:
    """Each run of words that some documents go by. Its longest such part is the name."""
    for one, other in pairwise(words):
        are_words = not (one.is_small or other.is_small) and other.text.isalpha()
        if are_words and (paths := names.in_paths([one, other])):
            yield _Mention(set(paths), (one.start, other.end), False, True)
    careless = text[1:] == text[1:].lower()
    subjects = [run for run in _capitalised_runs(words) if names.is_whole_title(run)]
    for word in filter(_may_be_a_name, [*_capitalised_runs(words), *words]):
        capital = word.text != word.text.lower()
        if any(_is_in(word, (run.start, run.end)) for run in subjects):
            continue
        if text[: word.start].lower().endswith("the "):
            may_be_careless = bool(names.in_paths([word]) and names.uses(word))
        else:
            may_be_careless = careless or bool(names.in_paths([word]))
        if (capital or may_be_careless) and names.is_proper(word):
            sources, is_own_name = names.going_by(word)
            if sources and not names.is_whole_title(word):
                yield _Mention(sources, _with_neighbours(names, words, word, sources), False, is_own_name)


def _with_neighbours(names: Names, words: list[Word], name: Word, sources: set[str]) -> Span:
    """A word beside a name may be a part of it: "General Acme", "Acme Holdings"."""
    beside = [
        word
        for word in words
        if (word.end + 1 == name.start or word.start - 1 == name.end) and word.text.istitle()
        if not word.is_small and not sources.isdisjoint(names.in_paths([word]))
    ]
    return min(word.start for word in (name, *beside)), max(word.end for word in (name, *beside))


def _described(names: Names, reference: Reference, named: list[_Mention]) -> set[str]:
    """Of "the NDA", "the panda milk paper" and "Acme's 2019 report"."""
    telling = [word for word in reference.words if not word.is_a(*KINDS) and not years_in(word.text)]
    of_its_name = names.of_the_kind(reference.kind) if reference.kind else set()
    if named:
        sources = set().union(*_grouped(named))
        for narrower in (of_its_name, *map(names.called, telling)):
            sources = sources & narrower or sources
        return sources
    if reference.kind and reference.kind.is_a("folder") and reference.kind.text.endswith("s"):
        return set()  # "The harbour documents" are all of them.
    if not telling:
        return of_its_name if reference.kind and not reference.kind.is_a("vague") else set()
    called = [names.called(word) for word in telling]
    likely = [source for sources in sorted(called, key=len) for source in sorted(sources)]
    fits = [
        own | names.introduced(word, likely[:4]).keys() for word, own in zip(telling, called, strict=True)
    ]
    scores = {
        source: sum(source in each for each in fits) + sum(source in each for each in called) / 2
        for source in list(dict.fromkeys([*likely, *sorted(set().union(*fits))]))[: 2 * _MOST_OPENED]
        if 2 * sum(source in each for each in fits) > len(fits) and names.is_a(source, reference.kind)
    }
    best = {source for source, score in scores.items() if score == max(scores.values())}
    is_theirs = any(
        best <= set(names.listed_as(word)) or names.share_in(word.terms, best) >= MOSTLY for word in telling
    )
    is_called = best <= set.intersection(*called) and all(word.text.islower() for word in telling)
    return best if len(best) <= _MOST_DESCRIBED and (is_theirs or is_called) else set()


def _unknown_name(names: Names, reference: Reference) -> str:
    capitalised = (
        word for word in reference.words if word.text != word.text.lower() and _may_be_a_name(word)
    )
    return next((w.text for w in capitalised if not names.mentions(w.terms) and not names.called(w)), "")


def _leaves_out(names: Names, named: list[_Mention], words: list[Word]) -> bool:
    """Whether documents that only speak of one of the question's names lack another, which others have."""
    sources = {source for each in named for source in each.sources}
    others = (word for word in words[1:] if word.text[0].isupper() and _may_be_a_name(word))
    if not sources or any(each.is_own_name for each in named):
        return False
    return any(not names.share_in(word.terms, sources) for word in others)


def _goes_with(name: _Mention, pointer: _Mention, text: str) -> bool:
    """In "What does the Acme lease say of Birch?" the second name is a topic."""
    first, second = sorted((name.span, pointer.span))
    return bool(name.sources & pointer.sources or _JOINED.search(text, first[1], second[0]))


def _grouped(mentions: list[_Mention]) -> list[set[str]]:
    """Mentions that share documents describe the same ones. A document's own name goes before a mention."""
    groups: list[set[str]] = []
    is_pointed = any(each.only_points or each.is_own_name for each in mentions)
    for mention in sorted(mentions, key=lambda each: (not each.only_points, not each.is_own_name)):
        if shared := [group for group in groups if group & mention.sources]:
            for group in shared if mention.only_points or mention.is_own_name or not is_pointed else ():
                group &= mention.sources
        elif mention.only_points or mention.is_own_name or not is_pointed:
            groups.append(set(mention.sources))
    return groups


def _narrowed(names: Names, sources: set[str], text: str) -> tuple[str, ...]:
    """To those of the version, the year and the quarter. Where none goes by the year, any may report it."""
    if versions := set(_VERSION.findall(text)):
        sources = {source for source in sources if versions & names.versions(source)} or sources
    if len(sources) > 1 and (years := years_in(text)):
        closely = len(sources) <= _MOST_OPENED
        sources = {source for source in sources if years & names.years(source, closely=closely)} or sources
        sources = {source for source in sources if quarters_in(text) & quarters_in(source)} or sources
    return tuple(sorted(sources))


def _capitalised_runs(words: list[Word]) -> Iterator[Word]:
    for is_name, group in groupby(words, lambda word: word.text[0].isupper() and _may_be_a_name(word)):
        run = list(group)
        if is_name and len(run) > 1 and all(one.end + 1 == other.start for one, other in pairwise(run)):
            yield joined(run)


def _may_be_a_name(word: Word) -> bool:
    is_worded = any(sign.lower() != sign.upper() for sign in word.text) and len(word.text) > 1
    is_period = years_in(word.text) or re.fullmatch(r"(?i)[QH]\d|FY|May|v[\d.]+", word.text)
    is_small = word.is_small and (word.text.isalpha() and not word.text.isupper())
    return is_worded and not (is_period or is_small or word.is_a(*KINDS, "months", "everyday"))


def _is_in(word: Word, span: Span) -> bool:
    return span[0] <= word.start < span[1]


def _with_possessive(text: str, span: Span) -> Span:
    return span[0], span[1] + (2 if text.startswith(("'s", "’s"), span[1]) else 0)
