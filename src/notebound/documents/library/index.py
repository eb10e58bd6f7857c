"""The passages in tantivy: its schema, writing to it and searching it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
import tantivy
from tantivy import Occur, Query

from notebound.documents.text.passages import Passage
from notebound.documents.text.terms import analyse, spaced_terms, stop_terms

Field = Literal["body", "title", "headings", "name"]

_PLAIN_WEIGHTS: dict[Field, float] = {"body": 1.0, "title": 0.5, "headings": 0.3, "name": 0.3}
_WRITER_BYTES = 32_000_000
_WORD_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_encode = msgspec.msgpack.encode
_decode = msgspec.msgpack.Decoder(Passage).decode


class Clause(msgspec.Struct, frozen=True):
    """One term, or several as a phrase, as `analyse` gives them. It adds its BM25 score times `weight`."""

    terms: tuple[str, ...]
    field: Field = "body"
    weight: float = 1.0


Clauses = Iterable[Clause | tuple[Clause, ...]]
"""Scores add up, but a tuple counts only its best clause: use one for a word's stems in several languages."""


def plain_clauses(words: str, languages: Sequence[str]) -> list[tuple[Clause, ...]]:
    """Each word in every field, by the best of its stems in the given languages."""
    stems_of_words = dict.fromkeys(zip(*(analyse(words, language) for language in languages), strict=True))
    stop = stop_terms(languages[0])
    return [
        tuple(Clause((stem,), field, weight) for stem in dict.fromkeys(stems))
        for stems in [stems for stems in stems_of_words if stems[0] not in stop] or stems_of_words
        for field, weight in _PLAIN_WEIGHTS.items()
    ]


class Writer:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def remove(self, field: Literal["source", "key"], values: list[str]) -> None:
        if values:
            self._writer.delete_documents_by_query(Query.term_set_query(_schema(), field, values))

    def add(self, passages: Iterable[Passage], openings: Collection[str] | None = None) -> None:
        """Takes whole documents, as their passages in order.

        Or else any passages, with the keys of those that open a document.
        """
        source = title = name = trail = ""
        headings: tuple[str, ...] = ()
        for passage in passages:
            language = passage.language
            entry = tantivy.Document()
            if passage.source != source if openings is None else _key(passage) in openings:
                entry.add_boolean("opening", True)
            if passage.source != source:
                source, headings, trail = passage.source, (), ""
                title = spaced_terms(passage.title, language)
                name = spaced_terms(_name_words(source), language)
            if passage.headings != headings:
                headings = passage.headings
                trail = spaced_terms(" ".join(headings), language)
            entry.add_text("key", _key(passage))
            entry.add_text("source", source)
            entry.add_text("title", title)
            entry.add_text("name", name)
            entry.add_text("headings", trail)
            if passage.headers and passage.headers not in passage.text:
                entry.add_text("body", spaced_terms(passage.headers, language))
            entry.add_text("body", spaced_terms(passage.text, language))
            entry.add_bytes("passage", _encode(passage))
            self._writer.add_document(entry)


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """Commits everything at the end, or nothing."""
    index = tantivy.Index(_schema(), str(folder))
    index.config_reader("manual")
    # One thread keeps up with the Python that feeds it, and keeps the passages in a repeatable order.
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    try:
        yield Writer(writer)
        writer.commit()
    finally:
        writer.wait_merging_threads()


def erase_removed(folder: Path) -> None:
    """tantivy only marks a passage as removed, and keeps its words for as long as their segment has others.

    So those others are moved to a new segment, and the old one is deleted.
    """
    segments = msgspec.json.decode((folder / "meta.json").read_bytes())["segments"]
    if marked := {number for number, segment in enumerate(segments) if segment["deletes"]}:
        searcher = _opened(folder).searcher()

        def found(query: Query) -> Iterator[Passage]:
            hits = searcher.search(query, searcher.num_docs, count=False).hits
            for place in sorted((at.segment_ord, at.doc) for _, at in hits if at.segment_ord in marked):
                yield _decode(searcher.doc(tantivy.DocAddress(*place))["passage"][0])

        openings = set(map(_key, found(Query.term_query(_schema(), "opening", True, "basic"))))
        with writing(folder) as writer:
            writer.remove("key", list(map(_key, found(Query.all_query()))))
            writer.add(found(Query.all_query()), openings)


class Searcher:
    """A view of the index as it was when opened, whatever is written later."""

    def __init__(self, folder: Path) -> None:
        index = _opened(folder)
        self._schema = index.schema
        self._searcher = index.searcher()

    def passage_count(self) -> int:
        return self._searcher.num_docs

    def frequency(self, term: str, field: Field) -> int:
        return self._searcher.doc_freq(field, term)

    def search(
        self, clauses: Clauses, limit: int, sources: Collection[str] | None, openings: bool
    ) -> list[Passage]:
        limit = min(limit, self.passage_count())
        wanted = [(Occur.Should, self._query(clause)) for clause in clauses]
        if not wanted or limit < 1:
            return []
        filters = [Query.term_query(self._schema, "opening", True, "basic")] if openings else []
        if sources is not None:
            filters.append(Query.term_set_query(self._schema, "source", list(sources)))
        query = Query.boolean_query(wanted)
        if filters:
            required = [query, *(Query.const_score_query(only, 0.0) for only in filters)]
            query = Query.boolean_query([(Occur.Must, part) for part in required])
        found = [
            msgspec.structs.replace(_decode(self._searcher.doc(address)["passage"][0]), score=score)
            for score, address in self._searcher.search(query, limit, count=False).hits
        ]
        return sorted(found, key=lambda passage: (-passage.score, passage.source, passage.start))

    def _query(self, clause: Clause | tuple[Clause, ...]) -> Query:
        if isinstance(clause, tuple):
            choices = [self._query(choice) for choice in clause]
            return choices[0] if len(choices) == 1 else Query.disjunction_max_query(choices)
        if not clause.terms:
            return Query.empty_query()
        if len(clause.terms) == 1:
            query = Query.term_query(self._schema, clause.field, clause.terms[0], "freq")
        else:
            query = Query.phrase_query(self._schema, clause.field, list(clause.terms))
        return query if clause.weight == 1 else Query.boost_query(query, clause.weight)


def _opened(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in ("source", "key"):
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    for field in ("body", "title", "headings", "name"):
        builder.add_text_field(field, tokenizer_name="whitespace")
    builder.add_boolean_field("opening", indexed=True)
    builder.add_bytes_field("passage", stored=True)
    return builder.build()


def _key(passage: Passage) -> str:
    return f"{passage.source} {passage.start}"


def _name_words(source: str) -> str:
    """The path without its ending, and then the parts of words such as "AnnualReport2024"."""
    path = re.sub(r"(\.[A-Za-z][A-Za-z0-9]{0,4}){1,2}$", "", source)
    split = (_WORD_PARTS.findall(word) for word in re.findall(r"[A-Za-z0-9]+", path))
    return " ".join([path, *(part for parts in split if len(parts) > 1 for part in parts)])
