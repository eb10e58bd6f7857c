"""What differs on Windows, through the real program and the system's own shell. CI runs it under Wine."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.documents import make_docx, make_pdf, make_xlsx
from support.sessions import write_folder
from support.terminal import PROGRAM, piped

from notebound.base.config.settings import Settings
from notebound.errors import command_line

ROOT = Path(__file__).parents[1]
QUOTE = "The monthly rent in Łódź is ≤ 1 200 zł, paid to Ōta Kenji (太田)."
QUESTION = "What is the monthly rent?"
pytestmark = pytest.mark.windows


def in_shell(line):
    done = subprocess.run(line, shell=True, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_quote_is_the_same_in_a_redirected_answer_whatever_the_locale(tmp_path):
    folder = write_folder(tmp_path / "umowy", {"najem.txt": QUOTE})
    legacy = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

    assert QUOTE in piped("run", QUESTION, "--folder", folder, "-p", env=legacy).stdout


def test_a_printed_command_gives_its_words_back_when_it_is_pasted():
    words = [
        "C:\\My files\\",
        "C:\\a\\b",
        "Smith & Sons",
        "it's",
        'say "a | b"',
        'a\\"b',
        "",
        "x[mcp]>=2",
        "é",
    ]
    echo = "import json, sys; print(json.dumps(sys.argv[1:]))"

    assert json.loads(in_shell(command_line(sys.executable, "-c", echo, *words))) == words


@pytest.mark.slow
def test_the_manuals_settings_in_json_can_be_pasted():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    lines = re.findall(r"^notebound (set (\S+) '(.*)')$", manual, re.MULTILINE)
    assert lines

    for line, key, value in lines:
        in_shell(f"{command_line(*PROGRAM)} {line}")
        table, _, name = key.partition(".")
        stored = Settings().all()[table]
        assert (stored[name] if name else stored) == json.loads(value)


@pytest.mark.slow
def test_office_files_in_a_folder_with_an_awkward_name_give_a_grid_and_a_report(tmp_path):
    folder = tmp_path / "Müller & Söhne (2024)"
    (folder / "old leases").mkdir(parents=True)
    make_pdf(folder / "old leases" / "barn.pdf", ["The monthly rent is $450."])
    make_docx(folder / "mill.docx", [QUOTE])
    make_xlsx(folder / "shed.xlsx", {"Terms": [["Item", "Amount"], ["Monthly rent", "$75"]]})
    (tmp_path / "questions.txt").write_text(QUESTION, "utf-16")

    piped("grid", "questions.txt", "--folder", folder, "--output", "grid.csv", cwd=tmp_path)
    piped("run", QUESTION, "--folder", folder, "--exclude", "old leases\\*.pdf", "--exclude", "*.xlsx")
    piped("report", "--output", tmp_path / "report.md")

    grid, report = ((tmp_path / name).read_text("utf-8") for name in ("grid.csv", "report.md"))
    assert all(text in grid for text in ("old leases/barn.pdf", "$450", QUOTE, "$75"))
    assert "$450" not in report
    assert QUOTE in report


def test_a_report_that_is_open_elsewhere_is_replaced_or_asked_to_be_closed(cli, docs, tmp_path):
    """Only Windows refuses to replace an open file."""
    path = tmp_path / "report.md"
    cli("run", "How many tonnes does the harbour crane lift?", "--folder", docs)
    cli("report", "--output", path)
    cli("run", "When did dredging finish?", "--folder", docs)

    with path.open("rb") as opened:
        status, _, said = cli("report", "--output", path)
        assert b"62 tonnes" in opened.read()

    assert (status, "close it" in said) == ((1, True) if sys.platform == "win32" else (0, False))
    assert cli("report", "--output", path)[0] == 0
    assert "October 2019" in path.read_text("utf-8")
