"""The context's size at each step, as SVG paths. x counts steps, and y counts tokens down from the top."""

from dataclasses import dataclass

from notebound.answer.transcript import Moment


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
    folds = [f"M{x} 0V{top}" for x, moment in enumerate(moments) if moment.fold]
    return Plot(
        steps=len(moments),
        top=top,
        largest=max(sizes),
        fold_count=len(folds),
        sizes=f"M0 {top}{_stairs(sizes, top)}V{top}",
        limits=f"M0 {top - limits[0]}{_stairs(limits, top)}",
        folds="".join(folds),
    )


def _stairs(values: list[int], top: int) -> str:
    return "".join(f"V{top - value}h1" for value in values)
