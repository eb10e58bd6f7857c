"""A plan that every context shows, and an answer that is written a section at a time."""

import re

from notebound.context.progress import OUT_OF_VIEW, PASSED, plan_text
from notebound.context.view import MESSAGE_TOKENS
from notebound.evidence.citations import tidied
from notebound.session.events import Planned, SectionWritten
from notebound.session.values import PlanItem
from notebound.tools.builtin.answer import require_expected_ids
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_LONGEST_TITLE = 200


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
    require_expected_ids(run_context)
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
