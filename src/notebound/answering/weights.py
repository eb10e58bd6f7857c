"""Turns signals into odds. `weights.toml` says what each signal means and how much it counts."""

import math
import tomllib
from collections.abc import Sequence
from pathlib import Path

Signals = dict[str, float]

FILE = Path(__file__).with_suffix(".toml")
WEIGHTS: dict[str, Signals] = tomllib.loads(FILE.read_text("utf-8"))


def weigh(table: str, signals: Signals) -> float:
    """The logarithm of the odds. A signal that is not known yet adds nothing."""
    return sum(weight * signals.get(name, 0) for name, weight in WEIGHTS[table].items())


def chances(scores: Sequence[float]) -> list[float]:
    """Each one's chance of being the right one among these."""
    best = max(scores, default=0)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]
