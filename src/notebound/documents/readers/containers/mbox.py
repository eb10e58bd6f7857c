"""Mailboxes: one email after another."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from notebound.documents.readers import read_source
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.containers.members import add_part
from notebound.documents.readers.encoding import in_bytes
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document, Heading

# `mailbox` splits at any line that starts with "From ", and not every program escapes those in a body.
_SEPARATOR = re.compile(rb"^From (?:[^\n]{0,300}\d:\d\d[^\n]{0,40}|-?\s?)\n(?=[!-9;-~]++:)", re.MULTILINE)
_ESCAPED = re.compile(rb"^>(>*+From )", re.MULTILINE)


def read(source: Source) -> Document:
    builder = Builder()
    mailbox = in_bytes(source.data)
    # Mail programs on the old Mac OS ended their lines with a carriage return alone.
    mailbox = mailbox if b"\n" in mailbox else mailbox.replace(b"\r", b"\n")
    for number, data in enumerate(_messages(mailbox), 1):
        message = replace(source, data=_ESCAPED.sub(rb"\1", data), name="message.eml")
        add_part(builder, f"message {number}", partial(_read_message, message))
    return builder.build(source.name.rpartition("/")[2].removesuffix(".mbox"))


def _messages(data: bytes) -> Iterator[bytes]:
    start = 0
    for separator in _SEPARATOR.finditer(data):
        if (message := data[start : separator.start()]).strip():
            yield message
        start = separator.end()
    yield data[start:]


def _read_message(source: Source) -> Document:
    """Its subject heads it, and its body needs no name beside the message's number."""
    message = read_source(source)
    parts = tuple(replace(part, label="") if part.label == "message" else part for part in message.parts)
    subject = [Heading(0, 1, message.title)] if message.title else []
    return replace(message, parts=parts, headings=(*subject, *message.headings))
