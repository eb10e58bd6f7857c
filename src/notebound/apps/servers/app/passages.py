"""Places to open: the passages that share most words with a search or a question."""

from collections.abc import Collection
from contextlib import suppress

from notebound.apps.servers.app.answers import Quote
from notebound.documents.library import Library, Passage, Unreadable, analyse
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.sentences import split_sentences


def nearest(library: Library, words: str, most: int, sources: Collection[str] | None = None) -> list[Quote]:
    """The best sentence of each passage."""
    found = []
    for passage in library.search(words, most, sources=sources):
        start, end = _best_sentence(passage, words)
        with suppress(Unreadable):
            document = library.document(passage.source)
            found.append(Quote.at(passage.source, passage.text[start:end], document, passage.start + start))
    return found


def _best_sentence(passage: Passage, words: str) -> tuple[int, int]:
    language, text = passage.language or DEFAULT, passage.text
    wanted = set(analyse(words, language))
    return max(
        split_sentences(text),
        key=lambda span: len(wanted.intersection(analyse(text[span[0] : span[1]], language))),
        default=(0, len(text)),
    )
