"""Emails with their attachments, and web pages saved as one MHTML file."""

import email
import email.policy
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.headerregistry import BaseHeader
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import lru_cache, partial
from mimetypes import guess_extension

from notebound.documents.readers import limits, read_source
from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.containers import signed
from notebound.documents.readers.containers.members import add_part, inside
from notebound.documents.readers.containers.pictures import Picture, with_pictures
from notebound.documents.readers.encoding import decode, in_bytes
from notebound.documents.readers.html import reader as html
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_HEADERS = ("Subject", "From", "To", "Cc", "Bcc", "Date")
_BODIES = ("text/plain", "text/html")
_INVITATIONS = ("calendar", "ics")
_WRAPPED = ("pkcs7-mime", "x-pkcs7-mime")
_LONGEST_CONTENT_HEADER = 4000


@lru_cache(maxsize=64)
def _parsed(name: str, value: str) -> BaseHeader:
    """The library parses a header each time that it is asked for, in a time that is quadratic."""
    longest = _LONGEST_CONTENT_HEADER if name.lower().startswith("content-") else None
    header: BaseHeader = email.policy.default.header_factory(name, value[:longest])
    return header


_POLICY = email.policy.default.clone(header_factory=_parsed)


def read(source: Source) -> Document:
    message = email.message_from_bytes(in_bytes(source.data).lstrip(), policy=_POLICY)
    headers = {name: _header(message, name) for name in _HEADERS if name in message}
    builder = begin(headers)
    parts = list(_parts(message, 1))
    for part in (part for part in parts if not _is_picture_in_the_text(part)):
        name = one_line(part.get_filename() or "")
        if name or not (part.get_content_type() in _BODIES or part.get_content_subtype() == "enriched"):
            label = f"attachment {_file_name(part, name) or part.get_content_type()}"
            add_part(builder, label, partial(_attachment, source, part, name))
            continue
        builder.part("message")
        try:
            builder.include(_body(part))
        except Unreadable as reason:
            builder.warn(f"message not read: {reason}")
    pictures = (Picture(_payload(part)) for part in parts if _is_picture_in_the_text(part))
    return with_pictures(finish(builder, headers), source, pictures)


def begin(headers: Mapping[str, str]) -> Builder:
    builder = Builder()
    builder.paragraph("\n".join(f"{name}: {headers[name]}" for name in _HEADERS if headers.get(name)))
    return builder


def finish(builder: Builder, headers: Mapping[str, str]) -> Document:
    date = ""
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(headers.get("Date", "")).date().isoformat()
    sender = headers.get("From", "")
    name = sender.partition("<")[0].strip('" ') or sender.strip("<> ")
    return builder.build(headers.get("Subject", ""), date=date, authors=[name])


def _header(message: EmailMessage, name: str) -> str:
    """Old programs put raw bytes in headers, which the parser hands on as surrogates."""
    written = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    text = decode(str(written).encode(errors="surrogateescape"), message.get_content_charset())
    return one_line(str(email.policy.default.header_factory("subject", one_line(text))))


def _parts(message: EmailMessage, depth: int) -> Iterator[EmailMessage]:
    """One version of the body, then the attachments, without style sheets and signatures."""
    limits.check_depth(depth)
    subtype = message.get_content_subtype()
    if inner := _signed_message(message):
        yield from _parts(inner, depth + 1)
        return
    if message.get_content_maintype() != "multipart" or not message.is_multipart() or subtype == "encrypted":
        yield message
        return
    parts = [part for part in message.iter_parts() if isinstance(part, EmailMessage)]
    match subtype:
        case "alternative":
            # Versions run from plainest to richest, and the plain one is often only "view this online".
            versions = [part for part in parts if _is_version(part)] or parts
            others = [part for part in parts if part.get_content_subtype() in _INVITATIONS or _is_file(part)]
            parts = versions[-1:] + [part for part in others if part is not versions[-1]]
        case "related":
            start = str(message.get_param("start", "")).strip("<> ")
            roots = [part for part in parts if start and part.get("Content-ID", "").strip("<> ") == start]
            root = (roots or [part for part in parts if _is_version(part)] or parts)[:1]
            parts = root + [
                part
                for part in parts
                if part is not root[0]
                and (_is_file(part) or ("Content-ID" in part and _is_picture_in_the_text(part)))
            ]
        case "signed":
            parts = parts[:1]
    for part in parts:
        yield from _parts(part, depth + 1)


def _signed_message(part: EmailMessage) -> EmailMessage | None:
    """One that turns out to be encrypted is named as an attachment that cannot be read."""
    name = (part.get_filename() or "").lower()
    if name == "smime.p7m" or (not name and part.get_content_subtype() in _WRAPPED):
        with suppress(Unreadable):
            return email.message_from_bytes(signed.content(_payload(part)), policy=_POLICY)
    return None


def _is_version(part: EmailMessage) -> bool:
    if part.get_content_maintype() == "multipart":
        return True
    return part.get_content_type() in _BODIES and not part.is_attachment() and bool(_payload(part).strip())


def _is_file(part: EmailMessage) -> bool:
    """As against a resource of the page, such as a font."""
    return (
        part.is_attachment()
        or part.get_content_type() in ("application/pdf", "message/rfc822")
        or (bool(part.get_filename()) and "Content-Location" not in part)
    )


def _is_picture_in_the_text(part: EmailMessage) -> bool:
    is_linked = "Content-ID" in part or "Content-Location" in part or not part.get_filename()
    return part.get_content_maintype() == "image" and is_linked and not part.is_attachment()


def _file_name(part: EmailMessage, name: str) -> str:
    if part.get_content_maintype() == "message":
        return f"{(name or 'message').removesuffix('.eml')}.eml"
    return name


def _attachment(outer: Source, part: EmailMessage, name: str) -> Document:
    if part.get_content_subtype() == "encrypted":
        raise Unreadable(signed.ENCRYPTED)
    name = _file_name(part, name)
    if part.get_content_subtype() in _WRAPPED:
        name = f"{name.removesuffix('.p7m')}.p7m"
    elif "." not in name:
        name += guess_extension(part.get_content_type()) or ""
    return read_source(inside(outer, name, _payload(part), part.get_content_charset()))


def _body(part: EmailMessage) -> Document:
    source = Source(_payload(part), "", charset=part.get_content_charset())
    return html.read(source) if part.get_content_subtype() == "html" else Document(source.text())


def _payload(part: EmailMessage) -> bytes:
    if part.is_multipart():
        return b"".join(inner.as_bytes() for inner in part.iter_parts())
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
