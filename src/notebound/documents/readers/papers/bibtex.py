"""The works in a BibTeX or BibLaTeX file."""

import re
from collections.abc import Iterator

from bibtexparser.middlewares.names import split_multiple_persons_names
from msgspec.structs import replace

from notebound.documents.readers.papers.entries import BibEntry, entries
from notebound.documents.readers.papers.fields import reference_of
from notebound.documents.readers.papers.tex import as_printed, with_signs_escaped
from notebound.documents.text.reference import BIBTEX_TYPES, Author, Work

_KINDS = {name: kind for kind, name in BIBTEX_TYPES.items()}
_KINDS |= {"conference": "paper-conference", "inbook": "chapter", "online": "webpage", "report": "report"}
_KINDS |= dict.fromkeys(["mastersthesis", "thesis"], "thesis")
_HANDED_ON = re.compile(
    "author|editor|translator|(?:sub|book|journal)?title|journal|year|month|date|volume|number|issue|pages|eid"
    "|chapter|edition|series|publisher|institution|school|organization|address|location|howpublished|type"
    "|doi|url|is[bs]n|eprint(?:type|class)?|archiveprefix|primaryclass"
)
"""Not the user's comments, keywords and paths."""
_SEPARATOR = re.compile(r"(?<!\\);")
_DESCRIBED = re.compile(r"(?:(?:\\.|[^:\\])*+:|(?=.*\\:))(.+)(?<!\\):[\w /.+-]*+")
_DOWNLOADED_FROM = re.compile(r"(?<!\\)(:[\w /.+-]*+):(?:https?|ftp)\\?://.*")
_GROUP = re.compile(r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}")


def works(text: str) -> Iterator[Work]:
    listed = [
        (entry, {name: " ".join(value.split()) for name, value in entry.fields})
        for entry in entries(re.sub(r"\r\n?", "\n", text))
        if isinstance(entry, BibEntry)
    ]
    by_key = {entry.key.lower(): fields for entry, fields in listed if entry.key}
    for entry, fields in listed:
        if parent := by_key.get(fields.get("crossref", "").lower()):
            inherited = {name: value for name, value in parent.items() if name not in ("doi", "file", "url")}
            fields = {"booktitle": inherited.pop("title", ""), **inherited, **fields}
        yield _work(entry, fields)


def _work(entry: BibEntry, fields: dict[str, str]) -> Work:
    def first(*names: str) -> str:
        return next((as_printed(name, fields[name]) for name in names if fields.get(name)), "")

    names = split_multiple_persons_names(fields.get("author") or fields.get("editor", ""))
    reference = reference_of(
        (_author(name) for name in names if name != "others"),
        title=": ".join(filter(None, [first("title"), first("subtitle")])),
        date=first("year", "date"),
        venue=first("journal", "journaltitle", "booktitle"),
        volume=first("volume"),
        issue=first("number", "issue"),
        pages=first("pages", "eid"),
        publisher=first("publisher", "institution", "school"),
        doi=first("doi"),
        arxiv=f"arXiv:{first('eprint')}" * ("arxiv" in first("archiveprefix", "eprinttype").lower()),
        url=first("url"),
        key=entry.key,
        kind=_KINDS.get(entry.kind.lower(), ""),
    )
    typed = {
        name: with_signs_escaped(name, value) for name, value in fields.items() if _HANDED_ON.fullmatch(name)
    }
    reference = replace(reference, more_authors="others" in names, bibtex=(("@", entry.kind), *typed.items()))
    return Work(reference, tuple(_paths(fields.get("file") or fields.get("pdf", ""))))


def _author(name: str) -> Author:
    """What braces hold is one word, as an organisation's name is."""
    held = _GROUP.sub(lambda group: group[0].replace(" ", "\ue000").replace(",", "\ue001"), name)
    held = re.sub(r"(\\[A-Za-z]+)\ue000", r"\1 ", held)
    author = Author.parse(as_printed("author", held))
    freed = str.maketrans("\ue000\ue001", " ,")
    return Author(author.family.translate(freed), author.given.translate(freed))


def _paths(field: str) -> Iterator[str]:
    """Each is "description:path:type" or only a path. JabRef may add a URL, and Mendeley has TeX accents."""
    for attachment in filter(None, _SEPARATOR.split(field.replace("$\\backslash$", "\\"))):
        parts = _DESCRIBED.fullmatch(_DOWNLOADED_FROM.sub(r"\1", attachment))
        path = re.sub(r"\\([:;\\])", r"\1", parts[1] if parts else attachment)
        yield re.sub(r"\{\\(?:[^{}]|\{[^{}]*\})*\}", lambda tex: as_printed("", tex[0]), path).strip()
