"""Every passage on a subject, in the order of time.

A passage that has all the subject's words is a case. So is one with words that stand for the whole, as
"security engineer" does for "hiring a security engineer", and one that the small models find close to it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from notebound.answering.candidate import Candidate
from notebound.answering.findings import Evidence
from notebound.answering.history.answered import repeats
from notebound.answering.history.quotes import Mention, quoted_spans
from notebound.answering.history.records import time_at
from notebound.answering.history.stages import Stages
from notebound.answering.history.subject import Part, parts_of
from notebound.answering.rank import RELEVANT, rescored
from notebound.answering.retrieve.words import Words
from notebound.answering.understand.query import Query
from notebound.documents.dating.dates import dates_of
from notebound.documents.library import Document, Library, Passage
from notebound.documents.text.terms import spaced_terms
from notebound.errors import Outdated

MOST_CASES = 2000
_MOSTLY = 0.5
_A_GOOD_PART = 0.45
_MOST_RERANKED = 16


@dataclass(frozen=True)
class Case:
    evidence: Evidence
    order: tuple[str, str]
    is_literal: bool
    """Whether it has each of the subject's own words."""
    is_headed: bool


@dataclass(frozen=True)
class Cases:
    found: list[Case]
    """Oldest first, and then those with no date."""
    unknown: list[str]
    """The subject's words that no document has."""
    is_cut: bool = False


def find_cases(
    stages: Stages,
    query: Query,
    *,
    decisions: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Cases:
    """`query` is the subject. `progress` is called with the documents gone through and in all."""
    library = stages.library
    asked = parts_of(library, query, decisions=decisions)
    parts, unknown = [part for part in asked if part.weight], [part for part in asked if not part.weight]
    lacks_much = any(part.is_needed for part in unknown) or (
        len(unknown) >= len(parts) and not any(part.is_needed for part in parts)
    )
    mentions = [] if lacks_much else _mentions(library, query, parts)
    if not any(part.is_needed for part in unknown):
        mentions = _with_meaning(stages, query, parts, mentions)
    by_source = [
        (source, list(group))
        for source, group in groupby(
            sorted(mentions, key=lambda each: (each.passage.source, each.passage.start)),
            lambda each: each.passage.source,
        )
    ]
    cases: list[tuple[Case, bool]] = []
    for done, (source, some) in enumerate(by_source):
        if progress:
            progress(done, len(by_source))
        for case in _cases(query, source, library.document(source), some, bool(unknown)):
            if len(cases) == MOST_CASES:
                return Cases(_in_order(cases), [part.word.text for part in unknown], is_cut=True)
            cases.append(case)
    return Cases(_in_order(cases), [part.word.text for part in unknown])


def _mentions(library: Library, query: Query, parts: list[Part]) -> list[Mention]:
    """The index holds every passage of every document, so one search for the subject's words misses none."""
    clauses = [
        clause for part in [part for part in parts if part.word.terms] or parts for clause in part.clauses
    ]
    passages = library.search(clauses, library.passage_count(), sources=query.request.within or None)
    held = {passage: _held(passage, parts) for passage in passages}
    keys, found = _keys(parts, held), []
    for passage, (own, spaced) in held.items():
        # In Acme's contract, a sentence need not name Acme.
        around = _spaced(f"{passage.source.replace('_', ' ')} {passage.title}", passage)
        rest = [
            part for part in parts if not (part.is_needed and part.word.terms and part.is_in(around))
        ] or parts
        if all(part in own for part in rest if part.is_needed):
            choices = [rest] * all(part in own for part in rest) + [key for key in keys if _has(key, spaced)]
            found += [Mention(passage, choices, rest)] * bool(choices)
    return found


def _held(passage: Passage, parts: list[Part]) -> tuple[list[Part], str]:
    spaced = _spaced(f"{(passage.headings or [passage.title])[-1]} . {passage.text}", passage)
    return [part for part in parts if part.is_in(spaced)], spaced


def _spaced(text: str, passage: Passage) -> str:
    return f" {spaced_terms(text, passage.language)} "


def _keys(parts: list[Part], held: dict[Passage, tuple[list[Part], str]]) -> list[list[Part]]:
    """The runs of words that stand for the whole. One does not that is far more common than another."""
    worded = [part for part in parts if part.word.terms]
    runs = (worded[a:b] for a in range(len(worded)) for b in range(a + 1, len(worded) + 1))
    counts: list[tuple[int, list[Part]]] = []
    for run in (run for run in runs if len(run) < len(worded)):
        if all(one.word.end + 1 == other.word.start for one, other in pairwise(run)):
            having = [own for own, spaced in held.values() if _has(run, spaced)]
            counts += [(len(having), run)] * _stands_for(run, worded, having)
    fewest, rarest = min(counts, key=lambda each: each[0], default=(0, []))
    deciding = [part for part in parts if part not in worded]
    return [
        [*run, *deciding]
        for count, run in counts
        if count <= 2 * fewest or any(part in rarest for part in run)
    ]


def _stands_for(run: list[Part], whole: list[Part], having: list[list[Part]]) -> bool:
    """A phrase does if it is a good part of the whole. One word must seldom be found without the rest."""
    rest = [part for part in whole if part not in run]
    if len(run) == 1 == len(run[0].word.terms):
        return sum(all(part in own for part in rest) for own in having) >= max(2, _MOSTLY * len(having))
    is_a_good_part = sum(part.weight for part in run) >= _A_GOOD_PART * sum(part.weight for part in whole)
    with_more = sum(any(part in own for part in rest) for own in having)
    return bool(having) and (is_a_good_part or with_more >= max(2, _MOSTLY * len(having)))


def _has(run: Sequence[Part], spaced: str) -> bool:
    words = [part for part in run if part.word.terms]
    phrase = " ".join(term for part in words for term in part.word.terms)
    by_initials = frozenset.intersection(*(part.spellings for part in words))
    return all(part.is_in(spaced, literally=bool(part.spellings)) for part in run) and (
        len(words) == 1 or any(f" {form} " in spaced for form in (phrase, *by_initials))
    )


def _with_meaning(stages: Stages, query: Query, parts: list[Part], mentions: list[Mention]) -> list[Mention]:
    """The small models add what is said in other words."""
    if not stages.meaning or not query.text.strip():
        return mentions
    words, known = (
        Words(query, stages.library.document),
        {(m.passage.source, m.passage.start) for m in mentions},
    )

    def is_new(each: Candidate) -> bool:
        spaced = query.terms.spaced(each.window.background + each.window.prose)
        has_names = all(part.is_in(spaced) for part in parts if part.is_needed)
        return has_names and (each.source, each.window.passage.start) not in known

    pool = stages.by_meaning(words, list(filter(is_new, words.search(stages.library))))
    near = [each.window for each in rescored(pool, "pool") if is_new(each)][:_MOST_RERANKED]
    pairs = [(query.text, each.background + each.prose) for each in near]
    odds = stages.meaning.reranker.rerank(pairs) if near else []
    close = (window for window, each in zip(near, odds, strict=True) if each > RELEVANT)
    return [*mentions, *(Mention(window.passage, [], parts, (window.start, window.end)) for window in close)]


def _cases(
    query: Query, source: str, document: Document, mentions: list[Mention], lacks_a_word: bool
) -> Iterator[tuple[Case, bool]]:
    """Each with whether it is mail that another message quotes."""
    if not all(document.text.startswith(each.passage.text, each.passage.start) for each in mentions):
        raise Outdated(f"{source} changed while it was searched. Ask again.")
    period = query.request.period
    for (start, end), is_literal, is_headed in quoted_spans(document, mentions):
        if not period or dates_of(source, document).is_in(period, start):
            evidence, entry = Evidence.at(source, document, start, end), document.entry_at(start)
            case = Case(
                evidence, time_at(source, document, start), is_literal and not lacks_a_word, is_headed
            )
            yield case, bool(entry and entry.quoted_by is not None)


def _in_order(cases: list[tuple[Case, bool]]) -> list[Case]:
    """Mail that is quoted is a case only where the message itself is not at hand, and then once."""
    kept = [case for case, is_quoted in cases if not is_quoted]
    for case in (case for case, is_quoted in cases if is_quoted):
        alike = (each for each in kept if case.order[0] in ("", each.order[0]))
        kept += [case] * (not any(repeats(case.evidence, each.evidence) for each in alike))
    return sorted(kept, key=lambda case: (not case.order[0], case.order))
