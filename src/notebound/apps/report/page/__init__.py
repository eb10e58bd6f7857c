"""A report as one HTML page. It has no script, and its policy lets the browser load nothing."""

import base64
import hashlib
import re
import secrets
from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from notebound.apps.report.page.plot import plot
from notebound.apps.report.report import Report, Section
from notebound.evidence.pieces import Cited, Code, Doubt, Piece, Verbatim

_INERT = ["link", "image", "autolink", "reference", "entity"]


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
        def set_piece(piece: Cited | Doubt) -> str:
            if isinstance(piece, Doubt):
                return str(parts["doubt"](piece))
            return str(parts["cited"](piece, section.footnotes[piece.citation.id]))

        return _prose(section.lines, set_piece)

    return templates.get_template("page.html").render(
        report=report,
        prose=prose,
        plot=plot(report.transcript.moments),
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )


def _unwrapped(text: str) -> str:
    """A line that ends in mid-sentence was broken for another width than the reader's."""
    return re.sub(r"(?<=[\w,])\n(?=[a-z][^|\n]*$)", " ", text, flags=re.MULTILINE)


def _prose(lines: list[list[Piece]], set_piece: Callable[[Cited | Doubt], str]) -> Markup:
    """The model's Markdown is rendered with a token in each piece's place, which no text can imitate."""
    token = secrets.token_hex(8)
    held: list[str] = []

    def hold(piece: Piece) -> str:
        if isinstance(piece, str):
            return piece
        if isinstance(piece, Code):
            return piece.text
        held.append(escape(piece.text) if isinstance(piece, Verbatim) else set_piece(piece))
        return f"{token}{len(held) - 1}x"

    markdown = MarkdownIt("js-default", {"breaks": True, "highlight": None}).disable(_INERT)
    tokens = markdown.parse("\n".join("".join(map(hold, line)) for line in lines))
    for block in tokens:
        # A fence's language and a cell's alignment would become attributes. The h1 is the question's.
        block.info, block.attrs = "", {k: v for k, v in block.attrs.items() if k == "start"}
        block.tag = "h3" if block.type.startswith("heading") else block.tag
    html = markdown.renderer.render(tokens, markdown.options, {})
    return Markup(re.sub(rf"{token}(\d+)x", lambda found: held[int(found[1])], html))
