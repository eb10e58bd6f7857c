"""Turns signals into odds. `weights.toml` says what each signal means and how much it counts."""

import math
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

Signals = dict[str, float]


def weigh(judgement: str, signals: Signals) -> float:
    """The logarithm of the odds."""
    weights = _table()[judgement]
    return sum(weights[name] * value for name, value in signals.items())


def chances(scores: Sequence[float]) -> list[float]:
    """The probabilities of rivals of which one is right."""
    best = max(scores, default=0)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


@cache
def _table() -> dict[str, dict[str, float]]:
    return tomllib.loads(files(__package__).joinpath("weights.toml").read_text(encoding="utf-8"))
