"""From what the user typed, and typed before, to one question that stands alone, and where to look."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from notebound.answering.understand import follow_ups
from notebound.answering.understand.references import KINDS
from notebound.answering.understand.scope import Scope, find_scope
from notebound.answering.understand.wording import language_of, plainly, without, words_of
from notebound.documents.dating.period import Period
from notebound.documents.library import Library
from notebound.documents.text.periods import years_in

_MOST_EARLIER = 8
Order = Literal["latest", "present", "first", ""]
"""Which of several statements is wanted. A plain present tense prefers the latest, as "now" does."""


class Request(Struct, frozen=True):
    text: str
    """The question, standing alone, without the phrases that only point at a document."""
    topic: str
    """The same without the documents' names too."""
    language: str
    scope: Scope = Scope()
    among: tuple[str, ...] = ()
    """The only documents that there are for it. Empty for the whole folder."""
    new: str = ""
    """What a follow-up such as "and for part-timers?" adds, which its answer must speak of."""
    named_by: str = ""
    """The words that gave the scope, to find it again for another year."""
    carried: bool = False
    """Whether the scope is only left over from the question before, and may be dropped."""
    goes_on: bool = False
    """Whether it carries on from the last answer, and so is likely to be answered near that."""

    means_the_last: bool = False
    """Whether it speaks of "that study" or the like, and so of the last answer's document."""
    period: Period = Period()
    """When the passages that may answer were written."""
    order: Order = ""
    typed: str = ""
    """As it was asked."""

    @property
    def within(self) -> tuple[str, ...]:
        """The only documents to look in. Empty for all."""
        return self.scope.sources or self.among


def understand(
    library: Library, text: str, earlier: Sequence[str] = (), among: Sequence[str] = ()
) -> Request:
    """`earlier` are the conversation's questions so far."""
    request = None
    for each in (*earlier[-_MOST_EARLIER:], text):
        own = _alone(library, plainly(each), tuple(among))
        request = _following(library, plainly(each), own, request) if request else own
    assert request
    return request


def _alone(library: Library, text: str, among: tuple[str, ...]) -> Request:
    language = language_of(text, library.languages())
    scope = find_scope(library, text, language, among)

    def cut(spans: Sequence[tuple[int, int]], otherwise: str) -> str:
        rest = without(text, spans, language)
        return rest if any(not word.is_small for word in words_of(rest, language)) else otherwise

    asked = cut(scope.pointers, text)
    years = [(word.start, word.end) for word in words_of(text, language) if years_in(word.text)]
    named_by = without(text, years, language) if scope.sources else ""
    return Request(asked, cut([*scope.pointers, *scope.names], asked), language, scope, among, "", named_by)


def _following(library: Library, text: str, own: Request, before: Request) -> Request:
    if own.scope.unknown:
        return own
    if (fragment := follow_ups.fragment_of(text, own.language)) is not None:
        return _completed(library, fragment, own, before)
    if own.scope.sources:
        return own
    pairs = pairwise(words_of(text, own.language))
    if not before.scope.sources and any(a.is_a("demonstratives") and b.is_a(*KINDS) for a, b in pairs):
        return replace(own, means_the_last=True)
    leans = follow_ups.leans_back(text, own.language)
    if before.scope.sources:
        own = replace(own, scope=Scope(before.scope.groups), named_by=before.named_by, carried=not leans)
        if leans:  # "It" may be the document, so the last topic is only a circumstance.
            topic = follow_ups.topic_of(before.topic, own.language)
            own = replace(own, topic=f"{topic}. {own.topic}".removeprefix(". "))
    elif leans:
        own = _alone(library, follow_ups.with_topic(text, before.text, own.language), own.among)
    return replace(own, goes_on=follow_ups.goes_on(text, own.language))


def _completed(library: Library, fragment: str, own: Request, before: Request) -> Request:
    """The question before, of another document or with something new in it."""
    language, among = own.language, own.among
    if before.scope.sources and not own.scope.sources:
        own = _another_document(library, fragment, before) or own
    if own.scope.sources:
        rest = follow_ups.fragment_of(own.topic, language) if own.topic != own.text else None
        topic = follow_ups.completed(rest, before.topic, language) if rest else before.topic
        scope, named_by, new = own.scope, own.named_by, ""
    else:
        topic = follow_ups.completed(fragment, before.topic, language)
        scope, named_by = before.scope, before.named_by
        new = fragment if years_in(topic) == years_in(before.topic) else ""
    if named_by and (years := " ".join(map(str, years_in(topic)))):
        of_the_year = find_scope(library, f"{named_by} {years}", language, among)
        scope = of_the_year if of_the_year.sources else scope
    return Request(topic, topic, language, scope, among, new, named_by, goes_on=not own.scope.sources)


def _another_document(library: Library, fragment: str, before: Request) -> Request | None:
    """After a question about one lease, "and the shop?" may mean the other."""
    words = [word.text for word in words_of(fragment, before.language) if not word.is_small]
    if len(words) != 1 and not all(word[0].isupper() for word in words):
        return None
    named_by = f"the {' '.join(words).lower()} document"
    scope = find_scope(library, named_by, before.language, before.among)
    if not scope.sources or not set(scope.sources).isdisjoint(before.scope.sources):
        return None
    return Request(fragment, fragment, before.language, scope, before.among, "", named_by)
