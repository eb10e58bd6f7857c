"""Small files that would take much time or memory are refused, and the refusal names the limit."""

import subprocess
import sys

import pytest
from support.documents import make_zip

from notebound.documents.readers import limits, read_bytes, read_document
from notebound.errors import Unreadable

LINKS = '<Relationships><Relationship Id="a" Type="x/officeDocument" Target="main.xml"/></Relationships>'
MULTIPARTS = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(250))


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("a.json", "[" * 500 + "1," * 200_000 + "1" + "]" * 500, "200 levels"),
        ("a.json", "[" * 190 + "1," * 300_000 + "1" + "]" * 190, "100 MB"),
        ("a.html", "<table><tr>" + "<td colspan=1000 rowspan=9999>a" * 1500, "16,384 columns"),
        ("a.html", f"<table><tr><td rowspan=9999>{'a' * 40_000}<td>b" + "<tr>" * 3000, "100 MB"),
        ("a.csv", ("1," * 1000 + "1\n") * 10_000, "10,000,000 cells"),
        ("a.html", "<div>" * 100_000, "2,500 levels"),
        ("a.eml", MULTIPARTS + "\nHello", "200 levels"),
        ("a.eml", "Content-Type: message/rfc822\n\n" * 40 + "\nHello", "30 levels"),
        ("a.rtf", "{\\rtf1 " + "{" * 1000, "200 levels"),
        ("a.nxml", "<article>" + "<sec>" * 1000 + "</sec>" * 1000 + "</article>", "200 levels"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_small_file_that_would_grow_without_end_is_refused(name, text, limit):
    with pytest.raises(Unreadable, match=f"limit of {limit}"):
        read_bytes(text.encode(), name)


@pytest.mark.parametrize(
    ("body", "limit"),
    [("<sdt>" * 1000 + "</sdt>" * 1000, "200 levels"), ("<p/>" * limits.TAGS, f"{limits.TAGS:,} tags")],
    ids=["deep", "long"],
)
def test_a_word_file_past_a_limit_is_refused(tmp_path, body, limit):
    path = make_zip(tmp_path / "a.docx", {"_rels/.rels": LINKS, "main.xml": f"<body>{body}</body>"})
    with pytest.raises(Unreadable, match=f"limit of {limit}"):
        read_document(path)


def test_brackets_inside_a_json_string_are_no_nesting():
    assert read_bytes(b'["\\"' + b"[" * 500 + b'"]', "a.json").text.count("[") == 501


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to its limit of memory")
@pytest.mark.slow
def test_a_reader_that_outgrows_its_memory_is_refused_and_the_limit_is_named(tmp_path):
    path = make_zip(tmp_path / "a.docx", {"_rels/.rels": LINKS, "main.xml": f"<b>{'<p/>' * 2_000_000}</b>"})
    code = f"""if True:
        import pathlib, notebound.documents.library.texts as texts
        texts.limits.MEMORY_BYTES = 80_000_000
        print(texts._extract_capped(pathlib.Path({str(path)!r}), False, None))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == limits.OUT_OF_MEMORY + "\n"
