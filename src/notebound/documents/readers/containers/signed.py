"""A message or a file that is wrapped in its signature (S/MIME, .p7m). The signature is not checked."""

import base64
import re

from notebound.documents.readers import read_source
from notebound.documents.readers.containers.members import inside
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

ENCRYPTED = "encrypted; save a decrypted copy from your mail program"
_MIME = re.compile(rb"\s*(?:content-[\w-]+|mime-version):", re.IGNORECASE)
_ARMOUR = re.compile(rb"-----[A-Z\d ]+-----")


def read(source: Source) -> Document:
    """Outlook keeps a message that is signed beside its text under the same name."""
    data = source.data if _MIME.match(source.data) else content(source.data)
    return read_source(inside(source, "message.eml" if _MIME.match(data) else source.name[:-4], data))


def content(data: bytes) -> bytes:
    from asn1crypto.cms import ContentInfo

    try:
        wrapper = ContentInfo.load(data if data[:1] == b"0" else base64.b64decode(_ARMOUR.sub(b"", data)))
        is_signed = wrapper["content_type"].native == "signed_data"
        inner = wrapper["content"]["encap_content_info"]["content"].native if is_signed else None
    except (ValueError, TypeError) as error:
        raise Unreadable("encrypted or damaged; save a plain copy from your mail program") from error
    if not isinstance(inner, bytes):
        raise Unreadable("only a signature, with no content" if is_signed else ENCRYPTED)
    return inner
