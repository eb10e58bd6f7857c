"""Fit the weights of the keyless researcher to question sets, and rewrite `weights.toml`.

    python benchmarks/fit_weights.py SET... [--only STAGE...]

It uses the first question of each set, the third and so on, which leaves the others for testing.
It starts from the present weights, so give a new signal a line in `weights.toml` first.
The stage `found` needs unanswerable questions too, and builds on `trail`: fit it in a run of its own.

Each stage is a logistic regression. The present weights come from the public sets of docs/benchmarks.md and
four software manuals, with small sets counting for more than their size, so a new fit moves them a little.
`first_of_second`, `folder_size` and the `bias` of `found` were set by trial.
"""

import argparse
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from notebound.answering.question import Question
from notebound.answering.reading import Reading
from notebound.answering.signals import weights
from notebound.answering.signals.answering import sentence_signals
from notebound.answering.signals.verdict import found_signals
from notebound.answering.trail import Trail
from notebound.answering.words.retrieval import Retrieval
from notebound.answering.words.trails import find_trails
from notebound.apps.evaluation.scores import LABELS, holds
from notebound.apps.evaluation.sets import Case, QuestionSet, load_set
from notebound.documents.library import Library

WEIGHTS = Path(weights.__file__).with_suffix(".toml")
PENALTY = 0.5
"""On the square of each weight's change, so that one with few examples stays where it is."""
COST_OF_REFUSING = 3
"""Against 1 for answering what should be declined."""
NEAR_THE_TOP = 30
"""Trails. A question whose evidence is not among them may as well be declined."""
ROUNDS = 30
STAGES = ("trail", "sentence", "found")

Name = tuple[str, str]
"""A judgement and one of its signals."""
Signals = dict[Name, float]
Array = NDArray[np.float64]


@dataclass(frozen=True)
class Choice:
    """Rivals, and which of them are right."""

    rivals: list[Signals]
    right: list[bool]
    importance: float = 1


class Gold:
    def __init__(self, question_set: QuestionSet, library: Library, case: Case) -> None:
        self.library = library
        self.sources = {question_set.sources[str(name)] for name in case.gold_docs}
        self.pages = {span.page for span in case.gold_spans if span.page}
        self.answers = [] if self.pages else [a for a in case.answers if a.casefold() not in LABELS]

    def is_in(self, reading: Reading) -> bool:
        passage = reading.passage
        if self.sources and passage.source not in self.sources:
            return False
        if self.pages:
            return self.library.document(passage.source).place(passage.start).page in self.pages
        return len(self.sources) > 1 or not self.answers or any(self.sentences(reading))

    def is_all_in(self, trail: Trail) -> bool:
        needed = 2 if len(self.sources) > 1 else 1
        sources = {reading.passage.source for reading in trail.readings}
        return len(trail.readings) == len(sources) == needed and all(map(self.is_in, trail.readings))

    def sentences(self, reading: Reading) -> list[bool]:
        return [holds(sentence.text, self.answers) for sentence in reading.sentences]


def choices(question_set: QuestionSet, library: Library, case: Case) -> Iterator[tuple[str, Choice]]:
    """What one question teaches, by stage."""
    trails = find_trails(Retrieval(library, Question(library, case.question), None))
    if not trails:
        return
    verdicts = [under("found", found_signals(library, trails)), {}]
    if not case.answerable:
        yield "found", Choice(verdicts, [False, True])
        return
    gold = Gold(question_set, library, case)
    if any(gold.is_in(trail.first) for trail in trails[:NEAR_THE_TOP]):
        yield "found", Choice(verdicts, [True, False], COST_OF_REFUSING)
    singles = [trail for trail in trails if not trail.second]
    yield "trail", Choice(list(map(trail_signals, singles)), [gold.is_in(trail.first) for trail in singles])
    right = list(map(gold.is_all_in, trails))
    yield "trail", Choice(list(map(trail_signals, trails)), right)
    if any(right):
        trail = trails[right.index(True)]
        for reading in trail.readings:
            rivals = [under("sentence", signals) for signals in sentence_signals(reading, trail)]
            yield "sentence", Choice(rivals, gold.sentences(reading))


def trail_signals(trail: Trail) -> Signals:
    return under("passage", trail.signals) | under("link", trail.link_signals)


def under(judgement: str, signals: weights.Signals) -> Signals:
    return {(judgement, name): value for name, value in signals.items()}


def fit(examples: list[Choice], present: Signals, penalty: float = PENALTY) -> Signals:
    """Logistic regression over rivals, by Newton's method: makes it likely that a right one wins."""
    names = sorted({name for example in examples for rival in example.rivals for name in rival})
    tables = [np.array([[rival.get(n, 0.0) for n in names] for rival in e.rivals]) for e in examples]
    fitted = start = np.array([present[name] for name in names])
    for _ in range(ROUNDS):
        slope, curvature = 2 * penalty * (fitted - start), 2 * penalty * np.eye(len(names))
        for example, table in zip(examples, tables, strict=True):
            right = table[example.right]
            chances = softmax(table @ fitted)
            expected = chances @ table
            slope += example.importance * (expected - softmax(right @ fitted) @ right)
            curvature += example.importance * ((table.T * chances) @ table - np.outer(expected, expected))
        step = np.linalg.solve(curvature, slope)
        fitted = fitted - step / max(1, np.abs(step).max())
    return dict(zip(names, fitted.tolist(), strict=True))


def softmax(scores: Array) -> Array:
    odds: Array = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def rewritten(text: str, fitted: Signals) -> str:
    for (judgement, name), value in fitted.items():
        line = f"{name} = {round(value, 1) + 0.0}".ljust(26)
        text = re.sub(rf"(?ms)(^\[{judgement}\].*?)^{name} = \S+ *", rf"\g<1>{line}", text, count=1)
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path)
    parser.add_argument("--only", metavar="STAGE", nargs="+", choices=STAGES, default=STAGES[:2])
    arguments = parser.parse_args()
    examples: dict[str, list[Choice]] = {stage: [] for stage in arguments.only}
    for path in arguments.sets:
        with TemporaryDirectory() as scratch:
            question_set = load_set(path.resolve(), Path(scratch))
            library = Library(question_set.folder)
            for case in question_set.cases[::2]:
                for stage, choice in choices(question_set, library, case):
                    if stage in examples and any(choice.right):
                        examples[stage].append(choice)
    text = WEIGHTS.read_text("utf-8")
    present = {name: v for part in tomllib.loads(text).items() for name, v in under(*part).items()}
    for stage, found in examples.items():
        print(f"{stage}: {len(found)} examples")
        text = rewritten(text, fit(found, present)) if found else text
    WEIGHTS.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
