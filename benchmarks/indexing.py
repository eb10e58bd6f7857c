"""Measures indexing and start-up against baselines run on the same machine, and prints a Markdown table.

    python benchmarks/indexing.py --text FOLDER [FOLDER ...] --pdfs FOLDER [--torch-python PYTHON]

Every measurement is a whole process. Needs bm25s and PyStemmer, and a system with `os.wait4`.

Each figure is a median of three runs, or nine for the warm start, and memory is the peak of the largest
process. The bm25s baseline only tokenises, stems and indexes the text, in passages of about the same size.
The pypdfium2 baseline only extracts text, in one process. Ten copies have no more distinct words than one, so
ten times as much different text will cost somewhat more.

With `--torch-python`, a Python that has sentence-transformers, a warm answer with the small models is timed
too. Its baseline loads the same four models from disk and gives them a question's work: 34 passages for the
reranker, and 8 for the referee and the reader. It searches nothing.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import notebound
from notebound.answering.neural.catalogue import FOR_QUESTIONS, Local, chosen

QUESTION = "Which algorithm does the random module use as its core generator?"

NOTEBOUND = "import sys; from notebound.apps.cli.main import main; sys.exit(main())"
BM25S = """
import pathlib, sys, bm25s, Stemmer
passages, pending = [], ""
for path in pathlib.Path(sys.argv[1]).rglob("*"):
    if path.is_file():
        for paragraph in path.read_text(encoding="utf-8", errors="replace").split("\\n\\n"):
            pending += paragraph + "\\n\\n"
            if len(pending) >= 400:
                passages.append(pending)
                pending = ""
tokens = bm25s.tokenize(passages, stemmer=Stemmer.Stemmer("english"), show_progress=False)
bm25s.BM25().index(tokens, show_progress=False)
"""
TORCH = """
import sys, torch, transformers
from sentence_transformers import CrossEncoder, SentenceTransformer
question, embedder, reranker, referee, reader = sys.argv[1:]
passages = [f"{number}. {str.__doc__}" for number in range(34)]
pairs = [(question, passage) for passage in passages]
SentenceTransformer(embedder).encode([question])
CrossEncoder(reranker).predict(pairs)
CrossEncoder(referee).predict(pairs[:8])
tokens = transformers.AutoTokenizer.from_pretrained(reader)(pairs[:8], padding=True, return_tensors="pt")
with torch.inference_mode():
    transformers.AutoModelForQuestionAnswering.from_pretrained(reader)(**tokens)
"""
PDFIUM = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).rglob("*.pdf"):
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Command:
    """Python code and its arguments. A cold command starts with an empty cache."""

    code: str
    arguments: tuple[str | Path, ...] = ()
    cold: bool = True
    python: str = sys.executable
    variables: tuple[tuple[str, str], ...] = ()

    def measure(self, home: Path) -> Cost:
        if self.cold:
            shutil.rmtree(home, ignore_errors=True)
        began = time.perf_counter()
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                [self.python, "-c", self.code, *self.arguments],
                env=os.environ | {"NOTEBOUND_HOME": str(home)} | dict(self.variables),
                stdout=output,
                stderr=output,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            if status:
                output.seek(0)
                sys.exit(f"{self.arguments or self.code} failed:\n{output.read().decode(errors='replace')}")
        return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def compare(label: str, ours: Command, against: str, theirs: Command, home: Path, runs: int) -> None:
    """The two take turns, so that a busy spell on the machine falls on both."""
    turns = [(theirs.measure(home), ours.measure(home)) for _ in range(runs)]
    their_time, our_time = (median(cost.seconds for cost in costs) for costs in zip(*turns, strict=True))
    memory = max(cost.megabytes for _, cost in turns)
    cells = [label, f"{our_time:.2f} s, {memory:.0f} MB", f"{against}: {their_time:.2f} s"]
    print(f"| {' | '.join(cells)} | {our_time / their_time:.2f}× |", flush=True)


def ask(folder: Path, question: str, *, cold: bool = True, meaning: str = "off") -> Command:
    return Command(NOTEBOUND, ("run", question, "--folder", folder, "--fresh", "--meaning", meaning), cold)


def compare_with_models(folder: Path, question: str, python: str, home: Path, runs: int) -> None:
    ours = ask(folder, question, cold=False, meaning="on")
    ours = replace(ours, variables=(("NOTEBOUND_MODELS", str(only_the_usual_models(home.parent))),))
    theirs = Command(TORCH, (question, *(chosen(role).name for role in FOR_QUESTIONS)), False, python)
    for first_use in (ours, theirs):
        first_use.measure(home)
    theirs = replace(theirs, variables=(("HF_HUB_OFFLINE", "1"),))
    compare("The same, with the models", ours, "sentence-transformers", theirs, home, runs)


def only_the_usual_models(scratch: Path) -> Path:
    """The optional ones, if this machine has them, would do work that the baseline does not."""
    folder = scratch / "models"
    folder.mkdir()
    for model in map(chosen, FOR_QUESTIONS):
        assert isinstance(model, Local)
        (folder / model.folder.name).symlink_to(model.folder)
    return folder


def describe(folder: Path) -> str:
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    return f"{len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--text", type=Path, nargs="+", required=True, help="folders of plain text")
    parser.add_argument("--pdfs", type=Path, required=True, help="a folder of PDFs")
    parser.add_argument("--torch-python", help="a Python that has sentence-transformers")
    parser.add_argument("--question", default=QUESTION, help="one that the text answers")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    options = parser.parse_args()
    # pip compiled the baseline. A checkout under PYTHONDONTWRITEBYTECODE would be compiled at every start.
    compileall.compile_dir(Path(notebound.__file__).parent, quiet=1)

    with tempfile.TemporaryDirectory() as scratch:
        home, tenfold = Path(scratch, "home"), Path(scratch, "tenfold")
        for copy in range(10):
            for number, folder in enumerate(options.text):
                shutil.copytree(folder, tenfold / f"{copy}" / f"{number}")
        text, runs = tenfold / "0", options.runs
        cold, warm = ask(text, options.question), ask(text, options.question, cold=False)

        print(f"Text: {describe(text)}. PDFs: {describe(options.pdfs)}. {os.cpu_count()} cores.\n")
        print("| Measure | notebound | Baseline | Ratio |\n|---|---|---|---|")
        compare("Cold start to first answer", cold, "bm25s", Command(BM25S, (text,)), home, runs)
        openai = Command("import openai", cold=False)
        compare("Warm start to answer", warm, "`import openai`", openai, home, 3 * runs)
        if options.torch_python:
            compare_with_models(text, options.question, options.torch_python, home, runs)
        pdfs = Command(NOTEBOUND, ("index", "--folder", options.pdfs, "--no-ocr", "--meaning", "off"))
        compare("Indexing the PDFs", pdfs, "pypdfium2 loop", Command(PDFIUM, (options.pdfs,)), home, runs)
        compare("Cold start on ten copies", ask(tenfold, options.question), "one copy", cold, home, runs)


if __name__ == "__main__":
    main()
