"""Commands under kills, on a full disk, and several at once. Prints a table, and fails if work was lost.

usage: python benchmarks/faults/commands.py [--rounds N] [--seed N] [JOB...]

After each trouble the command is run again, and must give what it gives with no trouble. Commands are forked
from this process, so that a kill lands in the work and not in the imports. The disk is a small tmpfs. With no
right to mount one, a limit on the size of a file stands in for it.
"""

import argparse
import multiprocessing
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from hub import hub
from jobs import JOBS, Job, Scene, enter, furnish

FORK = multiprocessing.get_context("fork")
PAGE = 4096
CROWD = 3
HEAVY = ("answering.neural.prepare", "answering.retrieve.vectors", "apps.batch.run", "agent.launch")
FULL = re.compile(r"(?:No space left|disk is full|File too large|disk I/O error).*Free some space")


class Launch:
    def __init__(self, job: Job, scene: Scene, largest_file: int = resource.RLIM_INFINITY) -> None:
        ours, theirs = os.pipe()

        def work() -> None:
            os.dup2(theirs, 2)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w")
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
            sys.exit(job.work(scene))

        self.process = FORK.Process(target=work)
        self.process.start()
        os.close(theirs)
        self._errors = os.fdopen(ours)

    def end(self) -> str:
        """What it said if it failed. This also waits for its workers, which hold the same pipe."""
        with self._errors:
            said = self._errors.read()
        self.process.join()
        return f"status {self.process.exitcode}: {said}" if self.process.exitcode else ""


class Trial:
    def __init__(self, job: Job, shared: Path, seed: int) -> None:
        self.job, self.shared, self.chance = job, shared, random.Random(seed)
        self.tally: Counter[str] = Counter()
        with self._scene() as scene:
            began, there = time.monotonic(), _size(scene.disk)
            if failure := Launch(job, scene).end():
                sys.exit(failure)
            self.seconds, self.bytes = time.monotonic() - began, _size(scene.disk) - there
            self.expected = job.result(scene.disk)
            assert self.expected

    def kills(self) -> None:
        with self._scene() as scene:
            finished = self.job.finished(scene.disk)
            for _ in range(3):
                launch = Launch(self.job, scene)
                launch.process.join(self.chance.uniform(0.1, 1) * self.seconds)
                if not launch.process.is_alive():
                    self._expect(not (failure := launch.end()), f"after a kill, {failure}")
                    break
                launch.process.kill()
                launch.end()
                self.tally["kills"] += 1
                finished |= self.job.finished(scene.disk)
            self._run_again(scene, finished, "kills")

    def full_disk(self) -> None:
        room = int(self.chance.random() ** 2 * self.bytes) // PAGE * PAGE
        with self._scene(small=True) as scene:
            finished, ballast = self.job.finished(scene.disk), scene.disk.with_name("ballast")
            if scene.disk.parent.is_mount():
                ballast.write_bytes(bytes(shutil.disk_usage(scene.disk).free - room))
                failure = Launch(self.job, scene).end()
                ballast.unlink()
            else:
                failure = Launch(self.job, scene, largest_file=room // 4).end()
            self.tally["full disks"] += bool(failure)
            is_clear = failure.startswith("status 1") and FULL.search(failure) and "Traceback" not in failure
            self._expect(not failure or is_clear, f"with {room} bytes free, {failure}")
            self._run_again(scene, finished | self.job.finished(scene.disk), f"a disk with {room} bytes free")

    def crowd(self) -> None:
        with self._scene() as scene:
            launches = [Launch(self.job, scene) for _ in range(CROWD)]
            for failure in [launch.end() for launch in launches]:
                self.tally["at once"] += 1
                is_turned_away = re.search("Wait for it to end|Stop it there, or wait", failure)
                self._expect(not failure or is_turned_away, f"beside others, {failure}")
            self._run_again(scene, self.job.finished(scene.disk), "several at once")

    def _run_again(self, scene: Scene, finished: set[object], trouble: str) -> None:
        if failure := Launch(self.job, scene).end():
            return self._expect(False, f"after {trouble}, {failure}")
        self._expect(finished <= self.job.finished(scene.disk), f"work was lost after {trouble}")
        result = self.job.result(scene.disk)
        return self._expect(result == self.expected, f"after {trouble}, the result is {result!r:.2000}")

    def _expect(self, holds: object, fault: str) -> None:
        if not holds:
            self.tally["faults"] += 1
            print(f"{self.job.work.__name__}: {fault[-2000:]}\n", file=sys.stderr, flush=True)

    @contextmanager
    def _scene(self, *, small: bool = False) -> Iterator[Scene]:
        """Always at the same path, since results may name it."""
        root = self.shared / "scene"
        (drive := root / "drive").mkdir(parents=True)
        with suppress(FileNotFoundError):
            mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", str(drive)]
            small and subprocess.run(mount, capture_output=True)
        try:
            scene = Scene(self.shared, drive / "disk", root / "rest")
            scene.disk.mkdir()
            enter(self.job, scene)
            yield scene
        finally:
            if drive.is_mount():
                subprocess.run(["umount", drive], check=True)
            shutil.rmtree(root)


def _size(folder: Path) -> int:
    return sum(-(-path.stat().st_size // PAGE) * PAGE for path in folder.rglob("*") if path.is_file())


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("only", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--rounds", type=int, default=4, help="of kills and of full disks, for each job")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    columns, faults = ("kills", "full disks", "at once", "faults"), 0
    print("| Command | Kills | Full disks | At once | Faults |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch, hub() as address:
        os.environ |= {"HF_ENDPOINT": address, "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
        for module in HEAVY:
            import_module(f"notebound.{module}")
        furnish(shared := Path(scratch))
        for name, folder in (("setup", "models"), ("session", "session")):
            enter(JOBS[name], scene := Scene(shared, shared / folder, shared / "rest"))
            if failure := Launch(JOBS[name], scene).end():
                sys.exit(failure)
        for name in arguments.only or JOBS:
            trial = Trial(JOBS[name], shared, arguments.seed)
            for _ in range(arguments.rounds):
                trial.kills()
                trial.full_disk()
            trial.crowd()
            print(f"| {name} | {' | '.join(str(trial.tally[each]) for each in columns)} |", flush=True)
            faults += trial.tally["faults"]
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
