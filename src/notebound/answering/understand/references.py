"""Finds the phrases that point at a document: "in the Acme lease", "Acme's 2019 report", "Moe et al."."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct

from notebound.answering.understand.wording import Word, words_of
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.periods import MONTHS, years_in
from notebound.documents.text.sentences import Span

KINDS = ("agreements", "reports", "papers", "guides")
"""The roles in `cues.toml` of the words for a kind of document."""
_MOST_WORDS = 6


class Reference(Struct, frozen=True):
    """`words` describe the document. `span` is what the question can do without once that is known."""

    words: list[Word]
    span: Span
    is_aside: bool
    """Whether it only says where to look, as "in the lease" does and "when does the lease end" does not."""
    kind: Word | None = None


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


def kinds_of(label: str) -> set[str]:
    """The kinds of document that a name or a title ends in, as "Lease" and "Minutes of the board" do."""
    words = words_of(re.sub(r"[_./-]", " ", label), DEFAULT)
    heads = (
        word
        for word, after in zip_longest(words, words[1:])
        if not after or not after.text.isalpha() or after.text.lower() in ("of", "between", "for")
    )
    return {kind for word in heads if _is_a_kind(word) for kind in KINDS if word.is_a(kind)}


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
        and name.text not in MONTHS
        and year.text.isdigit()
        and bool(years_in(year.text))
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
    kind, before = last if last.is_a(*KINDS) else None, [word.text.lower() for word in words[:first][-2:]]
    if before == ["according", "to"] or (first and words[first - 1].is_a("within")):
        return Reference(describing, (words[first - 1 - (before[-1] == "to")].start, last.end), True, kind)
    end = last.start if kind else last.end
    return Reference(describing, (describing[0].start if describing else end, end), False, kind)


def _has_capital(word: Word) -> bool:
    return word.text != word.text.lower()
