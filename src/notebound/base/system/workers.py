"""Runs calls in other processes, so that one that hangs or crashes costs nothing else.

`multiprocessing` will not do: spawning runs the user's script again, and forking is unsafe among threads.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

from notebound.errors import NoteboundError, Unreadable

_Result = TypeVar("_Result")
_BROKEN = (EOFError, OSError, pickle.UnpicklingError)
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from notebound.base.system.worker import serve; serve(float(sys.argv[1]))"
)


class Workers:
    """Gives each thread that calls `run` a process of its own, and ends them all on `close`."""

    def __init__(self, time_limit: float) -> None:
        self._time_limit = time_limit
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def run(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """Raises `Unreadable` if the call hangs or crashes."""
        process = self._processes.get(threading.get_ident()) or self._start()
        began = time.monotonic()
        try:
            return _call(process, function, *arguments)
        except _BROKEN:
            self._retire(process)
        if time.monotonic() - began >= self._time_limit:
            raise Unreadable(f"reading it took more than {self._time_limit:g} seconds")
        raise Unreadable("it crashed its reader, or went over its limit of memory")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            processes, self._processes = self._processes, {}
        for process in processes.values():
            _end(process)

    def _start(self) -> subprocess.Popen[bytes]:
        try:
            with self._lock:
                self._check_open()
                process = self._processes[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, str(self._time_limit), *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            _call(process, os.getpid)
        except _BROKEN as error:
            # No file is to blame, so none may be remembered as unreadable.
            raise NoteboundError(
                f"Cannot start a process to read documents ({error}). "
                f"Check that {sys.executable} can import notebound."
            ) from error
        return process

    def _retire(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._check_open()
            del self._processes[threading.get_ident()]
        _end(process)

    def _check_open(self) -> None:
        if self._closed:
            raise NoteboundError("Reading was interrupted.")


@contextmanager
def in_threads(work: Callable[[str], None], names: Sequence[str], threads: int) -> Iterator[Iterator[str]]:
    """Starts working through the names, and gives each back when it is done. Leaving drops the rest.

    A `ThreadPoolExecutor` would finish its whole queue before it let an interrupted program exit.
    """
    pending = deque(names)
    finished: queue.SimpleQueue[str | BaseException] = queue.SimpleQueue()

    def take_turns() -> None:
        while True:
            try:
                name = pending.popleft()
            except IndexError:
                return
            try:
                work(name)
                finished.put(name)
            except BaseException as error:
                finished.put(error)

    def results() -> Iterator[str]:
        for _ in names:
            if isinstance(result := finished.get(), BaseException):
                raise result
            yield result

    for _ in range(min(threads, len(names))):
        threading.Thread(target=take_turns, daemon=True).start()
    try:
        yield results()
    finally:
        pending.clear()


def _call(process: subprocess.Popen[bytes], function: Callable[..., _Result], *arguments: object) -> _Result:
    assert process.stdin and process.stdout
    pickle.dump((function, arguments), process.stdin)
    process.stdin.flush()
    return cast(_Result, pickle.load(process.stdout))


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        if sys.platform == "win32":
            process.kill()
        else:
            # The whole group, so that an OCR program goes with its reader.
            os.killpg(process.pid, signal.SIGKILL)
