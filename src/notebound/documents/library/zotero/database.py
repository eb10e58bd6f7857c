"""What Zotero's database says of its files. Zotero locks it while it runs, so a copy is read."""

import re
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from notebound.base.config import home
from notebound.documents import readers
from notebound.documents.library import records
from notebound.documents.library.stamps import Stamp, settle, stamp_of
from notebound.documents.readers.papers.fields import reference_of
from notebound.documents.text.reference import Author, Reference
from notebound.errors import UsageError

_ENDINGS = ("", "-wal", "-journal")
"""The latest changes are only in the log beside the database."""
_TRIES = 5
_KINDS = {
    "journalArticle": "article-journal",
    "conferencePaper": "paper-conference",
    "bookSection": "chapter",
    "case": "legal_case",
    "statute": "legislation",
    "bill": "bill",
}
_KINDS |= {"preprint": "article", **{kind: kind for kind in ("book", "thesis", "report", "webpage")}}
_FIELDS = {
    "title": "title caseName nameOfAct subject",
    "date": "date dateDecided dateEnacted issueDate",
    "venue": "publicationTitle proceedingsTitle bookTitle websiteTitle blogTitle encyclopediaTitle "
    "dictionaryTitle forumTitle programTitle reporter code",
    "publisher": "publisher university institution repository company distributor label network studio",
    "volume": "volume reporterVolume codeNumber codeVolume",
    "issue": "issue",
    "pages": "pages firstPage codePages",
    "court": "court",
    "url": "url",
    "arxiv": "archiveID arXiv",
    "doi": "DOI",
    "key": "citationKey CitationKey",
}
_AUTHORS = (
    "author artist cartographer creator director interviewee inventor performer podcaster presenter "
    "programmer sponsor editor"
)
"""Each kind of item has one role that it is cited by. A counsel, a recipient or a translator is none."""
_CLEARED = 1
"""The flag of a retraction that the user dismissed, as for a paper that was retracted and replaced."""
_IN_EXTRA = re.compile(r"^(DOI|Citation Key|arXiv): *(\S+)", re.MULTILINE)
_ATTACHMENTS = """
    SELECT key, path, coalesce(parentItemID, itemID), parentItemID IS NOT NULL
    FROM itemAttachments JOIN items USING (itemID)
    WHERE path IS NOT NULL AND linkMode IN (0, 1, 2)
        AND itemID NOT IN (SELECT itemID FROM deletedItems)
        AND coalesce(parentItemID, itemID) NOT IN (SELECT itemID FROM deletedItems)
"""
"""Modes 0 and 1 are stored files, 2 a linked file, 3 a web link and 4 a picture in a note."""


class Attachment(Struct, frozen=True):
    key: str
    path: str
    """"storage:NAME", "attachments:PATH" below Zotero's base directory, or a full path."""
    reference: Reference | None
    collections: tuple[str, ...]


class Contents(Struct, frozen=True):
    stamps: tuple[Stamp | None, ...]
    version: int
    attachments: tuple[Attachment, ...]
    collections: tuple[str, ...]
    """Each with its parents: "Thesis/Chapter 2"."""


def current(database: Path, known: Contents | None) -> Contents:
    """`known` itself while the database is unchanged."""
    cache = home.cache_folder() / "zotero" / records.short_hash(str(database))
    stamps = _stamps(database)
    known = known or records.load(cache, Contents)
    if known and (known.stamps, known.version) == (stamps, readers.VERSION):
        return known
    try:
        contents = _from_a_copy(database, cache.parent)
    except (OSError, sqlite3.Error) as error:
        raise UsageError(
            f"Cannot read the Zotero library {database}: {error}. Open it in Zotero 5 or later, "
            f"or give {database.parent / 'storage'} as --folder."
        ) from error
    with suppress(OSError):
        records.save(cache, contents)
    return contents


def _stamps(database: Path) -> tuple[Stamp | None, ...]:
    def stamp(path: Path) -> Stamp | None:
        with suppress(OSError):
            return stamp_of(path.stat())
        return None

    return tuple(stamp(Path(f"{database}{ending}")) for ending in _ENDINGS)


def _from_a_copy(database: Path, scratch: Path) -> Contents:
    records.make_private_folder(scratch)
    for _ in range(_TRIES):
        with TemporaryDirectory(dir=scratch) as folder:
            stamps = _stamps(database)
            for ending, stamp in zip(_ENDINGS, stamps, strict=True):
                if stamp:
                    settle(stamp)
                    with suppress(FileNotFoundError):
                        shutil.copyfile(f"{database}{ending}", f"{folder}/copy{ending}")
            if stamps == _stamps(database):
                with closing(sqlite3.connect(f"{folder}/copy")) as connection:
                    return _contents(connection, stamps)
    raise OSError("it keeps changing, as it does while Zotero syncs")


def _contents(connection: sqlite3.Connection, stamps: tuple[Stamp | None, ...]) -> Contents:
    references, names = _references(connection), _collections(connection)
    filed: defaultdict[int, list[str]] = defaultdict(list)
    for collection, item in connection.execute("SELECT collectionID, itemID FROM collectionItems"):
        filed[item] += [names[collection]] if collection in names else []
    attachments = tuple(
        Attachment(key, str(path), references.get(item) if has_parent else None, tuple(filed[item]))
        for key, path, item, has_parent in connection.execute(_ATTACHMENTS)
    )
    return Contents(stamps, readers.VERSION, attachments, tuple(sorted(set(names.values()))))


def _references(connection: sqlite3.Connection) -> dict[int, Reference]:
    with_files = "WHERE itemID IN (SELECT parentItemID FROM itemAttachments)"
    fields: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for item, name, value in connection.execute(
        "SELECT itemID, fieldName, value FROM itemData JOIN fields USING (fieldID) "
        f"JOIN itemDataValues USING (valueID) {with_files} AND fieldName != 'abstractNote'"
    ):
        fields[item][name] = str(value)
    people: defaultdict[int, dict[str, list[Author]]] = defaultdict(dict)
    for item, role, family, given in connection.execute(
        "SELECT itemID, creatorType, lastName, firstName FROM itemCreators JOIN creators USING (creatorID) "
        f"JOIN creatorTypes USING (creatorTypeID) {with_files} ORDER BY orderIndex"
    ):
        people[item].setdefault(role, []).append(Author(family or "", given or ""))
    retracted = {row["itemID"] for row in _rows(connection, "retractedItems") if row.get("flag") != _CLEARED}
    kinds = connection.execute(
        f"SELECT itemID, typeName FROM items JOIN itemTypes USING (itemTypeID) {with_files}"
    )
    return {
        item: replace(_reference(kind, fields[item], people[item]), retracted=item in retracted)
        for item, kind in kinds
        if fields[item]
    }


def _reference(kind: str, fields: dict[str, str], people: dict[str, list[Author]]) -> Reference:
    extra = {name.replace(" ", ""): value for name, value in _IN_EXTRA.findall(fields.get("extra", ""))}
    fields = extra | {"arXiv": f"arXiv:{extra.get('arXiv')}"} | fields
    chosen = {
        ours: next(filter(None, map(fields.get, theirs.split())), "") for ours, theirs in _FIELDS.items()
    }
    authors = next(filter(None, map(people.get, _AUTHORS.split())), [])
    return reference_of(authors, **chosen, kind=_KINDS.get(kind, ""))


def _collections(connection: sqlite3.Connection) -> dict[int, str]:
    """The path of each that is not in the trash, itself or through a parent."""
    trashed = {row["collectionID"] for row in _rows(connection, "deletedCollections")}
    children = defaultdict(list)
    for key, name, parent in connection.execute(
        "SELECT collectionID, collectionName, parentCollectionID FROM collections"
    ):
        children[parent].append((key, name))
    paths: dict[int, str] = {}
    pending: list[tuple[int | None, str]] = [(None, "")]
    while pending:
        parent, prefix = pending.pop()
        for key, name in children[parent]:
            if key not in trashed:
                paths[key] = f"{prefix}{name}"
                pending.append((key, f"{paths[key]}/"))
    return paths


def _rows(connection: sqlite3.Connection, table: str) -> Iterator[dict[str, int]]:
    """Of a table that early versions of Zotero lack, or have with fewer columns."""
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
        rows = connection.execute(f"SELECT * FROM {table}")
        yield from (dict(zip((column[0] for column in rows.description), row, strict=True)) for row in rows)
