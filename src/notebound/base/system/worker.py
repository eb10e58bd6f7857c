"""The process in which files are read. It takes pickled calls on stdin and answers on stdout."""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any


def serve(time_limit: float) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    _die_with_parent()
    # Libraries print, and none of that may land among the replies.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(calls,), daemon=True).start()

    def start_clock() -> None:
        # This timer runs outside the interpreter, so it also ends a reader that is stuck in C.
        faulthandler.dump_traceback_later(time_limit, exit=True)

    # Each page of a scan runs one program, and each member of a zip file says so: both count as progress.
    progress = ("subprocess.Popen", "notebound.progress")
    sys.addaudithook(lambda event, _: start_clock() if event in progress else None)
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
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)


def _die_with_parent() -> None:
    """`_receive` cannot run while a stuck reader holds the interpreter, but a signal needs no help.

    Nothing is ever sent through stderr's pipe, so Linux raises SIGIO only when the parent's end closes.
    That ends the whole process group, an OCR program included.
    """
    if sys.platform == "linux":
        import fcntl

        lifeline = os.dup(2)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
