"""The footnotes of a Word document, which python-docx cannot write by itself."""

import re
from typing import Any
from xml.sax.saxutils import escape

from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from notebound.apps.report.report import Footnote

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NAMES = nsdecls("w", "r")
_RAISED = '<w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>'
_RULES = "".join(
    f'<w:footnote w:type="{kind}" w:id="{key}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
    for key, kind in ((-1, "separator"), (0, "continuationSeparator"))
)


def storable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


class Footnotes:
    def __init__(self, document: Any) -> None:
        self._notes = parse_xml(f"<w:footnotes {_NAMES}>{_RULES}</w:footnotes>")
        name = PackURI("/word/footnotes.xml")
        self._part = XmlPart(name, CONTENT_TYPE.WML_FOOTNOTES, self._notes, document.part.package)
        self._numbers: dict[int, int] = {}
        document.part.relate_to(self._part, RELATIONSHIP_TYPE.FOOTNOTES)
        document.styles.add_style("Footnote Reference", WD_STYLE_TYPE.CHARACTER, True).font.superscript = True
        style = document.styles.add_style("Footnote Text", WD_STYLE_TYPE.PARAGRAPH, True)
        style.base_style, style.font.size = document.styles["Normal"], Pt(9)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(2), 1

    def cite(self, paragraph: Any, footnote: Footnote, *, with_quote: bool = True) -> None:
        """A footnote has one mark in Word, so a later citation is a cross-reference to that."""
        if paragraph.runs and (last := paragraph.runs[-1]).text.endswith(" "):
            last.text = last.text.rstrip(" ")
        is_new = footnote.number not in self._numbers
        number = self._numbers.setdefault(footnote.number, len(self._numbers) + 1)
        marks = [f"<w:r>{_RAISED}<w:t>,</w:t></w:r>"] if _ends_in_a_mark(paragraph) else []
        if is_new:
            self._notes.append(parse_xml(self._note(number, footnote, with_quote)))
            marks += [
                f'<w:bookmarkStart w:id="{number}" w:name="_Ref{number}"/>',
                f'<w:r>{_RAISED}<w:footnoteReference w:id="{number}"/></w:r><w:bookmarkEnd w:id="{number}"/>',
            ]
        else:
            shown = f"<w:r>{_RAISED}<w:t>{number}</w:t></w:r>"
            marks.append(f'<w:fldSimple w:instr=" NOTEREF _Ref{number} \\f \\h ">{shown}</w:fldSimple>')
        paragraph._p.extend(parse_xml(f"<w:p {_NAMES}>{''.join(marks)}</w:p>"))

    def _note(self, number: int, footnote: Footnote, with_quote: bool) -> str:
        verdict, citation = footnote.verdict, footnote.verdict.citation
        is_unmoved = verdict.place == citation.place
        where = f"{verdict.source}, {citation.where if is_unmoved else verdict.place}{citation.dated}"
        if footnote.link:
            target = self._part.relate_to(footnote.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            blue = '<w:rPr><w:color w:val="1D5BB8"/></w:rPr>'
            where = f'<w:hyperlink r:id="{target}">{_run(where, blue)}</w:hyperlink>'
        else:
            where = _run(where)
        where = _run(f"{footnote.work}; ") + where if footnote.work else where
        rest = f": “{' '.join(citation.quote.split())}”" * (with_quote and not citation.image)
        rest += f" (columns: {citation.headers})" * bool(citation.headers)
        rest += f" {verdict.status.capitalize()}: {verdict.detail}." * bool(verdict.detail)
        return (
            f'<w:footnote {_NAMES} w:id="{number}"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>'
            f"<w:r>{_RAISED}<w:footnoteRef/></w:r>{_run(' ')}{where}{_run(rest)}</w:p></w:footnote>"
        )


def _run(text: str, properties: str = "") -> str:
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape(storable(text))}</w:t></w:r>'


def _ends_in_a_mark(paragraph: Any) -> bool:
    filled = [each for each in paragraph._p if len(each) or not each.tag.endswith("}r")]
    return bool(filled) and filled[-1].tag.endswith(("}bookmarkEnd", "}fldSimple"))
