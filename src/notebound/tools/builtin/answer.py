"""Planning an answer, working out its figures, and writing it: whole, or a section at a time."""

import re

from msgspec import Struct

from notebound.context.progress import OUT_OF_VIEW, PASSED, plan_text
from notebound.context.view import MESSAGE_TOKENS
from notebound.documents.tables.arithmetic import Expression, written
from notebound.evidence.citations import tidied
from notebound.session.events import Planned, Reminder, SectionWritten, ToolOk
from notebound.session.steps import Step
from notebound.session.values import Draft, PlanItem
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_LONGEST_TITLE = 200


class Calculated(Struct, frozen=True):
    expression: str
    value: str


async def calculate(run_context: RunContext, expression: str) -> Output:
    """Exact arithmetic on noted figures. Use it for any sum."""
    value = written(Expression(expression).value())
    return Output(value, Calculated(expression, value))


async def plan(run_context: RunContext, items: list[PlanItem | str]) -> str:
    """For long work: set your whole plan, which stays in view. Resend it as you go."""
    given = (PlanItem(item) if isinstance(item, str) else item for item in items)
    steps = tuple(PlanItem(" ".join(item.text.split()), item.done) for item in given if item.text.strip())
    room = run_context.resources.window.frame.plan_share - MESSAGE_TOKENS
    if (size := run_context.count(plan_text(steps))) > room:
        raise ToolFailure(
            f"Not kept: the plan takes {size} tokens, and has room for {room}. Send fewer or shorter items."
        )
    session = run_context.resources.session
    if steps != session.state.turn.plan:
        session.record(Planned(steps))
    return f"{sum(item.done for item in steps)} of {len(steps)} done."


async def write_section(run_context: RunContext, title: str, text: str) -> Output:
    """Add a cited section to the answer, or replace one."""
    resources = run_context.resources
    turn = resources.session.state.turn
    title = " ".join(title.split()).lstrip("# ")
    if not 0 < len(title) <= _LONGEST_TITLE:
        raise ToolFailure(f"Give the section a title of at most {_LONGEST_TITLE} characters.")
    if len(re.findall(r"^[ \t]*```", text, re.MULTILINE)) % 2:
        raise ToolFailure("Not kept: a block of code is left open. Close it with ```.")
    if text.strip() == OUT_OF_VIEW:
        raise ToolFailure("Not kept: that only stands for a text that has left your view. Give the text.")
    text = re.sub(rf"(?i)\A\s*#+ *{re.escape(title)} *\n", "", tidied(text)).strip()
    _require_expected_ids(run_context)
    known = turn.sections.get(title.casefold())
    if not (text or known):
        raise ToolFailure("The section is empty. Give its text.")
    problems = await resources.reviewer.problems_of_section(text) if text else []
    if not known or (known.title, known.text) != (title, text):
        resources.session.record(SectionWritten(title, text), durable=True)
    section = turn.sections[title.casefold()]
    if not text:
        return Output(f"Section {section.id} is taken out of the answer.")
    said = f"Kept as {section.id} ({len(text.split())} words)"
    if problems:
        listed = "\n".join(f"- {problem}" for problem in problems)
        return Output(
            f"{said}, but it failed checks:\n{listed}\nCorrect it under the same title, or it is marked."
        )
    return Output(f"{said}. It passed the checks.", PASSED)


async def write_summary(
    run_context: RunContext,
    text: str,
    found: bool = True,
    *,
    sure: bool = True,
    value: str = "",
    scope: tuple[str, ...] = (),
) -> Output:
    """Give the final answer, citing notes like [n3]. found=false if the sources do not answer."""
    resources = run_context.resources
    _require_expected_ids(run_context)
    draft = Draft(text, found, sure, value, scope)
    verdict = await resources.reviewer.review(draft)
    if isinstance(verdict, Reminder):
        return Output(verdict.text, {"accepted": False})
    return Output("Submitted.", draft=draft)


def _require_expected_ids(run_context: RunContext) -> None:
    if (step := run_context.resources.session.state.turn.last_step) and (ids := _surprising_ids(step)):
        raise ToolFailure(
            f"Not submitted: the notes of this reply did not get the ids that you expected. {ids} "
            "Answer again, with these ids."
        )


def _surprising_ids(step: Step) -> str:
    """A model that notes and answers in one reply guesses the ids. A note with no new one shifts them."""
    notes = [(call, result) for call, result in step.pairs() if call.name == "add_note"]
    notes = [
        (call, result) for call, result in notes if call.arguments.get("text") or call.arguments.get("quote")
    ]
    fates = [result.data if isinstance(result, ToolOk) else None for _, result in notes]
    new = [bool(fate and fate.get("new", True)) for fate in fates]
    if all(fates) and new == sorted(new, reverse=True):
        return ""
    texts = (str(call.arguments.get("text") or call.arguments.get("quote"))[:60] for call, _ in notes)
    said = (f"is [{fate['id']}]" if fate else "was refused" for fate in fates)
    return " ".join(f'"{text}" {fate}.' for text, fate in zip(texts, said, strict=True))
