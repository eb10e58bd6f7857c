"""The sizes past which a file is refused at once. Each is far above real use."""

import sys
from contextlib import suppress

from notebound.errors import Unreadable

MB = 1_000_000
FILE_BYTES = 500 * MB
TEXT_BYTES = 100 * MB
UNPACKED_BYTES = 500 * MB
MARKUP_BYTES = 200 * MB
MEMORY_BYTES = 2000 * MB
TAGS = 6_000_000
"""Of markup that is held as a tree, where each costs up to 200 bytes."""
STREAMED_TAGS = 1_000_000
DEPTH = 200
PAGE_DEPTH = 2500
"""Tags that are never closed nest real web pages deeply."""
SHEET_ROWS = 2_000_000
SHEET_CELLS = 10_000_000
TABLE_CELLS = 2_000_000
TABLE_COLUMNS = 16_384
CALENDAR_ENTRIES = 50_000
PICTURES = 20
"""Of those inside one file that OCR reads."""
PIXELS = 150_000_000
MEMBERS = 20_000
MEMBER_DEPTH = 30
MEMBER_BYTES = 1000 * MB

TOO_DEEP = f"nested too deeply: over the limit of {DEPTH} levels; save it in a simpler form"
OUT_OF_MEMORY = (
    f"too large: reading it needs more memory than is free, or than the limit of {MEMORY_BYTES // MB} MB;"
    " split it into smaller files"
)


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Unreadable(
            f"too large: {what} is over the limit of {limit // MB} MB; split it into smaller files"
        )


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unreadable(f"too large: over the limit of {limit:,} {what}; split it into smaller files")


def check_depth(depth: int) -> None:
    if depth > DEPTH:
        raise Unreadable(TOO_DEEP)


def restart_clock() -> None:
    """Gives a worker its time again, after a step of which the limits above allow only so many."""
    sys.audit("notebound.progress")


def cap_memory() -> None:
    """Holds this process to `MEMORY_BYTES` from now on, so it is only for one that does nothing but read."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft <= MEMORY_BYTES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, hard))
