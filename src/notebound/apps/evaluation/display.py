"""A set's figures as a table for people, and as a line of JSON for programs."""

import json

from notebound.apps.evaluation.scores import SHARES, Figure
from notebound.apps.evaluation.sets import QuestionSet

_MEANINGS = {
    "sources": "gold documents among the first five cited",
    "pages": "a gold page is among the first five cited",
    "first": "the first quote holds a gold answer",
    "answer": "the quotes hold a gold answer",
    "match": "the answer's text holds a gold answer",
    "precision": "cited documents that are gold",
    "verbatim": "quotes that occur in their source",
    "declined": "unanswerable questions declined",
    "refused": "answerable questions declined",
    "failed": "stopped, waiting or failed",
    "lead": "characters in the first quote",
    "chars": "characters in all quotes",
    "steps": "steps a question",
    "tokens": "tokens a question",
    "cost": "cost a question",
}


def as_json(question_set: QuestionSet, figures: dict[str, Figure]) -> str:
    values = {name: figure.value for name, figure in figures.items()}
    intervals = {name: figure.interval for name, figure in figures.items()}
    size = {"set": question_set.name, "questions": len(question_set.cases)}
    return json.dumps({**size, **values, "intervals": intervals})


def as_table(question_set: QuestionSet, figures: dict[str, Figure]) -> str:
    lines = [question_set.name, f"{'':<11}{'value':>9}  {'95% interval':<20}{'questions':>9}"]
    for name, figure in figures.items():
        form = {"cost": "{:.6f}"}.get(name, "{:,}")
        value = form.format(figure.value) + ("%" if name in SHARES else " ")
        interval = " to ".join(map(form.format, figure.interval or ()))
        lines.append(f"  {name:<9}{value:>10} {interval:<20}{figure.questions:>9,}  {_MEANINGS[name]}")
    return "\n".join(lines)
