"""Fit answering/weights.toml, and score each family of sets with weights that were fitted without it.

    python benchmarks/fit_weights.py FOLDER [--tables TABLE...] [--unseen] [--cache FILE]

FOLDER holds the sets that `FAMILIES` and `BY_WORDS` name; docs/benchmarks.md says where each comes from. The
tables are fitted in the pipeline's order, each on what the tables before it bring up. `--unseen` then prints
the figures, which changes no file. `--cache` keeps the models' results for the next run.
"""

import argparse
import json
import re
import shelve
from collections import Counter
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from everyday import Asked, ask_all, figures

from notebound.answering.candidate import Candidate
from notebound.answering.decide.outcome import Outcome
from notebound.answering.neural.meaning import Meaning
from notebound.answering.process import PROCESS
from notebound.answering.rank import rank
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
BY_WORDS = {"hotpotqa": 50, "2wiki": 30, "musique": 140, "multihop-rag": 36, "xquad-en-half": 60}
"""Only so many of their first questions are fitted on, and only without the models."""
MOST = 50
"""Of any other set, the questions after these are not fitted on."""
TRUST, REFUSED = 0.975, {"found": 0.04, "found_by_words": 0.025}
"""What the thresholds give on the fitted sets. Words alone say less of what a folder lacks."""
DECAY = 0.3


@dataclass
class Example:
    """Candidates of which some are right, or one case that is or is not."""

    family: str
    signals: list[Signals]
    is_right: list[bool]
    weight: float = 1
    on_top_of: str = ""
    """The table whose score the fitted one is added to."""


def query_for(asked: Asked) -> Query:
    library = asked.pipeline.library
    return query_of(library, understand(library, asked.case.question, asked.earlier, asked.among))


def words_for(asked: Asked) -> Words:
    return Words(query_for(asked), asked.pipeline.library.document)


def is_right(asked: Asked, each: Candidate) -> bool:
    window = each.window
    return asked.is_right(each.source, window.text, each.document.place(window.start).page)


def choice(family: str, asked: Asked, candidates: Sequence[Candidate]) -> Iterator[Example]:
    """A question that follows none counts as a change of subject, after the one before it in its set."""
    cases, sources = asked.questions.cases, asked.questions.sources
    before = [] if asked.earlier else cases[cases.index(asked.case) - 1].gold_docs[:1]
    last = {sources.get(str(name)): {"last_source": 1} for name in before}
    if any(marks := [is_right(asked, each) for each in candidates]):
        yield Example(family, [each.signals | last.get(each.source, {}) for each in candidates], marks)


def for_words(family: str, asked: Asked) -> Iterator[Example]:
    return choice(family, asked, words_for(asked).search(asked.pipeline.library, asked.last))


def for_pool(family: str, asked: Asked) -> Iterator[Example]:
    return choice(family, asked, pool_for(asked))


def for_rank(family: str, asked: Asked) -> Iterator[Example]:
    rank(query_for(asked), pool := pool_for(asked), asked.pipeline.meaning)
    return choice(family, asked, [each for each in pool if "reranker" in each.signals])


def pool_for(asked: Asked) -> list[Candidate]:
    if not hasattr(asked, "pool"):
        words = words_for(asked)
        asked.pool = asked.pipeline.by_meaning(words, words.search(asked.pipeline.library, asked.last))
    return asked.pool


def outcome_for(asked: Asked) -> Outcome:
    """Worked out again only once the ranking has changed."""
    if getattr(asked, "ranked_by", None) != (ranking := WEIGHTS["rank"] | WEIGHTS["read"]):
        asked.outcome, _ = asked.pipeline.outcome(query_for(asked), asked.last)
        asked.ranked_by = ranking
    return asked.outcome


def for_link(family: str, asked: Asked) -> Iterator[Example]:
    """Along the trail that the present weights take."""
    if not asked.spans_documents and asked.questions.cases.index(asked.case) % 4:
        return  # A sample of the others will do.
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


def for_read(family: str, asked: Asked) -> Iterator[Example]:
    outcome = outcome_for(asked)
    read = [each for each in (*outcome.leading[:1], *outcome.others) if "reader" in each.signals]
    return (replace(each, on_top_of="rank") for each in choice(family, asked, read))


def for_sure(family: str, asked: Asked) -> Iterator[Example]:
    """People often marked only one of several right passages, so their sets count for less."""
    outcome = outcome_for(asked)
    if "opinion" in outcome.signals and outcome.shape == "answer" and not outcome.signals["doubted"]:
        weight = 0.25 if asked.questions.name.startswith("people") else 1
        yield Example(family, [outcome.signals], [is_right(asked, outcome.leading[0])], weight)


def for_found(family: str, asked: Asked) -> Iterator[Example]:
    outcome = outcome_for(asked)
    if "words" in outcome.signals and ("reranker" in outcome.signals) == bool(asked.pipeline.meaning):
        yield Example(family, [outcome.signals], [asked.case.answerable])


TABLES: dict[str, Callable[[str, Asked], Iterator[Example]]] = {
    "words": for_words,
    "link": for_link,
    "found_by_words": for_found,
    "pool": for_pool,
    "rank": for_rank,
    "read": for_read,
    "sure": for_sure,
    "found": for_found,
}
WITH_MODELS = ("pool", "rank", "read", "sure", "found")


def fit(table: str, examples: list[Example]) -> None:
    """Newton's method, on a softmax over each example's candidates. A single case competes with "no"."""
    names, sizes = list(WEIGHTS[table]), Counter(each.family for each in examples)
    rows = [np.array([[s.get(name, 0) for name in names] for s in each.signals], float) for each in examples]
    marks = [np.array(each.is_right) for each in examples]
    bases = [np.array([weigh(e.on_top_of, s) for s in e.signals]) if e.on_top_of else 0 for e in examples]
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
        for x, y, base, count in zip(rows, marks, bases, counts, strict=True):
            scores = base + x @ weights
            chances = np.exp(scores - max(scores)) + 1e-12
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
        return float(np.quantile([score for score, is_answerable in scored if is_answerable], REFUSED[table]))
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
        role: Remembering(role, getattr(meaning, role), known) for role in ("reranker", "reader", "judge")
    }
    return replace(meaning, multilingual=None, **roles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES), metavar="TABLE")
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--cache", metavar="FILE")
    arguments = parser.parse_args()
    meaning = remembering(shelve.open(arguments.cache) if arguments.cache else {})  # noqa: SIM115
    sets = [
        (family, name, None if name == OWN else MOST) for family, names in FAMILIES.items() for name in names
    ]

    @cache
    def asked(with_models: bool) -> list[tuple[str, Asked]]:
        chosen = sets if with_models else [*sets, *((name, name, most) for name, most in BY_WORDS.items())]
        models = meaning if with_models else None
        return [
            (f, each) for f, name, most in chosen for each in ask_all(arguments.folder / name, models, most)
        ]

    examples = {}
    for table in arguments.tables:
        examples[table] = [
            one for family, each in asked(table in WITH_MODELS) for one in TABLES[table](family, each)
        ]
        fit(table, examples[table])
        print(table, WEIGHTS[table], WEIGHTS["least"].get(table, ""), flush=True)
        save()
    if arguments.unseen:
        score_unseen(arguments.folder, meaning, examples)


def score_unseen(folder: Path, meaning: Meaning, examples: dict[str, list[Example]]) -> None:
    pooled: dict[str, list[Asked]] = {"everyday and near": [], "people": []}
    for family in list(FAMILIES)[:-1]:
        for table in examples:
            fit(table, [each for each in examples[table] if each.family != family])
        for name in FAMILIES[family]:
            answers = list(ask_all(folder / name, meaning, MOST))
            pooled["people" if name.startswith("people") else "everyday and near"] += answers
            print(json.dumps({"set": name, **figures(answers)}), flush=True)
    for name, answers in pooled.items():
        print(json.dumps({"set": name, **figures(answers)}))


if __name__ == "__main__":
    main()
