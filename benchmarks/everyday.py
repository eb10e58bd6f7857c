"""Score the built-in researcher on questions as people type them, follow-ups included.

    python benchmarks/everyday.py SET... [--meaning off] [--half fitted|held-out] [--show]

docs/benchmarks.md defines the figures.
"""

import argparse
import json
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from notebound import Agent, Answer
from notebound.apps.evaluation.scores import holds
from notebound.apps.evaluation.sets import Case, QuestionSet, load_set

READ = 500
"""The characters of a quote that count."""
HALVES = {"fitted": slice(0, None, 2), "held-out": slice(1, None, 2), "both": slice(None)}


def conversations(question_set: QuestionSet) -> list[list[Case]]:
    talks: list[list[Case]] = []
    for case in question_set.cases:
        if case.follows is None or not talks:
            talks.append([])
        talks[-1].append(case)
    return talks


def is_right(question_set: QuestionSet, case: Case, source: str, quote: str) -> bool:
    gold = [question_set.sources[str(name)] for name in case.gold_docs] if case.answerable else []
    return source in gold and holds(quote[:READ], case.answers)


def figures_in(text: str) -> set[str]:
    return set(re.findall(r"\d(?:[\d,.]*\d)?", text))


def marks(question_set: QuestionSet, case: Case, answer: Answer) -> Iterator[tuple[str, bool]]:
    hits = [is_right(question_set, case, each.source, each.quote) for each in answer.citations[:3]]
    yield "misled", answer.sure and not any(hits[:1])
    if answer.sure and any(hits[:1]) and (given := figures_in(answer.value or "")):
        yield "value", not given.isdisjoint(figures_in(" ".join(case.answers)))
    yield "refused" if case.answerable else "declined", answer.status == "not_found"
    if case.answerable:
        yield from {"right": any(hits[:1]), "top3": any(hits), "sure": answer.sure and any(hits[:1])}.items()


def score(path: Path, meaning: str, half: str = "both", *, show: bool = False) -> dict[str, float]:
    figures: dict[str, list[bool]] = defaultdict(list)
    seconds = []
    with TemporaryDirectory() as scratch:
        question_set = load_set(path.resolve(), Path(scratch))
        for number, talk in enumerate(conversations(question_set)[HALVES[half]]):
            agent = Agent(question_set.folder, output=Path(scratch, str(number)), meaning=meaning)
            for case in talk:
                start = time.process_time()
                answer = agent.run(case.question)
                seconds.append(time.process_time() - start)
                marked = dict(marks(question_set, case, answer))
                for name, mark in marked.items():
                    figures[name].append(mark)
                if show:
                    print(
                        case.question,
                        [name for name in marked if marked[name]],
                        answer.text,
                        sep="\n",
                        end="\n\n",
                    )
    shares = {name: round(100 * mean(values), 1) for name, values in sorted(figures.items())}
    return shares | {"cpu": round(median(seconds), 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path)
    parser.add_argument("--meaning", choices=["on", "off"], default="on")
    parser.add_argument("--half", choices=HALVES, default="both")
    parser.add_argument("--show", action="store_true", help="print each answer")
    arguments = parser.parse_args()
    for path in arguments.sets:
        figures = score(path, arguments.meaning, arguments.half, show=arguments.show)
        print(json.dumps({"set": path.name, **figures}), flush=True)


if __name__ == "__main__":
    main()
