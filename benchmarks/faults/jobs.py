"""The commands that are put through trouble, and how to see what each has done.

A job writes what is under trial into the folder `disk`, and everything else into `rest`.
"""

import hashlib
import json
import os
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import samples
from hub import SETTING
from support.app import running_app

from notebound import NoteboundError
from notebound.apps.cli.main import guarded, main
from notebound.apps.report.files import write_unless_edited
from notebound.base.config.settings import Settings

QUESTION = "How much must the Customer pay for depot 2?"
EARLIER_REPORT = b"# Earlier\n\n---\n\nWritten by notebound with the model mock."


@dataclass(frozen=True)
class Scene:
    shared: Path
    """Holds the documents, the models and a finished session."""
    disk: Path
    rest: Path


@dataclass(frozen=True)
class Job:
    work: Callable[[Scene], int]
    result: Callable[[Path], object]
    """Must be the same after any trouble as after none."""
    finished: Callable[[Path], set[object]]
    """The parts that are done, each of which must stay."""
    home_on_disk: bool = False
    before: Callable[[Path], object] = lambda _: None


def furnish(shared: Path) -> None:
    for name, count in (("many", 40), ("few", 5)):
        (shared / name).mkdir()
        for number in range(count):
            (shared / name / f"{number}.txt").write_text(samples.contract(12, fee=100 * number))
    samples.word(shared / "many", 3)
    (shared / "questions.txt").write_text(f"{QUESTION}\nWhat may the Supplier close?\n")


def enter(job: Job, scene: Scene) -> None:
    os.environ["NOTEBOUND_HOME"] = str(scene.disk if job.home_on_disk else scene.rest)
    os.environ["NOTEBOUND_MODELS"] = str(scene.shared / "models")
    os.environ["HF_HOME"] = str(scene.rest / "hub")
    Settings().set("small_models", SETTING)
    job.before(scene.disk)


def _command(*words: object) -> int:
    return main(list(map(str, words)))


def _setup(scene: Scene) -> int:
    os.environ["NOTEBOUND_MODELS"] = str(scene.disk)
    return _command("setup")


def _index(scene: Scene) -> int:
    folder = ("--folder", scene.shared / "many")
    return _command("index", *folder) or _command("search", "depot", *folder, "--meaning", "off")


def _run(scene: Scene) -> int:
    folders = ("--folder", scene.shared / "few", "--output", scene.disk)
    return _command("run", "Survey.", *folders, "--model", "mock", "--meaning", "off")


def _ask(scene: Scene) -> int:
    return _command("run", QUESTION, "--folder", scene.shared / "few", "--meaning", "off")


def _grid(scene: Scene) -> int:
    files = (scene.shared / "questions.txt", "--folder", scene.shared / "few")
    return _command("grid", *files, "--output", scene.disk / "grid.csv", "--jobs", 2, "--meaning", "off")


def _report(scene: Scene) -> int:
    return _command("report", scene.shared / "session", "--output", scene.disk / "report.md")


def _app(scene: Scene) -> int:
    """As a person would: opens the app, and goes on with the conversation or else begins it."""

    def visit() -> int:
        with running_app(folder=scene.shared / "many", model="mock") as app:
            listed = app.call("sessions/list")
            session = listed[0]["id"] if listed else app.call("talk/ask", text="Survey.")
            if isinstance(session, dict):
                raise NoteboundError(session["error"])
            if listed and app.call("talk/watch", session=session)["unfinished"]:
                app.call("talk/resume", session=session)
            news = app.ended(session)
            if why := news["failure"] or app.read().get("failure"):
                raise NoteboundError(why)
            print(news["told"]["turns"][-1], file=sys.stderr) if news["unfinished"] else None
        return 0

    return guarded(visit)


def _contents(disk: Path) -> set[object]:
    """Of what a person sees there."""
    files = (path for path in disk.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {(str(path.relative_to(disk)), hashlib.sha256(path.read_bytes()).hexdigest()) for path in files}


def _models(disk: Path) -> set[object]:
    return {
        (path.parent.name, path.stat().st_mtime_ns) for path in disk.glob("*-" + "?" * 12 + "/model.onnx")
    }


def _embeddings(disk: Path) -> set[object]:
    found: set[object] = set()
    for path in disk.rglob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'batches'").fetchone():
                found.update(database.execute("SELECT * FROM batches"))
    return found


def _records(disk: Path) -> set[object]:
    """Every whole line of every journal."""
    return {line for path in disk.rglob("journal.jsonl") for line in path.read_bytes().split(b"\n")[:-1]}


def _answers(disk: Path) -> set[object]:
    return {
        (json.loads(path.read_bytes())["text"], path.with_name("notes.md").read_text())
        for path in disk.rglob("answer.json")
    }


def _table(disk: Path) -> object:
    return (disk / "grid.csv").read_bytes(), sorted(path.name for path in disk.iterdir())


JOBS = {
    "setup": Job(_setup, _contents, _models),
    "index and embeddings": Job(_index, _embeddings, _embeddings, home_on_disk=True),
    "first question": Job(_ask, _answers, _records, home_on_disk=True),
    "session": Job(_run, _answers, _records),
    "grid": Job(_grid, _table, _records),
    "app": Job(_app, _answers, _records, home_on_disk=True),
    "report": Job(
        _report,
        _contents,
        lambda disk: {
            "a report" for path in disk.glob("report.md") if path.read_text().endswith((".", "\n"))
        },
        before=lambda disk: write_unless_edited(disk / "report.md", EARLIER_REPORT),
    ),
}
