"""Web pages, without their menus, banners and footers."""

import re
from itertools import accumulate

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from notebound.documents.readers import limits
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.html.blocks import add_blocks
from notebound.documents.readers.html.icons import spell_icons
from notebound.documents.readers.html.marks import fill_forms, number_lists
from notebound.documents.readers.html.scripts import mark_scripts, styled_figures
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.documents.text.periods import stated_date
from notebound.documents.text.reference import Author, Reference

_DECLARED_ENCODING = re.compile(rb"""(?:charset|encoding)\s*+=[\s"']*+([\w-]+)""", re.IGNORECASE)
# XHTML may close any element in place. To an HTML parser it stays open, and swallows what follows.
_SELF_CLOSED = re.compile(r"<(?!br\b)([\w:-]++)([^<>]*)/>")
_BLOCK_TAG = re.compile(r"<(/?)(?:div|table|[odu]l|blockquote|section|article|center)[\s>]", re.IGNORECASE)
_DATES = "citation_publication_date citation_date dc.date dcterms.issued article:published_time date"
_AUTHORS = "citation_author dc.creator author"
_HIDDEN = "[hidden]:not([hidden=until-found]), [style*='display:none' i], [style*='display: none' i]"
# A tab is one click away. KaTeX draws each equation a second time, beside its MathML.
_INVISIBLE = (
    "script, style, template, svg, iframe, rt, rp, annotation, .katex-mathml + .katex-html,"
    r" :is(span, a):is([epub\:type~=pagebreak], [role=doc-pagebreak], .pagenum),"
    f" :is({_HIDDEN}):not([role=tabpanel])"
)
_CONTROLS = (
    "nav, dialog, [role=navigation], [role=search], [role=dialog], [role=contentinfo],"
    " button:not(:is(h1, h2, h3, h4, h5, h6, dt) *), a.headerlink, .mw-editsection"
)
_CONTENT = "main, [role=main], article, section, blockquote, figure"
_NAMES = ("sidebar", "menu", "nav", "breadcrumb", "footer", "share", "related", "skip", "toc")
_APART = ":is(div, ul, a:not(:is(h1, h2, h3, h4, h5, h6, p, td, th, dt, dd) *))"
"""A link in a heading or a sentence is a part of it, whatever its class."""
_SUSPECTS = ", ".join(
    ["header, aside", *(f"{_APART}:is([class*={name} i], [id*={name} i])" for name in _NAMES)]
)
_PAGERS = "div[class*=nav i]:has(a:is([accesskey], [rel=prev], [rel=next]))"
"""Links to the pages before and after, beside titles that are not links."""
_NOTICES = (
    "div:is([class*=cookie i], [id*=cookie i]):is([class*=banner i], [id*=banner i], [class*=consent i])"
)


def read(source: Source) -> Document:
    page = parse_for_blocks(source)
    builder = Builder()
    for figure in styled_figures(page):
        builder.doubt(figure, "a style sheet that is not in the file may raise its last digits")
    if page.body:
        add_blocks(builder, _content(page.body))
    title = page.css_first("head > title")
    dates = filter(None, map(stated_date, _stated(page, _DATES)))
    document = builder.build(
        title.text() if title else "", date=next(dates, ""), authors=_stated(page, _AUTHORS)
    )
    return replace(document, reference=_reference(page)) if _stated(page, "citation_title") else document


def _reference(page: LexborHTMLParser) -> Reference:
    """From the tags that publishers write for scholarly search engines."""
    from notebound.documents.readers.papers.fields import reference_of

    def first(names: str) -> str:
        return next(iter(_stated(page, " ".join(f"citation_{name}" for name in names.split()))), "")

    return reference_of(
        map(Author.parse, _stated(page, "citation_author")),
        title=first("title"),
        date=first("publication_date date"),
        venue=first("journal_title conference_title"),
        volume=first("volume"),
        issue=first("issue"),
        pages="–".join(filter(None, [first("firstpage"), first("lastpage")])),
        doi=first("doi"),
        arxiv=f"arXiv:{first('arxiv_id')}",
    )


def _stated(page: LexborHTMLParser, names: str) -> list[str]:
    """What the page's meta tags say under the first of these names that they use."""
    tags = [tag.attributes for tag in page.css("head > meta[content]")]
    for name in names.split():
        if found := [tag for tag in tags if (tag.get("name") or tag.get("property") or "").lower() == name]:
            return [tag["content"] or "" for tag in found]
    return []


def parse(source: Source) -> LexborHTMLParser:
    """The page with everything that a browser would not show taken out."""
    return _visible(_load(source))


def parse_for_blocks(source: Source, stylesheet: str = "") -> LexborHTMLParser:
    """Like `parse`, with the marks in its text that `Builder` spells out."""
    page = _load(source)
    mark_scripts(page, stylesheet)
    spell_icons(page)
    number_lists(_visible(page))
    fill_forms(page)
    return page


def _load(source: Source) -> LexborHTMLParser:
    declared = _DECLARED_ENCODING.search(source.data, 0, 4096)
    text = source.text(declared[1].decode() if declared else None)
    limits.check_count(text.count("<"), limits.TAGS, "tags")
    # The parser's time grows with the square of the depth.
    depths = accumulate(-1 if closing else 1 for closing in _BLOCK_TAG.findall(text))
    limits.check_count(max(depths, default=0), limits.PAGE_DEPTH, "levels of nested blocks")
    if source.name.lower().endswith(".xhtml") or text.startswith("<?xml"):
        text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    return LexborHTMLParser(text)


def _visible(page: LexborHTMLParser) -> LexborHTMLParser:
    # A page that a script reveals hides its whole body.
    _remove([node for node in page.css(_INVISIBLE) if node.tag not in ("html", "body")])
    return page


def _content(body: LexborNode) -> LexborNode:
    """Errs towards keeping: a menu left in costs less than a paragraph lost."""
    whole = _size(body)
    furniture = body.css(f"{_CONTROLS}, {_NOTICES}, footer:not(:is({_CONTENT}) *)")
    furniture += [node for node in body.css(_SUSPECTS) if _is_mostly_links(node)]
    furniture += [node for node in body.css(_PAGERS) if node.css_first("p") is None]
    _remove(
        [
            node
            for node in furniture
            if node.css_first("main, [role=main], h1") is None and _size(node) < whole
        ]
    )
    mains = body.css("main, [role=main]")
    return mains[0] if len(mains) == 1 and 2 * _size(mains[0]) > _size(body) else body


def _is_mostly_links(node: LexborNode) -> bool:
    return 2 * sum(map(_size, node.css("a"))) > _size(node)


def _size(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _remove(nodes: list[LexborNode]) -> None:
    for node in nodes:
        # Only detached, since others in the list may lie inside it.
        node.decompose(recursive=False)
