"""Scoring a batch's rows against a set's gold evidence. docs/benchmarks.md defines each figure."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import sqrt
from statistics import mean, stdev

from notebound.apps.batch.rows import Row
from notebound.apps.evaluation.sets import Case, QuestionSet

SHARES = (
    "sources",
    "pages",
    "first",
    "answer",
    "match",
    "precision",
    "verbatim",
    "declined",
    "refused",
    "failed",
)
AMOUNTS = {"lead": 0, "chars": 0, "steps": 1, "tokens": 0, "cost": 6}
"""Means, with the decimals that each is given to."""

_TOP = 5
_FIRST_QUOTE, _ALL_QUOTES = 500, 1500
"""The characters that a reader is taken to read, so that quoting whole documents gains nothing."""
LABELS = {"yes", "no", "support", "contradict"}
"""Answers that are verdicts on the evidence, and are not to be found in it."""
_Z = 1.96
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff"

Mark = tuple[str, float]


@dataclass(frozen=True)
class Figure:
    value: float
    interval: tuple[float, float] | None
    """At 95%. One question gives none for a mean."""
    questions: int


def score(question_set: QuestionSet, answered: Iterable[tuple[int, Row]]) -> dict[str, Figure]:
    """Each row comes with the index of its case. Repeats of a question count as one in an interval."""
    marks: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for index, row in answered:
        for name, value in (*_amounts(row), *_shares(question_set, question_set.cases[index], row)):
            marks[name][index].append(value)
    shares = {name: _share(list(marks[name].values())) for name in SHARES if name in marks}
    return shares | {
        name: _amount(list(marks[name].values()), AMOUNTS[name]) for name in AMOUNTS if name in marks
    }


def _amounts(row: Row) -> Iterator[Mark]:
    lengths = [len(citation.quote) for citation in row.sources]
    yield from (("lead", length) for length in lengths[:1])
    yield "chars", sum(lengths)
    yield "steps", row.usage.steps
    yield "tokens", row.usage.input_tokens + row.usage.output_tokens
    if row.usage.cost is not None:
        yield "cost", row.usage.cost


def _shares(question_set: QuestionSet, case: Case, row: Row) -> Iterator[Mark]:
    yield "failed", row.status not in ("answered", "not_found")
    yield "refused" if case.answerable else "declined", row.status == "not_found"
    if not case.answerable:
        return
    gold = [question_set.sources[str(name)] for name in case.gold_docs]
    cited = list(dict.fromkeys(citation.source for citation in row.sources))
    if gold:
        yield "sources", mean(source in cited[:_TOP] for source in gold)
    if gold and cited:
        yield "precision", mean(source in gold for source in cited)
    for citation in row.sources if question_set.texts else ():
        text = question_set.texts.get(citation.source, "")
        yield "verbatim", bool(citation.quote.strip()) and _unspaced(citation.quote) in _unspaced(text)

    answers = [answer for answer in case.answers if answer.casefold() not in LABELS]
    if answers:
        said = (
            re.sub(r"\[(?:n\d+|(?:n\d+: )?unverified)\]", "", row.answer) if row.status == "answered" else ""
        )
        yield "match", holds(said[:_ALL_QUOTES], answers)
    if pages := {(question_set.sources[str(span.doc)], span.page) for span in case.gold_spans if span.page}:
        places = list(dict.fromkeys((citation.source, citation.page) for citation in row.sources))
        yield "pages", not pages.isdisjoint(places[:_TOP])
    elif answers:
        quotes = [citation.quote for citation in row.sources] or [""]
        yield "first", holds(quotes[0][:_FIRST_QUOTE], answers)
        yield "answer", holds(" ".join(quotes)[:_ALL_QUOTES], answers)


def holds(text: str, answers: list[str]) -> bool:
    """Whether an answer's words stand together in the text, whatever their case and punctuation."""
    words = _words(text)
    return any(_words(answer) in words for answer in answers)


def _words(text: str) -> str:
    """In a script without spaces, each character counts as a word."""
    folded = unicodedata.normalize("NFKC", re.sub(f"[{_UNSPACED}]", r" \g<0> ", text)).casefold()
    return " {} ".format(" ".join(re.findall(r"\w+", folded)))


def _unspaced(text: str) -> str:
    return re.sub(r"\s+", "", unicodedata.normalize("NFKC", text))


def _share(by_question: list[list[float]]) -> Figure:
    """Wilson's interval. It stays honest at 0% and 100%, and is on the wide side for partial marks."""
    share, count = mean(value for values in by_question for value in values), len(by_question)
    weight = _Z**2 / count
    centre = (share + weight / 2) / (1 + weight)
    margin = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    low, high = abs(round(100 * (centre - margin), 1)), round(100 * (centre + margin), 1)
    return Figure(round(100.0 * share, 1), (low, high), count)


def _amount(by_question: list[list[float]], decimals: int) -> Figure:
    def rounded(number: float) -> float:
        return round(number, decimals) if decimals else round(number)

    value, count = mean(value for values in by_question for value in values), len(by_question)
    if count < 2:
        return Figure(rounded(value), None, count)
    margin = _Z * stdev(float(mean(values)) for values in by_question) / sqrt(count)
    return Figure(rounded(value), (rounded(max(value - margin, 0)), rounded(value + margin)), count)
