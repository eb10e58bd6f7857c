"""How the app's calls grow with the documents, a PDF's pages, the sessions and one's steps.

    python benchmarks/app.py

The CPU time of client and server, at a hundredth of the size and at the full one, the best of five.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.app import running_app
from support.documents import make_pdf
from support.sessions import padded, write_folder

import notebound
from notebound.apps.servers.app.source import drawing
from notebound.models.scripted import ScriptedModel, call


def best(work) -> float:
    times = []
    for _ in range(5):
        began = time.process_time()
        assert "error" not in work()
        times.append(time.process_time() - began)
    return 1000 * min(times)


def measure(root: Path, documents: int, pages: int, steps: int) -> dict[str, float]:
    os.environ["NOTEBOUND_HOME"] = str(root / "home")
    folder = write_folder(
        root / "docs", {f"{n}.txt": f"Berth {n} takes {n} ships." for n in range(documents)}
    )
    make_pdf(folder / "long.pdf", [padded(f"Pier {n} is closed.", n, 1000) for n in range(pages)])
    script = ScriptedModel([*(call("add_note", text=f"Point {n}.") for n in range(steps)), *["Done."] * 3])
    answer = notebound.research("Count.", model=script, max_steps=2 * steps)
    session = Path(answer.session).name
    short = Path(notebound.research("Count.", model=ScriptedModel(["Done."])).session)
    for number in range(documents // 5):
        shutil.copytree(short, short.with_name(f"copy-{number}"))
    quoted = {"source": "long.pdf", "quote": f"Pier {pages - 1} is closed."}
    with running_app(folder=folder) as app:
        began = time.process_time()
        seq = app.call("talk/watch", session=session)["told"]["seq"]
        return {
            "open the session, the first time": 1000 * (time.process_time() - began),
            "look for its news": best(lambda: app.call("talk/watch", session=session, seq=seq)),
            "search the history": best(lambda: app.call("sessions/list", words="zebra")),
            "list the documents": best(lambda: app.call("documents/list")),
            "search them": best(lambda: app.call("documents/search", words="berth 7")),
            "open the last page at a quote": best(lambda: app.call("source/show", sought=quoted)),
            "draw it": best(lambda: {"picture": drawing.picture(str(folder / "long.pdf"), pages)}),
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small = measure(Path(scratch, "small"), 100, 10, 10)
        large = measure(Path(scratch, "large"), 10_000, 1000, 1000)
    for name, milliseconds in large.items():
        print(f"{name:<36}{small[name]:>7.0f} ms{milliseconds:>7.0f} ms{milliseconds / small[name]:>7.1f}x")
