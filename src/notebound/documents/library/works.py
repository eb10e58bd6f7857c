"""Finds the bibliographies among the documents. Each is parsed once, for as long as it stays the same."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from msgspec import Struct

from notebound.documents import readers
from notebound.documents.library import records
from notebound.documents.library.folder import Listing
from notebound.documents.library.stamps import Stamp, settle, size_of
from notebound.documents.readers import limits
from notebound.documents.readers.encoding import decode
from notebound.documents.text.reference import Work

EXPORTED = "% The works cited in a report by notebound."
"""How a .bib of our own begins. It repeats what was known when it was written, so it is passed over."""
_FORMATS = {".bib": "bibtex", ".bibtex": "bibtex", ".ris": "ris", ".json": "csl"}
_HEAD_BYTES = 65_536


class _Parsed(Struct, frozen=True):
    version: int
    files: dict[str, tuple[Stamp, tuple[Work, ...]]]


def listed_works(listing: Listing, derived: Path) -> dict[str, tuple[Work, ...]]:
    """By the path of the file that lists them."""
    endings, cache = tuple(_FORMATS), derived / "works"
    stamps = {
        path: listing.stamps[source]
        for source, path in listing.paths.items()
        if path.lower().endswith(endings)
    }
    if not stamps:
        return listing.works
    saved = records.load(cache, _Parsed)
    known = saved.files if saved and saved.version == readers.VERSION else {}
    files = {}
    for path, stamp in sorted(stamps.items()):
        with suppress(OSError):
            is_known = path in known and known[path][0] == stamp
            files[path] = known[path] if is_known else (stamp, _parse(Path(path), stamp))
    if files != known:
        with suppress(OSError):
            records.save(cache, _Parsed(readers.VERSION, files))
    return listing.works | {path: works for path, (_, works) in files.items() if works}


def forget(paths: Iterable[Path], derived: Path) -> None:
    if any(path.suffix.lower() in _FORMATS for path in paths):
        (derived / "works").unlink(missing_ok=True)


def _parse(path: Path, stamp: Stamp) -> tuple[Work, ...]:
    """What cannot be read here is reported as a document that cannot be."""
    settle(stamp)
    kind = _FORMATS[path.suffix.lower()]
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"")
    is_other_json = kind == "csl" and not (b'"family"' in head or b'"date-parts"' in head)
    if is_other_json or head.startswith(EXPORTED.encode()) or size_of(stamp) > limits.TEXT_BYTES:
        return ()
    data, parser = path.read_bytes(), import_module(f"notebound.documents.readers.papers.{kind}")
    try:
        return tuple(parser.works(decode(data)))
    except Exception:  # Parsers raise every kind of error, and none may cost more than the file.
        return ()
