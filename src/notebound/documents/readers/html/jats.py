"""Journal articles in JATS, as PubMed Central and publishers give them. They are read by way of HTML."""

import html
import re
from html.entities import html5
from itertools import takewhile
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborHTMLParser

from notebound.documents.readers import equations
from notebound.documents.readers.archive import parse_xml
from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.html.blocks import add_blocks
from notebound.documents.readers.html.marks import number_lists
from notebound.documents.readers.scripts import RAISED, SHIFTS, shifted, struck
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document

_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w++;)", re.IGNORECASE)
_BLOCKS = "p fn fig caption disp-formula disp-quote def-item boxed-text table-wrap-foot statement verse-line"
_TAGS = {"list-item": "li", "break": "br", "preformat": "pre", "code": "pre"}
_TAGS |= dict.fromkeys(_BLOCKS.split(), "div")
_TAGS |= {tag: tag for tag in ("table", "thead", "tbody", "tfoot", "tr")}
_LIST_TYPES = {"order": "1", "alpha-lower": "a", "alpha-upper": "A", "roman-lower": "i", "roman-upper": "I"}
_SECTIONS = {"abstract": "Abstract", "trans-abstract": "Abstract", "ack": "Acknowledgements", "sec": ""}
_SECTIONS |= {"ref-list": "References", "app": "", "glossary": "", "notes": "", "sub-article": ""}
_UNSEEN = {"object-id", "alt-text", "long-desc", "permissions", "journal-meta"}
_SPACED = {"element-citation", "nlm-citation", "citation", "person-group", "name", "ref", "def-item", "aff"}


def read(source: Source) -> Document:
    text = source.xml_text()
    # The entities are declared in a DTD that is not at hand. They are those of HTML.
    root = parse_xml(_ENTITY.sub(lambda entity: html.escape(html5.get(entity[1], entity[0])), text))
    builder = Builder()
    articles = [root] if root.tag == "article" else root.findall("article")
    for article in articles:
        builder.heading(1, _title(article))
        builder.paragraph(", ".join(_authors(article)))
        facts = {"Journal": article.findtext("front//journal-title"), "Published": _date(article)}
        facts["DOI"] = article.findtext("front//article-id[@pub-id-type='doi']")
        builder.paragraph("\n".join(f"{name}: {value}" for name, value in facts.items() if value))
        front = ("aff", "abstract", "trans-abstract", "kwd-group", "author-notes", "funding-statement")
        shown = [part for tag in front for part in article.iterfind(f"front//{tag}")]
        editors = {
            link.get("rid") for link in article.iterfind("front//contrib[@contrib-type='editor']/xref")
        }
        editors -= {
            link.get("rid") for link in article.iterfind("front//contrib[@contrib-type='author']/xref")
        }
        shown = [part for part in shown if part.get("id", "") not in editors]
        shown += [part for part in article if part.tag != "front"]
        page = LexborHTMLParser("".join(f"<div>{_html(part, 2)}</div>" for part in shown))
        number_lists(page)
        if page.body:
            add_blocks(builder, page.body)
    if len(articles) != 1:
        return builder.build()
    return builder.build(date=_date(articles[0]), authors=_authors(articles[0]))


def _title(article: Element) -> str:
    return ": ".join(
        _words(part)
        for part in article.iterfind("front/article-meta/title-group/*")
        if part.tag in ("article-title", "subtitle")
    )


def _authors(article: Element) -> list[str]:
    people = [
        one
        for one in article.iterfind("front/article-meta//contrib")
        if one.get("contrib-type", "author") == "author"
    ]
    names = (
        f"{one.findtext('.//given-names', '')} {one.findtext('.//surname', '')}".strip()
        or one.findtext("collab")
        or one.findtext("string-name", "")
        for one in people
    )
    return [one_line(name) for name in names if name.strip()]


def _date(article: Element) -> str:
    """The fullest of its dates of publication."""
    dates = []
    for date in article.iterfind("front/article-meta/pub-date"):
        numbers = takewhile(
            str.isdecimal, (date.findtext(unit, "").strip() for unit in ("year", "month", "day"))
        )
        if "release" not in date.get("pub-type", ""):
            dates.append("-".join(number.zfill(2) for number in numbers))
    return max(dates, key=len, default="")


def _words(element: Element) -> str:
    return LexborHTMLParser(_inner(element, 0)).text()


def _inner(element: Element, level: int) -> str:
    gap = " " if element.tag in _SPACED else ""
    pieces = (gap + _html(child, level) + html.escape(child.tail or "") for child in element)
    return html.escape(element.text or "") + "".join(pieces)


def _html(element: Element, level: int) -> str:
    """`level` is that of the next heading."""
    tag = element.tag
    if tag in _UNSEEN:
        return ""
    if tag in _SECTIONS:
        return _section(element, level)
    if tag == "alternatives":
        forms = [form for kind in ("table", "math", "tex-math") for form in element.findall(kind)]
        return _html(forms[0], level) if forms else ""
    if tag == "math":
        return html.escape(equations.from_mathml(element))
    if tag == "tex-math":
        return html.escape(
            (element.text or "").rpartition("\\begin{document}")[2].partition("\\end{document}")[0]
        )
    if tag == "table-wrap":
        return _table(element, level)
    return _wrapped(element, _inner(element, level))


def _wrapped(element: Element, inner: str) -> str:
    match element.tag:
        case "xref" if inner.isdecimal() and element.get("ref-type") in ("bibr", "fn", "table-fn"):
            # Publishers raise these by their style sheets, so nothing else keeps one from a figure before it.
            return shifted(inner, RAISED)
        case "sup" | "sub":
            return shifted(inner, SHIFTS[element.tag])
        case "label" | "title" | "term":
            return f"{inner} "
        case "strike":
            return struck(inner)
        case "kwd":
            return f"{inner}; "
        case "ref":
            return f"<p>{inner}</p>"
        case "list" if kind := _LIST_TYPES.get(element.get("list-type", "")):
            return f"<ol type={kind}>{inner}</ol>" if element.find("list-item/label") is None else inner
        case "td" | "th":
            spans = (f'{name}="{html.escape(element.get(name, "1"))}"' for name in ("colspan", "rowspan"))
            return f"<{element.tag} {' '.join(spans)}>{inner}</{element.tag}>"
    tag = _TAGS.get(element.tag)
    return "<br>" if tag == "br" else f"<{tag}>{inner}</{tag}>" if tag else inner


def _section(section: Element, level: int) -> str:
    named = [part for part in section if part.tag in ("label", "title")]
    title = "".join(_html(part, level) for part in named) or _SECTIONS[section.tag]
    body = "".join(_html(part, level + 1) for part in section if part not in named)
    return f"<h{min(level, 6)}>{title}</h{min(level, 6)}><div>{body}</div>"


def _table(wrap: Element, level: int) -> str:
    named = [part for part in wrap if part.tag in ("label", "caption")]
    caption = html.escape(" ".join(map(_words, named)))
    body = "".join(_html(part, level) for part in wrap if part not in named)
    if "<table>" not in body:
        return f"<p>{caption} [the table is a picture]</p>{body}"
    return body.replace("<table>", f"<table><caption>{caption}</caption>", 1)
