"""Looks through the records that come after an answer, or before it where the first is wanted."""

import re

from msgspec.structs import replace

from notebound.answering.candidate import Candidate
from notebound.answering.decide.outcome import Outcome
from notebound.answering.findings import Evidence
from notebound.answering.history.answered import Answered, of_its_date, quoted
from notebound.answering.history.mail import body_of
from notebound.answering.history.records import CHANGED, LEFT, comes_after, time_at, time_of
from notebound.answering.retrieve.words import Words, clauses
from notebound.answering.understand.query import query_of
from notebound.answering.understand.request import Request
from notebound.answering.understand.scope import Scope
from notebound.documents.dating.period import Period
from notebound.documents.text.periods import find_dates
from notebound.documents.text.sentences import split_sentences

_MOST_ROUNDS = 4
_MOST_HEARD = 4
"""In a round."""
_MOST_HITS = 5000
_NEARLY = 0.75
"""Of the question's words that the best passage holds, the part that another must."""
_AS_GOOD = 2.0
"""Where the judge is convinced by none, a passage answers within so much of the best score."""
_NEAR_MISS = -1.0
"""The judge's odds from which a later passage that it turns down is still a reason for doubt."""


def with_later_records(answered: Answered) -> Answered:
    """The newest passage that answers leads those that it passes, unless a later one tells of a change."""
    query, outcome = answered.query, answered.outcome
    is_plain = query.request.order == "present"
    if (
        not query.request.order
        or query.years
        or outcome.shape == "clauses"
        or (is_plain and not outcome.found)
    ):
        return answered
    search = _Search(answered)
    newest = search.newest()
    lead = (newest or outcome).leading[0]
    if outcome.shape == "rivals":
        if any(search.is_unordered(each, lead) for each in outcome.leading):
            return answered
        newest = newest or answered.stages.alone(query, lead)
    answered = (answered.as_decided(newest) if newest else answered).beside(search.passed_by(lead))
    if not answered.findings.found or answered.wants_the_first:
        return answered
    if changes := search.changes(lead):
        return _changed(answered, changes)
    if rivals := search.left_open(lead):
        return answered.doubted(f"A later passage{of_its_date(rivals[0])} may say otherwise.").beside(
            rivals[:1]
        )
    return answered


def with_later_changes(answered: Answered) -> Answered:
    """For an answer from a document that is no record: a meeting may have changed what the rules say."""
    is_open = answered.query.request.order in ("latest", "present") and not answered.query.years
    changes = _Search(answered).changes(answered.best) if is_open and answered.findings.sure else []
    return _changed(answered, changes) if changes else answered


def _changed(answered: Answered, changes: list[Evidence]) -> Answered:
    return answered.led_by(changes, f"A later passage{of_its_date(changes[0])} tells of a change.")


def of_the_day_asked(answered: Answered) -> Answered:
    """A record of one day is no sure answer for another, unless it names that day."""
    question, best = answered.query.question, answered.best
    asked = [date for date in find_dates(question) if any(day for _, day in date.days)]
    written = time_of(best)[0]
    given = find_dates(f"{written} ; {best.window.background} {best.window.text}")
    if not asked or any(one.fits(other) for one in asked for other in given):
        return answered
    day = question[asked[0].start : asked[0].end]
    return answered.doubted(f"This is of {written or 'another day'}; you asked about {day}.")


class _Search:
    """ "Beyond" is later, or earlier where the first is wanted."""

    def __init__(self, answered: Answered) -> None:
        self._stages, self._query, self._best = answered.stages, answered.query, answered.best
        self._library, self._is_first = answered.stages.library, answered.wants_the_first
        self._seen: dict[tuple[str, int], Candidate] = {}
        self._heard: dict[tuple[str, int], Candidate] = {}
        self._answering = list(answered.outcome.leading)
        self._see(answered.outcome)

    def newest(self) -> Outcome | None:
        """Each round hears the farthest of the passages at hand, and the next searches beyond the lead."""
        leading: Outcome | None = None
        searched = None
        if request := self._far_end():
            self._see(self._stages.outcome(query_of(self._library, request))[0])
        for _ in range(_MOST_ROUNDS):
            lead = leading.leading[0] if leading else self._best
            if not self._unheard(lead) and searched is not lead and (request := self._beyond(lead)):
                searched = lead
                self._see(self._stages.outcome(query_of(self._library, request))[0])
            leading = next(filter(None, map(self._hear, self._unheard(lead)[:_MOST_HEARD])), leading)
        lead = leading.leading[0] if leading else self._best
        if searched is not lead and (request := self._beyond(lead)):  # What is still later is left open.
            self._see(self._stages.outcome(query_of(self._library, request))[0])
        return leading

    def is_unordered(self, one: Candidate, other: Candidate) -> bool:
        return (one.source, time_of(one)) != (other.source, time_of(other)) and not (
            self._is_beyond(one, other) or self._is_beyond(other, one)
        )

    def passed_by(self, lead: Candidate) -> list[Evidence]:
        """What answered before it, nearest first, and one of each time."""
        valued = (e for e in self._seen.values() if e.value and e.score >= self._best.score - _AS_GOOD)
        passed = (each for each in (*valued, *self._answering) if self._is_beyond(lead, each))
        by_time = {time_of(each): each for each in passed if not (lead.value and each.value == lead.value)}
        return [quoted(by_time[time]) for time in sorted(by_time, reverse=not self._is_first)]

    def left_open(self, lead: Candidate) -> list[Evidence]:
        """Later passages that were not heard, or were barely turned down."""
        near = (e for e in self._heard.values() if e.signals.get("opinion", 0) > _NEAR_MISS and e.value)
        others = (*(each for each in near if self._is_beyond(each, lead)), *self._unheard(lead))
        return [quoted(each) for each in others if not (lead.value and lead.value in each.window.prose)]

    def changes(self, lead: Candidate) -> list[Evidence]:
        """Later sentences that tell of a change, to the subject or to the one who was the answer."""
        if not (request := self._beyond(lead)):
            return []
        found: dict[Evidence, tuple[str, str]] = {}
        names = (
            re.findall(r"\b[A-Z][a-z]{2,}\b(?!\.)", lead.value)[:2]
            if re.match(r"(?i)who", request.topic)
            else []
        )
        for each in (request, *(replace(request, text=name, topic=name) for name in names)):
            words = Words(query_of(self._library, each), self._library.document)
            terms = words.query.terms
            least = _NEARLY * (terms.share(lead.held) if each is request else 1)
            for later in (one for one in words.search(self._library) if self._is_beyond(one, lead)):
                text = later.document.text
                for start, end in split_sentences(text, later.window.start, later.window.end):
                    own = terms.held_by(text[start:end])
                    cues = (CHANGED if each is request else LEFT).findall(text, start, end)
                    is_on_it = (
                        own and own.keys() >= terms.names.keys() and terms.share(own, later.context) >= least
                    )
                    if is_on_it and not all(
                        map(terms.held_by, cues)
                    ):  # "The move" is no word of a change to it.
                        found[Evidence.at(later.source, later.document, start, end)] = time_of(later)
        return sorted(found, key=found.__getitem__, reverse=True)[:2]

    def _see(self, outcome: Outcome) -> None:
        """Only passages on the matter. A message's headers are none."""
        for each in (*outcome.leading, *outcome.others):
            is_on_it = each.signals.get("share", 0) >= _NEARLY * self._best.signals.get("share", 0)
            if is_on_it and each.window.end > body_of(each.document, each.window.start):
                self._seen.setdefault(_key(each), each)

    def _unheard(self, lead: Candidate) -> list[Candidate]:
        beyond = [e for key, e in self._seen.items() if key not in self._heard and self._is_beyond(e, lead)]
        return sorted(sorted(beyond, key=lambda each: -each.score), key=time_of, reverse=not self._is_first)

    def _hear(self, candidate: Candidate) -> Outcome | None:
        """Its outcome, if it answers."""
        alone, best = self._stages.alone(self._query, candidate), self._best
        heard = self._heard[_key(candidate)] = alone.leading[0]
        if "opinion" in heard.signals:
            is_as_good = best.signals.get("opinion", 0) <= 0 and heard.score >= best.score - _AS_GOOD
            answers = heard.signals["opinion"] > 0 or is_as_good
        else:
            is_asked = self._query.request.order != "present" or bool(heard.value)
            answers = is_asked and heard.signals["sentence"] >= best.signals["sentence"]
        if not (answers and alone.found and len(heard.doubts) <= len(best.doubts)):
            return None
        self._answering.append(heard)
        return alone

    def _is_beyond(self, one: Candidate, other: Candidate) -> bool:
        times = (time_of(other), time_of(one)) if self._is_first else (time_of(one), time_of(other))
        return comes_after(*times) and self._library.entries()[one.source].is_record

    def _far_end(self) -> Request | None:
        """The last few days that have the question's words, which one search of them all may not reach."""
        if not (request := self._beyond(self._best)):
            return None
        library, terms, days = self._library, self._query.terms, set[str]()
        least = _NEARLY * terms.share(self._best.held)
        for hit in library.search(clauses(terms.emphasis, self._query), _MOST_HITS, sources=request.within):
            if terms.share(terms.held_by(" ".join([hit.title, *hit.headings, hit.text]))) >= least:
                own, *others = library.entries()[hit.source].dates
                days.add(time_at(hit.source, library.document(hit.source), hit.start)[0] if others else own)
        ordered = sorted(filter(request.period.holds, days), reverse=not self._is_first)
        return self._beyond_day(ordered[_MOST_HEARD]) if len(ordered) > _MOST_HEARD else None

    def _beyond(self, candidate: Candidate) -> Request | None:
        """A message's own day is looked through too, since others follow it on that day."""
        day, moment = time_of(candidate)
        return self._beyond_day(day, and_on_it=bool(moment)) if day else None

    def _beyond_day(self, day: str, *, and_on_it: bool = False) -> Request | None:
        request, own, entries = self._query.request, Period.of(day), self._library.entries()
        sides = (Period(last=own.last), Period(own.first)) if and_on_it else (own.earlier, own.later)
        period = sides[not self._is_first] & request.period
        records = (each for each in request.within or self._library.files() if entries[each].is_record)
        sources = tuple(self._library.dated(period, records))
        return replace(request, period=period, scope=Scope((sources,))) if sources else None


def _key(candidate: Candidate) -> tuple[str, int]:
    return candidate.source, candidate.window.start
