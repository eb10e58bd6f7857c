"""Working out a figure, and submitting the answer."""

from msgspec import Struct

from notebound.documents.tables.arithmetic import Expression, written
from notebound.session.events import Reminder, ToolOk
from notebound.session.steps import Step
from notebound.session.values import Draft
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure


class Calculated(Struct, frozen=True):
    expression: str
    value: str


async def calculate(run_context: RunContext, expression: str) -> Output:
    """Exact arithmetic on noted figures, for any figure that you work out."""
    value = written(Expression(expression).value())
    return Output(value, Calculated(expression, value))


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
    require_expected_ids(run_context)
    draft = Draft(text, found, sure, value, scope)
    verdict = await resources.reviewer.review(draft)
    if isinstance(verdict, Reminder):
        return Output(verdict.text, {"accepted": False})
    return Output("Submitted.", draft=draft)


def require_expected_ids(run_context: RunContext) -> None:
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
