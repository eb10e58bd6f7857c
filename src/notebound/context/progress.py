"""The plan and the titles of the written sections, which every context shows in place of their text."""

from collections.abc import Sequence

from msgspec.structs import replace

from notebound.context.frame import Frame
from notebound.context.tokens import shortened
from notebound.context.view import MESSAGE_TOKENS
from notebound.session.events import ToolOk
from notebound.session.state import State
from notebound.session.steps import Step
from notebound.session.values import PlanItem

PASSED = {"passed": True}
OUT_OF_VIEW = "(kept, and left out here to save room)"
_SECTIONS = "Sections written (recall gives one by its id):"


def progress_messages(state: State, frame: Frame) -> list[str]:
    """As they were at the last fold. A later change shows as the call that made it."""
    plan, titles = state.in_prefix.plan, state.in_prefix.sections
    return [text for text in (_fitted_plan(plan, frame), _fitted_titles(titles, frame)) if text]


def plan_text(items: Sequence[PlanItem]) -> str:
    return "\n".join(["Your plan:", *map(str, items)])


def without_sections(step: Step) -> Step:
    """A section that passed its checks leaves the context. A reply with reasoning must go back unchanged."""
    results = (result for result in step.results.values() if result.tool == "write_section")
    passed = {result.id for result in results if isinstance(result, ToolOk) and result.data == PASSED}
    if not passed or step.reply.opaque_tokens:
        return step
    calls = tuple(
        replace(call, arguments=call.arguments | {"text": OUT_OF_VIEW}) if call.id in passed else call
        for call in step.reply.calls
    )
    return Step(replace(step.reply, calls=calls), step.results)


def _fitted_plan(items: Sequence[PlanItem], frame: Frame) -> str:
    """`plan` takes only what fits, but the limit may have been lowered since."""
    room = frame.plan_share - MESSAGE_TOKENS
    if frame.count(text := plan_text(items)) <= room:
        return text if items else ""
    done = PlanItem(f"{sum(item.done for item in items)} items", done=True)
    return shortened(plan_text([done, *(item for item in items if not item.done)]), room, frame.count)


def _fitted_titles(titles: Sequence[str], frame: Frame) -> str:
    room = frame.notes_share // 4 - MESSAGE_TOKENS - frame.count(_SECTIONS) - 8
    latest: list[str] = []
    for title in reversed(titles):
        if (room := room - frame.count(title) - 1) < 0:
            break
        latest.insert(0, title)
    earlier = [f"{len(titles) - len(latest)} earlier ones"] * (len(latest) < len(titles))
    return f"{_SECTIONS} {'; '.join([*earlier, *latest])}" if titles else ""
