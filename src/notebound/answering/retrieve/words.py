"""Finds candidates by their words, and scores any window by its words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from notebound.answering.candidate import Candidate, best_first
from notebound.answering.understand.fit import gives_value, lacking_codes, lacks_new, other_period
from notebound.answering.understand.names import path_words
from notebound.answering.understand.query import Query
from notebound.answering.understand.terms import together
from notebound.answering.weights import Signals, weigh
from notebound.documents.dating.dates import dates_of
from notebound.documents.library import Clause, Document, Library, Passage
from notebound.documents.library.index import Field
from notebound.documents.text.citing import ends_in_a_list, is_about_citing, lists_works
from notebound.documents.text.passages import split_passages
from notebound.documents.text.sentences import split_sentences
from notebound.documents.text.windows import LONGEST, split_windows
from notebound.errors import Outdated

_FIELDS: dict[Field, float] = {"body": 1, "title": 0.5, "headings": 0.5, "name": 0.3}
_PASSAGES = 30
_OF_THE_LAST = 5
_SCORED = 50
_TABLES = 200
"""An annual report says "revenue" hundreds of times, so its rows of that name are looked for further down."""
_DATED = 5000
"""Most of a mailbox's or a log's passages may be of other days than those that were asked for."""
_NEAR = 800
"""Characters: a paragraph or two."""
_WHOLE = ("total", "net", "consolid")


@dataclass(frozen=True)
class Last:
    """The first quote of the answer before."""

    source: str
    quote: str


class Words:
    """Turns passages into candidates. Each is made once, whichever way it was found."""

    def __init__(self, query: Query, document: Callable[[str], Document]) -> None:
        self.query, self.document = query, cache(document)
        self._known: dict[tuple[str, int], list[Candidate]] = {}
        self._best = 0.0
        self._near: tuple[str, range] = "", range(0)

    def search(self, library: Library, last: Last | None = None) -> list[Candidate]:
        """Best first."""
        request, wanted = self.query.request, clauses(self.query.terms.emphasis, self.query)
        most = _TABLES if request.scope.sources else _PASSAGES
        hits = library.search(wanted, _DATED if request.period else most, sources=request.within or None)
        hits = list(
            islice((hit for hit in hits if self._is_in_period(hit.source, hit.start, hit.end - 1)), most)
        )
        passages = [hit for at, hit in enumerate(hits) if at < _PASSAGES or hit.headers]
        self._best = hits[0].score if hits else 0
        if last and last.source in (request.within or library.files()):
            self._near = last.source, range(0)
            passages += library.search(wanted, _OF_THE_LAST, sources=[last.source])
            passages += self._around(library, last) if request.goes_on else ()
        return self.scored(self.windows_of(passages))

    def windows_of(self, passages: Iterable[Passage]) -> list[Candidate]:
        """With the few signals that are quick to work out."""
        return list(dict.fromkeys(each for passage in passages for each in self._windows(passage)))

    def scored(self, candidates: list[Candidate], most: int = _SCORED) -> list[Candidate]:
        """The likeliest, with all their signals, best first."""
        likeliest = sorted(candidates, key=lambda each: -weigh("words", each.signals))[:most]
        for each in (each for each in likeliest if "words" not in each.signals):
            each.signals |= self._closer(each)
            each.score = each.signals["words"] = weigh("words", each.signals)
        return best_first(likeliest)

    def _windows(self, passage: Passage) -> list[Candidate]:
        if (key := (passage.source, passage.start)) in self._known:
            return self._known[key]
        terms, document, found = self.query.terms, self.document(passage.source), list[Candidate]()
        if not document.text.startswith(passage.text, passage.start):
            raise Outdated(f"{passage.source} changed while it was searched. Ask again.")
        # A list of references says only what is cited: a title in it is no finding of the paper's.
        is_a_list = lists_works(passage) and not is_about_citing(self.query.text) and ends_in_a_list(document)
        above = terms.held_by(
            " ".join([*path_words(passage.source), passage.title, *passage.headings, passage.headers])
        )
        windows = [] if is_a_list else split_windows(passage, document)
        for window in (each for each in windows if self._is_in_period(passage.source, each.start)):
            own, context = terms.held_by(window.live), together(above, terms.held_by(window.lead_in))
            share = terms.share(own, context)
            signals = {
                "passage": min(1, passage.score / self._best) if self._best else 0,
                "share": share,
                "own": terms.share(own),
                "label": terms.part_asked(window.row.label, _WHOLE) ** 2 * share if window.row and own else 0,
                "last_source": passage.source == self._near[0],
                "near_last": passage.source == self._near[0] and window.start in self._near[1],
            }
            found.append(Candidate(window, document, together(own, context), context, signals))
        self._known[key] = found
        return found

    def _is_in_period(self, source: str, *offsets: int) -> bool:
        period = self.query.request.period
        return not period or any(dates_of(source, self.document(source)).is_in(period, at) for at in offsets)

    def _closer(self, candidate: Candidate) -> Signals:
        query, terms, window = self.query, self.query.terms, candidate.window
        text, told, passage = window.live, window.background + window.prose, window.passage
        sentences = (terms.held_by(text[start:end]) for start, end in split_sentences(text))
        return {
            "sentence": max((terms.share(each, candidate.context) for each in sentences), default=0),
            "wording": terms.wording(told),
            "heading": terms.part_asked(_bare("".join(passage.headings[-1:]))) * candidate.signals["share"],
            "names": terms.share({term: candidate.held.get(term, 0) for term in terms.names})
            / (terms.share(terms.names) or 1),
            "named": terms.part_asked(_bare(passage.title)) == 1,
            "row": bool(window.row),
            "length": 1 if window.row else min(1, 2 * len(text) / LONGEST),
            "figures": query.wanted == "figure"
            and min(1, 3 * sum(map(str.isdigit, told)) / (len(told) or 1)),
            "asks": told.endswith("?"),
            "opening": passage.start == 0,
            "no_value": not gives_value(query, text),
            "other_period": bool(other_period(query, passage.source, candidate.document, told)),
            "other_code": bool(lacking_codes(query, f"{passage.source} {told}"))
            or not terms.of_identifiers <= candidate.held.keys(),
            "not_new": lacks_new(query, told),
        }

    def _around(self, library: Library, last: Last) -> Iterator[Passage]:
        """ "How much of that is up front?" has few words to go by, and is answered where "that" was."""
        document = self.document(last.source)
        if (start := document.text.find(last.quote)) >= 0:
            self._near = last.source, (near := range(start - _NEAR, start + len(last.quote) + _NEAR))
            for passage in split_passages(last.source, document, library.entries()[last.source].language):
                if passage.start < near.stop and near.start < passage.end:
                    yield passage


def _bare(title: str) -> str:
    """Without a function's arguments, or the bracket that tells namesakes apart."""
    return title.partition("(")[0] or title


def clauses(emphasis: dict[str, float], query: Query) -> list[tuple[Clause, ...]]:
    """Each of these terms in every field, by the best of its forms."""
    forms = query.terms.forms.items()
    return [
        tuple(
            Clause(tuple(form.split()), field, weight * boost * held[term])
            for form, held in forms
            if term in held
        )
        for term, weight in emphasis.items()
        for field, boost in _FIELDS.items()
    ]
