"""Each parser of notebound's own, as functions of bytes, with valid input to start from."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec
import papers
import samples

from notebound import ScriptedModel, call, research
from notebound.answering.read.sums import find_sum
from notebound.answering.understand.glossary import find_stand_ins
from notebound.apps.batch.questions import read_questions
from notebound.apps.servers.rpc.lines import read_line
from notebound.base.config import home
from notebound.documents.library import Library
from notebound.documents.readers import read_bytes
from notebound.documents.readers.office.number_formats import formatter
from notebound.documents.readers.structure.dates import agreed, own_date
from notebound.documents.tables.amounts import amounts_in
from notebound.documents.tables.arithmetic import Expression, written
from notebound.documents.text.document import Document
from notebound.documents.text.passages import split_passages
from notebound.documents.text.periods import find_dates, find_years
from notebound.documents.text.quantities import quantities
from notebound.documents.text.sections import outline
from notebound.documents.versions.changes import compare_documents
from notebound.documents.versions.text import as_text
from notebound.errors import Unreadable
from notebound.models.hosted.mending import mended
from notebound.models.hosted.wire import RawCall, RawReply
from notebound.outside.sandbox.manifest import read_manifest
from notebound.session.masking import masked
from notebound.tools.core import CORE

Parse = Callable[[bytes], object]
Cases = list[tuple[str | bytes, Parse]]
Parsers = Iterator[tuple[str, Cases]]

EXAMPLES = Path(__file__).parents[2] / "examples"
SUM = "By how much did depot 1 revenue change from 2023 to 2024?"
_MAIN_PARTS = ("document.xml", "numbering.xml", "sheet1.xml", "xl/styles.xml", "slide1.xml", "content.xml")
_NEVER_DAMAGED = (".txt", ".md", ".csv", ".json", ".html", ".vtt", ".bib", ".eml", ".mbox", ".rtf")


def every_parser(root: Path) -> Parsers:
    for group in (_sessions, _messages, _text_files, _packed_files, _figures, _users_lists, papers.parsers):
        (folder := root / group.__name__).mkdir()
        yield from group(folder)


def read(name: str, data: bytes) -> Document:
    """Reads a file, and then uses it as the index and the tools do."""
    try:
        document = read_bytes(data, name, ocr=False)
    except Unreadable as refusal:
        # Any exception in a reader is shown as damage. For text, that hides a fault of the reader's.
        if name.endswith(_NEVER_DAMAGED) and str(refusal).startswith("damaged (") and refusal.__cause__:
            raise refusal.__cause__ from None
        raise
    msgspec.msgpack.encode([document, outline(document), *split_passages(name, document, "english")])
    for table in document.tables[:3]:
        list(amounts_in(document, document.text.rfind("\n", 0, table.end - 1) + 1, table.end))
        document.place(table.end - 1)
    return document


def checked(documents: Path, draft: str) -> object:
    """A run whose model answers with this, about `samples.contract`."""
    quote = "The Customer must pay $101.50 for depot 1 within thirty (30) days of 1 May 2024"
    model = ScriptedModel([call("add_note", text="Fee", source="a.txt", quote=quote), *[draft] * 3])
    return research("What is due?", documents, model=model, meaning="off", token_limit=10**6)


def _on_text(parse: Callable[[str], object], *texts: str) -> Cases:
    return [(text, lambda data: parse(data.decode("utf-8", "replace"))) for text in texts]


def _on_file(path: Path, parse: Callable[[Path], object]) -> Parse:
    def written_first(data: bytes) -> object:
        path.write_bytes(data)
        return parse(path)

    return written_first


def _sessions(root: Path) -> Parsers:
    documents, session = root / "documents", root / "session"
    documents.mkdir()
    for number in range(3):
        (documents / f"{number}.txt").write_text(f"Depot {number} is open. " + "Routine words. " * 90)
    (documents / "a.txt").write_text(samples.contract(3))
    (documents / "b.md").write_text(samples.markdown(3))

    def survey(steps: int) -> object:
        return research("Survey.", documents, session, "mock", max_steps=steps, token_limit=1200)

    survey(7)
    saved = {name: (session / name).read_bytes() for name in ("journal.jsonl", "notes.md")}

    def resume(name: str, data: bytes) -> object:
        for each, content in (saved | {name: data}).items():
            (session / each).write_bytes(content)
        return survey(5)

    def ask(question: str) -> object:
        return research(question, documents, meaning="off")

    for name, content in saved.items():
        yield name, [(content, partial(resume, name))]
    cites = "Depot 1 [n1]. 1,500.5 [n1, n2].\n- [n1-n3]\n> See https://a.example/b [2] `c[0]` a.txt, p. 2"
    yield "answers' checks", _on_text(partial(checked, documents), cites, samples.answer(1))
    asked = "Under Section 2.1 of Acme's 2024 agreement, how much must the Customer pay?"
    yield "questions", _on_text(ask, asked, SUM, "Summarise each document.")


def _messages(root: Path) -> Parsers:
    def reply(text: str) -> object:
        tools = tuple(tool.spec for tool in CORE)
        replies = mended(RawReply(text), tools), mended(RawReply(calls=[RawCall("search", text)]), tools)
        return msgspec.json.decode(msgspec.json.encode(masked(replies, ())))  # It must survive the journal.

    made = {"name": "search", "arguments": {"query": "bees", "offset": 3}}
    qwen = "<tool_call><function=search><parameter=query>bees</parameter></function></tool_call>"
    texts = [f"<think>a</think>\n<tool_call>{json.dumps(made)}</tool_call>", json.dumps([made]), qwen]
    yield "calls in text", _on_text(reply, *texts)
    manifest = _on_file(root / "pocket.json", lambda _: read_manifest(root, "the tool"))
    yield "pocket.json", [(path.read_bytes(), manifest) for path in sorted(EXAMPLES.rglob("pocket.json"))]
    lines = [
        {"type": "prompt", "text": "Why?", "files": ["a.txt"]},
        {"type": "approve", "request_id": "r1", "remember": "session"},
        {"type": "input", "values": {"city": "Oslo"}},
    ]
    yield "RPC lines", [(json.dumps(each), read_line) for each in lines]


def _text_files(_: Path) -> Parsers:
    files: dict[str, str | bytes] = {
        "txt": samples.contract(3),
        "md": samples.markdown(2),
        "csv": samples.delimited(3),
        "json": samples.records(2),
        "html": samples.HTML,
        "nxml": samples.JATS,
        "rss": samples.FEED,
        "vtt": samples.SUBTITLES,
        "bib": samples.bibliography(2),
        "eml": samples.mail(1),
        "mbox": samples.mailbox(2),
        "rtf": samples.RTF,
    }
    for ending, content in files.items():
        yield f".{ending}", [(content, partial(read, f"a.{ending}"))]


def _packed_files(root: Path) -> Parsers:
    """An office file has one of its parts damaged, since damage to the whole only breaks its checksum."""

    def with_part(name: str, parts: dict[str, bytes], part: str, data: bytes) -> object:
        return read(name, samples.zipped(parts | {part: data}))

    yield ".msg", [(samples.outlook(), partial(read, "a.msg"))]
    archive = samples.zipped({"a/b.txt": samples.article(1), "c.eml": samples.mail(1)})
    yield ".zip", [(archive, partial(read, "a.zip"))]
    samples.pdf(root, 3)
    for path in samples.office_files(root):
        cases: Cases = [(data := path.read_bytes(), partial(read, path.name))]
        if data.startswith(b"PK"):
            parts = samples.unzipped(data)
            main = [part for part in parts if part.endswith(_MAIN_PARTS)]
            cases = [(parts[part], partial(with_part, path.name, parts, part)) for part in main]
        yield path.suffix, cases


def _figures(_: Path) -> Parsers:
    def figures(text: str) -> object:
        return quantities(text), find_dates(text), find_years(text), agreed(text), own_date(text)

    def compare(data: bytes) -> object:
        return as_text(compare_documents("old", old, "new", read("a.txt", data)))

    prose = "Dated the 3rd day of March, 2024: (1,200.5) $4–5bn, two and a half million, 1/2, 3 bps, 2023/24."
    yield (
        "quantities and dates",
        _on_text(figures, prose, "12.03.2024, 2024-02-29, 1.5e6, 1 000,5 €, Q3 FY24"),
    )
    sums = ["abs($1,250.5 - 3) / (2 ^ 0.5) × 15%", "-(1 + .5) ** 12 / 7"]
    yield "calculate", _on_text(lambda text: written(Expression(text).value()), *sums)
    yield "sums in tables", [(samples.delimited(3), lambda data: find_sum(SUM, [("a", read("a.csv", data))]))]
    codes = ['[$€-407]#,##0.00;[Red](0.0,,"m");0%', "[h]:mm:ss.00 d mmm yyyy", "[>=100]0.0E+00;# ?/8"]
    numbers = (0.0, -1.5, 45000.25, 1e300, 1e-300)
    yield "number formats", _on_text(lambda code: list(map(formatter(code), numbers)), *codes)
    old = read("a.txt", samples.contract(3).encode())
    yield "compare", [(samples.contract(4, fee=200), compare)]


def _users_lists(root: Path) -> Parsers:
    lists = {
        "q.txt": "Review\n1. Term: When does it end?\n2. Fee: What is due,\n   and when?\n",
        "q.csv": 'Review;;\nid;Heading;Question\n1;Term;"When; and ""how""?"\n2;Fee;What is due?\n',
        "q.md": "| Topic | Question |\n|---|---|\n| Term | When does it end? |\n",
        "q.jsonl": '{"id": 1, "question": "When?", "heading": "Term"}\n["Why?"]\n',
    }
    yield "question files", [(text, _on_file(root / name, read_questions)) for name, text in lists.items()]
    (root / "a.txt").write_text(samples.contract(1))
    library, glossary = Library(root / "a.txt"), home.settings_folder() / "glossary.txt"
    glossary.parent.mkdir(parents=True, exist_ok=True)
    look_up = _on_file(glossary, lambda _: find_stand_ins(library, "What is the SA's price?", "english"))
    yield "glossary.txt", [("# Ours\nSA = services agreement\nprice, fee\nshed > depot, store\n", look_up)]
    glossary.unlink(missing_ok=True)
