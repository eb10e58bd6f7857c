"""Measures the check of figures, and the built-in researcher's arithmetic, on questions about tables.

SET has corpus.jsonl and questions.jsonl in the form of TAT-QA: a question has `kind`, `derivation` and
`scale` beside its answer, and is asked of its own gold document alone.

`checks`: a scripted model notes the lines that hold the gold numbers, calculates the derivation, and answers
with the question turned into a statement. Then the answer's figure, scale or years are changed.
`builtin`: the built-in researcher is asked the arithmetic questions.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

import notebound
from notebound import ScriptedModel, call
from notebound.documents.tables.arithmetic import Expression

NUMBER = r"\d[\d,]*(?:\.\d+)?"
YEAR = r"\b(?:19|20)\d\d\b"
OTHER_SCALE = {"thousand": "million", "million": "billion", "billion": "million", "percent": "million"}


def number(text):
    found = re.search(NUMBER, text)
    sign = -1 if re.search(r"[-(]\D{0,2}\d", text[: found.end()]) else 1
    return sign * Decimal(found[0].replace(",", ""))


def gold_lines(question, text):
    """For each number, the line that has it and most of the question's words. Rows come first."""
    words = set(re.findall(r"[a-z]+", question["question"].lower()))
    lines = [part for line in text.splitlines() for part in ([line] if "|" in line else line.split(". "))]
    chosen = {}
    for wanted in re.findall(NUMBER, question["derivation"] or question["answers"][0]):
        value = number(wanted)
        holding = [line for line in lines if value in (abs(number(n)) for n in re.findall(NUMBER, line))]
        if holding and not (
            chosen and re.search(rf"/ ?{wanted}\W*$", question["derivation"]) and len(wanted) == 1
        ):
            chosen[
                max(holding, key=lambda s: ("|" in s, len(words & set(re.findall(r"[a-z]+", s.lower())))))
            ] = 1
    return list(chosen)


def statement(question, figure, scale):
    subject = re.sub(r"(?i)\b(?:what|how much|how many) (?:is |was |were |are )?", "", question).strip(" ?")
    unit = "%" if scale == "percent" else f" {scale}".rstrip()
    return f"{subject[0].upper()}{subject[1:]} was {figure:,}{unit}"


def answers(question):
    """The right answer, and each wrong one that the question allows."""
    asked, scale, figure = question["question"], question["scale"], number(question["answers"][0])
    scale = "percent" if "%" in question["answers"][0] else scale
    yield "right", statement(asked, figure, scale)
    yield (
        "figure",
        statement(asked, (figure * Decimal("1.1") + Decimal(1).copy_sign(figure)).quantize(figure), scale),
    )
    if scale and figure:
        yield "scale", statement(asked, figure, OTHER_SCALE[scale])
    if re.search(YEAR, asked):
        yield "year", statement(re.sub(YEAR, lambda year: str(int(year[0]) - 1), asked), figure, scale)


def checks(question, folder, text, meaning):
    gold = question["answers"][0]
    if not re.fullmatch(rf"[-$€£( ]*{NUMBER}[%) ]*", gold) or (
        re.fullmatch(YEAR, gold) and question["kind"] == "span"
    ):
        return
    if question["kind"] != "arithmetic":
        question = question | {"derivation": ""}
    work = [call("add_note", text="", source="report.md", quote=line) for line in gold_lines(question, text)]
    cited = "".join(f"[n{at}]" for at in range(1, len(work) + 1))
    if derivation := question["derivation"]:
        is_a_ratio = abs(Expression(derivation).value() - number(question["answers"][0])) > Decimal("0.01")
        work.append(call("calculate", expression=f"({derivation}) * 100" if is_a_ratio else derivation))
    for kind, said in answers(question):
        model = ScriptedModel([work, *[call("write_summary", text=f"{said} {cited}.")] * 3])
        answer = notebound.research(question["question"], folder, model=model, meaning=meaning, fresh=True)
        marked = bool(answer.unverified) or answer.status != "answered"
        reasons = "; ".join(f"{item.text[:30]}: {item.reason}" for item in answer.unverified)
        yield f"{kind} marked", marked, marked == (kind == "right") and f"{said} | {derivation} | {reasons}"


def builtin(question, folder, text, meaning):
    if question["kind"] != "arithmetic":
        return
    answer = notebound.research(question["question"], folder, meaning=meaning, fresh=True)
    gold = number(question["answers"][0])
    given = number(answer.value) if answer.value and re.search(r"\d", answer.value) else None
    right = given is not None and abs(given - gold) <= Decimal("0.011")
    yield "right", right, not right and f"{question['question']} | {question['derivation']} | {answer.value}"
    yield "sure and wrong", answer.sure and not right, answer.sure and not right and question["question"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["checks", "builtin"])
    parser.add_argument("set", type=Path)
    parser.add_argument("--half", type=int, choices=[0, 1], help="only every other document")
    parser.add_argument("--meaning", choices=["auto", "on", "off"], default="auto")
    parser.add_argument("--show", action="store_true", help="print each case that goes wrong")
    arguments = parser.parse_args()
    corpus, questions = (
        [json.loads(line) for line in (arguments.set / f"{name}.jsonl").read_text("utf-8").splitlines()]
        for name in ("corpus", "questions")
    )
    corpus.sort(key=lambda document: document["id"])
    hits, cases = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NOTEBOUND_HOME"] = str(Path(scratch, "home"))
        for at, document in enumerate(corpus):
            if arguments.half not in (None, at % 2):
                continue
            (folder := Path(scratch, str(at))).mkdir()
            (folder / "report.md").write_text(document["text"] + "\n", "utf-8")
            measure = {"checks": checks, "builtin": builtin}[arguments.measure]
            for question in (one for one in questions if one["gold_docs"] == [document["id"]]):
                for name, hit, wrong in measure(question, folder, document["text"], arguments.meaning):
                    hits[name] += hit
                    cases[name] += 1
                    if wrong and arguments.show:
                        print(f"{document['id'][:4]} {name}? {wrong}")
    for name, count in cases.items():
        print(f"{name}: {hits[name]} of {count}, {hits[name] / count:.1%}")


if __name__ == "__main__":
    main()
