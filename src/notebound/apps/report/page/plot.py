"""The context's size at each step, as SVG paths. x counts steps, and y counts tokens down from the top."""

from dataclasses import dataclass

from notebound.session.transcript import Moment

_MOST_FULL_LINES = 40
"""More folds are drawn as ticks, or they would hide the sizes."""


@dataclass(frozen=True)
class Plot:
    steps: int
    top: int
    largest: int
    fold_count: int
    sizes: str
    limits: str
    folds: str


def plot(moments: list[Moment]) -> Plot | None:
    if not moments:
        return None
    sizes = [moment.step.reply.context_tokens for moment in moments]
    limits = [moment.step.reply.token_limit for moment in moments]
    top = max(*sizes, *limits)
    folds = [x for x, moment in enumerate(moments) if moment.fold]
    fold_top = 0 if len(folds) <= _MOST_FULL_LINES else top - top // 10
    return Plot(
        steps=len(moments),
        top=top,
        largest=max(sizes),
        fold_count=len(folds),
        sizes=f"M0 {top}{_stairs(sizes, top)}V{top}",
        limits=f"M0 {top - limits[0]}{_stairs(limits, top)}",
        folds="".join(f"M{x} {fold_top}V{top}" for x in folds),
    )


def _stairs(values: list[int], top: int) -> str:
    return "".join(f"V{top - value}h1" for value in values)
