"""Tells whether a file has changed, without reading it."""

import os
import time

Stamp = tuple[int, int, int, int]

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 50
_COARSE_TICK = 2 * _SECOND
# A listing on Windows gives no file number, so a stamp from one would never equal a stamp from `stat`.
_HAS_INODES = os.name != "nt"


def stamp_of(status: os.stat_result) -> Stamp:
    """The change time and the inode catch tools that keep a file's size and date, such as `cp -p`."""
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino if _HAS_INODES else 0


def is_same_content(stamp: Stamp, status: os.stat_result) -> bool:
    return (stamp[0], stamp[2]) == (status.st_mtime_ns, status.st_size)


def size_of(stamp: Stamp) -> int:
    return stamp[2]


def settle(stamp: Stamp) -> None:
    """Call before reading a file: waits until any further write would give it another stamp.

    File times move in ticks, of milliseconds on most disks and of two seconds on FAT. Without the
    wait, a write just after the read but in the same tick as the one before would go unseen for ever.
    """
    tick = _FINE_TICK if stamp[1] % _SECOND else _COARSE_TICK
    for moment in stamp[:2]:
        age = time.time_ns() - moment
        if 0 <= age < tick:
            time.sleep((tick - age) / _SECOND)
