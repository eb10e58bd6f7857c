"""Keeps what the models said, so that a check resumes, and after an edit pays only for what changed.

Only numbers are kept, under a hash of the texts. So nothing goes stale, and no word of a draft is stored.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from notebound.answering.neural.catalogue import chosen
from notebound.answering.neural.meaning import Meaning
from notebound.documents.library.records import make_private_folder
from notebound.evidence.checks.support import Pair

if TYPE_CHECKING:
    from notebound.answering.neural.roles import Reranker

_Said = TypeVar("_Said")
_PATIENCE = 30


class Memo:
    """Where it cannot be read or written, the models are simply asked."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "opinions.sqlite"

    def recall(
        self, model: str, pairs: Sequence[Pair], ask: Callable[[list[Pair]], list[_Said]]
    ) -> list[_Said]:
        """A None, which is a failure to judge, is not kept."""
        keys = {pair: hashlib.sha256(json.dumps([model, *pair]).encode()).hexdigest() for pair in pairs}
        rows = self._run("SELECT key, said FROM opinions WHERE key = ?", [(key,) for key in keys.values()])
        known = {key: json.loads(said) for key, said in rows}
        if new := [pair for pair, key in keys.items() if key not in known]:
            given = {keys[pair]: said for pair, said in zip(new, ask(new), strict=True)}
            kept = [(key, json.dumps(said)) for key, said in given.items() if said is not None]
            self._run("INSERT OR REPLACE INTO opinions VALUES (?, ?)", kept)
            known |= given
        return [known[keys[pair]] for pair in pairs]

    def around(self, meaning: Meaning) -> Meaning:
        return replace(meaning, reranker=_Remembering(self, repr(chosen("reranker")), meaning.reranker))

    def _run(self, statement: str, values: Sequence[tuple[str, ...]]) -> list[tuple[str, str]]:
        try:
            make_private_folder(self._path.parent)
            with closing(sqlite3.connect(self._path, timeout=_PATIENCE)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS opinions (key PRIMARY KEY, said)")
                return [row for each in values for row in database.execute(statement, each)]
        except (sqlite3.OperationalError, OSError):
            return []
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self._path.unlink()
            return []


@dataclass(frozen=True)
class _Remembering:
    memo: Memo
    name: str
    model: "Reranker"

    def rerank(self, pairs: Sequence[Pair]) -> list[float]:
        return self.memo.recall(self.name, pairs, self.model.rerank)
