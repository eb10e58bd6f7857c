"""Score plain BM25 on question sets, with the scoring of `notebound eval`.

    pip install bm25s PyStemmer
    python benchmarks/bm25_baseline.py SET... [--limit N] [--json]

It ranks paragraphs, or pages in a PDF. From each of the best five it quotes the two sentences that share
most words with the question. It declines only when no word of the question is in any document.
"""

import argparse
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import bm25s
import pypdfium2
import Stemmer

from notebound import Citation
from notebound.apps.batch.rows import Row
from notebound.apps.evaluation.display import as_json, as_table
from notebound.apps.evaluation.scores import score
from notebound.apps.evaluation.sets import load_set
from notebound.documents.text.words import UNSPACED

UNITS, SENTENCES = 5, 2
STOP_WORDS = frozenset(bm25s.stopwords.STOPWORDS_EN_PLUS)
STEMMER = Stemmer.Stemmer("english")


@dataclass(frozen=True)
class Unit:
    source: str
    page: int | None
    title: str
    text: str


class Baseline:
    def __init__(self, folder: Path) -> None:
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        self.units = [unit for path in files for unit in units_of(path, path.relative_to(folder).as_posix())]
        self.index = bm25s.BM25()
        self.index.index([terms(f"{unit.title} {unit.text}") for unit in self.units], show_progress=False)

    def answer(self, question: str) -> Row:
        known = [term for term in terms(question) if term in self.index.vocab_dict]
        if not known:
            return Row("", question, None, 1, "not_found")
        ranked = self.index.get_scores(known).argsort()[::-1]
        citations = [
            Citation(unit.source, sentence, unit.page, 0)
            for unit in map(self.units.__getitem__, ranked[:UNITS])
            for sentence in best_sentences(unit.text, set(known))
        ]
        return Row("", question, None, 1, "answered", " ".join(c.quote for c in citations), citations)


def units_of(path: Path, source: str) -> Iterator[Unit]:
    if path.suffix.lower() == ".pdf":
        texts = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
        yield from (Unit(source, number, "", text) for number, text in enumerate(texts, 1))
        return
    paragraphs = [block for block in path.read_text("utf-8").split("\n\n") if block.strip()]
    title = paragraphs.pop(0) if paragraphs and paragraphs[0].startswith("# ") else ""
    yield from (Unit(source, None, title, paragraph) for paragraph in paragraphs)


def best_sentences(text: str, wanted: set[str]) -> list[str]:
    sentences = filter(str.strip, re.split(r"(?<=[。！？])|(?<=[.!?])\s+", text))
    return sorted(sentences, key=lambda sentence: -len(wanted.intersection(terms(sentence))))[:SENTENCES]


def terms(text: str) -> list[str]:
    """English stems. A script without spaces gives its characters, and each pair of them."""
    words = re.findall(
        rf"(?=\w)[{UNSPACED}]|[^\W{UNSPACED}]+", unicodedata.normalize("NFKC", text).casefold()
    )
    pairs = [one + other for one, other in pairwise(words) if len(one) == 1 and not one.isascii()]
    return [*STEMMER.stemWords([word for word in words if word not in STOP_WORDS]), *pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path)
    parser.add_argument("--limit", metavar="N", type=int)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.sets:
        with TemporaryDirectory() as scratch:
            question_set = load_set(path.resolve(), Path(scratch), arguments.limit)
            baseline = Baseline(question_set.folder)
        figures = score(
            question_set, enumerate(baseline.answer(case.question) for case in question_set.cases)
        )
        print((as_json if arguments.json else as_table)(question_set, figures), flush=True)


if __name__ == "__main__":
    main()
