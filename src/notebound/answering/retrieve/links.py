"""Picks the documents that answer together: two sides of a comparison, or a name and where it leads."""

import math
import re
from functools import cached_property

from msgspec.structs import replace

from notebound.answering.candidate import Candidate
from notebound.answering.retrieve.words import Words, clauses
from notebound.answering.understand.scope import is_encyclopaedia
from notebound.answering.understand.terms import Held, Terms, together
from notebound.answering.weights import Signals, weigh
from notebound.documents.library import Clause, Library
from notebound.documents.library.index import Field
from notebound.documents.text.sentences import split_sentences
from notebound.documents.text.terms import stop_terms

MOST = 5
PERHAPS, LIKELY, PLAINLY = 0.3, 0.5, 0.8
"""Chances that the answer needs a second document."""
_UNLIKELY = -6.0
_RIVALS = 15
_FOLLOWED = 10
_NAMED_IN: tuple[Field, ...] = ("title", "body")
_MOST_NAMES = 30
_HOPE = 2
_WORTH_FOLLOWING = 0.1
_NAME = re.compile(r"[A-ZÀ-Þ][\w'’-]+(?: (?:(?:of|the|de|von|van) )?[A-ZÀ-Þ][\w'’-]+)*")


class _Stop:
    """A passage on the way, by its best window."""

    def __init__(self, best: Candidate, terms: Terms) -> None:
        self.best, self.passage, self._terms = best, best.window.passage, terms
        self.chance = 0.0
        self.text = terms.spaced(self.passage.text)
        self.title = terms.spaced(self.passage.title.partition("(")[0])
        self.held = together(best.held, terms.held_by(self.passage.text))

    @cached_property
    def sentences(self) -> list[tuple[float, Held, str]]:
        """Those that hold most of the question first, each with its share."""
        text, terms = self.passage.text, self._terms
        held = (
            (together(terms.held_by(text[a:b]), self.best.context), text[a:b])
            for a, b in split_sentences(text)
        )
        return sorted(((terms.share(own), own, words) for own, words in held), key=lambda each: -each[0])

    @cached_property
    def names(self) -> dict[str, float]:
        """Those that the question lacks, as spaced terms. A rare one in a fitting sentence is promising."""
        terms, promise = self._terms, dict[str, float]()
        for share, _, sentence in self.sentences:
            for name in map(terms.spaced, _NAME.findall(sentence)):
                if new := set(name.split()) - terms.weights.keys() - stop_terms(terms.language):
                    rarity = min(1, sum(sorted(map(terms.rarity, new))[-2:]))
                    promise.setdefault(name, rarity * (1 + share / (self.sentences[0][0] or 1)) / 2)
        return {name: promise[name] for name in sorted(promise, key=lambda n: -promise[n])[:_MOST_NAMES]}

    @property
    def settled(self) -> Held:
        return self.sentences[0][1] if self.sentences else {}

    def promise_in(self, spaced: str) -> float:
        return self.chance * max(
            (promise for name, promise in self.names.items() if name in spaced), default=0
        )


class Trail:
    """The passages chosen so far, each from another document, and those that might come next."""

    def __init__(self, library: Library, words: Words, found: list[Candidate]) -> None:
        self._library, self._words, self._terms = library, words, words.query.terms
        self._stops: dict[tuple[str, int], _Stop] = {}
        self._chosen: list[_Stop] = []
        self._add(found, _RIVALS)
        self._add(found[:1], 1)  # Among many that score the same, it may not have been taken.
        self.choose(found[0], math.inf)

    def choose(self, candidate: Candidate, odds: float) -> None:
        """A passage leads on only as far as it is likely to be needed itself."""
        self._chosen.append(stop := self._stops[candidate.source, candidate.window.passage.start])
        stop.chance = min(1, _HOPE / (1 + math.exp(-odds)))
        if stop.chance < _WORTH_FOLLOWING:
            return
        query = self._words.query
        rest = clauses(
            {t: weight for t, weight in query.terms.emphasis.items() if t not in stop.settled}, query
        )
        in_title, in_body = (
            tuple(Clause(tuple(name.split()), field, promise) for name, promise in stop.names.items())
            for field in _NAMED_IN
        )
        for wanted in (
            [rest, [in_title], [*rest, in_body], [*rest, in_title, in_body]] if stop.names else [rest]
        ):
            hits = self._library.search(wanted, _FOLLOWED, sources=query.request.within or None)
            self._add(
                self._words.scored(self._words.windows_of(replace(hit, score=0) for hit in hits)), _FOLLOWED
            )

    def next(self) -> list[tuple[Candidate, Signals]]:
        sources = {stop.best.source for stop in self._chosen}
        return [
            (stop.best, self._signals(stop))
            for (source, _), stop in self._stops.items()
            if source not in sources
        ]

    def _add(self, found: list[Candidate], most: int) -> None:
        best = {(each.source, each.window.passage.start): each for each in reversed(found)}
        for key in sorted(best, key=lambda key: -best[key].signals["words"])[:most]:
            if key not in self._stops:
                self._stops[key] = _Stop(best[key], self._terms)

    def _signals(self, stop: _Stop) -> Signals:
        terms, chosen, own = self._terms, self._chosen, stop.best.signals
        held = together(*(each.held for each in chosen))
        settled = together(*({term: each.chance * v for term, v in each.settled.items()} for each in chosen))
        kin = (each.held for (source, _), each in self._stops.items() if source == stop.best.source)
        is_titled = bool(stop.title.strip()) and all(stop.title != each.title for each in chosen)
        mentioned = [each.chance for each in chosen if is_titled and stop.title in each.text]
        return {
            "bias": 1,
            "behind": (own["words"] - chosen[0].best.signals["words"]) / 10,
            "gain": terms.share(held, stop.held) - terms.share(held),
            "spread": terms.share(*kin),
            "wording": terms.wording(stop.passage.text, " ".join(each.passage.text for each in chosen)),
            "named": own["named"] and is_titled and stop.title in f" {' '.join(terms.all)} ",
            "mentioned": max(mentioned, default=0) * (not own["named"]),
            "promised": max(each.promise_in(stop.title) for each in chosen),
            "mentions": is_titled and any(each.title.strip() and each.title in stop.text for each in chosen),
            "shared_name": (shared := max(each.promise_in(stop.text) for each in chosen)),
            "beyond": (beyond := terms.share(settled, stop.held) - terms.share(settled)),
            "bridge": shared * beyond,
            "opening": own["opening"] and chosen[0].best.signals["opening"],
            "long": self._words.query.length,
            "chosen": len(chosen) - 1,
        }


def linked(library: Library, words: Words, found: list[Candidate]) -> tuple[float, list[Candidate]]:
    """The chance that the answer needs a second document, and the best candidate with those that follow."""
    if not found or len(words.query.request.within or library.files()) == 1:
        return 0, []
    # A short entry says little, so among many of them a second may always be needed.
    trail, links, chance = Trail(library, words, found), found[:1], PERHAPS * is_encyclopaedia(library)
    while len(links) < MOST:
        options = sorted(((each, weigh("link", s)) for each, s in trail.next()), key=lambda option: option[1])
        if not options or options[-1][1] < _UNLIKELY:
            break
        if len(links) == 1:
            by_source = {each.source: odds for each, odds in options}
            chance = max(chance, 1 - math.prod(1 / (1 + math.exp(odds)) for odds in by_source.values()))
        links.append(options[-1][0])
        trail.choose(*options[-1])
    return (chance, links) if len(links) > 1 else (0, [])
