"""From what the user typed, and typed before, to what is searched for and where."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from notebound.answering.question import language_of
from notebound.answering.request import follow_ups
from notebound.answering.request.scope import Scope, find_scope
from notebound.answering.wording import plainly, without, words_of, years_in
from notebound.documents.library import Library

_MOST_EARLIER = 8


class Request(Struct, frozen=True):
    text: str
    """The question, standing alone, without the phrases that only point at a document."""
    topic: str
    """The same without the documents' names too."""
    scope: tuple[str, ...] = ()
    unknown: str = ""
    """What it calls a document that is not there."""
    years: tuple[str, ...] = ()
    """The years that it asks about."""
    new: str = ""
    """What a follow-up such as "and for part-timers?" adds, which its answer must speak of."""
    named_by: str = ""
    """The words that gave the scope, to find it again for another year."""
    carried: bool = False
    """Whether the scope is only left over from the question before, and may be dropped."""
    goes_on: bool = False
    """Whether it carries on from the last answer, and so is likely to be answered near that."""


def understand(
    library: Library, text: str, earlier: Sequence[str] = (), among: Sequence[str] = ()
) -> Request:
    """`earlier` are the conversation's questions so far. `among`, if given, are the only documents."""
    request = None
    for each in (*earlier[-_MOST_EARLIER:], text):
        request = _following(library, plainly(each), request, among)
    assert request
    return request


def _following(library: Library, text: str, before: Request | None, among: Sequence[str]) -> Request:
    language = language_of(text, library.languages())
    own = _alone(library, text, language, among)
    if before is None or own.unknown:
        return own
    fragment = follow_ups.fragment_of(text, language)
    if fragment is None:
        if own.scope:
            return own
        leans = follow_ups.leans_back(text, language)
        if before.scope:
            own = replace(own, scope=before.scope, named_by=before.named_by, carried=not leans)
        elif leans:
            own = _alone(library, follow_ups.with_topic(text, before.text, language), language, among)
        return replace(own, goes_on=follow_ups.goes_on(text, language))
    if before.scope and not own.scope:
        own = _another_document(library, fragment, before, among) or own
    if own.scope:  # Another document, and the same question.
        rest = follow_ups.fragment_of(own.topic, language) if own.topic != own.text else None
        topic = follow_ups.completed(rest, before.topic, language) if rest else before.topic
        named_by, new = own.named_by, ""
    else:
        topic = follow_ups.completed(fragment, before.topic, language)
        named_by, new = before.named_by, fragment if years_in(topic) == list(before.years) else ""
    years = years_in(topic)
    scope = (
        find_scope(library, f"{named_by} {' '.join(years)}", language, among or None) if named_by else Scope()
    )
    sources = scope.sources if years and scope.sources else own.scope or before.scope
    unknown = before.unknown * (not own.scope)
    return Request(topic, topic, sources, unknown, tuple(years), new, named_by, goes_on=not own.scope)


def _another_document(
    library: Library, fragment: str, before: Request, among: Sequence[str]
) -> Request | None:
    """After a question about one lease, "and the shop?" may mean the other."""
    language = language_of(fragment, library.languages())
    words = [word.text for word in words_of(fragment, language) if not word.is_small]
    if len(words) != 1 and not all(word[0].isupper() for word in words):
        return None
    named_by = f"the {' '.join(words)} document"
    sources = find_scope(library, named_by, language, among or None).sources
    is_another = sources and set(sources).isdisjoint(before.scope)
    return Request(fragment, fragment, sources, named_by=named_by) if is_another else None


def _alone(library: Library, text: str, language: str, among: Sequence[str]) -> Request:
    scope = find_scope(library, text, language, among or None)

    def cut(spans: list[tuple[int, int]], otherwise: str) -> str:
        rest = without(text, spans, language)
        return rest if any(not word.is_small for word in words_of(rest, language)) else otherwise

    asked = cut(scope.pointers, text)
    topic = cut([*scope.pointers, *scope.names], asked)
    named_by = without(
        text, [(word.start, word.end) for word in words_of(text, language) if years_in(word.text)], language
    )
    return Request(
        asked, topic, scope.sources, scope.unknown, tuple(years_in(asked)), "", named_by * bool(scope.sources)
    )
