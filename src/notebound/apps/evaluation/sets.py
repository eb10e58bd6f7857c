"""A question set: a folder with `questions.jsonl`, and `corpus.jsonl`, `documents/` or `pdfs/`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from notebound.apps.batch.questions import json_items, read_text
from notebound.documents.library.records import make_private_folder, short_hash
from notebound.errors import StorageError, UsageError

T = TypeVar("T")


class GoldSpan(Struct, frozen=True):
    doc: str | int
    page: int | None = None


class Case(Struct, frozen=True):
    """A question, with what a good answer holds and cites."""

    question: Annotated[str, Meta(pattern=r"\S")]
    id: str | int | None = None
    answers: list[str] = []
    answerable: bool = True
    gold_docs: list[str | int] = []
    gold_spans: list[GoldSpan] = []
    follows: str | int | None = None
    """The id of the question before, where this one is its follow-up."""
    evidence: list[str] = []
    """Passages that answer, where there is no short answer."""
    scope: list[str] = []
    """The only documents to look in, named as in `gold_docs`."""


class _Credit(Struct, frozen=True):
    documents: str = ""
    """Another set's folder, if it has none of its own."""


class _Entry(Struct, frozen=True):
    id: str | int
    text: str
    title: str = ""


@dataclass(frozen=True)
class QuestionSet:
    name: str
    cases: list[Case]
    folder: Path
    """Of the documents."""
    sources: dict[str, str]
    """The source that each name in `gold_docs` and `gold_spans` stands for."""
    texts: dict[str, str]
    """By source. Empty unless the set came as `corpus.jsonl`."""


def load_set(path: Path, scratch: Path, limit: int | None = None) -> QuestionSet:
    """A corpus is written out under `scratch`, a Markdown file for each document."""
    if not (path / "questions.jsonl").is_file():
        raise UsageError(f"{path} is not a question set: it has no questions.jsonl.")
    cases = _records(path / "questions.jsonl", Case)[:limit]
    if not cases:
        raise UsageError(f"{path / 'questions.jsonl'} holds no questions.")
    folder = next((path / name for name in ("documents", "pdfs") if (path / name).is_dir()), None)
    if not folder and (path / "credit.json").is_file():
        lent = msgspec.json.decode((path / "credit.json").read_bytes(), type=_Credit).documents
        folder = (path / lent).resolve() if lent else None
    texts: dict[str, str] = {}
    if folder:
        sources = _named_files(folder)
    elif (path / "corpus.jsonl").is_file():
        entries = _records(path / "corpus.jsonl", _Entry)
        sources = {str(entry.id): _file_name(str(entry.id)) for entry in entries}
        texts = {sources[str(e.id)]: (f"# {e.title}\n\n" if e.title else "") + f"{e.text}\n" for e in entries}
        folder = _lay_out(texts, scratch / f"corpus-{short_hash(ascii(texts))}")
    else:
        raise UsageError(f"{path} has no documents. Add corpus.jsonl, documents/ or pdfs/.")
    for case in cases:
        named = [*case.gold_docs, *(span.doc for span in case.gold_spans)] if case.answerable else []
        if unknown := [name for name in named if str(name) not in sources]:
            raise UsageError(
                f"The question {case.question!r} in {path} names the gold document {unknown[0]!r}, "
                "which is not exactly one of the set's. Give its id, or its path inside the documents."
            )
    return QuestionSet(path.name, cases, folder, sources, texts)


def _records(path: Path, kind: type[T]) -> list[T]:
    records = []
    for where, item in json_items(path, read_text(path)):
        try:
            records.append(msgspec.convert(item, kind))
        except msgspec.ValidationError as error:
            raise UsageError(f"{path}, {where}, is wrong: {str(error).replace('$.', '')}.") from error
    return records


def _file_name(name: str) -> str:
    """It neither leads out of the folder nor is hidden."""
    return re.sub(r'[\x00-\x1f"%*/:<>?\\|]|^[.~]', lambda sign: f"%{ord(sign[0]):02X}", name) + ".md"


def _named_files(folder: Path) -> dict[str, str]:
    """A file goes by its path, and without its ending where no other file shares the rest."""
    paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    bare: dict[str, list[str]] = {}
    for path in paths:
        bare.setdefault(str(PurePosixPath(path).with_suffix("")), []).append(path)
    return {name: same[0] for name, same in bare.items() if len(same) == 1} | {path: path for path in paths}


def _lay_out(texts: dict[str, str], folder: Path) -> Path:
    """A file that is already right is left alone, so that its index stays valid."""
    try:
        make_private_folder(folder)
        os.utime(folder)  # It expires like the rest of the cache.
        for name, text in texts.items():
            path, content = folder / name, text.encode(errors="replace")
            if not path.is_file() or path.read_bytes() != content:
                path.write_bytes(content)
    except OSError as error:
        raise StorageError(f"Cannot write the set's documents to {folder}: {error}.") from error
    return folder
