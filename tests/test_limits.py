"""A file past a stated limit is refused by name, in a process with little memory and CPU time to spend."""

import subprocess
import sys
import zipfile

import pytest

resource = pytest.importorskip("resource", reason="needs POSIX limits")
pytestmark = pytest.mark.slow
MB = 10**6


def huge(path):
    with path.open("wb") as file:
        file.write(b"%PDF-1.4\n" if path.suffix == ".pdf" else b"words " * 5000)
        file.truncate(600 * MB if path.suffix == ".pdf" else 150 * MB)


def unpacks_hugely(path):
    packed = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with packed, packed.open("word/document.xml", "w") as member:
        for _ in range(600):
            member.write(b" " * MB)


def far_cell(path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "corner"
    book.save(path)


def confined():
    resource.setrlimit(resource.RLIMIT_DATA, (450 * MB, 450 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.pdf", huge, "500 MB"),
        ("a.txt", huge, "100 MB"),
        ("a.docx", unpacks_hugely, "500 MB"),
        ("a.xlsx", far_cell, "30,000,000 cells"),
    ],
)
def test_a_file_past_a_limit_is_refused_with_that_limit(tmp_path, name, make, limit):
    make(tmp_path / name)
    command = [sys.executable, "-m", "notebound", "read", tmp_path / name]

    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=confined)

    assert (done.returncode, limit in done.stderr) == (1, True), done.stderr
