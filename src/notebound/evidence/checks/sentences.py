"""Turns the sentences of a draft into the claims that checks are given."""

import re
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest

from notebound.evidence.checks.claims import Claim, Grounds, Quoted
from notebound.evidence.checks.wording import content, is_a_gap, statement, states_a_fact
from notebound.evidence.citations import cited_ids, voice_of
from notebound.evidence.pieces import Said

_SHARE_TO_BORROW = 2 / 3
_MOST_BORROWED = 3
_SENTENCE = re.compile(r"[A-Z][^=(){}<>_]*\w\.")
_PLAIN_NUMBER = re.compile(r"(?<![\d.,$€£])\d{1,3}(?![\d%]|[.,]\d| [mb]illion)")
"""In a program, a small whole number is no figure."""


def claims_of(sentences: Sequence[Said], grounds: Grounds) -> Iterator[Claim]:
    by_id = {quoted.citation.id: quoted for quoted in grounds.quotes}
    terms: dict[Quoted, set[str]] = {}
    for said in sentences:
        ids = [said.note] if said.note else [] if said.fence else cited_ids(said.text)
        quotes = [by_id[key] for key in dict.fromkeys(ids) if key in by_id]
        if any(quoted.citation.image for quoted in quotes):
            yield Claim(said.text, said.words, (), True, True, grounds, rests_on_an_image=True)
            continue
        voice = "" if said.fence else voice_of(said.text) or ("gap" if is_a_gap(said.words) else "")
        fact = not voice and _is_a_fact(said, cites=bool(ids))
        if (fact or voice) and not ids:
            terms = terms or {
                quoted: content(_known(quoted)) for quoted in grounds.quotes if quoted.citation.quote
            }
            wanted = content(said.words if voice else statement(said.words))
            neighbours = [by_id[key] for key in said.later if by_id.get(key) in terms]
            quotes = _repeated(wanted, neighbours, terms, 1 / 2)
            quotes = quotes or _repeated(wanted, terms, terms, 1 / 3 if voice else _SHARE_TO_BORROW)
        words = _PLAIN_NUMBER.sub("", said.words) if said.fence == "code" else said.words
        yield Claim(
            said.text, words, tuple(quotes), bool(ids), fact, grounds, is_fenced=bool(said.fence), voice=voice
        )


def _is_a_fact(said: Said, *, cites: bool) -> bool:
    """A note's text is often only a label for its quote. In a fence, only a whole sentence is a fact."""
    if said.is_header or (said.note and len(said.words.split()) < 5):
        return False
    if said.fence and not (said.fence == "text" and _SENTENCE.fullmatch(said.words)):
        return False
    return states_a_fact(said.text, said.words, cites=cites)


def _known(quoted: Quoted) -> str:
    citation = quoted.citation
    return f"{citation.quote} {citation.headers} {citation.section} {citation.unit} {citation.source}"


def _repeated(
    wanted: set[str], quotes: Iterable[Quoted], terms: dict[Quoted, set[str]], share: float
) -> list[Quoted]:
    """The quotes whose words it mostly has. A paragraph is often cited once, and a summary not at all."""
    best = nlargest(_MOST_BORROWED, quotes, key=lambda quoted: len(wanted & terms[quoted]))
    held = set().union(*(wanted & terms[quoted] for quoted in best))
    return [quoted for quoted in best if wanted & terms[quoted]] if len(held) >= share * len(wanted) else []
