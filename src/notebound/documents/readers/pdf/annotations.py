"""What was added to a PDF's page and is no part of its text: a form's values, typed words and comments."""

import ctypes
from collections.abc import Callable

import pypdfium2 as pdfium
from pypdfium2 import raw

from notebound.documents.readers.pdf.lines import Box, Lines

_TYPED = "[typed on the page: "
_SAY_NOTHING = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


def added_lines(page: pdfium.PdfPage) -> dict[str, raw.FS_RECTF]:
    """Each with its place on the page."""
    found = {}
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if line := _line(page, annotation):
            found[line] = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, found[line])
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def answers(added: dict[str, raw.FS_RECTF], lines: Lines) -> dict[str, int]:
    """What was typed beside a label or on a blank, each with the offset at which that line ends."""
    found = {}
    for words, at in added.items():
        box = Box(0, 0, at.left, at.right, min(at.bottom, at.top), abs(at.top - at.bottom))
        beside = [line for line in lines.all if line.left < box.left and line.is_level_with(box)]
        if words.startswith(_TYPED) and len(beside) == 1 and lines.text[beside[0].end - 1] in ":?_":
            found[words] = beside[0].end - 1
    return found


def _line(page: pdfium.PdfPage, annotation: object) -> str:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_WIDGET:
        return _field(page.formenv, annotation) if page.formenv else ""
    if kind in _SAY_NOTHING or raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    if not (words := _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")):
        return ""
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return f"{_TYPED}{words}]"
    author = _string(raw.FPDFAnnot_GetStringValue, annotation, b"T")
    return f"[comment by {author}: {words}]" if author else f"[comment: {words}]"


def _field(form: object, field: object) -> str:
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, field)
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, field)
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, field)
    return "" if value in ("", "Off") else f"{name}: {value}"


def _string(getter: Callable[..., int], *subject: object) -> str:
    size = getter(*subject, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*subject, buffer, size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
