"""onnxruntime: whether it can be loaded here, and the threads in which it runs."""

import os
import platform
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from typing import TypeVar

from notebound.errors import install_command

# onnxruntime reports to its maker unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_THREADS = min(os.cpu_count() or 1, 8)
_ROUND = 16 * _THREADS
T = TypeVar("T")
R = TypeVar("R")


def run_each(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Every call into onnxruntime goes through this, since it aborts a process that exits meanwhile.

    Python waits for a pool's threads before it exits, and refuses the next round.
    """
    with ThreadPoolExecutor(_THREADS) as pool:
        rounds = (items[start : start + _ROUND] for start in range(0, len(items), _ROUND))
        return [result for some in rounds for result in pool.map(function, some)]


@cache
def no_runtime() -> str | None:
    """Why the small models cannot run here, with the next step. None where they can."""
    try:
        run_each(import_module, ["onnxruntime"])
    except ModuleNotFoundError as error:
        return (
            f"The small models need {error.name}, which is not installed. If it has a build for Python "
            f"{platform.python_version()} on this machine, this adds it: {install_command('onnxruntime')}"
        )
    except (ImportError, OSError) as error:
        advice = "Install Microsoft's Visual C++ Redistributable" if os.name == "nt" else "Install it again"
        return f"The small models need onnxruntime, which cannot be loaded ({error}). {advice}."
    return None
