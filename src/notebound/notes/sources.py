"""What a quote can come from: a document, a snapshot of a web page, or a tool's result."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from notebound.documents.library import Library
from notebound.documents.library.records import short_hash
from notebound.documents.text.document import Document
from notebound.errors import Unreadable
from notebound.gate import Denied, Gate
from notebound.gate.network import Url
from notebound.session.events import ToolOk
from notebound.session.journal import JournalReader
from notebound.session.session import CHILDREN, JOURNAL, Session

PAPERS = ".snapshots/papers"
"""The fetched papers' own files, each named as its snapshot is."""
_CHILD = re.compile(r"c[\d.]+-\d+/")


class Snapshot(msgspec.Struct, frozen=True):
    """A page as it was fetched, kept in the session so that its quotes stay checkable."""

    url: str
    fetched: str
    document: Document
    links: dict[str, str] = {}
    """Each URL that the page links to, with the link's text."""
    json: str = ""
    """A JSON page as it was sent. The document has its escapes spelt out, so that is no longer JSON."""
    is_paper: bool = False
    """The literature's services gave its reference."""
    doubt: str = ""
    """Why an answer that cites it is not sure."""


class Sources:
    """Needs only a session's folder, not its lock, so finished sessions can be checked too."""

    def __init__(self, library: Library, gate: Gate, session: Path) -> None:
        self._library = library
        self._gate = gate
        self._session = session
        self._attached: dict[str, str] = {}
        """An attached file's name, by that name and by its full path."""

    def attach(self, name: str, path: str) -> None:
        self._library.attach(Path(path), name)
        self._attached |= {name: name, path: name}

    def open(self, name: str) -> tuple[str, Document]:
        """A document or fetched page, with its proper name. Raises `Denied` or `Unreadable`."""
        if is_url(name):
            snapshot = self.snapshot(name)
            if snapshot is None:
                raise Unreadable(f"{name} has not been fetched")
            return snapshot.url, snapshot.document
        if ":" in name and (paper := self.snapshot(name)):  # By an identifier, such as doi:10.1000/x.
            return paper.url, paper.document
        source = self.relative(name)
        return source, self._library.document(source)

    def candidates(self, name: str) -> Iterator[tuple[str, Document]]:
        """Whatever `name` may mean. A tool's name means any of its results, the latest first."""
        try:
            opened = [self.open(name)]
        except Unreadable:
            if not (opened := self._results(name)):
                raise
        return reversed(opened)

    def _results(self, name: str) -> list[tuple[str, Document]]:
        """A result is named `tool#call`, and a sub-agent's `child/tool#call`."""
        child = found[0] if (found := _CHILD.match(name)) else ""
        folder = self._session / CHILDREN / child if child else self._session
        return [
            (f"{child}{result.tool}#{result.id}", Document(result.text))
            for record in JournalReader(folder / JOURNAL)
            if isinstance(result := record.data, ToolOk) and result.quotable
            if name.removeprefix(child) in (result.tool, result.id, f"{result.tool}#{result.id}")
        ]

    def current(self, source: str) -> Document | None:
        """A cited source as it is now, or None when it is gone."""
        try:
            return next(self.candidates(source))[1]
        except (Unreadable, Denied):
            return None

    def digest(self, source: str) -> str | None:
        document = self.current(source)
        return digest(document) if document else None

    def relative(self, path: str) -> str:
        """A path as the library knows it, once the gate has allowed it."""
        roots, plain = self._library.roots, PurePosixPath(path).as_posix()
        if plain == "." or plain in self._attached or any(r.prefix.startswith(f"{plain}/") for r in roots):
            return self._attached.get(plain, plain)
        if (place := roots.path(path)) is None:
            raise Unreadable(f"there is no document called {path}")
        resolved = self._gate.check_read(place)
        # A link inside the folder is listed, and so cited, under its own name.
        for candidate in (Path(os.path.normpath(place)), resolved):
            if (name := roots.name(candidate)) and (candidate == resolved or candidate.resolve() == resolved):
                return name
        raise Unreadable(f"{path} is not in the documents' folder")

    def snapshot(self, url: str) -> Snapshot | None:
        return _load_snapshot(self._session, url)

    def papers(self) -> dict[str, Snapshot]:
        """By the names of their files in `PAPERS`."""
        files = sorted((self._session / PAPERS).glob("[!.]*"))
        snapshots = {file.name: _decoded(file.parent.with_name(f"{file.stem}.json")) for file in files}
        return {name: snapshot for name, snapshot in snapshots.items() if snapshot and snapshot.is_paper}


def keep_snapshot(session: Session, snapshot: Snapshot, *aliases: str) -> Snapshot:
    """The first snapshot of a URL stays, since notes may quote it. `aliases` redirected to it."""
    kept = _load_snapshot(session.folder, snapshot.url) or session.without_secrets(snapshot)
    for url in (snapshot.url, *aliases):
        if not (session.folder / _snapshot_name(url)).is_file():
            session.write(_snapshot_name(url), msgspec.json.encode(kept))
    return kept


def keep_paper(session: Session, snapshot: Snapshot, body: bytes, ending: str, *names: str) -> Snapshot:
    """A page that was fetched from the same URL stays, but must not hide that the paper is retracted."""
    taken = _load_snapshot(session.folder, snapshot.url)
    if taken and not taken.is_paper:
        snapshot = msgspec.structs.replace(snapshot, url=f"{snapshot.url}#!paper")
    if not (taken and taken.is_paper):
        session.write(f"{PAPERS}/{PurePosixPath(_snapshot_name(snapshot.url)).stem}.{ending}", body)
    return keep_snapshot(session, msgspec.structs.replace(snapshot, is_paper=True), *names)


def is_url(name: str) -> bool:
    return name.startswith(("http://", "https://"))


def digest(document: Document) -> str:
    return short_hash(document.typed)


def _load_snapshot(session: Path, url: str) -> Snapshot | None:
    return _decoded(session / _snapshot_name(url))


def _decoded(path: Path) -> Snapshot | None:
    return msgspec.json.decode(path.read_bytes(), type=Snapshot) if path.is_file() else None


def _snapshot_name(url: str) -> str:
    with suppress(Denied):
        url = str(Url.parse(url))
    return f".snapshots/{short_hash(url)}.json"
