"""From a server's reply to a document, through the same readers as a file."""

from contextlib import closing, suppress
from email.message import Message
from http.client import responses
from pathlib import PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from msgspec import Struct

from notebound.base.system.threads import in_thread
from notebound.base.system.workers import Workers
from notebound.documents.library import Document, Unreadable
from notebound.documents.library.texts import TIME_LIMIT
from notebound.documents.readers import formats, read_bytes
from notebound.documents.readers.encoding import decode
from notebound.documents.readers.source import Source
from notebound.gate import Denied
from notebound.gate.network import Url

if TYPE_CHECKING:
    from notebound.outside.web.client import Response

_MOST_LINKS = 2000
_OFFICE = "application/vnd.openxmlformats-officedocument"
_ENDINGS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/json": "json",
    "application/epub+zip": "epub",
    "application/vnd.ms-excel": "xls",
    "text/csv": "csv",
    "text/markdown": "md",
    f"{_OFFICE}.wordprocessingml.document": "docx",
    f"{_OFFICE}.spreadsheetml.sheet": "xlsx",
    f"{_OFFICE}.presentationml.presentation": "pptx",
}


class WebPage(Struct, frozen=True):
    document: Document
    links: dict[str, str]
    json: str


async def read_page(response: "Response", *, ocr: bool) -> WebPage:
    """Raises `Unreadable`."""
    check_status(response)
    headers = Message()
    for header in ("content-type", "content-disposition"):
        headers[header] = response.headers.get(header, "")
    name = _file_name(response.url, headers)
    return await read_body(response.body, name, headers.get_content_charset(), str(response.url), ocr=ocr)


def check_status(response: "Response") -> None:
    """An error page is refused, so that it is never quoted as the page."""
    if not 200 <= response.status < 300:
        raise Unreadable(
            f"the server answered {response.status} {responses.get(response.status, '')}".strip()
        )


async def read_body(
    body: bytes, name: str, charset: str | None = None, url: str = "", *, ocr: bool = False
) -> WebPage:
    """Reads it as a file of this name. Raises `Unreadable`."""
    arguments = (body, name, charset, url, ocr)
    if formats.is_plain(name):
        outcome = await in_thread(lambda: _read(*arguments))
    else:
        with closing(Workers(TIME_LIMIT)) as workers:
            outcome = await in_thread(lambda: workers.run(_read, *arguments))
    if isinstance(outcome, str):
        raise Unreadable(outcome)
    return outcome


def is_html(content_type: str) -> bool:
    return _ENDINGS.get(_media_type(content_type)) == "html"


def _file_name(url: Url, headers: Message) -> str:
    """The readers go by a file's ending, which a URL often lacks or gets wrong, as in "report.php"."""
    media_type = _media_type(headers["content-type"])
    if media_type in _ENDINGS:
        return f"page.{_ENDINGS[media_type]}"
    name = headers.get_filename() or PurePosixPath(url.target.partition("?")[0]).name
    if media_type == "text/plain":
        return name if "." in name else "page.txt"
    return "page" if formats.is_plain(name) else name


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def _read(body: bytes, name: str, charset: str | None, url: str, ocr: bool) -> WebPage | str:
    try:
        document = read_bytes(body, name, ocr=ocr, charset=charset)
    except Unreadable as reason:
        return str(reason)
    kind = formats.choose(name, body[: formats.HEAD_BYTES])
    links = _links(Source(body, name, ocr, charset), url) if kind == "html.reader" else {}
    return WebPage(document, links, decode(body, charset) if kind == "plain.json" else "")


def _links(source: Source, url: str) -> dict[str, str]:
    from notebound.documents.readers.html.reader import parse

    page = parse(source)
    base = page.css_first("base[href]")
    links: dict[str, str] = {}
    # The content's own links come before those of the menus.
    for anchor in [*page.css(":is(main, article) a[href]"), *page.css("a[href]")]:
        with suppress(Denied, ValueError):
            root = urljoin(url, base.attributes["href"]) if base else url
            target = str(Url.parse(urljoin(root, (anchor.attributes["href"] or "").strip())))
            if target != url and not links.get(target) and len(links) < _MOST_LINKS:
                links[target] = " ".join(anchor.text().split())[:80]
    return links
