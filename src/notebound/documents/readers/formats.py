"""Which reader takes which file: by its first bytes where they tell, since names lie, else by its ending."""

import codecs
import re

from notebound.documents.readers.encoding import BINARY, is_binary
from notebound.errors import Unreadable

HEAD_BYTES = 4096
ZIP = b"PK\x03\x04"
# Office wraps an encrypted file in its old container, under this name.
ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
LOCKED = "password-protected; save a copy without the password"
EMPTY = "empty: it holds no text"
IN_THE_CLOUD = "only a placeholder for a file in the cloud; download it, as with Download Now in Finder"

_SLACK = re.compile(rb'"type":\s*"message"|"ts":\s*"\d{9,10}\.\d{6}"|"client_msg_id"')
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_XML_ROOT = re.compile(rb"(?:\s|<\?.*?\?>|<!--.*?-->|<![^>\[]*+(?:\[.*?\]\s*)?>)*+<([\w:-]++)", re.DOTALL)
_XML_ROOTS = {
    b"rss": ("html.feed", b""),
    b"feed": ("html.feed", b"atom"),
    b"rdf:rdf": ("html.feed", b"purl.org/rss/"),
    b"article": ("html.jats", b"<front"),
    b"pmc-articleset": ("html.jats", b""),
    b"html": ("html.reader", b""),
}
"""For the outermost tag, its reader and what else must stand near the start."""
_MAILBOX = re.compile(rb"from .*\d:\d\d.*\n[\w-]+: ")
_MAIL = re.compile(rb"(?:return-path|received|mime-version|message-id|x-[\w-]+|from|to|date|subject): ")


def _by_ending(table: dict[str, str]) -> dict[str, str]:
    return {ending: value for value, endings in table.items() for ending in endings.split()}


_PLAIN = _by_ending(
    {
        "plain.prose": "txt text rst rest",
        "plain.markdown": "md markdown mdx mdown qmd rmd",
        "plain.code": "c cc cfg conf cpp cs css go h hpp ini java js jsx kt log lua php pl py r rb rs scala "
        "sh sql swift tex toml ts tsx yaml yml",
    }
)
_TEXTUAL = _by_ending(
    {
        "plain.delimited": "csv tsv tab psv",
        "html.reader": "html htm xhtml",
        "plain.json": "json jsonl ndjson geojson",
        "containers.mail": "eml mht mhtml",
        "containers.mbox": "mbox mbx",
        "plain.subtitles": "srt vtt sbv",
        "plain.bibtex": "bib bibtex",
        "html.jats": "nxml jats",
        "plain.notebook": "ipynb",
        "exports.calendar": "ics ical icalendar",
    }
)
_PACKED = _by_ending(
    {
        "containers.outlook": "msg oft",
        "containers.zip": "zip",
        "html.epub": "epub",
        "office.word97": "doc dot",
        "office.slides97": "ppt pps pot",
        "office.opendocument": "odt ott odp",
        "office.slides": "pptx pptm ppsx potx",
        "sheets.reader": "xlsx xlsm xlsb xltx xltm xls xlt ods ots",
        "office.word": "docx docm dotx",
    }
)
_IMAGES = _by_ending({"image": "png jpg jpeg jfif gif tif tiff bmp webp"})
_OLD_AND_NEW = [("office.word97", "office.word"), ("office.slides97", "office.slides")]
_ADVICE = _by_ending(
    {
        "an Outlook data file; export the messages as .msg or .mbox": "pst ost",
        "an Apple iWork file; export it as PDF": "pages numbers key",
        "an image of a kind that is not read; export it as JPEG": "heic heif avif",
        "an archive; unpack it into the folder": "gz tgz bz2 xz 7z rar tar",
    }
)
_PLACEHOLDERS = _by_ending(
    {
        IN_THE_CLOUD: "icloud nextcloud owncloud cloud cloudf rsls",
        "only a link to a file in Google Drive; download that as Word, Excel or PDF into the folder": (
            "gdoc gsheet gslides gdraw gform gtable gsite gmap gjam gnote gscript"
        ),
        "only a link to a file in Dropbox Paper; export that as Word into the folder": "paper papert",
    }
)
_LFS_POINTER = b"version https://git-lfs."
_IN_GIT_LFS = "only a pointer to a file in Git LFS; run `git lfs pull`"


def choose(name: str, head: bytes) -> str:
    """The name of the reader's module."""
    ending = _ending(name)
    if advice := _PLACEHOLDERS.get(ending) or _IN_GIT_LFS * head.startswith(_LFS_POINTER):
        raise Unreadable(advice)
    if not head:
        raise Unreadable(EMPTY)
    if ending in _PLAIN:
        return _PLAIN[ending]
    if head.startswith(b"%PDF-") or ending == "pdf":
        return "pdf.reader"
    if head.startswith(b"{\\rtf"):
        return "office.rtf"
    if ending in _PACKED and head.startswith((ZIP, OLD_OFFICE)):
        return _of_its_age(_PACKED[ending], head)
    if ending in _IMAGES:
        return _IMAGES[ending]
    if ending == "p7m":
        return "containers.signed"
    if is_binary(head) and ending not in _PACKED:
        raise Unreadable(_ADVICE.get(ending, BINARY))
    if ending == "json" and _SLACK.search(head.replace(b"\0", b"")):
        return "exports.slack"
    return _TEXTUAL.get(ending) or _by_content(ending, head)


def holds_pictures(reader: str) -> bool:
    """In a way that `containers.pictures` knows. PDFs and mail find their own."""
    return reader.startswith(("office.", "sheets.")) or reader in ("html.reader", "html.epub")


def is_plain(name: str) -> bool:
    return _ending(name) in _PLAIN


def _of_its_age(reader: str, head: bytes) -> str:
    """People rename .doc to .docx, and back."""
    for old, new in _OLD_AND_NEW:
        if reader in (old, new):
            return new if head.startswith(ZIP) else old
    return reader


def _by_content(ending: str, head: bytes) -> str:
    """Many systems export a web page or tab-separated text under the name of an Office file."""
    # Without its zero bytes and its mark, UTF-16 starts like any other text.
    start = head.replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16).lstrip().lower()
    if start.startswith((b"<!doctype html", b"<html", b"<table")):
        return "html.reader"
    if (root := _XML_ROOT.match(start)) and (reader := _by_root(root[1], start)):
        return reader
    if start.startswith(b"begin:vcalendar") and ending != "vcs":
        return "exports.calendar"
    if _MAILBOX.match(start):
        return "containers.mbox"
    if ending in _PACKED and _MAIL.match(start):
        return "containers.mail"
    if ending in ("doc", "msg") and not is_binary(head):
        return "plain.code" if start.startswith(b"<") else "plain.prose"
    if ending == "xls" and not is_binary(head):
        return "plain.code" if start.startswith(b"<") else "plain.delimited"
    if ending in _PACKED:
        raise Unreadable(f"damaged, or not a .{ending} file; download or save it again")
    return "plain.code"


def _by_root(tag: bytes, start: bytes) -> str | None:
    reader, sign = _XML_ROOTS.get(tag, (None, b""))
    return reader if sign in start else None


def _ending(name: str) -> str:
    _, dot, ending = name.lower().rpartition(".")
    return ending if dot else ""
