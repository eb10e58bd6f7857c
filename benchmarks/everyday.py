"""Score the answers to sets of questions, follow-ups included.

    python benchmarks/everyday.py SET... [--meaning off] [--skip N] [--show]

It asks the pipeline, whose findings the built-in researcher quotes. docs/benchmarks.md defines the figures.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import mean

from notebound.answering.findings import Findings
from notebound.answering.neural.meaning import Meaning
from notebound.answering.pipeline import Pipeline
from notebound.answering.process import PROCESS
from notebound.answering.retrieve.words import Last
from notebound.apps.evaluation.scores import holds
from notebound.apps.evaluation.sets import Case, QuestionSet, load_set
from notebound.base.config.home import cache_folder
from notebound.documents.library import Library

READ = 500
"""The characters of a quote that count."""


@dataclass
class Asked:
    questions: QuestionSet
    case: Case
    pipeline: Pipeline
    among: list[str]
    earlier: list[str]
    last: Last | None

    @cached_property
    def findings(self) -> Findings:
        return self.pipeline.answer(
            self.case.question, sources=self.among, earlier=self.earlier, last=self.last
        )

    @property
    def gold(self) -> list[str]:
        return (
            [self.questions.sources[str(name)] for name in self.case.gold_docs]
            if self.case.answerable
            else []
        )

    def is_right(self, source: str, quote: str, page: int | None) -> bool:
        """By the gold page, passage or answer, or else by the gold document alone."""
        if source not in self.gold:
            return False
        if pages := {(self.questions.sources[str(s.doc)], s.page) for s in self.case.gold_spans if s.page}:
            return (source, page) in pages
        if self.case.evidence:
            return any(overlaps(quote[:READ], passage) for passage in self.case.evidence)
        return self.spans_documents or holds(quote[:READ], self.case.answers)

    @property
    def spans_documents(self) -> bool:
        return bool(self.questions.texts) and (len(self.gold) > 1 or self.questions.name == "scifact")


def overlaps(quote: str, passage: str) -> bool:
    """They share nine words in a row, or most of the shorter one."""
    ours, theirs = (
        set(zip(words, words[1:], words[2:], words[3:], strict=False)) or {tuple(words)}
        for words in (re.findall(r"\w+", text.casefold()) for text in (quote, passage))
    )
    return len(ours & theirs) >= min(6, 0.6 * len(ours), 0.6 * len(theirs))


def ask_all(path: Path, meaning: Meaning | None, limit: int | None = None) -> Iterator[Asked]:
    questions = load_set(path.resolve(), cache_folder() / "sets", limit)
    pipeline, before = Pipeline(Library(questions.folder), meaning), None
    for case in questions.cases:
        if before and case.follows is not None:
            quoted = before.findings.evidence[: before.findings.found]
            last = next((Last(each.source, each.quote) for each in quoted), None)
            before = Asked(
                questions, case, pipeline, before.among, [*before.earlier, before.case.question], last
            )
        else:
            before = Asked(
                questions, case, pipeline, [questions.sources[name] for name in case.scope], [], None
            )
        yield before


def marks(asked: Asked) -> dict[str, float]:
    findings = asked.findings
    quoted = findings.evidence if findings.found else ()
    hits = [asked.is_right(each.source, each.quote, each.place.page) for each in quoted]
    marked: dict[str, float] = {"trust": hits[0]} if findings.sure else {}
    if not asked.case.answerable:
        return marked | {"declined": not findings.found}
    marked |= {"right": any(hits[:1]), "top3": any(hits[:3]), "sure": findings.sure and hits[0]}
    if asked.spans_documents:
        cited = list(dict.fromkeys(each.source for each in quoted))[:5]
        marked = {"sources": mean(source in cited for source in asked.gold)}
    return marked | {"refused": not findings.found}


def figures(answers: Iterable[Asked]) -> dict[str, float]:
    marked = defaultdict(list)
    for asked in answers:
        for name, mark in marks(asked).items():
            marked[name].append(mark)
    return {name: round(100 * mean(values), 1) for name, values in sorted(marked.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path)
    parser.add_argument("--meaning", choices=["on", "off"], default="on")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="leave out each set's first N")
    parser.add_argument("--show", action="store_true", help="print each answer")
    arguments, pooled = parser.parse_args(), []
    for path in arguments.sets:
        pooled += (answers := list(ask_all(path, PROCESS.meaning(arguments.meaning)))[arguments.skip :])
        for asked in answers if arguments.show else ():
            print(asked.case.question, marks(asked), asked.findings, sep="\n", end="\n\n")
        print(json.dumps({"set": path.name, **figures(answers)}), flush=True)
    print(json.dumps({"set": "all", **figures(pooled)}))


if __name__ == "__main__":
    main()
