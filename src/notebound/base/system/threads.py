"""Running things at once, and bridging blocking code and the event loop."""

import asyncio
import contextlib
import contextvars
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_Inbox = SimpleQueue[Callable[[], None]]
_MOST_IDLE = 4
_idle: list[_Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # Threads do not survive a fork.


async def in_thread(function: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but a function that never returns cannot keep the process alive."""
    return await asyncio.wrap_future(_start(function))


class Abandoned(SystemExit):
    """Raised inside a function whose result nobody waits for any longer."""


async def in_thread_until_cancelled(function: Callable[[], T]) -> T:
    """As `in_thread`, but cancelling ends the function too, once it next runs a line of Python."""
    lock, running = threading.Lock(), list[int]()

    def work() -> T:
        running.append(threading.get_ident())
        try:
            return function()
        finally:
            with lock:
                running.clear()

    outcome: Future[T] = _start(work, reuse=False)
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        import ctypes

        with lock:
            for thread in running:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(Abandoned)
                )
        raise


async def all_settled(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `asyncio.gather`, but a failure is raised only once the others have ended too."""
    results = []
    for outcome in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, even where a loop is running already, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_beside(coroutine)
    return asyncio.run(coroutine)


def _run_beside(coroutine: Coroutine[Any, Any, T]) -> T:
    running: Future[asyncio.Task[T]] = Future()

    async def main() -> T:
        running.set_result(task := asyncio.ensure_future(coroutine))
        return await task

    outcome = _start(lambda: asyncio.run(main()))
    try:
        return outcome.result()
    except KeyboardInterrupt:
        task = running.result()
        with contextlib.suppress(RuntimeError):
            task.get_loop().call_soon_threadsafe(task.cancel)
        outcome.exception()  # Waits until the session is released.
        raise


def _start(function: Callable[[], T], *, reuse: bool = True) -> Future[T]:
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(function())
        except StopIteration as error:  # An asyncio future refuses this one, and would never end.
            outcome.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            outcome.set_exception(error)

    if not reuse:  # `Abandoned` may arrive late, and must not hit other work.
        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
        return outcome
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
    inbox.put(partial(contextvars.copy_context().run, work))
    return outcome


def _serve(inbox: _Inbox) -> None:
    """A few threads are kept, since starting one costs a tenth of a step's CPU."""
    inbox.get()()
    while len(_idle) < _MOST_IDLE:
        _idle.append(inbox)
        inbox.get()()
