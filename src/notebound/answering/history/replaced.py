"""Answers from the version that is in force, with what the one before it said."""

import re
from collections.abc import Sequence

from notebound.answering.findings import Evidence
from notebound.answering.history.answered import Answered, repeats
from notebound.answering.history.editions import Edition, editions_of, number_in

_AN_OLD_ONE = re.compile(r"(?i)\b(?:old|older|previous|former|earlier|draft|superseded|archived)\b")
_LONGEST_SECTION = 1000


def in_the_latest_edition(answered: Answered) -> Answered:
    """A question that names a file, a year or an old version gets that one."""
    query, source = answered.query, answered.best.source
    typed = query.request.typed
    if query.years or _AN_OLD_ONE.search(typed) or source.rpartition("/")[2].lower() in typed.lower():
        return answered
    own, *others = editions = editions_of(answered.stages.library, source, answered.among)
    family = {each.source for each in editions}
    if not others or not (query.request.order or any(each.is_marked for each in editions)):
        return answered
    if answered.outcome.shape == "rivals" and any(e.source not in family for e in answered.outcome.leading):
        return answered
    if named := [each for each in editions if each.number and each.number == number_in(typed)]:
        return (answered.within(named[0].source) if len(named) == 1 else None) or answered
    wanted = _unpassed(editions, first=answered.wants_the_first)
    if len(wanted) != 1:
        return _in_unknown_order(answered, [each for each in wanted or others if each != own])
    return _from(answered, wanted[0], editions).looked_also_in([wanted[0].source])


def _unpassed(editions: Sequence[Edition], *, first: bool) -> list[Edition]:
    return [a for a in editions if not any(a.replaces(b) if first else b.replaces(a) for b in editions)]


def _from(answered: Answered, wanted: Edition, editions: list[Edition]) -> Answered:
    others = [each for each in editions if each != wanted]
    sources, shown = {each.source for each in others}, answered.findings.evidence
    passed = list({each.source: each for each in reversed(shown) if each.source in sources}.values())[::-1]
    if wanted.source == answered.best.source and answered.outcome.shape != "rivals":
        before = (_same_section(answered, each.source) for each in _unpassed(others, first=False)[:1])
        return answered.beside(passed or list(filter(None, before)))
    if there := answered.within(wanted.source):
        return there.beside(passed)
    which = "earliest" if answered.wants_the_first else "latest"
    doubt = f"The {which} version is {wanted.source}, which does not say this in such words."
    section = _same_section(answered, wanted.source)
    return answered.led_by([section], doubt) if section else answered.doubted(doubt)


def _in_unknown_order(answered: Answered, others: Sequence[Edition]) -> Answered:
    if answered.outcome.shape == "rivals":
        return answered
    own = answered.findings.evidence[0]
    for other in others[:2]:
        there = answered.within(other.source)
        theirs = there.findings.evidence[0] if there else _same_section(answered, other.source)
        if not (theirs and repeats(own, theirs)):
            doubt = f"{other.source} is another version, and differs. It is not clear which is the later."
            return answered.doubted(doubt).beside([theirs] if theirs else [], "order unknown")
    return answered


def _same_section(answered: Answered, source: str) -> Evidence | None:
    def title(heading: str) -> str:
        return re.sub(r"^[\d.\s]+", "", heading).lower()

    document, name = (
        answered.stages.library.document(source),
        "".join(answered.best.window.passage.headings[-1:]),
    )
    ends = [*(heading.start for heading in document.headings[1:]), len(document.text)]
    for heading, end in zip(document.headings, ends, strict=False):
        words = document.text[heading.start : end].rstrip()
        if (
            title(heading.text) == title(name)
            and heading.text != document.title
            and len(words) < _LONGEST_SECTION
        ):
            return Evidence.at(source, document, heading.start, heading.start + len(words))
    return None
