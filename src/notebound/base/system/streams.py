"""The standard streams: what they are connected to, and keeping them for ourselves."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import BinaryIO, TextIO

import msgspec


def prepare_streams() -> None:
    """Any character can then be printed, and a stream that was closed from the start is an empty one.

    Windows would give a file or a pipe its legacy code page, which lacks most letters and so alters a quote.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115 - it lasts as long as the process
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors="backslashreplace")


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def takes_styles(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def write_json(stream: TextIO, value: object) -> None:
    """One line, in ASCII, so that neither the locale nor a reader's idea of a line break can spoil it."""
    stream.write(json.dumps(msgspec.json.decode(msgspec.json.encode(value)), separators=(",", ":")) + "\n")
    stream.flush()


def discard(stream: TextIO) -> None:
    """For a stream whose reader has gone. Python flushes it again as it exits, and would complain."""
    with suppress(io.UnsupportedOperation), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def reserved_stdout() -> Iterator[TextIO]:
    """Gives the real stdout. What tools or their child processes print meanwhile goes to stderr."""
    stdout = sys.stdout
    stdout.flush()
    replaced = stdout is not sys.__stdout__
    with redirect_stdout(sys.stderr):
        if replaced:
            yield stdout
            return
        with open(os.dup(1), "w", encoding=stdout.encoding, errors="backslashreplace") as real:  # noqa: PTH123
            kept = os.dup(1)
            os.dup2(2, 1)
            try:
                yield real
            finally:
                stdout.flush()
                os.dup2(kept, 1)
                os.close(kept)


def reserved_stdin() -> BinaryIO:
    """Gives the real stdin, for good. Tools and their child processes find theirs empty."""
    real = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return real
