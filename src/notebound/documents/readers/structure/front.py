"""What a document's first page says it is. What it does not say plainly is left out."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from notebound.documents.readers.structure import dates, names
from notebound.documents.readers.structure.marks import Look, Spans, is_title_case, letters
from notebound.documents.text.document import Document

_FIRST_PAGE = 5000
_KINDS = "Agreement|Contract|Lease|Licen[cs]e|Deed|Amendment|Addendum|Indenture|Memorandum of Understanding"
_ANY_KIND = re.compile(_KINDS.lower())
_AGREEMENT_IN_CAPITALS = re.compile(rf"(?<![\w-])(?:[A-Z][A-Z&/-]*,? ){{1,8}}(?:{_KINDS.upper()})\b")
_AGREEMENT_LINE = re.compile(rf"^[ #*]*((?:[\w&/-]+,? ){{1,8}}(?:{_KINDS}))[ *]*$", re.MULTILINE)
_AGREEMENT_ITSELF = re.compile(
    rf"\b(?:This|THIS)\s+((?:(?:[A-Z][\w&/-]*|and|of)\s+){{0,8}}?(?i:{_KINDS})(?i:\s+agreement)?)\b"
)
_FORM = re.compile(r"^[_ ]*(?:FORM|Form) (\d{1,2}-[A-Z]{1,2}(?:/A)?|[SF]-\d)\b", re.MULTILINE)
_REGISTRANT = re.compile(
    r"^(.+)[\n_]+\(exact name of|^commission file n.*\n+(.+)", re.MULTILINE | re.IGNORECASE
)
_PERIOD = re.compile(
    r"for\sthe (?:fiscal year|quarterly period) ended:?\s+\w+\s+\d+\s?,\s+\d{4}", re.IGNORECASE
)
_LABEL = re.compile(
    r"\W*+(?:\d+\W*+)?(?:(?:exhibit|page) \S++|draft|confidential|execution \w+)?\W*", re.IGNORECASE
)
_GENRE = re.compile(r"(?i)(?:original |research |review |case ){1,2}(?:article|paper|report|research)")
_LINE = re.compile(r"\S.*")
_LARGER = 1.15


def described(document: Document, looks: Mapping[int, Look]) -> Document:
    """With its title, date, authors and parties. What the format itself states comes first."""
    second_page = next((part.start for part in document.parts if part.page and part.page > 1), _FIRST_PAGE)
    page = document.text[: min(second_page, _FIRST_PAGE)]
    if filing := _filing(page):
        return replace(
            document, title=filing[0], authors=filing[1:] if filing[1] else (), date=dates.own_date(page)
        )
    opening = document.text[:_FIRST_PAGE]
    agreement = _agreement(opening)
    title = _title(document, page, looks, agreement)
    parties = names.parties(opening) if agreement else ()
    return replace(
        document,
        title=title,
        date=document.date or (agreement and dates.agreed(opening)) or dates.own_date(page),
        authors=document.authors or (() if parties else names.authors(page, title)),
        parties=document.parties or parties,
    )


def _title(document: Document, page: str, looks: Mapping[int, Look], agreement: str) -> str:
    """A PDF's stated title is often that of a template or a file, so what is printed outranks it."""
    stated, largest = document.title, _largest(page, looks) if looks else ""
    if stated and (not largest or (letters(stated) in letters(page) and len(stated) > len(largest) / 2)):
        return stated
    return agreement or largest or _first_line(document, page)


def _filing(page: str) -> tuple[str, str] | None:
    """The cover of a filing with the SEC has no title, but names the form, the company and the period."""
    page = page.replace("\xa0", " ")
    form = _FORM.search(page) if "COMMISSION" in page else None
    if not form or not (found := list(_REGISTRANT.finditer(page))):
        return None
    exact = next((name[1] for name in found if name[1]), None)
    company, period = (exact or found[0][2]).strip("_ "), _PERIOD.search(page)
    # The company's name may be only a logo.
    company = "" if company.lower().startswith(("commission file", "(exact")) else company
    return " ".join(f"{company} Form {form[1]} {'for' + period[0][3:] if period else ''}".split()), company


def _agreement(opening: str) -> str:
    """Its name, if it calls itself an agreement or is headed as one."""
    if not _ANY_KIND.search(opening[:2000].lower()):
        return ""
    itself = _AGREEMENT_ITSELF.search(opening, 0, 2000)
    above = opening[: itself.start() if itself else 200]
    own_name = " ".join(itself[1].split()) if itself else ""
    if " " in own_name and letters(own_name) in letters(above):
        return own_name
    if (line := _AGREEMENT_LINE.search(above)) and is_title_case(line[1]):
        return line[1]
    capitals = _AGREEMENT_IN_CAPITALS.search(above)
    return capitals[0] if capitals else own_name if " " in own_name else ""


def _largest(page: str, looks: Mapping[int, Look]) -> str:
    """The lines in the largest type that make several words, which a logo or a drop capital does not."""
    runs: list[tuple[float, list[str]]] = []
    before = None
    for line in _LINE.finditer(page):
        size = 0 if _GENRE.fullmatch(line[0]) else looks.get(line.start(), Look()).size
        if size != before:
            runs.append((size, []))
        runs[-1][1].append(line[0])
        before = size
    titles = [(size, " ".join(lines)) for size, lines in runs if size >= _LARGER and len(lines) <= 6]
    worded = [(size, title) for size, title in titles if len(re.findall(r"[^\W\d]{3,}", title)) > 1]
    return max(worded, key=lambda run: run[0])[1] if worded else ""


def _first_line(document: Document, page: str) -> str:
    """If it stands apart and is no sentence, date, greeting or field."""
    never = Spans(document.furniture)
    for line in _LINE.finditer(page):
        words = " ".join(line[0].split())
        if _LABEL.fullmatch(words) or line.start() in never:
            continue
        is_apart = page.startswith("\n\n", line.end()) and bool(page[line.end() :].strip())
        is_plain = (
            words[0].isalpha() and not words[0].islower() and words[-1] not in ".,:;!。" and len(words) < 100
        )
        is_other = (
            document.table_at(line.start()) or dates.own_date(words) or re.match(r"\w+: |Dear |Hi ", words)
        )
        return words if is_apart and is_plain and not is_other else ""
    return ""
