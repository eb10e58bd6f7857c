"""What a large notebook and many earlier sessions add to the CPU time of `notebound run`.

    python benchmarks/long_run_notebook.py

The notebook has 5,000 kept answers and there are 2,000 earlier sessions, all on the same 200 documents and
in the same few words, so that every one of them is a candidate. The question goes to the built-in researcher,
by words alone, and to a scripted server, for which notebound looks through both before the first request.
Each is timed in turns with `--notebook none`. The first run, which reads every journal, is shown apart.
"""

import argparse
import compileall
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from long_run_server import Script, serving, write_documents

import notebound


def fill(folder, documents, entries, sessions):
    """Copies of one real session and its kept answer, each with the quote of another document."""
    first, notebook = documents[0].note, notebound.Notebook(folder)
    model = notebound.ScriptedModel([notebound.call("add_note", **first), "[n1]"])
    answer = notebound.research("What was measured at place 0?", folder, model=model, meaning="off")
    notebook.keep(answer)
    session = Path(answer.session)

    def varied(text, number):
        note = documents[number % len(documents)].note
        text = text.replace(first["quote"], note["quote"]).replace(first["source"], note["source"])
        return text.replace("place 0", f"place {number}")

    entry, journal = notebook.path.read_text(), (session / "journal.jsonl").read_text()
    notebook.path.write_text("\n".join(varied(entry, number) for number in range(entries)))
    for number in range(1, sessions):
        (copy := session.with_name(f"{session.name}-{number}")).mkdir()
        (copy / "journal.jsonl").write_text(varied(journal, number))


def seconds(*words, **variables):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "notebound", *words]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--entries", type=int, default=5000)
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--turns", type=int, default=5)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(notebound.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(NOTEBOUND_HOME=f"{scratch}/home", TIKTOKEN_CACHE_DIR=f"{scratch}/none")
        folder = Path(scratch, "documents")
        documents = write_documents(folder, 200)
        fill(folder, documents, arguments.entries, arguments.sessions)
        ask = ["run", "What was measured at the harbour bridge?", "--folder", folder, "--meaning", "off"]

        def scripted(*flags):
            with serving(Script(documents[:1], recalls=False)) as url:
                return seconds(*ask, "--model", "openai:script", *flags, OPENAI_BASE_URL=url)

        print(f"The first run with a language model: {scripted():.2f} s")
        for name, run in {"builtin": lambda *flags: seconds(*ask, *flags), "scripted": scripted}.items():
            turns = [(run("--notebook", "none"), run()) for _ in range(arguments.turns)]
            bare, full = map(statistics.median, zip(*turns, strict=True))
            print(f"{name}: {full:.2f} s against {bare:.2f} s, {full / bare:.2f}×")
        (folder / "new.txt").write_text("The harbour bridge was measured again.")
        print(f"Opening the notebook after a document came: {seconds('notebook', '--folder', folder):.2f} s")


if __name__ == "__main__":
    main()
