"""Finds the terms of many passages. That is half the work of indexing, so a second process takes it over."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice

from notebound.documents.text.passages import Passage
from notebound.documents.text.terms import spaced_terms
from notebound.errors import NoteboundError

BATCH = 500
BATCHES_AT_HOME = 6
"""Starting a process costs about as much as analysing this many."""
_BATCHES_AHEAD = 4
_TIME_LIMIT = 60.0

Analysed = tuple[Passage, str]


def with_terms(passages: Iterable[Passage]) -> Generator[Analysed, None, None]:
    """Each passage with the `spaced_terms` of its text, in order. Close the iterator to stop the process."""
    stream = iter(passages)
    batches = iter(lambda: list(islice(stream, BATCH)), [])
    for batch in islice(batches, BATCHES_AT_HOME):
        yield from zip(batch, _terms(_texts(batch)), strict=True)
    yield from _with_help(batches)


def _with_help(batches: Iterator[list[Passage]]) -> Iterator[Analysed]:
    """One process keeps up with the rest of indexing, and it remembers the stems that it has found."""
    from concurrent.futures import Future, ThreadPoolExecutor

    from notebound.base.system.workers import Workers

    def analyse(batch: list[Passage]) -> Iterator[Analysed]:
        try:
            terms = workers.run(_terms, _texts(batch))
        except NoteboundError:
            terms = _terms(_texts(batch))
        return zip(batch, terms, strict=True)

    pending: deque[Future[Iterator[Analysed]]] = deque()
    with ThreadPoolExecutor(1) as thread, closing(Workers(_TIME_LIMIT)) as workers:
        for batch in batches:
            pending.append(thread.submit(analyse, batch))
            if len(pending) > _BATCHES_AHEAD:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _texts(batch: list[Passage]) -> list[tuple[str, str]]:
    return [(passage.text, passage.language) for passage in batch]


def _terms(texts: list[tuple[str, str]]) -> list[str]:
    return [spaced_terms(text, language) for text, language in texts]
