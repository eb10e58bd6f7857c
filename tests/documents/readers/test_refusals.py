import os
import random
import struct
import subprocess
import sys

import msgspec
import pytest
from support.documents import make_docx, make_pdf, make_pptx, make_xlsx, make_zip

from notebound.documents.readers import limits, read_bytes, read_document
from notebound.errors import Unreadable

NOISE = random.Random(1).randbytes(3000)
OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(600)
ENDINGS = ["txt", "md", "csv", "html", "json", "ipynb", "eml", "pdf", "docx", "xlsx", "xls", "epub", "rtf"]
ENDINGS += ["doc", "ppt", "msg", "mbox", "zip", "png", "srt", "bib", "nxml"]
MAKERS = {
    "a.pdf": lambda path: make_pdf(path, ["One page.", "Another page."]),
    "a.docx": lambda path: make_docx(path, ["# Title", [["a", "b"]]]),
    "a.pptx": lambda path: make_pptx(path, [("Title", "Body", "")]),
    "a.xlsx": lambda path: make_xlsx(path, {"One": [["a", 1]]}),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_empty_file_is_refused_as_empty(ending):
    with pytest.raises(Unreadable, match=r"^empty"):
        read_bytes(b"", f"a.{ending}")


@pytest.mark.parametrize("ending", ENDINGS)
def test_noise_is_never_taken_for_text(ending):
    with pytest.raises(Unreadable, match=r"^(binary|damaged)"):
        read_bytes(NOISE, f"a.{ending}")


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.html", b"<script>draw()</script>", "empty"),
        ("a.bin", struct.pack("<200d", *range(200)), "binary"),
        ("a.doc", OLD_OFFICE, "damaged"),
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        ("a.xlsx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        ("a.png", NOISE, "not an image"),
        ("a.heic", NOISE, "export it as JPEG"),
        ("a.7z", NOISE, "unpack it"),
        ("a.pdf", b"<html>Please sign in</html>", "not a PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_reason(name, data, reason):
    with pytest.raises(Unreadable, match=reason):
        read_bytes(data, name)


@pytest.mark.parametrize("name", MAKERS)
def test_a_file_cut_short_is_refused_as_damaged(tmp_path, name):
    data = MAKERS[name](tmp_path / name).read_bytes()
    with pytest.raises(Unreadable, match=r"^damaged"):
        read_bytes(data[: len(data) // 3], name)


@pytest.mark.parametrize("name", MAKERS)
def test_changed_bytes_give_a_document_or_a_refusal_and_no_other_error(tmp_path, name):
    clean = MAKERS[name](tmp_path / name).read_bytes()
    chance, refusals = random.Random(2), 0
    for _ in range(30):
        data = bytearray(clean)
        for _ in range(20):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            msgspec.msgpack.encode(read_bytes(bytes(data), name, ocr=False))
        except Unreadable:
            refusals += 1
    assert refusals


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(Unreadable, match="cannot be opened"):
        read_document(tmp_path / "gone.txt")
    with pytest.raises(Unreadable, match="not an ordinary file"):
        read_document(tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_named_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    with pytest.raises(Unreadable, match="not an ordinary file"):
        read_document(tmp_path / "pipe.txt")


@pytest.mark.parametrize(("name", "limit"), [("a.pdf", limits.FILE_BYTES), ("a.txt", limits.TEXT_BYTES)])
def test_a_file_over_its_limit_is_refused(tmp_path, name, limit):
    with (tmp_path / name).open("wb") as file:
        file.write(b"words " * 1000)
        file.truncate(limit + 1)
    with pytest.raises(Unreadable, match=f"too large.* {limit // limits.MB} MB"):
        read_document(tmp_path / name)


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx", "a.odt", "a.epub"])
def test_an_archive_that_would_unpack_over_the_limit_is_refused_unopened(tmp_path, name):
    data = bytearray(make_zip(tmp_path / name, {"content.xml": "<a/>"}).read_bytes())
    unpacked_size_field = data.index(b"PK\x01\x02") + 24
    struct.pack_into("<I", data, unpacked_size_field, limits.UNPACKED_BYTES + 1)
    with pytest.raises(Unreadable, match="too large: its unpacked size"):
        read_bytes(bytes(data), name)


def test_reading_text_imports_no_parser():
    code = "import sys, notebound.documents.readers as r; r.read_bytes(b'a', 'a.txt'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pypdfium2", "selectolax", "python_calamine", "chardet", "striprtf"} & set(loaded)
