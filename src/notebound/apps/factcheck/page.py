"""A fact-check as one HTML page: the draft, each claim marked, and its quote beside it. It loads nothing."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from notebound.apps.factcheck.layout import blocks
from notebound.apps.factcheck.results import DOUBTFUL, LABELS, Results
from notebound.apps.report.links import link_to, relative_to
from notebound.documents.library.own_files import FACT_CHECKED


def as_html(checked: Results, folder: Path | None) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = templates.get_template("page.css").render()
    locate = relative_to(folder, checked.paths.get) if folder else lambda _: ""
    return templates.get_template("page.html").render(
        checked=checked,
        blocks=blocks(checked),
        labels=LABELS,
        doubtful=[claim for claim in checked.worst_first if claim.verdict in DOUBTFUL],
        link=lambda citation: link_to(citation.source, citation.page, locate),
        signature=FACT_CHECKED,
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
