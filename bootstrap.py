"""Makes a fresh clone runnable with only Python installed.

Where the dependencies can be imported already, this does nothing. Otherwise it installs them into `.venv`,
once, and runs the calling script again there.
"""

import hashlib
import importlib.metadata
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "notebound-installed"

if str(ROOT / "src") not in sys.path:
    sys.path.insert(0, str(ROOT / "src"))


class _Advice:
    """An import hook: without the dependencies, importing the package says what to run."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "notebound" and not all(map(importlib.util.find_spec, ("msgspec", "tantivy"))):
            install = "" if STAMP.exists() else f"Run `python {ROOT / 'bootstrap.py'}` once. Then "
            sys.exit(f"This Python lacks notebound's dependencies. {install or 'Instead, '}use {PYTHON}.")


sys.meta_path.insert(0, _Advice())


def ensure(extra: str | None = None) -> None:
    """Returns only in a Python that has the package's dependencies, and those of `extra`."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python runs first
        sys.exit(f"notebound needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    inside = Path(sys.prefix).resolve() == VENV.resolve()
    if not _missing(extra):
        return
    wanted = f"{_fingerprint()} {extra}"
    if inside or not (PYTHON.exists() and STAMP.exists() and wanted in STAMP.read_text().splitlines()):
        _install(extra)
        with STAMP.open("a") as stamp:
            print(wanted, file=stamp)
    if inside and _missing(extra):
        sys.exit(f"{', '.join(_missing(extra))} could not be installed. Delete {VENV} and try again.")
    command = [str(PYTHON), *sys.argv]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def _missing(extra: str | None) -> list[str]:
    """What is absent, or older than the lowest version that pyproject.toml allows."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    missing = []
    for requirement in [*project["dependencies"], *project["optional-dependencies"].get(extra, [])]:
        name = re.split(r"[^\w.-]", requirement)[0]
        lowest = re.search(r"[>=]=([\d.]+)", requirement)
        try:
            if _numbers(importlib.metadata.version(name)) < _numbers(lowest[1] if lowest else ""):
                missing.append(name)
        except importlib.metadata.PackageNotFoundError:
            if ";" not in requirement:  # One with a marker cannot be had everywhere, and we run without it.
                missing.append(name)
    return missing


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _fingerprint() -> str:
    files = (ROOT / "pyproject.toml", ROOT / "constraints.txt")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _install(extra: str | None) -> None:
    uv = shutil.which("uv")
    print(
        f"Installing notebound into {VENV} with {'uv' if uv else 'pip'}. This happens once.", file=sys.stderr
    )
    install = ["install", "--quiet", "--constraint", "constraints.txt", "-e", f".[{extra}]" if extra else "."]
    if uv:
        create = [[uv, "venv", "--quiet", "--python", sys.executable, str(VENV)]]
        fill = [uv, "pip", *install, "--python", str(PYTHON)]
    else:
        create = [[sys.executable, "-m", "venv", str(VENV)]]
        fill = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", *install]
    has_installer = PYTHON.exists() and (uv or any(PYTHON.parent.glob("pip*")))
    for command in [fill] if has_installer else [*create, fill]:
        done = subprocess.run(
            command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        )
        if done.returncode:
            sys.exit(f"{done.stdout}\nThe installation failed. {_cause(done.stdout)}")


def _cause(output: str) -> str:
    """By what the installer said. With no network it also finds no version, so the order matters."""
    here = f"Python {platform.python_version()} on {platform.platform()}"
    causes = {
        "No space left|quota exceeded": "The disk is full. Free some space, and run this again.",
        "Permission denied|Read-only file": f"{VENV} cannot be written. Clone into a folder of yours.",
        "ensurepip": "This Python cannot make an environment. On Debian or Ubuntu, install python3-venv.",
        "connection broken|Failed to fetch|Could not fetch URL|timed out|HTTP error": (
            "The package index cannot be reached. Check the network and any proxy, and run this again."
        ),
        "No matching distribution|conflicting dep|No solution|Failed (to )?build|metadata-generation": (
            f"The package named above has no build for {here}. Delete {VENV}, and try another Python."
        ),
    }
    found = (cause for sign, cause in causes.items() if re.search(sign, output))
    return next(found, "The installer's reason is above.")


if __name__ == "__main__":
    ensure()
    print(f"notebound is ready in {sys.executable}.")
