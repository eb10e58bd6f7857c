"""Fit the weights that rank windows and that choose among the three outcomes, and rewrite `weights.toml`.

    python benchmarks/fit_outcomes.py SET... [--limit N]

It needs the small models. It uses the first conversation of each set, the third and so on, up to N of them,
which leaves the others for testing. It also prints what each set scores under weights fitted without it.

The present weights come from the four everyday sets, three more of contracts, manuals and reports, XQuAD with
half its articles removed, and FinanceBench, with `--limit 60`.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from everyday import HALVES, conversations, is_right
from fit_weights import WEIGHTS, Choice, Signals, fit, rewritten, under

from notebound.answering.certainty import rules_out
from notebound.answering.meaning.candidates import Candidate
from notebound.answering.meaning.judging import rank
from notebound.answering.meaning.verdict import meaning_signals
from notebound.answering.neural.meaning import Meaning, load_meaning
from notebound.answering.request.understanding import understand
from notebound.answering.search import Search
from notebound.answering.verdicts import SURE, by_words, word_signals
from notebound.apps.evaluation.sets import Case, QuestionSet, load_set
from notebound.documents.library import Library, Passage

PRIORS = {
    "window": {
        "reranker": 1.0,
        "referee": 1.0,
        "reader": 1.5,
        "words": 0.8,
        "no_value": -2.0,
        "other_year": -1.5,
        "not_new": -1.5,
        "near_last": 1.5,
        "label": 2.0,
        "bibliography": -3.0,
    },
    "outcome": {
        "name_away": -0.5,
        "name_absent": -2.0,
        "no_value": -1.0,
        "other_year": -1.5,
        "not_new": -1.0,
    },
}
"""Where a weight stays unless the examples pull it away. Those that are not named start from 0."""
PENALTY = {"window": 1.0, "outcome": 0.25}


@dataclass(frozen=True)
class Example:
    search: Search
    answerable: bool
    windows: list[tuple[Candidate, bool]]
    """Each with whether it is right."""
    by_words: tuple[dict[str, float], bool] | None


def is_gold(question_set: QuestionSet, library: Library, case: Case, passage: Passage, text: str) -> bool:
    """By its page where the set gives pages, and else by its words."""
    pages = {(question_set.sources[str(span.doc)], span.page) for span in case.gold_spans if span.page}
    if pages:
        return (passage.source, library.document(passage.source).place(passage.start).page) in pages
    return is_right(question_set, case, passage.source, text)


def examples_of(path: Path, scratch: Path, meaning: Meaning, limit: int | None) -> Iterator[Example]:
    question_set = load_set(path.resolve(), scratch)
    library = Library(question_set.folder)
    for talk in conversations(question_set)[HALVES["fitted"]][:limit]:
        last = None
        for index, case in enumerate(talk):
            request = understand(library, case.question, [each.question for each in talk[:index]])
            search, last = Search(library, request, last=last), None
            if request.unknown or not (ranked := rank(search, meaning)):
                continue
            last = ranked[0].window.passage.source, ranked[0].window.text
            windows = [
                (c, is_gold(question_set, library, case, c.window.passage, c.window.text)) for c in ranked
            ]
            words = by_words(search)
            first = words.quotes[0] if words.found else None
            judged = first and (
                word_signals(search, first),
                is_gold(question_set, library, case, first.passage, first.text),
            )
            yield Example(search, case.answerable, windows, judged)


def odds(weights: Signals, judgement: str, signals: dict[str, float]) -> float:
    return sum(weights[name] * value for name, value in under(judgement, signals).items())


def best_under(weights: Signals, example: Example) -> tuple[dict[str, float], bool]:
    """The signals of the first quote, and whether it is right."""
    for candidate, _ in example.windows:
        candidate.score = odds(weights, "window", candidate.signals)
    ranked = sorted(example.windows, key=lambda pair: -pair[0].score)
    return meaning_signals(example.search, [candidate for candidate, _ in ranked]), ranked[0][1]


def fitted(choices: list[Choice], kind: str) -> Signals:
    names = {name for choice in choices for rival in choice.rivals for name in rival}
    return fit(choices, {name: PRIORS[kind].get(name[1], 0.0) for name in names}, PENALTY[kind])


def either(judgement: str, signals: dict[str, float], truth: bool) -> Choice:
    return Choice([under(judgement, signals), {}], [truth, not truth])


def fit_all(examples: list[Example]) -> Signals:
    contests = (
        Choice([under("window", c.signals) for c, _ in e.windows], [r for _, r in e.windows])
        for e in examples
    )
    weights = fitted([choice for choice in contests if any(choice.right)], "window")
    firsts = [(example.answerable, *best_under(weights, example)) for example in examples]
    weights |= fitted([either("sure", signals, right) for _, signals, right in firsts], "outcome")
    weights |= fitted([either("answerable", signals, can) for can, signals, _ in firsts], "outcome")
    return weights | fitted([either("sure_by_words", *e.by_words) for e in examples if e.by_words], "outcome")


def checked(weights: Signals, examples: list[Example]) -> dict[str, int]:
    marks: dict[str, list[bool]] = {name: [] for name in ("right", "sure", "misled", "declined", "refused")}
    for example in examples:
        signals, right = best_under(weights, example)
        found = odds(weights, "answerable", signals) > 0
        sure = found and odds(weights, "sure", signals) > SURE and not rules_out(signals)
        marks["misled"].append(sure and not right)
        marks["refused" if example.answerable else "declined"].append(not found)
        if example.answerable:
            marks["right"].append(right and found)
            marks["sure"].append(right and sure)
    return {name: round(100 * mean(values)) for name, values in marks.items() if values}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path)
    parser.add_argument("--limit", metavar="N", type=int)
    arguments = parser.parse_args()
    meaning = load_meaning("on")
    assert meaning
    with TemporaryDirectory() as scratch:
        sets = {
            path: list(examples_of(path, Path(scratch), meaning, arguments.limit)) for path in arguments.sets
        }
        for path, own in sets.items() if len(sets) > 1 else ():
            others = [example for other, examples in sets.items() if other != path for example in examples]
            print(path.name, checked(fit_all(others), own))
        weights = fit_all([example for examples in sets.values() for example in examples])
    WEIGHTS.write_text(rewritten(WEIGHTS.read_text("utf-8"), weights), "utf-8")


if __name__ == "__main__":
    main()
