"""Bridges between blocking code and the event loop."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


async def in_thread(function: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but a function that never returns cannot keep the process alive."""
    return await asyncio.wrap_future(_start(function))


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


def _start(function: Callable[[], T]) -> Future[T]:
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(function())
        except StopIteration as error:  # An asyncio future refuses this one, and would never end.
            outcome.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return outcome
