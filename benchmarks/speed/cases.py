"""One measurement's surroundings: a checkout, a folder of documents and a home of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


class Failed(Exception):
    """The work was not done, so its time would mean nothing."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


class Checkout:
    def __init__(self, root, scratch, models=None):
        self.root, self.scratch = root.resolve(), scratch
        self.variables = {"PYTHONPATH": str(self.root / "src")}
        self.variables |= {"NOTEBOUND_MODELS": str(models.resolve())} if models else {}
        scratch.mkdir()

    @contextmanager
    def case(self, scale, meaning, options):
        with tempfile.TemporaryDirectory(dir=self.scratch) as place:
            yield Case(self, Path(place), scale, meaning, options.pdf)


class Case:
    def __init__(self, checkout, place, scale, meaning, pdf):
        self.checkout, self.place, self.scale, self.meaning, self.pdf = checkout, place, scale, meaning, pdf
        self.home, self.folder = place / "home", place / "documents"
        self.variables = checkout.variables | {
            "NOTEBOUND_HOME": str(self.home),
            "TIKTOKEN_CACHE_DIR": str(place / "none"),
        }
        self.session = ""
        """An earlier session's id, where the feature needs one."""

    @property
    def flags(self):
        return ["--folder", str(self.folder), "--meaning", self.meaning]

    def share(self, write):
        """Embedding is slow, so rows share a folder, and each gets a copy of its cache."""
        shared = self.checkout.scratch / f"{write.__name__}-{self.scale}-{self.meaning}"
        self.folder = shared / "documents"
        if shared.exists():
            shutil.copytree(shared / "cache", self.home / "cache")
        else:
            write(self)
        self.notebound("index", *self.flags)
        if not (shared / "cache").exists():
            shutil.copytree(self.home / "cache", shared / "cache")

    def notebound(self, *words, expect="", **variables):
        return self.run(sys.executable, "-m", "notebound", *words, expect=expect, **variables)

    def run(self, *command, expect="", **variables):
        """With `expect` in its output it may end with 1, as when a claim is contradicted."""
        environment = os.environ | self.variables | variables
        with tempfile.TemporaryFile() as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = subprocess.Popen(list(map(str, command)), env=environment, cwd=self.place, **streams)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            said = output.read().decode(errors="replace")
        if expect not in said or process.returncode not in ((0, 1) if expect else (0,)):
            raise Failed(said)
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
