"""A fact-check on disk: a folder with a copy of the draft, what was asked, and the verdicts."""

import shutil
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from notebound.apps.batch.run import only
from notebound.apps.factcheck.results import CheckedClaim, Results
from notebound.apps.servers.app import dropped
from notebound.apps.servers.app.stored import Stored
from notebound.base.config import home
from notebound.base.config.options import Options
from notebound.documents.library import Document, SkippedFile, cache
from notebound.errors import UsageError


class Order(Struct):
    name: str = ""
    """Of the draft's file."""
    options: Options = Options()
    only: list[str] = []
    """The documents that were ticked."""
    tally: str = ""
    """Empty until every claim has its verdict."""
    fingerprint: str = ""
    """Of the documents, when the check began."""

    @property
    def narrowed(self) -> Options:
        return replace(self.options, include=tuple(map(only, self.only)) or self.options.include)

    def renewed(self) -> "Order":
        """With the files that were dropped since, unless only ticked documents were asked for."""
        documents = dropped.added_to(dropped.taken_from(self.options.documents))
        return self if self.only or not documents else replace(self, options=self.options.on(documents))


class Verdicts(Struct):
    document: Document = Document("")
    claims: list[CheckedClaim] = []
    judge: str = ""
    skipped: list[SkippedFile] = []


class SavedCheck:
    def __init__(self, name: str) -> None:
        self.id = name
        self.folder = _folder() / name
        self.order = Stored(self.folder / "order.json", Order)
        self.verdicts = Stored(self.folder / "verdicts.json", Verdicts)

    @property
    def changed(self) -> float:
        return self.order.path.stat().st_mtime

    @property
    def draft(self) -> Path:
        return self.folder / "draft" / self.order.read().name

    def take(self, draft: Path, order: Order) -> None:
        """Moves the draft here, in the place of an earlier version."""
        for folder in (home.app_folder(), _folder(), self.folder, self.folder / "draft"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        kept = draft.replace(self.folder / "draft" / draft.name)
        self.order.write(order)
        for earlier in set(kept.parent.iterdir()) - {kept}:
            earlier.unlink()
        cache.sweep()

    def result(self) -> Results:
        found = self.verdicts.read()
        return Results(self.draft, found.document, found.claims, found.judge, found.skipped, {})

    def delete(self) -> None:
        """The draft's text leaves the cache too."""
        shutil.rmtree(self.folder)
        cache.sweep()


def all_saved() -> list[SavedCheck]:
    """The latest first."""
    checks = (SavedCheck(path.parent.name) for path in _folder().glob("*/order.json"))
    return sorted(checks, key=lambda check: -check.changed)


def find(name: str) -> SavedCheck:
    if not (name.isalnum() and (saved := SavedCheck(name)).order.path.is_file()):
        raise UsageError("There is no such fact-check. It may have been deleted.")
    return saved


def _folder() -> Path:
    return home.app_folder() / "checks"
