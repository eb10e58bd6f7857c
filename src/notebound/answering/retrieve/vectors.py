"""The embeddings of a folder's windows, kept beside its index, and the windows nearest to a question."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np
from numpy.typing import NDArray

from notebound.answering.neural.roles import Embedder
from notebound.documents.library import Library
from notebound.documents.library.records import make_private_folder, short_hash
from notebound.documents.readers import VERSION
from notebound.documents.text.passages import split_passages
from notebound.documents.text.windows import Window, split_windows
from notebound.errors import NoteboundError, Outdated

Progress = Callable[[int, int], None]
Cosines = dict[tuple[str, int], float]
"""By a window's source and start."""

_RECIPE = 2
"""Raise it with any change to windows."""
_SCHEMA = """
    PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS batches (digest, starts, vectors);
    CREATE INDEX IF NOT EXISTS by_digest ON batches (digest);
    CREATE TABLE IF NOT EXISTS whole (digest PRIMARY KEY);
"""
_PATIENCE = 60
_BATCH = 64
_LARGEST = 127


class Vectors:
    """They go by a document's digest, in batches, so a kill loses at most the batch in hand."""

    def __init__(self, library: Library, embedder: Embedder) -> None:
        self._library, self._embedder = library, embedder
        self._path = library.cache_folder / f"{short_hash(f'{embedder.name} {_RECIPE} {VERSION}')}.sqlite"
        self._entries = library.entries()

    def lacking(self, sources: Sequence[str]) -> list[str]:
        """Those that are not embedded whole. The vectors of what has left the folder are deleted."""
        present = {entry.digest for entry in self._entries.values()}
        with self._opened() as database:
            whole = {digest for (digest,) in database.execute("SELECT digest FROM whole")}
            known = whole | {digest for (digest,) in database.execute("SELECT DISTINCT digest FROM batches")}
            for table in ("whole", "batches"):
                database.executemany(f"DELETE FROM {table} WHERE digest = ?", zip(known - present))
        return [source for source in sources if self._entries[source].digest not in whole]

    def add_whole(self, sources: Sequence[str], progress: Progress | None = None) -> None:
        """`progress` is told the documents done and in all."""
        for done, source in enumerate(sources, 1):
            document, entry = self._library.document(source), self._entries[source]
            passages = split_passages(source, document, entry.language)
            self.add([window for passage in passages for window in split_windows(passage, document)])
            with self._opened() as database:
                database.execute("INSERT OR IGNORE INTO whole VALUES (?)", [entry.digest])
            if progress:
                progress(done, len(sources))

    def add(self, windows: Sequence[Window]) -> None:
        for source in dict.fromkeys(window.passage.source for window in windows):
            known = {start for _, starts, _ in self._batches([source]) for start in starts.tolist()}
            new = [each for each in windows if each.passage.source == source and each.start not in known]
            for batch in (new[at : at + _BATCH] for at in range(0, len(new), _BATCH)):
                vectors = self._embedder.embed([window.background + window.prose for window in batch])
                starts = np.array([window.start for window in batch], np.int64)
                rounded = np.round(vectors * _LARGEST).astype(np.int8)
                with self._opened() as database:
                    row = self._entries[source].digest, starts.tobytes(), rounded.tobytes()
                    database.execute("INSERT INTO batches VALUES (?, ?, ?)", row)

    def cosines(self, question: str, sources: Sequence[str]) -> Cosines:
        """Of all that is embedded of these documents."""
        asked = self._embedder.embed([question])[0] / _LARGEST
        return {
            (source, start): cosine
            for source, starts, vectors in self._batches(sources)
            for start, cosine in zip(starts.tolist(), (vectors @ asked).tolist(), strict=True)
        }

    def _batches(self, sources: Sequence[str]) -> Iterator[tuple[str, NDArray[np.int64], NDArray[np.int8]]]:
        with self._opened() as database:
            for source in sources:
                digest = [self._entries[source].digest]
                for starts, vectors in database.execute(
                    "SELECT starts, vectors FROM batches WHERE digest = ?", digest
                ):
                    offsets = np.frombuffer(starts, np.int64)
                    yield source, offsets, np.frombuffer(vectors, np.int8).reshape(len(offsets), -1)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            make_private_folder(self._path.parent)
            with closing(sqlite3.connect(self._path, timeout=_PATIENCE)) as database, database:
                database.executescript(_SCHEMA)
                yield database
        except (sqlite3.OperationalError, OSError) as error:
            raise NoteboundError(
                f"The embeddings in {self._path} cannot be used: {error}. "
                "Free some space there, or give --meaning off."
            ) from error
        except (sqlite3.DatabaseError, TypeError, ValueError) as error:
            self._path.unlink(missing_ok=True)
            raise Outdated(f"the embeddings in {self._path} were damaged") from error
