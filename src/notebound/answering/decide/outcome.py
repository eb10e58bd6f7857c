"""The one place that says whether an answer is sure, only the closest passages, or not found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from notebound.answering.candidate import Candidate
from notebound.answering.decide.doubts import doubts_about, is_withdrawn
from notebound.answering.findings import Shape
from notebound.answering.rank import RELEVANT
from notebound.answering.retrieve.links import LIKELY, PERHAPS
from notebound.answering.understand.query import Query
from notebound.answering.weights import WEIGHTS, Signals, chances, weigh
from notebound.documents.text.terms import analyse, stop_terms

_EVEN = 0.5
_AS_GOOD = 2.0
"""Another document's passage is a rival within so much of the best score."""
_ALIKE = 0.4
ALL = 0.89
"""The share of a question at which every word is there, though some in another form."""
_RELATED = 0.42
"""The cosine under which a passage in another language is not worth offering."""
_NO_HEADING = "No heading names this subject, so there may be more on it in other words."
_LONGEST_TITLE = 100
_MOST_JUDGED = 3
_CONVINCED = 2.0
CERTAIN = 10.0


class Judge(Protocol):
    at_once: int
    """How many candidates it is given in one request."""

    def opinions(self, cases: Sequence[tuple[str, str, str]]) -> list[float]:
        """For each question, text and proposed answer, the logarithm of the odds that it is just the one.

        A language model's yes is `CERTAIN`.
        """


@dataclass(frozen=True)
class Outcome:
    leading: list[Candidate]
    """What answers, or comes closest: one candidate, or each of several that differ."""
    found: bool
    sure: bool = False
    shape: Shape = "answer"
    doubts: list[str] = field(default_factory=list)
    others: list[Candidate] = field(default_factory=list)
    """The next best."""
    signals: Signals = field(default_factory=dict)
    """What the decision went by."""
    verdict: str = ""
    """Yes or no, with the reason."""


def decide(query: Query, ranked: list[Candidate], pool: Sequence[Candidate], judge: Judge | None) -> Outcome:
    """`ranked` were read, and are best first. `pool` is all that was retrieved."""
    if not ranked:
        return Outcome([], False, doubts=["No document has any of these words."])
    for each in ranked:
        each.doubts += doubts_about(query, each)
    if query.wanted == "clauses" and (clauses := _clauses(ranked, pool)):
        doubts = doubts_about(query, clauses[0])
        doubts += [_NO_HEADING] * (clauses[0].signals["heading"] < _EVEN)
        return Outcome(clauses, True, not doubts, "clauses", doubts)
    if judge and not ranked[0].is_exact:
        ranked = _judged(judge, query, ranked)
    best = ranked[0]
    signals = _signals(query, ranked)
    if not (_is_found(best, signals) or is_withdrawn(query, best)):
        return Outcome(
            [best], False, doubts=best.doubts or _lacking(query, best), others=ranked[1:], signals=signals
        )
    if signals.get("linked", 0) <= LIKELY and (rivals := _rivals(query, ranked)):
        return Outcome([best, *rivals], True, shape="rivals", others=ranked[1:], signals=signals)
    doubts = best.doubts or _weaknesses(query, best, signals)
    return Outcome([best], True, not doubts, "answer", doubts, ranked[1:], signals)


def _is_found(best: Candidate, signals: Signals) -> bool:
    if "foreign" in signals:
        return signals["foreign"] > _RELATED
    if best.is_exact or signals.get("opinion") == CERTAIN:
        return True
    tables = ["found" if "reranker" in signals else "found_by_words"]
    if signals.get("linked", 0) >= PERHAPS:  # The models turn down a passage with only a part of the answer.
        tables.append("found_by_words")
    return any(weigh(table, signals) > WEIGHTS["least"][table] for table in tables)


def _clauses(ranked: list[Candidate], pool: Sequence[Candidate]) -> list[Candidate]:
    """All that are on the topic: first those under a heading of its name, in their order."""
    headed = [each for each in pool if each.signals["heading"] >= _EVEN and each.signals["share"] >= ALL]
    fitting = [each for each in ranked if each.signals.get("reranker", RELEVANT) > RELEVANT]
    worded = [each for each in pool if each.signals["own"] >= ALL]
    return list(dict.fromkeys([*sorted(headed, key=lambda e: (e.source, e.window.start)), *fitting, *worded]))


def _judged(judge: Judge, query: Query, ranked: list[Candidate]) -> list[Candidate]:
    """A judge that takes one at a time hears the next only if that is close, or it is not yet convinced."""
    heard, waiting = ranked[: judge.at_once], ranked[judge.at_once : _MOST_JUDGED]
    opinions = judge.opinions([_case(query, each) for each in heard])
    while waiting and ranked[0].score - waiting[0].score < _CONVINCED - max(*opinions, 0):
        heard.append(waiting.pop(0))
        opinions += judge.opinions([_case(query, heard[-1])])
    for each, odds in zip(heard, opinions, strict=True):
        each.signals |= {"opinion": odds, "outvoted": max(opinions) - odds}
        each.score += weigh("read", {"outvoted": each.signals["outvoted"]})
    first = sorted(heard, key=lambda each: (each.signals["opinion"] != CERTAIN, -each.score))
    return list(dict.fromkeys([*first, *ranked]))


def _case(query: Query, candidate: Candidate) -> tuple[str, str, str]:
    window, name = candidate.window, candidate.source.rpartition(".")[0].replace("_", " ")
    title = f"{name} {window.passage.title}"[:_LONGEST_TITLE]
    text = f"{title}. {window.background}{window.prose}"
    return query.put_to(text, with_names=True), text, candidate.picked


def _signals(query: Query, ranked: list[Candidate]) -> Signals:
    best = ranked[0]
    sound = [
        each
        for each in ranked
        if len(each.doubts) <= len(best.doubts) and ("reader" in each.signals) == ("reader" in best.signals)
    ]
    likely = zip(sound, chances([each.score for each in sound]), strict=True)
    return best.signals | {
        "bias": 1,
        "lead": sum(chance for each, chance in likely if _agrees(each, best)),
        "unknown": query.terms.unknown,
        "doubted": bool(best.doubts),
        "long": query.length,
    }


def _weaknesses(query: Query, best: Candidate, signals: Signals) -> list[str]:
    """Why one that passed the exact checks is still not sure. With no opinion, no word may be missing."""
    if best.is_exact or signals.get("opinion") == CERTAIN:
        return []
    if signals.get("linked", 0) > LIKELY:
        return _lacking(query, best) or ["The answer may need several of these documents together."]
    if "opinion" in signals:
        is_likely = signals["opinion"] > 0 and weigh("sure", signals) > WEIGHTS["least"]["sure"]
    else:
        is_likely = signals["lead"] >= ALL and signals["sentence"] >= ALL and bool(best.value)
    if not is_likely:
        return _lacking(query, best) or [
            "This has your question's words, but may not answer just what you asked."
        ]
    return (
        [] if signals["lead"] >= _EVEN else ["Another passage fits about as well, and says something else."]
    )


def _lacking(query: Query, best: Candidate) -> list[str]:
    asking = (word for word in query.terms.words if word.text in query.question)
    missing = [word for word in asking if best.held.keys().isdisjoint(word.terms)]
    rarest = sorted(missing, key=lambda word: -max(query.terms.weights.get(term, 0) for term in word.terms))[
        :3
    ]
    words = dict.fromkeys(
        f'"{word.text}"' for word in missing if word in rarest and not word.is_a("everyday")
    )
    return [f"The closest passage does not mention {' or '.join(words)}."] if words else []


def _rivals(query: Query, ranked: list[Candidate]) -> list[Candidate]:
    """The best passage of each other document that answers as well, if one of them answers differently."""
    best = ranked[0]
    others = {
        each.source: each
        for each in reversed(ranked)
        if each.source != best.source and len(each.doubts) <= len(best.doubts)
        if _answers_too(query, each, best)
    }
    return [*reversed(others.values())] if not all(_agrees(each, best) for each in others.values()) else []


def _answers_too(query: Query, other: Candidate, best: Candidate) -> bool:
    if other.signals.get("share", 1) < best.signals.get("share", 1) - 0.1:
        return False
    ours, theirs = _words(best.answering), _words(other.answering)
    is_alike = (
        len(ours & theirs) >= _ALIKE * len(ours | theirs)
        or other.window.passage.headings[-1:] == best.window.passage.headings[-1:] != ()
    )
    is_close = best.score - other.score < _AS_GOOD
    return bool(other.value) == bool(best.value) and (is_alike or (is_close and bool(other.value)))


def _agrees(one: Candidate, other: Candidate) -> bool:
    if one.value and other.value:
        ours, theirs = _words(one.value), _words(other.value)
        return ours <= theirs or theirs <= ours
    return _words(one.answering) == _words(other.answering)


def _words(text: str) -> set[str]:
    return set(analyse(text, "english")) - stop_terms("english")
