"""The files of a Zotero library, as its database lists them. Nothing there is written to.

A stored file is named by its path, `storage/KEY/NAME`, and a linked one `linked/KEY/NAME`.
"""

import json
import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PureWindowsPath

from notebound.documents.library.folder import DATABASE, Folder, Listing, SkippedFile, cannot_open
from notebound.documents.library.zotero.database import Attachment, Contents, current
from notebound.documents.text.reference import Work
from notebound.errors import Unreadable, UsageError

_PROFILES = (
    ".zotero/zotero",
    "Library/Application Support/Zotero/Profiles",
    "AppData/Roaming/Zotero/Zotero/Profiles",
)
_BASE = re.compile(r'user_pref\("extensions\.zotero\.baseAttachmentPath", (".+")\);')
_LINKABLE = re.compile(r"(?i)[^.].*\.(?:pdf|epub|docx?|odt|rtf|pptx?|x?html?|txt|md)")
"""A database from someone else could link to any file on this machine."""
_MOST_NAMED = 30


class ZoteroFolder(Folder):
    def __init__(
        self,
        root: Path,
        include: Sequence[str],
        exclude: Sequence[str],
        prefix: str,
        collections: Sequence[str],
    ) -> None:
        super().__init__(root, include, exclude, (), prefix)
        self._collections = collections
        self._known: tuple[Contents, dict[str, Attachment]] | None = None

    def walk(self, listing: Listing) -> None:
        works = []
        for name, attachment in self._attachments().items():
            source = self._prefix + name
            if reason := self._left_out(source, attachment):
                listing.leave_out(source, reason)
                continue
            try:
                path = self._located(attachment)
                listing.add(source, str(path), path.stat())
            except (Unreadable, OSError) as error:
                listing.skipped.append(
                    SkippedFile(source, cannot_open(error) if isinstance(error, OSError) else str(error))
                )
            else:
                works += [Work(attachment.reference, (str(path),))] if attachment.reference else []
        listing.works[str(self._root / DATABASE)] = tuple(works)

    def find(self, source: str) -> Path:
        if not (attachment := self._attachments().get(source)):
            raise Unreadable("no such file in the Zotero library")
        if reason := self._left_out(self._prefix + source, attachment):
            raise Unreadable(reason)
        return self._located(attachment)

    def _attachments(self) -> dict[str, Attachment]:
        known = self._known
        contents = current(self._root / DATABASE, known[0] if known else None)
        if not known or contents is not known[0]:
            for wanted in self._collections:
                _check_collection(wanted, contents.collections)
            known = self._known = contents, {self._name(each): each for each in contents.attachments}
        return known[1]

    def _name(self, attachment: Attachment) -> str:
        kind, _, rest = attachment.path.partition(":")
        name = PureWindowsPath(rest if kind in ("storage", "attachments") else attachment.path).name
        is_inside = kind == "storage" and self._storage == self._root / "storage"
        return f"{'storage' if is_inside else 'linked'}/{attachment.key}/{name}"

    def _left_out(self, source: str, attachment: Attachment) -> str | None:
        if self._collections and not any(
            _is_among(name, attachment.collections) for name in self._collections
        ):
            return "not in the --collection"
        return self._unwanted(source, is_folder=False)

    def _located(self, attachment: Attachment) -> Path:
        kind, _, rest = attachment.path.partition(":")
        if kind == "storage":
            path = Path(os.path.realpath(self._root / "storage" / attachment.key / rest))
            if not path.is_relative_to(self._storage):
                raise Unreadable("outside Zotero's storage")
            if not path.exists():
                raise Unreadable("Zotero has not downloaded it; open it there once")
            return path
        if kind == "attachments" and not self._base:
            raise Unreadable("linked below a base directory that is not set in Zotero on this machine")
        linked = Path(self._base, rest) if kind == "attachments" else Path(attachment.path)
        path = Path(os.path.realpath(linked))
        if not linked.is_absolute() or not path.exists():
            raise Unreadable(f"linked to {linked}, which is not there")
        if not _LINKABLE.fullmatch(path.name):
            raise Unreadable("a linked file of this kind is not read; give it as another --folder")
        return path

    @cached_property
    def _storage(self) -> Path:
        """People move it to another disk and leave a link."""
        return Path(os.path.realpath(self._root / "storage"))

    @cached_property
    def _base(self) -> str:
        """The base directory of linked files, which Zotero keeps in its profile."""
        for preferences in (
            file for folder in _PROFILES for file in sorted((Path.home() / folder).glob("*/prefs.js"))
        ):
            with suppress(OSError, ValueError):
                if found := _BASE.search(preferences.read_text("utf-8")):
                    return str(json.loads(found[1]))
        return ""


def _is_among(wanted: str, collections: Collection[str]) -> bool:
    """A collection goes by its name or its path, and takes in those below it."""
    return any(f"/{wanted.strip('/ ').casefold()}/" in f"/{path.casefold()}/" for path in collections)


def _check_collection(wanted: str, collections: Sequence[str]) -> None:
    if not _is_among(wanted, collections):
        named = ", ".join(collections[:_MOST_NAMED]) + ", …" * (len(collections) > _MOST_NAMED)
        raise UsageError(f"The Zotero library has no collection {wanted}. It has: {named or 'none'}.")
