"""Answers that claim to be complete."""

import re
from itertools import groupby

from notebound.answering.history.every import asked_for_cases
from notebound.base.prompts import prompt
from notebound.evidence.values import ALL_CASES
from notebound.session.state import Turn

_COMPLETE = re.compile(
    r"(?i)\b(?:(?:complete|full|exhaustive) (?:list|timeline)|(?:these|those|here) are all\b|no other "
    r"(?:case|mention|instance|reference|document|meeting)s?"
    r"|the only (?:mention|time|case|instance|reference)s?)\b"
)
_NAMED = 3


def with_cases(text: str, turn: Turn) -> str:
    """With the cases of the latest `find_all` in place of `[all cases]`, under their dates if any has one."""
    if ALL_CASES not in text:
        return text
    cases, blocks = turn.looked.cases or [], []
    for date, some in groupby(cases, lambda case: case[0]):
        heading = [f"### {date or 'No date'}", ""] * bool(cases[0][0])
        blocks.append("\n".join([*heading, *(f"- [{note}]" for _, note in some)]))
    listed = "\n\n".join(blocks)
    return re.sub(rf"\s*(?:[-*] )?{re.escape(ALL_CASES)}\s*", lambda _: f"\n\n{listed}\n\n", text).strip()


def claims_to_be_complete(text: str, turn: Turn) -> bool:
    is_asked = turn.looked.cases is not None or asked_for_cases(turn.task, in_a_history=False)
    return bool(is_asked or _COMPLETE.search(text))


def passed_over(turn: Turn, in_scope: list[str]) -> list[str]:
    """What a model is told, once, before such an answer stands."""
    if turn.reminded["repair"] or not (left := turn.looked.passed_over(in_scope)):
        return []
    names = ", ".join(left[:_NAMED]) + ", …" * (len(left) > _NAMED)
    return [prompt("passed_over").format(left=len(left), documents=len(in_scope), names=names)]
