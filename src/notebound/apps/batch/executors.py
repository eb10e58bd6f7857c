"""Where work runs: in processes on this machine, or on a Dask cluster. Both are ordinary executors."""

import importlib.metadata
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from notebound.base.system.workers import Workers
from notebound.documents.library import Unreadable
from notebound.errors import NoteboundError, UsageError, missing_extra

P = ParamSpec("P")
T = TypeVar("T")

_NO_TIME_LIMIT = 30 * 86_400.0
_PATIENCE = 20
"""Seconds for a scheduler to answer, and again for its first worker to join."""


class WorkerDied(NoteboundError):
    pass


class LocalProcesses(Executor):
    """Unlike `ProcessPoolExecutor`, it needs no `__main__` guard, survives a worker's death, and leaves no
    worker behind when its own process is killed.
    """

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._workers = Workers(_NO_TIME_LIMIT)

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Without `wait`, the calls under way are killed."""
        self._threads.shutdown(wait, cancel_futures=cancel_futures)
        self._workers.close()

    def _run(self, function: Callable[[], T]) -> T:
        for _ in range(2):
            with suppress(Unreadable):  # The process died, and the next call starts another.
                outcome: T | Exception = self._workers.run(_attempt, function)
                break
        else:
            raise WorkerDied("Its worker process died twice. It may have run out of memory.")
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


@contextmanager
def local_processes(count: int) -> Iterator[Executor]:
    executor = LocalProcesses(count)
    try:
        yield executor
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def dask_cluster(address: str, shared: Sequence[Path]) -> Iterator[Executor]:
    """`shared` names what every worker must see at the same path as this process."""
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError as error:
        raise missing_extra("--cluster", "cluster") from error
    connect: Any = Client
    try:
        get_address_host_port(address)  # A client that is given a malformed address hangs as it closes.
        client = connect(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}: {error}. Check --cluster.") from error
    with client:
        _check_workers(client, shared)
        try:
            yield client.get_executor(pure=False)
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise NoteboundError("The cluster was lost. Run the same command again to continue.") from error


def _check_workers(client: Any, shared: Sequence[Path]) -> None:
    """Asks with the standard library's functions, which a worker without notebound can run too."""
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError as error:
        raise UsageError("The cluster has no workers. Start one with `dask worker ADDRESS`.") from error
    version = importlib.metadata.version("notebound")
    for worker, theirs in client.run(importlib.metadata.version, "notebound", on_error="return").items():
        if theirs != version:
            raise UsageError(f"The worker {worker} does not have notebound {version}. Install it there.")
    for path in shared:
        for worker, seen in client.run(os.access, str(path), os.R_OK).items():
            if not seen:
                raise UsageError(
                    f"The worker {worker} cannot see {path}. Every worker needs it at that path."
                )


def _attempt(function: Callable[[], T]) -> T | Exception:
    try:
        return function()
    except Exception as error:
        return error
