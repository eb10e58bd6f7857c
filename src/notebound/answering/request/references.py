"""Finds the phrases that point at a document: "in the Acme lease", "Acme's 2019 report", "Moe et al."."""

from collections.abc import Iterator

from msgspec import Struct

from notebound.answering.wording import Word, words_of, years_in
from notebound.documents.text.languages import DEFAULT

KINDS = ("agreements", "reports", "papers", "guides")
"""The roles in `cues.toml` of the words for a kind of document."""
_MOST_WORDS = 6

Span = tuple[int, int]


class Reference(Struct, frozen=True):
    """`words` describe the document. `span` is what the question can do without once that is known."""

    words: list[Word]
    span: Span
    is_aside: bool
    """Whether it only says where to look, as "in the lease" does and "when does the lease end" does not."""


def find_references(words: list[Word]) -> Iterator[Reference]:
    for index, word in enumerate(words):
        following = words[index + 1 : index + 4]
        if [each.text.lower() for each in following[:2]] == ["et", "al"]:
            last = following[2] if following[2:] and years_in(following[2].text) else following[1]
            yield _reference(words, index, [word], last)
        elif index and following and _is_citation(words[index - 1], word, following[0]):
            yield _reference(words, index, [word], following[0])
        elif (
            index
            and len(following) > 2
            and following[0].text == "and"
            and following[1].text.istitle()
            and _is_citation(words[index - 1], word, following[2])
        ):
            yield _reference(words, index, [word, following[1]], following[2])
        elif _is_a_kind(word) and not (following and following[0].is_a(*KINDS)):
            first = _start_of_phrase(words, index)
            describing = [
                each for each in words[first:index] if not each.is_small and not each.is_a("pointing")
            ]
            is_named = any(_has_capital(each) for each in describing if each.start)
            if words[first].is_a("pointing") or (is_named and not _is_a_verb(words, first, index)):
                yield _reference(words, first, describing, word)


def kinds_of(text: str) -> set[str]:
    """The kinds of document that a file's name or first lines speak of."""
    words = words_of(text.replace("_", " ").replace(".", " ").replace("/", " "), DEFAULT)
    return {kind for kind in KINDS[:-1] for word in words if word.is_a(kind)}


def _is_a_kind(word: Word) -> bool:
    """Not "released", though it has the stem of "release"."""
    is_inflected = word.text.endswith(("ed", "ing")) and word.text.lower() not in ("deed", "filing")
    return word.is_a(*KINDS) and not is_inflected


def _is_a_verb(words: list[Word], first: int, noun: int) -> bool:
    """As in "What did Acme report?"."""
    return (
        first > 0 and words[first - 1].is_a("auxiliaries") and all(w.text != "s" for w in words[first:noun])
    )


def _is_citation(before: Word, name: Word, year: Word) -> bool:
    return (
        before.is_a("within")
        and name.text.istitle()
        and not name.is_a("months")
        and year.text in years_in(year.text)
    )


def _start_of_phrase(words: list[Word], noun: int) -> int:
    first = noun
    while first and noun - first < _MOST_WORDS and not words[first].is_a("pointing"):
        before = words[first - 1]
        if (before.is_small and before.text != "s" and not before.is_a("pointing")) or before.is_a("within"):
            break
        first -= 1
    return first


def _reference(words: list[Word], first: int, describing: list[Word], last: Word) -> Reference:
    if first and words[first - 1].is_a("within"):
        start = words[first - 2 if words[first - 2].text.lower() == "according" else first - 1].start
        return Reference(describing, (start, last.end), True)
    if first and words[first - 1].text.lower() == "to" and words[first - 2].text.lower() == "according":
        return Reference(describing, (words[first - 2].start, last.end), True)
    end = last.start if last.is_a(*KINDS) else last.end
    return Reference(describing, (describing[0].start if describing else end, end), False)


def _has_capital(word: Word) -> bool:
    return word.text != word.text.lower()
