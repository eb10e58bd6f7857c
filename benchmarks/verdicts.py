"""Count the fact-check's verdicts on labelled claims.

    python benchmarks/verdicts.py SET

SET has documents/ and claims.jsonl, whose lines have a `claim`, the name of its `doc` without the ending, and
a `label`: supported, contradicted or not_found. Each document's claims make a draft, which is checked against
that document alone. A row of the table gives the percentages of one label's claims.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import notebound

VERDICTS = ("supported", "contradicted", "not_found", "unsure", "no_claim")


def verdicts(document: Path, claims: list[str]) -> Iterator[str]:
    with TemporaryDirectory() as scratch:
        (draft := Path(scratch, "draft.md")).write_text("".join(f"- {each}\n" for each in claims), "utf-8")
        by_line = defaultdict(set)
        for checked in notebound.fact_check(draft, folder=document):
            by_line[checked.line].add(checked.verdict)
    for line in range(1, len(claims) + 1):  # A claim of several sentences is as bad as its worst.
        yield next((each for each in (*VERDICTS[1:4], "supported") if each in by_line[line]), "no_claim")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", metavar="SET", type=Path)
    folder = parser.parse_args().folder
    rows = [json.loads(line) for line in (folder / "claims.jsonl").read_text("utf-8").splitlines()]
    counts = defaultdict(Counter)
    for document in sorted((folder / "documents").iterdir()):
        if own := [row for row in rows if row["doc"] == document.stem]:
            for row, verdict in zip(own, verdicts(document, [row["claim"] for row in own]), strict=True):
                counts[row["label"]][verdict] += 1
    print("| Label |", " | ".join(VERDICTS), "|")
    for label, given in counts.items():
        shares = (f"{100 * given[verdict] / given.total():.0f}" for verdict in VERDICTS)
        print(f"| {label} ({given.total()}) |", " | ".join(shares), "|")


if __name__ == "__main__":
    main()
