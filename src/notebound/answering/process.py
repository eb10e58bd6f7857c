"""What a process keeps from one question to the next: the documents it has read, and its small models."""

from functools import lru_cache
from pathlib import Path

from notebound.answering.neural.catalogue import ROLES, chosen, missing
from notebound.answering.neural.meaning import Meaning, is_ready, load_meaning
from notebound.base.config import home
from notebound.base.config.options import NO_NOTEBOOK, Options
from notebound.documents.library import Library
from notebound.documents.library.recent import Recent
from notebound.documents.library.texts import Texts


class Process:
    """Agents, the app, batches and commands all get their libraries and models here."""

    def __init__(self) -> None:
        self._recent = lru_cache(maxsize=2)(lambda _, ocr: Recent(Texts(ocr=ocr)))
        self._meaning: tuple[object, Meaning] | None = None

    def library(self, options: Options, session: Path | None = None) -> Library:
        """Each caller has its own, since a session attaches files to it. They share what they have read."""
        folders = list(map(Path, options.documents))
        inside = [session] if session and any(map(session.is_relative_to, folders)) else []
        inside += [Path(options.notebook)] if options.notebook and options.notebook != NO_NOTEBOOK else []
        return Library(
            folders,
            include=options.include,
            exclude=options.exclude,
            ocr=options.ocr,
            ignore=inside,
            collections=options.collections,
            recent=self._recent(home.cache_folder(), options.ocr),
        )

    def meaning(self, mode: str) -> Meaning | None:
        """`mode` is the option `meaning`. This never downloads, and a model opens when first used."""
        if not is_ready(mode):
            return None
        wanted = home.models_folder(), [chosen(role) for role in ROLES], missing(ROLES)
        if not self._meaning or self._meaning[0] != wanted:
            self._meaning = wanted, load_meaning()
        return self._meaning[1]


PROCESS = Process()
