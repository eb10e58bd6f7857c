"""Paths as users give them."""

from os import PathLike
from pathlib import Path

from notebound.errors import UsageError
from notebound.gate.paths import followed


def resolved(path: str | PathLike[str]) -> Path:
    """The full path, past "~" and links. It need not exist."""
    try:
        return followed(Path(path).expanduser())
    except (OSError, RuntimeError, ValueError) as error:
        raise UsageError(f"Cannot follow the path {path}: {error}. Check the path.") from error
