"""A report as a Word document, with real headings, lists, tables and footnotes."""

import io
from typing import Any

import docx
from docx.shared import Cm, Pt, RGBColor
from markdown_it.tree import SyntaxTreeNode

from notebound.apps.report.prose import Held, Prose
from notebound.apps.report.report import Report, Section
from notebound.apps.report.word_footnotes import Footnotes, storable
from notebound.evidence.pieces import Doubt, Verbatim

_EMPHASIS = {"strong": "bold", "em": "italic", "s": "strike"}
_DEEPEST_LIST = 3
_WARNING = RGBColor(0xA3, 0x26, 0x1B)
_CODE_FONT = "Courier New"


def as_docx(report: Report) -> bytes:
    document: Any = docx.Document()
    properties = document.core_properties
    properties.title = storable(report.sections[0].outcome.question)[:250]
    properties.author, properties.comments = "notebound", ""
    document.styles["Normal"].font.name = "Calibri"
    document.sections[0].left_margin = document.sections[0].right_margin = Cm(2.5)
    footnotes = Footnotes(document)
    for section in report.sections:
        _Writer(document, section, footnotes).write()
    unread = {name: [f"{f.source}: {f.reason}" for f in files] for name, files in report.unread.items()}
    for heading, lines in (unread | {"Notes": report.notes}).items():
        if lines:
            document.add_heading(heading, 2)
        for line in lines:
            document.add_paragraph(storable(line), "List Bullet")
    about = f"Written by notebound {report.origin}."
    is_cited = any(section.footnotes for section in report.sections)
    _aside(document, about + f" The sources were looked at again on {report.checked}." * is_cited)
    if report.bibliography:
        document.add_heading("References", 2)
    for entry in report.bibliography:
        paragraph = document.add_paragraph()
        for run in entry:
            font = paragraph.add_run(storable(run.text)).font
            font.italic, font.bold = run.italic, run.bold
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


class _Writer:
    def __init__(self, document: Any, section: Section, footnotes: Footnotes) -> None:
        self._document, self._section, self._footnotes = document, section, footnotes
        self._prose = Prose(section.lines)

    def write(self) -> None:
        document, section, outcome = self._document, self._section, self._section.outcome
        document.add_heading(storable(outcome.question), 1)
        for said in outcome.steering:
            document.add_paragraph(storable(f"The user added: {said}"))
        if not section.is_memo:
            status = document.add_paragraph()
            _bold(status, f"{section.status}.", is_warning=not outcome.sure)
            status.add_run(storable(f" {outcome.remark}".rstrip()))
        self._blocks(SyntaxTreeNode(self._prose.tokens))
        for written, footnotes in section.sums:
            paragraph = document.add_paragraph(storable(f"Calculated: {written}"))
            for footnote in footnotes:
                self._footnotes.cite(paragraph, footnote)
        if outcome.unverified:
            document.add_heading("Unverified", 2)
            for item in outcome.unverified:
                document.add_paragraph(storable(f"{item.text}: {item.reason}"), "List Bullet")
        if section.checked:
            _aside(document, section.checked)

    def _blocks(self, parent: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
        for node in parent.children:
            if node.type == "heading":
                self._inline(self._document.add_heading("", min(max(int(node.tag[1]), 2), 4)), node)
            elif node.type == "paragraph":
                self._inline(self._document.add_paragraph(style=style), node)
            elif node.type in ("bullet_list", "ordered_list"):
                self._list(node, min(depth + 1, _DEEPEST_LIST))
            elif node.type == "blockquote":
                self._blocks(node, "Quote", depth)
            elif node.type == "table":
                self._table(node)
            elif node.type in ("fence", "code_block"):
                self._words(self._document.add_paragraph(), node.content.rstrip("\n"), {"name": _CODE_FONT})

    def _list(self, node: SyntaxTreeNode, depth: int) -> None:
        is_numbered = node.type == "ordered_list"
        style = f"List {'Number' if is_numbered else 'Bullet'} {depth}".removesuffix(" 1")
        first = len(self._document.paragraphs)
        for item in node.children:
            self._blocks(item, style, depth)
        if is_numbered:  # Word would count on from the list before.
            numbering = self._document.part.numbering_part.element
            shared = self._document.styles[style].element.pPr.numPr.numId.val
            own = numbering.add_num(numbering.num_having_numId(shared).abstractNumId.val)
            own.add_lvlOverride(0).add_startOverride(int(node.attrs.get("start", 1)))
            for paragraph in self._document.paragraphs[first:]:
                if paragraph.style.name == style:
                    paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = own.numId

    def _table(self, node: SyntaxTreeNode) -> None:
        rows = [row.children for part in node.children for row in part.children]
        table = self._document.add_table(0, len(rows[0]), "Table Grid")
        for number, cells in enumerate(rows):
            row = table.add_row()
            for cell, written in zip(cells, row.cells, strict=False):
                self._inline(written.paragraphs[0], cell, {"bold": not number})
            if not number:  # It is repeated on every page.
                row._tr.get_or_add_trPr().append(docx.oxml.OxmlElement("w:tblHeader"))
        self._document.add_paragraph()

    def _inline(self, paragraph: Any, parent: SyntaxTreeNode, font: dict[str, object] | None = None) -> None:
        font = font or {}
        for node in parent.children:
            if node.type in ("softbreak", "hardbreak"):
                paragraph.add_run().add_break()
            elif node.children:
                self._inline(
                    paragraph, node, font | {_EMPHASIS[node.type]: True} if node.type in _EMPHASIS else font
                )
            else:
                self._words(
                    paragraph,
                    node.content,
                    font | {"name": _CODE_FONT} if node.type == "code_inline" else font,
                )

    def _words(self, paragraph: Any, text: str, font: dict[str, object]) -> None:
        for part in self._prose.split(text):
            if not isinstance(part, str):
                self._piece(paragraph, part)
            else:
                run = paragraph.add_run(storable(part))
                for name, value in font.items():
                    setattr(run.font, name, value)

    def _piece(self, paragraph: Any, piece: Held) -> None:
        if isinstance(piece, Verbatim):
            paragraph.add_run(storable(piece.text))
        elif isinstance(piece, Doubt):
            _bold(paragraph, f"{piece.text} (unverified)".lstrip(), is_warning=True)
        else:
            footnote = self._section.footnotes[piece.citation.id]
            if piece.alone and piece.citation.quote:
                paragraph.add_run(storable(f"“{' '.join(piece.citation.quote.split())}”"))
            self._footnotes.cite(paragraph, footnote, with_quote=not piece.alone)
            if not footnote.verdict.stands:
                _bold(paragraph, f" (source {footnote.verdict.status})", is_warning=True)


def _bold(paragraph: Any, text: str, *, is_warning: bool) -> None:
    run = paragraph.add_run(storable(text))
    run.bold = True
    if is_warning:
        run.font.color.rgb = _WARNING


def _aside(document: Any, text: str) -> None:
    font = document.add_paragraph().add_run(storable(text)).font
    font.size, font.color.rgb = Pt(9), RGBColor(0x5D, 0x65, 0x70)
