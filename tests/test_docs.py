"""The manual's examples run, its links lead somewhere, and it stays short."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support.sessions import write_folder

import make_docs
from notebound.apps.cli.main import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """A block fenced as `python norun` needs something that a test cannot have, such as a key."""
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
@pytest.mark.slow
def test_a_pages_examples_run_in_order(page, tmp_path):
    write_folder(tmp_path / "docs", {f"doc_{n}.txt": make_docs.document(n) for n in range(1, 7)})
    (tmp_path / "example.py").write_text("\n".join(examples(page)), "utf-8")

    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    def leads_somewhere(name, anchor):
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))

    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_pages_that_the_source_names_exist():
    files = [*ROOT.glob("*.py"), *ROOT.glob("benchmarks/*.py"), *ROOT.glob("src/**/*.py")]
    text = "".join(file.read_text("utf-8") for file in [*files, *ROOT.glob("src/**/*.toml")])

    assert [name for name in re.findall(r"docs/[\w-]+\.md", text) if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_shown_are_ones_that_the_command_line_takes(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)

    for line in re.findall(r"^notebound (\w.*)", "".join(blocks).replace("\\\n", ""), re.MULTILINE):
        words = shlex.split(re.sub(r"\[(--.*?)\]", r"\1", line), comments=True)  # [--an option]
        assert build_parser(words[0]).parse_known_args(words)[1] == []


def test_the_manual_is_short():
    """The command page is generated, and does not count."""
    pages = [page for page in PAGES[1:] if page.name != "commands.md"]

    assert sum(len(page.read_text("utf-8").split()) for page in pages) <= 17_000


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text("utf-8")

    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
