"""The zip files of XML that Office, OpenDocument and EPUB files are."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring, iterparse

from notebound.documents.readers import formats, limits
from notebound.errors import Unreadable

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".emf", ".wmf", ".mp4", ".mov", ".wav")


class Archive:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(formats.ZIP):
            locked = formats.ENCRYPTED_OFFICE in data
            raise Unreadable(formats.LOCKED if locked else "an old Office file; save it in today's format")
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise Unreadable(formats.LOCKED)
        # zipfile stops at a member's declared size, so the declared sizes bound what is unpacked.
        size = sum(member.file_size for member in members if not member.filename.lower().endswith(_MEDIA))
        limits.check_size(size, limits.UNPACKED_BYTES, "its unpacked size")
        # Some programs on Windows write their own separator.
        self._members = {member.filename.replace("\\", "/"): member for member in members}
        self.names = self._members.keys()
        self._in_any_case = {name.lower(): name for name in self.names}
        self._links: dict[tuple[str, str], dict[str, str]] = {}

    def read(self, name: str) -> bytes:
        size = self._members[name].file_size
        limits.check_size(size, limits.UNPACKED_BYTES, "its unpacked size")
        with self._zip.open(self._members[name]) as member:
            return member.read(size)

    def stream(self, name: str, *tags: str, plain_attributes: bool = False) -> Iterator[Element]:
        """The elements with these tags, each emptied after its turn, for a part too large to hold whole."""
        held = 0
        with self._zip.open(self._members[name]) as member:
            for _, element in iterparse(member):
                element.tag = tag = _tag_name(element.tag)
                if plain_attributes:
                    element.attrib = _plain_attributes(element)
                held += 1
                if tag in tags:
                    yield element
                    element.clear()
                    held = 0
                elif held > limits.STREAMED_TAGS:
                    limits.check_count(held, limits.STREAMED_TAGS, "tags in one row")

    def xml(self, name: str) -> Element:
        limits.check_size(self._members[name].file_size, limits.MARKUP_BYTES, "the markup of one part")
        return parse_xml(self.read(name))

    def related(self, name: str, kind: str) -> dict[str, str]:
        """The members of one kind that an Office member points to, by id. "" names the file itself."""
        if (name, kind) not in self._links:
            self._links[name, kind] = self._find_related(name, kind)
        return self._links[name, kind]

    def _find_related(self, name: str, kind: str) -> dict[str, str]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if listing not in self.names:
            return {}
        links = (link for link in self.xml(listing) if link.get("Type", "").endswith(f"/{kind}"))
        targets = {link.get("Id", ""): resolve(name, link.get("Target", "")) for link in links}
        return {
            key: found for key, target in targets.items() if (found := self._in_any_case.get(target.lower()))
        }

    def office_document(self) -> str:
        for name in self.related("", "officeDocument").values():
            return name
        raise Unreadable("damaged, or not an Office file; open it and save it again")


def parse_xml(markup: bytes | str) -> Element:
    """Tags and attributes lose their namespaces, which differ between editions of one format."""
    tags = markup.count("<") if isinstance(markup, str) else markup.count(b"<")
    limits.check_count(tags, limits.TAGS, "tags")
    root = fromstring(markup)
    level, depth = [root], 0
    while level:
        limits.check_depth(depth := depth + 1)
        for element in level:
            element.tag = _tag_name(element.tag)
            if element.keys():
                element.attrib = _plain_attributes(element)
        level = [child for element in level for child in element]
    return root


def resolve(member: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(link))).lstrip("/")


def _plain_attributes(element: Element) -> dict[str, str]:
    return {_attribute_name(key): value for key, value in element.items()}


@lru_cache(maxsize=4096)
def _tag_name(tag: str) -> str:
    return tag.rpartition("}")[2]


@lru_cache(maxsize=4096)
def _attribute_name(key: str) -> str:
    namespace, _, name = key.rpartition("}")
    return f"r:{name}" if namespace.endswith("/relationships") else name
