"""What is timed, and the input of each. The documents are the sources of Python's manual."""

import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from long_run_server import document

MANUAL = Path("/usr/share/doc/python3.11/html/_sources")
PAGE = 3000
"""Characters."""
ASKED_ABOUT = [MANUAL / "library" / f"{name}.rst.txt" for name in ("random", "bisect", "getpass", "glob")]
QUESTIONS = [
    ("What is the core generator of the random module?", "random"),
    ("Which environment variables give the login name?", "getpass"),
    ("In what order does glob return its results?", "glob"),
    ("Why is the module called bisect?", "bisect"),
    ("What happens if echo free input is unavailable?", "getpass"),
]
"""Each with the document that its answer must name."""
COLUMN = "What does this module provide?"
WORDS = "core generator"
_SENTENCE = re.compile(r"(?<=\. )[A-Z][a-z ,]{50,160}\.(?= )")
_NOTES = """
import sys, notebound
from pathlib import Path
from long_run_server import write_documents
documents = write_documents(Path("documents"), 200)[: int(sys.argv[1])]
replies = [notebound.call("add_note", **each.note) for each in documents]
answer = "\\n".join(f"{each.note['quote']} [n{n}]" for n, each in enumerate(documents, 1))
model = notebound.ScriptedModel([*replies, *[answer] * 3])
answer = notebound.research("What was measured?", "documents", model=model, meaning="off", max_steps=999)
assert answer.citations, answer.text
if sys.argv[2:]:
    notebound.Notebook("documents").keep(answer)
"""


def _pages(count):
    others = (path for path in sorted(MANUAL.glob("library/*")) if path.stat().st_size > 2 * PAGE)
    return [*ASKED_ABOUT, *(path for path in others if path not in ASKED_ABOUT)][:count]


def short_documents(case, count=4):
    case.folder.mkdir(parents=True)
    for path in _pages(count * case.scale):
        (case.folder / path.name).write_text(path.read_text()[: 2 * PAGE].rpartition("\n\n")[0])


def rows_of_a_grid(case):
    short_documents(case, 2)


def whole_manual(case):
    """A tenth of it is every tenth file."""
    files = sorted(MANUAL.rglob("*.txt"))
    for path in {*ASKED_ABOUT, *files[:: 10 // case.scale]}:
        (copy := case.folder / path.relative_to(MANUAL)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def indexed(write):
    return lambda case: case.share(write)


def grid(case):
    case.share(rows_of_a_grid)
    (case.place / "questions.txt").write_text(COLUMN)


def draft(case):
    """Sentences of the documents, a little changed so that none is a quotation."""
    case.share(short_documents)
    text = " ".join(" ".join(path.read_text() for path in sorted(case.folder.iterdir())).split())
    claims = [f"In Python, {each[0].lower()}{each[1:]}" for each in _SENTENCE.findall(text)]
    assert len(claims) >= 2 * case.scale
    (case.place / "draft.txt").write_text("\n\n".join(claims[: 2 * case.scale]))


def pdf(case):
    import pypdfium2

    case.folder.mkdir()
    whole, part = pypdfium2.PdfDocument(case.pdf), pypdfium2.PdfDocument.new()
    part.import_pages(whole, list(range(0, len(whole), 10 // case.scale)))
    part.save(case.folder / "long.pdf")


def versions(case):
    case.folder.mkdir()
    old = "".join(path.read_text() for path in _pages(99))[: 20 * PAGE * case.scale].split("\n\n")
    new = [text.replace(" is ", " may be ") if n % 16 == 0 else text for n, text in enumerate(old) if n % 50]
    for name, paragraphs in {"old.txt": old, "new.txt": new}.items():
        (case.folder / name).write_text("\n\n".join(paragraphs))
    case.notebound("index", *case.flags)


def _noted(case, count, *keep):
    path = f"{case.variables['PYTHONPATH']}:{Path(__file__).parents[1]}"
    case.run(sys.executable, "-c", _NOTES, count, *keep, PYTHONPATH=path)
    (session,) = (case.home / "sessions").glob("2*/")
    case.session = session.name
    return session


def long_answer(case):
    _noted(case, 10 * case.scale)


def _copies(text, count):
    """Of the one note's session or kept answer, each with the quote of another of 200 documents."""
    notes = [document(number).note for number in range(200)]
    for number in range(count):
        note = notes[number % len(notes)]
        varied = text.replace(notes[0]["quote"], note["quote"]).replace(notes[0]["source"], note["source"])
        yield varied.replace("What was measured?", f"What was measured at place {number}?")


def sessions(case, *keep):
    first = _noted(case, 1, *keep)
    for number, journal in enumerate(_copies((first / "journal.jsonl").read_text(), 200 * case.scale)):
        (copy := first.with_name(f"{first.name}-{number}")).mkdir()
        (copy / "journal.jsonl").write_text(journal)


def notebook(case):
    """A document has come since its answers were kept, so each may be out of date."""
    sessions(case, "keep")
    (path,) = (case.home / "notebooks").rglob("*.md")
    path.write_text("\n".join(_copies(path.read_text(), 500 * case.scale)))
    (case.folder / "new.txt").write_text("The harbour bridge was measured again.")
    case.notebound("index", *case.flags)


@dataclass(frozen=True)
class Feature:
    about: str
    size: str
    prepare: Callable
    meaning: str = "off"
    turns: int = 1
    """The cost is the mean of this many."""


FEATURES = {
    "ask": Feature("a question, with the index built", "4 documents", indexed(short_documents), "on", 4),
    "first": Feature("a first question, with no index", "4 documents", short_documents, "on"),
    "index": Feature("indexing, with embeddings", "4 documents", short_documents, "on"),
    "grid": Feature("one question of each document", "2 cells", grid, "on"),
    "factcheck": Feature("a draft's claims", "2 claims", draft, "on"),
    "cold": Feature("a first question by words, with no index", "1.3 MB", whole_manual),
    "words": Feature("a question by words, with the index built", "1.3 MB", indexed(whole_manual), turns=4),
    "search": Feature("a search by words", "1.3 MB", indexed(whole_manual)),
    "pdf": Feature("reading and indexing a PDF", "a tenth of it", pdf),
    "read": Feature("opening a document", "20 pages", versions),
    "compare": Feature("two versions", "20 pages", versions),
    "report": Feature("an answer as a Word file", "10 quotes", long_answer),
    "history": Feature("going through earlier sessions", "200 sessions", sessions),
    "keep": Feature("a line into the notebook", "500 entries", notebook),
    "memory": Feature("a scripted model's turn, which looks through both", "500 entries", notebook),
    "step": Feature("a step of a scripted model's long run", "20 documents", lambda case: None),
}
