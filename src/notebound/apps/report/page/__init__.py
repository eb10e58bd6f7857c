"""A report as one HTML page. It has no script, and its policy lets the browser load nothing."""

import base64
import hashlib
import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from notebound.apps.report.page.plot import plot
from notebound.apps.report.prose import MARKDOWN, Held, Prose
from notebound.apps.report.report import Report, Section
from notebound.evidence.pieces import Cited, Doubt


def as_html(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": "{:,}".format, "unwrapped": _unwrapped}
    parts = vars(templates.get_template("parts.html").module)
    style = templates.get_template("style.css").render()

    def prose(section: Section) -> Markup:
        def set_piece(piece: str | Held) -> str:
            if isinstance(piece, Cited):
                return str(parts["cited"](piece, section.footnotes[piece.citation.id]))
            if isinstance(piece, Doubt):
                return str(parts["doubt"](piece))
            return piece if isinstance(piece, str) else escape(piece.text)

        parsed = Prose(section.lines)
        for block in parsed.tokens:
            # A fence's language and a cell's alignment would become attributes. The h1 is the question's.
            block.info, block.attrs = "", {k: v for k, v in block.attrs.items() if k == "start"}
            if block.type.startswith("heading"):
                block.tag = max(block.tag, "h2") if section.is_memo else "h3"
        html = MARKDOWN.renderer.render(parsed.tokens, MARKDOWN.options, {})
        return Markup("".join(map(set_piece, parsed.split(html))))

    return templates.get_template("page.html").render(
        report=report,
        prose=prose,
        plot=plot([moment for transcript in report.transcripts for moment in transcript.moments]),
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )


def _unwrapped(text: str) -> str:
    """A line that ends in mid-sentence was broken for another width than the reader's."""
    return re.sub(r"(?<=[\w,])\n(?=[a-z][^|\n]*$)", " ", text, flags=re.MULTILINE)
