"""The cited works as BibTeX, in UTF-8. An entry that came from the user's own file stays as it was typed."""

import re

from notebound.apps.report.report import Report
from notebound.apps.report.works import address_of, kind_of
from notebound.documents.library.works import EXPORTED
from notebound.documents.text.reference import BIBTEX_TYPES, Author, Reference
from notebound.errors import UsageError

_SPELT = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPELT |= {sign: f"\\{sign}" for sign in "&%$#_"}
_ESCAPED = str.maketrans(_SPELT | {"{": r"\{", "}": r"\}"})
_BALANCED = str.maketrans(_SPELT | {"{": r"\{\vphantom{\}}", "}": r"\vphantom{\{}\}"})
_PUBLISHERS = {"phdthesis": "school", "techreport": "institution"}


def as_bibtex(report: Report) -> str:
    if not report.works.by_key:
        raise UsageError(
            "This session cites no paper, so there is no .bib to write. "
            "Put a .bib, RIS or CSL-JSON file that lists its sources in the folder."
        )
    return "\n".join([f"{EXPORTED}\n", *(_entry(key, each) for key, each in report.works.by_key.items())])


def _entry(key: str, reference: Reference) -> str:
    fields = dict(reference.bibtex) or _fields(reference)
    if reference.notice:
        fields["note"] = reference.notice.capitalize()
    kind = fields.pop("@")
    lines = "".join(f"  {name} = {_enclosed(name, value)},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}\n"


def _fields(reference: Reference) -> dict[str, str]:
    kind = BIBTEX_TYPES.get(kind_of(reference), "misc")
    venue = {"article": "journal", "misc": "howpublished"}.get(kind, "booktitle")
    return {
        "@": kind,
        "author": " and ".join([*map(_name, reference.authors), *["others"] * reference.more_authors]),
        "title": _with_its_capitals(reference.title),
        venue: _tex(reference.venue),
        "year": str(reference.year or ""),
        "volume": _tex(reference.volume),
        "number": _tex(reference.issue),
        "pages": re.sub(r" ?[-–]+ ?", "--", _tex(reference.pages)),
        _PUBLISHERS.get(kind, "publisher"): _tex(reference.publisher),
        "note": _tex(reference.court),
        "doi": _address(reference.doi),
        "eprint": _address(reference.arxiv),
        "archiveprefix": "arXiv" * bool(reference.arxiv),
        "url": _address(address_of(reference)),
    }


def _enclosed(name: str, value: str) -> str:
    """A month's short name is a macro."""
    return value if name == "month" and re.fullmatch("[a-z]{3}", value) else f"{{{value}}}"


def _name(author: Author) -> str:
    family, given = (
        f"{{{_tex(part)}}}" if re.search(r",|\band\b", part) else _tex(part)
        for part in (author.family, author.given)
    )
    return f"{family}, {given}" if given else f"{{{_tex(author.family)}}}"


def _with_its_capitals(title: str) -> str:
    """A style may lower any capital that braces do not guard, and nothing tells a name from a word here."""
    return " ".join(
        f"{{{_tex(word)}}}" if word[not at :] != word[not at :].lower() else _tex(word)
        for at, word in enumerate(title.split())
    )


def _tex(text: str) -> str:
    """BibTeX counts braces even where they are escaped, so a lone one gets a partner that does not print."""
    is_paired = not re.search("[{}]", re.sub(r"\{[^{}\s]*\}", "", text))
    return " ".join(text.split()).translate(_ESCAPED if is_paired else _BALANCED)


def _address(text: str) -> str:
    return re.sub(r"[{}\\\s]", lambda sign: f"%{ord(sign[0]):02X}", text)
