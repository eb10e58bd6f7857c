"""The process in which files are read. It takes pickled calls on stdin and answers on stdout."""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any

_PR_SET_PDEATHSIG = 1


def serve(time_limit: float) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    # Libraries print, and none of that may land among the replies.
    os.dup2(2, 1)
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    _die_with_parent()
    threading.Thread(target=_receive, args=(calls,), daemon=True).start()

    def start_clock() -> None:
        # This timer runs outside the interpreter, so it also ends a reader that is stuck in C.
        faulthandler.dump_traceback_later(time_limit, exit=True)

    # OCR runs one program a page, each under its own limit, so a long scan counts as progress.
    sys.addaudithook(lambda event, _: start_clock() if event == "subprocess.Popen" else None)
    while True:
        function, arguments = calls.get()
        start_clock()
        result = function(*arguments)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(result, replies)
        replies.flush()


def _receive(calls: queue.SimpleQueue[Any]) -> None:
    """The end of stdin means that the parent has finished or died."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _die_with_parent() -> None:
    """`_receive` cannot run while a stuck reader holds the interpreter. Linux can end it even so."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
