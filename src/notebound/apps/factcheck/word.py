"""A Word file with a real comment on each doubtful sentence.

A Word draft is copied. Runs are only cut where a sentence starts or ends, so text and formatting stay.
Any other draft is set anew as plain paragraphs.
"""

import copy
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

import docx
from docx.oxml.ns import qn
from docx.text.run import Run

from notebound.apps.factcheck.layout import blocks
from notebound.apps.factcheck.results import DOUBTFUL, LABELS, CheckedClaim, Results
from notebound.apps.factcheck.text import evidence_of
from notebound.apps.report.word_footnotes import storable
from notebound.documents.library.own_files import FACT_CHECKED
from notebound.errors import NoteboundError

AUTHOR = "notebound"
_UNSEEN = {
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_EDGE = 24
"""So many letters find a sentence's start or end, where the reader has put something of its own inside it."""


class _Letter(NamedTuple):
    text: Any
    """The w:t that holds it."""
    offset: int


def as_docx(checked: Results) -> bytes:
    document = _copy_of(checked) or _set_anew(checked)
    letters = list(_letters(document))
    if not letters:
        raise NoteboundError(f"{checked.draft} has no text of its own to comment on. Write .html instead.")
    spelt = "".join(letter.text.text[letter.offset] for letter in letters)
    placed, position = [], 0
    for claim in checked:
        span = _find(claim, spelt, position)
        position = span[1] if span else position
        if claim.verdict in DOUBTFUL:
            placed.append((claim, span))
    # Cutting from the end leaves the earlier offsets as they are.
    for claim, span in sorted(placed, key=lambda each: each[1] or (0, 0), reverse=True):
        start, end = span or _footnote_or_top(checked, claim, spelt)
        last = _cut(letters[end - 1].text, _past_punctuation(letters[end - 1]))[0]
        _, first = _cut(letters[start].text, letters[start].offset)
        runs = [first, first if letters[start].text is letters[end - 1].text else last]
        about = [] if span else [f'On "{" ".join(claim.text.split())}"']
        _comment(document, runs, f"{LABELS[claim.verdict]}. ", [claim.reason, *about, *evidence_of(claim)])
    top = letters[0].text.getparent()
    _comment(document, [top, top], f"{checked.tally}. ", ["", *checked.caveats, FACT_CHECKED])
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _copy_of(checked: Results) -> Any:
    data = checked.draft.read_bytes() if checked.draft.suffix.lower() == ".docx" else b""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return None
    try:
        document = docx.Document(io.BytesIO(data))
    except (KeyError, ValueError) as error:
        raise NoteboundError(
            f"{checked.draft} cannot take comments. Save it again as a Word Document, or write .html instead."
        ) from error
    _drop_our_comments(document)
    return document


def _drop_our_comments(document: Any) -> None:
    """Those of an earlier check, on a copy that was edited since."""
    for comment in [comment for comment in document.comments if comment.author == AUTHOR]:
        marks = "|".join(
            f'.//w:comment{kind}[@w:id="{comment.comment_id}"]'
            for kind in ("RangeStart", "RangeEnd", "Reference")
        )
        for element in [*document.element.xpath(marks), comment._comment_elm]:
            element.getparent().remove(element)


def _set_anew(checked: Results) -> Any:
    document: Any = docx.Document()
    document.core_properties.author, document.core_properties.comments = AUTHOR, ""
    for block in blocks(checked):
        text = storable(" ".join("".join(text for text, _ in block.pieces).split()))
        document.add_paragraph(text, f"Heading {min(block.level, 4)}" if block.level else None)
    return document


def _letters(document: Any) -> Iterator[_Letter]:
    for text in document.element.body.iter(qn("w:t")):
        if not any(parent.tag in _UNSEEN for parent in text.iterancestors()):
            yield from (_Letter(text, at) for at, sign in enumerate(text.text or "") if sign.isalnum())


def _find(claim: CheckedClaim, spelt: str, position: int) -> tuple[int, int] | None:
    """By its letters and digits, without the marks of footnotes, which Word numbers by itself."""
    wanted = _spelling(claim.text)
    if not wanted:
        return None
    if (start := spelt.find(wanted, position)) >= 0:
        return start, start + len(wanted)
    start = spelt.find(wanted[:_EDGE], position)
    end = spelt.find(wanted[-_EDGE:], start, start + 2 * len(wanted)) if start >= 0 else -1
    return (start, end + len(wanted[-_EDGE:])) if end >= 0 else None


def _footnote_or_top(checked: Results, claim: CheckedClaim, spelt: str) -> tuple[int, int]:
    """A footnote's comment goes on the word before its mark."""
    text = checked.document.text
    number = checked.document.place(claim.start).part.rpartition("note ")[2]
    before = _spelling(text.partition(f"[{number}]")[0][-4 * _EDGE :])[-_EDGE:] if number.isdigit() else ""
    end = spelt.find(before) + len(before) if before and before in spelt else 1
    return end - 1, end


def _spelling(text: str) -> str:
    return "".join(filter(str.isalnum, re.sub(r"\[\d+\]", "", text)))


def _past_punctuation(letter: _Letter) -> int:
    text, end = letter.text.text, letter.offset + 1
    while end < len(text) and unicodedata.category(text[end]) in ("Po", "Pe", "Pf"):
        end += 1
    return end


def _cut(text: Any, offset: int) -> tuple[Any, Any]:
    """The runs that end and that start at this offset of a w:t: one run, if there is nothing to cut."""
    run = text.getparent()
    if not 0 < offset < len(text.text):
        return run, run
    rest, at = copy.deepcopy(run), run.index(text)
    for child in list(run)[at + 1 :]:
        run.remove(child)
    moved = rest[at]
    for child in list(rest)[:at]:
        if child.tag != qn("w:rPr"):
            rest.remove(child)
    text.text, moved.text = text.text[:offset], text.text[offset:]
    for each in (text, moved):
        each.set(qn("xml:space"), "preserve")
    run.addnext(rest)
    return run, rest


def _comment(document: Any, runs: list[Any], opening: str, lines: list[str]) -> None:
    comment = document.add_comment([Run(run, document) for run in runs], author=AUTHOR, initials="nb")
    comment._comment_elm.attrib.pop(qn("w:date"), None)  # So that the same check gives the same file.
    paragraph = comment.paragraphs[0]
    paragraph.add_run(opening).bold = True
    paragraph.add_run(storable(lines[0]))
    for line in lines[1:]:
        comment.add_paragraph(storable(line))
