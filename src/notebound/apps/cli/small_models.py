"""Fetches the small models, with the user watching."""

import sys
from collections.abc import Sequence

from notebound.answering.neural.catalogue import FOR_QUESTIONS, Local, missing
from notebound.answering.neural.meaning import HINT, has_been, is_first_time
from notebound.answering.neural.runtime import no_runtime
from notebound.errors import NoteboundError


def fetch(models: Sequence[Local]) -> None:
    """The Hub's client draws a progress bar for each file."""
    if cause := no_runtime():
        raise NoteboundError(cause)
    for number, model in enumerate(models, 1):
        from notebound.answering.neural.prepare import prepare

        size = f" ({model.megabytes} MB)" if model.megabytes else ""
        print(f"{number} of {len(models)}: {model.name}{size}, which {model.purpose}", file=sys.stderr)
        prepare(model)


def fetch_small_models(*, ask: bool = False) -> None:
    """Fetch those that questions need, the first time only. A failure is a warning: words still work.

    A fetch that was interrupted does not count as the first time, so the same command takes it up again.
    """
    if not (models := missing(FOR_QUESTIONS)) or no_runtime():
        return
    if not has_been("asked"):
        try:
            if not ask or _agrees(sum(model.megabytes for model in models)):
                fetch(models)
        except (NoteboundError, OSError) as error:
            print(f"notebound: {error}", file=sys.stderr)
        is_first_time("asked")
    if not ask and missing(FOR_QUESTIONS):
        # This user has not declined them, so each run says what it lacks, and `search` need not.
        is_first_time("told")
        print(HINT, file=sys.stderr)


def _agrees(megabytes: int) -> bool:
    print(
        "Small models find answers that are worded unlike the question. They run on this machine.\n"
        f"Fetch them now from the Hugging Face Hub ({megabytes} MB, once)? [y/N] ",
        end="",
        file=sys.stderr,
        flush=True,
    )
    return sys.stdin.readline().strip().lower() in ("y", "yes")
