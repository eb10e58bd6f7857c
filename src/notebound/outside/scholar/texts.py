"""A work's text: the first open copy that can be read and is that work, or else its abstract."""

import html
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from notebound.documents.text.document import Document
from notebound.documents.text.relevance import Query
from notebound.errors import Unreadable
from notebound.gate import Denied
from notebound.gate.network import Url
from notebound.outside.scholar.endpoint import Endpoint
from notebound.outside.scholar.identifiers import page_of
from notebound.outside.scholar.works import Copy, Work
from notebound.outside.web.client import Client, Response, WebError
from notebound.outside.web.pages import check_status, read_body

_MOST_COPIES = 4
_FRONT = 10_000
"""The characters in which a title is looked for. A repository may put a cover sheet first."""
_ENOUGH_OF_THE_TITLE = 0.7


@dataclass(frozen=True)
class Text:
    url: str
    """Of the very copy, since a preprint's words and pages may not be the journal's."""
    document: Document
    body: bytes
    ending: str
    failures: tuple[str, ...]
    """Why each copy that was tried before this one did not serve."""


async def get_text(work: Work, client: Client, endpoints: Mapping[str, Endpoint], *, ocr: bool) -> Text:
    """Raises `Unreadable` for a work with neither an open copy nor an abstract."""
    failures: list[str] = []
    for copy in work.copies[:_MOST_COPIES]:
        try:
            response = await (endpoints[copy.service] if copy.service else client).get(copy.url)
            document = await _read(copy, response, work, ocr)
        except (WebError, Denied, Unreadable) as error:
            failures.append(f"{copy.service or copy.url[:120]}: {str(error).rstrip('.')}")
            continue
        url = str(Url.parse(copy.page or copy.url))
        return Text(url, _of(work, document, abstract_only=False), response.body, copy.kind, tuple(failures))
    if not work.abstract:
        raise Unreadable("; ".join(["no open copy and no abstract were to be had", *failures]))
    body = _abstract_as_a_page(work).encode()
    document = (await read_body(body, "abstract.html")).document
    return Text(page_of(work.name), _of(work, document, abstract_only=True), body, "html", tuple(failures))


async def _read(copy: Copy, response: Response, work: Work, ocr: bool) -> Document:
    """A link to a PDF often leads to a sign-in page, and now and then to another paper."""
    check_status(response)
    if not (b"%PDF-" in response.body[:1024] if copy.kind == "pdf" else b"<body" in response.body):
        raise Unreadable("it is not the full text")
    document = (await read_body(response.body, f"paper.{copy.kind}", ocr=ocr)).document
    title = Query(work.reference.title)
    if len(title.held_by(document.text[:_FRONT])) < _ENOUGH_OF_THE_TITLE * len(title.terms):
        raise Unreadable("it does not bear the paper's title")
    return document


def _of(work: Work, document: Document, *, abstract_only: bool) -> Document:
    return replace(document, reference=replace(work.reference, abstract_only=abstract_only))


def _abstract_as_a_page(work: Work) -> str:
    paragraphs = (line for line in work.abstract.split("\n") if line.lower() != "abstract")
    blocks = [("h1", work.reference.title), ("h2", "Abstract"), *(("p", line) for line in paragraphs)]
    body = "".join(f"<{tag}>{html.escape(text)}</{tag}>" for tag, text in blocks)
    return f'<!doctype html><meta charset="utf-8">{body}'
