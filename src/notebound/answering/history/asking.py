"""From a question that speaks of time to the request that is answered."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from notebound.answering.decide.lists import as_an_end
from notebound.answering.decide.showing import none_dated
from notebound.answering.findings import Findings
from notebound.answering.history.cases import Cases, find_cases
from notebound.answering.history.every import Sought, asked_for_cases, sought
from notebound.answering.history.records import known_dates, records_among
from notebound.answering.history.stages import Stages
from notebound.answering.history.when import When, find_order, find_period
from notebound.answering.understand.query import query_of
from notebound.answering.understand.request import Request, understand
from notebound.answering.understand.scope import Scope
from notebound.answering.understand.wording import LONGEST, plainly, words_of
from notebound.documents.dating.period import Period
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.periods import find_dates

_MOST_WORDS = 40
"""A longer question tells a story, whose dates and tenses need not be those that it asks about."""


class Asking:
    """One question to `sources`, or to all documents if there are none, in the user's `period`."""

    def __init__(self, stages: Stages, sources: Sequence[str], period: Period) -> None:
        self._stages, self._library, self._period = stages, stages.library, period
        self._sources = self._library.dated(period, sources or self._library.files())
        self._among = self._sources if sources or period else []
        self._records = records_among(self._library, self._sources)
        self._known = known_dates(self._library, self._records)

    def answer(self, question: str, earlier: Sequence[str], find: Callable[[Request], Findings]) -> Findings:
        if self._period and not self._sources:
            return none_dated(self._period)
        if not self._records or len(question.split()) > _MOST_WORDS:
            order = find_order(question[:LONGEST])[0]
            return find(replace(self._request(question, earlier), order=order))
        wanted = self.asked_for_cases(question)
        if wanted and wanted.end and (cases := self.cases(question)[1]).found:
            scope = self._subject(question)[1].scope.sources
            return as_an_end(
                [(c.evidence, c.is_headed, c.is_literal) for c in cases.found], wanted.end, scope
            )
        when = self._when(question)
        if not when.period:
            return find(self._in_order(when.rest, earlier))
        if earlier and _is_bare(when.rest):  # "And in July?"
            rest, earlier = self._carried(earlier)
            when = when._replace(rest=rest)
            question = f"{when.rest.rstrip('?')} {question.partition(' ')[2]}"
        return self._in_period(question, when, earlier, find)

    def asked_for_cases(self, text: str) -> Sought | None:
        return asked_for_cases(self._when(text).rest, in_a_history=bool(self._records))

    def cases(
        self, text: str, progress: Callable[[int, int], None] | None = None
    ) -> tuple[Sought, Cases, Request]:
        """`text` is a request for every case, or only its subject."""
        wanted, request = self._subject(text)
        if request.period and not self._library.dated(request.period, request.within or self._sources):
            return wanted, Cases([], []), request
        query = query_of(self._library, request)
        return wanted, find_cases(self._stages, query, decisions=wanted.decisions, progress=progress), request

    def _subject(self, text: str) -> tuple[Sought, Request]:
        """A name in the subject is looked for everywhere. Only "in the lease" and the like set a scope."""
        when = self._when(text)
        wanted = self.asked_for_cases(text) or sought(when.rest)
        request = self._request(wanted.subject, ())
        asides = (wanted.subject[start:end].lower() for start, end in request.scope.pointers)
        if not any(words.startswith(("in ", "from ", "under ", "according")) for words in asides):
            request = replace(request, text=wanted.subject, scope=Scope())
        request = replace(request, topic=request.text)
        return wanted, self._narrowed(request, when.period, self._sources) if when.period else request

    def _when(self, text: str) -> When:
        text = " ".join(text[:LONGEST].split())
        return find_period(text, self._known) if self._records else When(text)

    def _request(self, text: str, earlier: Sequence[str]) -> Request:
        return replace(understand(self._library, text, earlier, self._among), period=self._period, typed=text)

    def _in_order(self, text: str, earlier: Sequence[str]) -> Request:
        order, rest = find_order(plainly(text))
        if order not in ("first", "latest"):
            rest = text
        elif earlier and _is_bare(rest):  # "And now?"
            rest, earlier = self._carried(earlier)
        return replace(self._request(rest, [self._when(each).rest for each in earlier]), order=order)

    def _carried(self, earlier: Sequence[str]) -> tuple[str, Sequence[str]]:
        """The last question that was more than a time, without its own, and those before it."""
        timeless = [find_order(self._when(each).rest)[1] for each in earlier]
        at = max((at for at, text in enumerate(timeless) if not _is_bare(text)), default=0)
        return timeless[at], earlier[:at]

    def _narrowed(self, request: Request, period: Period, sources: Sequence[str]) -> Request:
        named = set(request.scope.sources)
        dated = self._library.dated(period & self._period, sources)
        within = tuple(source for source in dated if source in named or not named) or tuple(dated)
        return replace(
            request, scope=Scope((within,) if within else ()), period=period & self._period, carried=False
        )

    def _in_period(
        self, question: str, when: When, earlier: Sequence[str], find: Callable[[Request], Findings]
    ) -> Findings:
        """The period may be that of the record, or one that any document speaks of. Both are tried."""
        request = self._in_order(when.rest, earlier)
        if request.scope.sources and not (request.carried or set(request.scope.sources) & set(self._records)):
            return find(self._request(question, earlier))
        request = replace(
            self._narrowed(request, when.period, self._records),
            order="latest" if when.is_as_of else request.order,
        )
        then = find(request) if request.scope.sources else none_dated(when.period)
        if then.sure or (then.found and when.names_a_record):
            return then
        anywhere = find(self._request(question, earlier))
        best = anywhere.evidence[0] if anywhere.found else None
        is_meant = when.names_a_record or 2 * len(self._records) > len(self._sources)
        if not best:
            return then if is_meant and (then.found or when.names_a_record) else anywhere
        names_it = any(when.period.holds(date.iso) for date in find_dates(best.quote))
        if best.source not in self._records or names_it:
            return then if is_meant and then.found and not anywhere.sure else anywhere
        if then.found or when.names_a_record:
            return then
        if when.period.holds(best.date):
            return anywhere
        doubt = f"This was written on {best.date}; you asked about the time {when.period}."
        return replace(anywhere, sure=False, value="", verdict="", doubts=anywhere.doubts or (doubt,))


def _is_bare(text: str) -> bool:
    return all(word.is_small for word in words_of(text, DEFAULT))
