"""Fit answering/weights.toml, and score each family of sets with weights that were fitted without it.

    python benchmarks/fit_weights.py FOLDER [--tables TABLE...] [--unseen] [--cache FILE]

FOLDER holds the sets that `FAMILIES` and `BY_WORDS` name; docs/benchmarks.md says where each comes from. The
tables are fitted in the pipeline's order, each on what the tables before it bring up. `--unseen` changes no
file, and prints the figures instead. `--cache` keeps the models' results for the next run.
"""

import argparse
import json
import re
import shelve
from collections import Counter
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from everyday import Asked, ask_all, figures

from notebound.answering.candidate import Candidate
from notebound.answering.neural.meaning import Meaning
from notebound.answering.process import PROCESS
from notebound.answering.retrieve.links import Trail
from notebound.answering.retrieve.words import Words
from notebound.answering.understand.query import Query, query_of
from notebound.answering.understand.request import understand
from notebound.answering.weights import FILE, WEIGHTS, Signals, weigh

OWN = Path(__file__).parents[1] / "tests" / "answering" / "everyday"
FAMILIES = {
    **{kind: [f"everyday-{kind}", f"near-{kind}"] for kind in ("contracts", "handbook", "papers", "reports")},
    **{kind: [f"people-{kind}"] for kind in ("covidfaq", "doc2dial", "emanual", "privacyqa", "qmsum")},
    "firm": [OWN],
}
BY_WORDS = {"hotpotqa": 100, "2wiki": 100, "musique": 140, "multihop-rag": 36, "xquad-en-half": 100}
"""Only so many of their first questions are fitted on, and only without the models."""
MOST = 70
"""Of any other set, the questions after these are not fitted on."""
TRUST, REFUSED = 0.96, 0.035
"""What the thresholds give on the fitted sets."""
DECAY = 0.3


@dataclass
class Example:
    """Candidates of which some are right, or one case that is or is not."""

    family: str
    signals: list[Signals]
    is_right: list[bool]
    weight: float = 1


def query_for(asked: Asked) -> Query:
    library = asked.pipeline.library
    return query_of(library, understand(library, asked.case.question, asked.earlier, asked.among))


def words_for(asked: Asked) -> Words:
    return Words(query_for(asked), asked.pipeline.library.document)


def is_right(asked: Asked, each: Candidate) -> bool:
    window = each.window
    return asked.is_right(each.source, window.text, each.document.place(window.start).page)


def choice(family: str, asked: Asked, candidates: Sequence[Candidate]) -> Iterator[Example]:
    if any(marks := [is_right(asked, each) for each in candidates]):
        yield Example(family, [dict(each.signals) for each in candidates], marks)


def for_words(family: str, asked: Asked) -> Iterator[Example]:
    return choice(family, asked, words_for(asked).search(asked.pipeline.library, asked.last))


def for_link(family: str, asked: Asked) -> Iterator[Example]:
    """Along the trail that the present weights take."""
    library, words = asked.pipeline.library, words_for(asked)
    if not (found := words.search(library, asked.last)):
        return
    trail = Trail(library, words, found)
    for _ in range(3 if asked.spans_documents else 1):
        options = sorted(trail.next(), key=lambda option: weigh("link", option[1]))
        for each, signals in {each.source: (each, signals) for each, signals in options}.values():
            yield Example(family, [signals], [asked.spans_documents and each.source in asked.gold])
        if options:
            trail.choose(options[-1][0], weigh("link", options[-1][1]))


def for_rank(family: str, asked: Asked) -> Iterator[Example]:
    outcome, _ = asked.pipeline.outcome(query_for(asked), asked.last)
    return choice(
        family, asked, [e for e in (*outcome.leading[:1], *outcome.others) if "reader" in e.signals]
    )


def for_sure(family: str, asked: Asked) -> Iterator[Example]:
    """People often marked only one of several right passages, so their sets count for less."""
    outcome, _ = asked.pipeline.outcome(query_for(asked), asked.last)
    if "opinion" in outcome.signals and outcome.shape == "answer" and not outcome.signals["doubted"]:
        weight = 0.25 if asked.questions.name.startswith("people") else 1
        yield Example(family, [outcome.signals], [is_right(asked, outcome.leading[0])], weight)


def for_found(family: str, asked: Asked) -> Iterator[Example]:
    outcome, _ = asked.pipeline.outcome(query_for(asked), asked.last)
    if "words" in outcome.signals and ("reranker" in outcome.signals) == bool(asked.pipeline.meaning):
        yield Example(family, [outcome.signals], [asked.case.answerable])


TABLES: dict[str, Callable[[str, Asked], Iterator[Example]]] = {
    "words": for_words,
    "link": for_link,
    "found_by_words": for_found,
    "rank": for_rank,
    "sure": for_sure,
    "found": for_found,
}
WITH_MODELS = ("rank", "sure", "found")


def fit(table: str, examples: list[Example]) -> None:
    """Newton's method, on a softmax over each example's candidates. A single case competes with "no"."""
    names, sizes = list(WEIGHTS[table]), Counter(each.family for each in examples)
    rows = [np.array([[s.get(name, 0) for name in names] for s in each.signals], float) for each in examples]
    marks = [np.array(each.is_right) for each in examples]
    if "bias" in names:
        rows, marks = [np.vstack([x, 0 * x]) for x in rows], [np.append(y, ~y) for y in marks]
    # No family counts for more than a usual one, however many questions it has.
    counts = [e.weight * (1 if table == "link" else min(1, 80 / sizes[e.family])) for e in examples]
    decay = (
        DECAY
        * np.diag(np.maximum(np.vstack(rows).var(axis=0), 0.05) * [name != "bias" for name in names])
        * 4
    )
    weights = np.zeros(len(names))
    for _ in range(15):
        slope, curve = decay @ weights, decay + 1e-6 * np.eye(len(names))
        for x, y, count in zip(rows, marks, counts, strict=True):
            chances = np.exp(x @ weights - max(x @ weights)) + 1e-12
            chances /= chances.sum()
            centred = x - chances @ x
            slope -= count * (chances * y / chances[y].sum()) @ centred
            curve = curve + count * centred.T @ (centred * chances[:, None])
        step = np.linalg.solve(curve, slope)
        weights -= step / max(1, abs(step).max() / 2)
    WEIGHTS[table].update(zip(names, weights.round(2).tolist(), strict=True))
    if table in WEIGHTS["least"]:
        WEIGHTS["least"][table] = round(threshold(table, examples), 2)


def threshold(table: str, examples: list[Example]) -> float:
    scored = sorted(
        (
            (weigh(table, e.signals[0]), e.is_right[0])
            for e in examples
            if e.weight == 1 and e.family not in BY_WORDS
        ),
        reverse=True,
    )
    if table != "sure":
        return float(np.quantile([score for score, is_answerable in scored if is_answerable], REFUSED))
    trust = np.cumsum([right for _, right in scored]) / np.arange(1, len(scored) + 1)
    return min(
        (score for (score, _), each in zip(scored, trust, strict=True) if each >= TRUST), default=scored[0][0]
    )


def save() -> None:
    """Only the numbers change, so the comments stay."""
    lines, table = [], ""
    for line in FILE.read_text("utf-8").splitlines():
        if header := re.match(r"\[(\w+)\]", line):
            table = header[1]
        elif entry := re.fullmatch(r"(\w+) = \S+ *(#.*)?", line):
            line = f"{f'{entry[1]} = {WEIGHTS[table][entry[1]]}':<22}{entry[2] or ''}".rstrip()
        lines.append(line)
    FILE.write_text("\n".join([*lines, ""]), "utf-8")


class Remembering:
    """A model that works each result out once."""

    def __init__(self, role: str, model: object, known: MutableMapping) -> None:
        self._role, self._model, self._known = role, model, known

    def __getattr__(self, method: str) -> Callable[[Sequence], list]:
        if not callable(member := getattr(self._model, method)):
            return member

        def run(cases: Sequence) -> list:
            keys = [json.dumps([self._role, case]) for case in cases]
            new = {key: case for key, case in zip(keys, cases, strict=True) if key not in self._known}
            self._known.update(zip(new, member(list(new.values())) if new else (), strict=True))
            return [self._known[key] for key in keys]

        return run


def remembering(known: MutableMapping) -> Meaning:
    meaning = PROCESS.meaning("on")
    roles = {
        role: Remembering(role, getattr(meaning, role), known)
        for role in ("reranker", "referee", "reader", "judge")
    }
    return replace(meaning, multilingual=None, **roles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES), metavar="TABLE")
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--limit", type=int, metavar="N", help="score only so many questions of a set")
    parser.add_argument("--cache", metavar="FILE")
    arguments = parser.parse_args()
    meaning = remembering(shelve.open(arguments.cache) if arguments.cache else {})  # noqa: SIM115
    sets = [(family, name, MOST) for family, names in FAMILIES.items() for name in names]
    sets += [(name, name, most) for name, most in BY_WORDS.items()] * bool(
        {*arguments.tables} - {*WITH_MODELS}
    )
    asked = [
        (family, each) for family, name, most in sets for each in ask_all(arguments.folder / name, None, most)
    ]
    examples = {}
    for table in arguments.tables:
        models = meaning if table in WITH_MODELS else None
        examples[table] = [
            example
            for family, each in asked
            if not (models and family in BY_WORDS)
            for example in TABLES[table](
                family, replace(each, pipeline=replace(each.pipeline, meaning=models))
            )
        ]
        fit(table, examples[table])
        print(table, WEIGHTS[table], WEIGHTS["least"].get(table, ""), flush=True)
        if not arguments.unseen:
            save()
    pooled: dict[str, list[Asked]] = {"everyday and near": [], "people": []}
    for family in list(FAMILIES)[:-1] if arguments.unseen else ():
        for table in arguments.tables:
            fit(table, [each for each in examples[table] if each.family != family])
        for name in FAMILIES[family]:
            answers = list(ask_all(arguments.folder / name, meaning, arguments.limit))
            pooled["people" if name.startswith("people") else "everyday and near"] += answers
            print(json.dumps({"set": name, **figures(answers)}), flush=True)
    for name, answers in pooled.items() if arguments.unseen else ():
        print(json.dumps({"set": name, **figures(answers)}))


if __name__ == "__main__":
    main()
