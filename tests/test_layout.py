"""The shape of the source. import-linter holds the direction of its imports."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "notebound"


def test_no_folder_has_more_than_twenty_modules():
    modules = Counter(path.parent for path in SOURCE.rglob("*.py") if path.stem != "__init__")
    del modules[SOURCE / "apps" / "cli" / "commands"]

    assert {folder.name: count for folder, count in modules.items() if count > 20} == {}


def test_the_tests_mirror_the_source():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}

    assert {str(path) for path in folders if not (SOURCE / path).is_dir()} <= {"checkout", "compatibility"}


def test_the_architecture_page_names_every_package():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")

    assert [
        path.parent.name for path in SOURCE.glob("*/__init__.py") if f"{path.parent.name}/" not in page
    ] == []


def test_the_source_files_that_the_manual_names_exist():
    manual = "".join(page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    packages = "|".join(["src", "tests", *(path.parent.name for path in SOURCE.glob("*/__init__.py"))])
    named = re.findall(rf"`((?:{packages})/[\w/.-]*(?:\.py|\.toml|/))`", manual)

    assert [name for name in named if not (ROOT / name).exists() and not (SOURCE / name).exists()] == []
