"""The embeddings of a folder's windows, kept beside its index."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from notebound.answering.meaning.windows import Window, split_windows
from notebound.answering.neural.meaning import Meaning
from notebound.answering.neural.roles import Embedder
from notebound.documents.library import Library, Unreadable
from notebound.documents.library.records import make_private_folder, short_hash
from notebound.documents.readers import VERSION
from notebound.documents.text.languages import DEFAULT, detect_language
from notebound.documents.text.passages import split_passages
from notebound.errors import NoteboundError

Progress = Callable[[int, int], None]

_RECIPE = 1
"""Raise it with any change to windows."""
_TABLE = "CREATE TABLE IF NOT EXISTS documents (source PRIMARY KEY, digest, starts, vectors)"
_PATIENCE = 60
_BATCH = 64
_LARGEST = 127


class Vectors:
    """One row a document, written whole, so a kill loses at most the document in hand."""

    def __init__(self, library: Library, embedder: Embedder) -> None:
        self._library = library
        self._embedder = embedder
        self._path = library.cache_folder / f"{short_hash(f'{embedder.name} {_RECIPE} {VERSION}')}.sqlite"
        self._digests = library.digests()

    def lacking(self, sources: Sequence[str]) -> list[str]:
        with self._opened() as database:
            known = dict(database.execute("SELECT source, digest FROM documents").fetchall())
            gone = [(source,) for source, digest in known.items() if self._digests.get(source) != digest]
            database.executemany("DELETE FROM documents WHERE source = ?", gone)
        return [source for source in sources if known.get(source) != self._digests.get(source)]

    def add(self, sources: Sequence[str], progress: Progress | None = None) -> None:
        """`progress` is told the documents done and in all."""
        for done, source in enumerate(sources):
            if progress:
                progress(done, len(sources))
            windows = self.windows(source)
            texts = [window.background + window.prose for window in windows]
            batches = (self._embedder.embed(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH))
            vectors = b"".join(np.round(batch * _LARGEST).astype(np.int8).tobytes() for batch in batches)
            starts = np.array([window.start for window in windows], np.int64).tobytes()
            with self._opened() as database:
                row = (source, self._digests[source], starts, vectors)
                database.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)", row)
        if progress and sources:
            progress(len(sources), len(sources))

    def nearest(self, question: str, sources: Sequence[str], limit: int) -> list[tuple[Window, float]]:
        """Among what is embedded so far, best first, each with its cosine."""
        wanted, asked = set(sources), self._embedder.embed([question])[0] / _LARGEST
        found: list[tuple[float, str, int]] = []
        with self._opened() as database:
            kept = database.execute("SELECT source, rowid FROM documents WHERE length(starts) > 0").fetchall()
            for source, row in (each for each in kept if each[0] in wanted):
                for starts, vectors in database.execute(
                    "SELECT starts, vectors FROM documents WHERE rowid = ?", [row]
                ):
                    cosines = np.frombuffer(vectors, np.int8).reshape(-1, len(asked)) @ asked
                    offsets = np.frombuffer(starts, np.int64)
                    found += (
                        (float(cosines[i]), source, int(offsets[i])) for i in np.argsort(-cosines)[:limit]
                    )
        best = sorted(found, reverse=True)[:limit]
        places = {source: {start for _, each, start in best if each == source} for _, source, _ in best}
        windows = {(s, w.start): w for s, starts in places.items() for w in self.windows(s, starts)}
        return [
            (windows[source, start], cosine) for cosine, source, start in best if (source, start) in windows
        ]

    def windows(self, source: str, near: set[int] | None = None) -> list[Window]:
        """All of a document's, or those of the passages that hold these offsets."""
        with suppress(Unreadable):
            document = self._library.document(source)
            return [
                window
                for passage in split_passages(source, document, detect_language(document.text))
                if near is None or any(passage.start <= start < passage.end for start in near)
                for window in split_windows(passage, document)
            ]
        return []

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            make_private_folder(self._path.parent)
            with closing(self._connect()) as database, database:
                yield database
        except (sqlite3.Error, OSError) as error:
            raise NoteboundError(
                f"The embeddings in {self._path} cannot be used: {error}. "
                "Free some space there or delete that file, or give --meaning off."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        """A damaged file is only a cache, so it is begun again."""
        with closing(sqlite3.connect(self._path, timeout=_PATIENCE)) as database:
            try:
                database.execute(_TABLE)
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.OperationalError):
                    raise
                self._path.write_bytes(b"")
        database = sqlite3.connect(self._path, timeout=_PATIENCE)
        database.execute("PRAGMA synchronous = OFF")
        database.execute(_TABLE)
        return database


def embed_all(library: Library, meaning: Meaning, progress: Progress | None) -> None:
    """English documents with the embedder, and the others with the multilingual model."""
    entries = library.entries()
    for embedder, is_english in ((meaning.embedder, True), (meaning.multilingual, False)):
        if embedder:
            sources = [
                source for source in library.files() if (entries[source].language == DEFAULT) == is_english
            ]
            vectors = Vectors(library, embedder)
            vectors.add(vectors.lacking(sources), progress)
