"""What a reader is given."""

import re
from collections.abc import Callable

from msgspec import Struct, field

from notebound.documents.readers import limits
from notebound.documents.readers.encoding import decode

_XML_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=.([\w-]+)")


class Unpacked(Struct):
    """What has been taken out of one file so far, at any depth."""

    files: int = 0
    size: int = 0


class Source(Struct, frozen=True):
    data: bytes
    name: str
    ocr: bool = True
    charset: str | None = None
    depth: int = 0
    """How many files it lies inside."""
    unpacked: Unpacked = field(default_factory=Unpacked)
    is_inset: bool = False
    """It is a picture within a document's text."""
    folder: str = ""
    """The name of the folder that it lies in."""
    above: Callable[[str], bytes] = lambda name: b""
    """Gives a file that lies beside that folder, as an export's list of people does, or nothing."""

    def text(self, declared: str | None = None) -> str:
        """The data as text whose lines end in "\\n". `declared` is the encoding that the file names."""
        limits.check_size(len(self.data), limits.TEXT_BYTES, "its text")
        text = decode(self.data, self.charset or declared)
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def xml_text(self) -> str:
        declared = _XML_ENCODING.match(self.data, 0, 200)
        return self.text(declared[1].decode() if declared else None).lstrip()
