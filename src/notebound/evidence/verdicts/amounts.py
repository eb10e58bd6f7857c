"""Which figure a passage has in the place of a statement's, and a row's cells as a sentence."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, permutations

from notebound.documents.tables.amounts import Amount
from notebound.documents.text.periods import find_dates, years_in
from notebound.documents.text.quantities import SCALES, Quantity
from notebound.documents.text.sentences import split_sentences
from notebound.evidence.checks import cells, sums, timing
from notebound.evidence.checks.claims import Claim, Quoted
from notebound.evidence.checks.figures import NOT_QUOTED, Finding, audit, may_mean
from notebound.evidence.checks.wording import content

_MOVED_BY = re.compile(rf"(?i)(?:{cells.MOVED})(?: (?:by|of))?(?: (?:about|around|roughly|nearly|some))? $")
_MORE_OR_LESS = re.compile(r" (?:higher|lower|more|less|above|below|increase|decrease|rise|fall|drop)\b")
_IN_ALL = re.compile(r"(?i)\b(?:total|in all|altogether|together|combined|overall)\b")
_GAP = re.compile(r"\b(?:more|fewer|less|longer|shorter|higher|lower|older|younger|apart)\b")
_OUT_OF = re.compile(r"(?:\s\w+)?\s(?:out\s)?of\s(?:the\s)?|/")
_OF_SHARES = re.compile(r"(?i)percent|%")
_MOST_TERMS = 4
_NEAR = 40
_IN_A_NAME = re.compile(r"(?:[A-Za-z]-?|[/.]|\[[\d,–\s-]*|(?:Table|Figure|Section) )$")
"""What stands before the number in COVID-19, an address or a reference."""
_SPELT_OUT = re.compile(r"\((\d+)\)")


def is_a_change(figure: Quantity, words: str) -> bool:
    return bool(_MOVED_BY.search(words, 0, figure.start) or _MORE_OR_LESS.match(words, figure.end))


def is_alike(figure: Quantity, amount: Amount) -> bool:
    """Whether the two could measure the same thing."""
    theirs = amount.quantity
    if figure.percent or theirs.percent:
        return figure.percent and any(reading.percent for reading in amount.readings)
    if figure.unit or theirs.unit:
        kinds = {each.unit[0] if each.unit else "" for each in (figure, theirs)}
        return len(kinds) == 1 or kinds == {"time", "months"}
    if amount.row is not None:
        return not _OF_SHARES.search(amount.header) if figure.currency else not theirs.currency
    is_a_count = not (theirs.is_bare and years_in(theirs.text))
    return bool(figure.currency) == bool(theirs.currency) and is_a_count


def in_prose(finding: Finding, claim: Claim) -> list[str]:
    """The figures of its kind, those whose sentences have most of the claim's words first."""
    (quoted,), said = claim.quotes, content(claim.words)
    dates = find_dates(quoted.document.text, quoted.span.start, quoted.span.end)
    rivals = {}
    for amount in quoted.amounts:
        theirs = amount.quantity
        is_a_day = any(date.start <= theirs.start < date.end for date in dates)
        is_a_word = theirs.is_bare and bool(
            theirs.text.lower() in ("one", "first", "second")
            or _IN_A_NAME.search(quoted.document.text, max(theirs.start - _NEAR, 0), theirs.start)
        )
        if not (is_a_day or is_a_word or is_a_cell(amount)) and is_alike(finding.figure, amount):
            if may_mean(finding.figure, claim.words, theirs) and finding.fault == NOT_QUOTED:
                return []
            if finding.figure.currency and is_a_change(finding.figure, claim.words) != _moved_by(
                theirs, quoted
            ):
                continue
            near = content(quoted.document.text[max(theirs.start - _NEAR, 0) : theirs.end + _NEAR])
            written = _SPELT_OUT.sub(r"\1", " ".join(theirs.text.split()))
            rivals[written] = len(said & near) + len(said & content(quoted.around(theirs.start)))
    return sorted((each for each in rivals if each != finding.figure.text), key=lambda each: -rivals[each])


def _moved_by(figure: Quantity, quoted: Quoted) -> bool:
    text = quoted.document.text
    before = " ".join(text[max(figure.start - _NEAR, 0) : figure.start].split())
    return bool(_MOVED_BY.search(f"{before} ") or _MORE_OR_LESS.match(text, figure.end))


def likely_sums(figure: Quantity, claim: Claim) -> Iterator[str]:
    """What a writer may have worked out from one sentence's few figures, going by the claim's own words."""
    (quoted,), words = claim.quotes, claim.words
    for start, end in split_sentences(quoted.document.text, quoted.span.start, quoted.span.end):
        inside = [a for a in quoted.amounts if start <= a.quantity.start < end and not is_a_cell(a)]
        alike = [a.operand for a in inside if is_alike(figure, a) and not a.quantity.sign]
        counts = [a for a in inside if a.quantity.is_bare and not years_in(a.quantity.text)]
        if 1 < len(alike) <= _MOST_TERMS and _IN_ALL.search(words):
            yield " + ".join(alike)
        if 1 < len(alike) <= _MOST_TERMS and (is_a_change(figure, words) or _GAP.search(words, figure.end)):
            yield from (f"{one} - {other}" for one, other in permutations(alike, 2))
        for part, whole in pairwise(counts if figure.percent else ()):
            if _OUT_OF.fullmatch(quoted.document.text, part.quantity.end, whole.quantity.start):
                yield f"{part.operand} / {whole.operand} * 100"


def in_row(finding: Finding, claim: Claim) -> Iterator[tuple[str, str]]:
    """The figures that code would pass in its place, the latest period first, each with where it stands."""
    figure, (quoted,) = finding.figure, claim.quotes
    own = [amount for amount in quoted.amounts if is_a_cell(amount)]
    rivals = [(_written(amount, figure), amount.header) for amount in own if is_alike(figure, amount)]
    if not is_a_change(figure, claim.words):
        rivals = [rival for rival in rivals if not cells.is_of_change(rival[1])]
    else:
        labelled = [rival for rival in rivals if figure.percent and not _are_shares(own, rival[1])]
        rivals = labelled + [
            (
                _written_change(worked, figure),
                f"from {worked.amounts[1].quantity.text} to {worked.amounts[0].quantity.text}",
            )
            for worked in sums.changes([quoted])
            if len(worked.amounts) > 1 and figure.percent == worked.expression.endswith("100")
            if not worked.amounts[0].quantity.percent
        ]
    for written, place in sorted(rivals, key=lambda rival: -max(years_in(rival[1]), default=9999)):
        words = claim.words[: figure.start] + written + claim.words[figure.end :]
        found, _ = audit(Claim(words, words, claim.quotes, True, True, claim.grounds, period=claim.period))
        for each in (each for each in found if each.figure.start == figure.start and not each.fault):
            yield written, each.amount.header if each.amount else place


def as_sentences(findings: Sequence[Finding], claim: Claim) -> str:
    """Code has matched the cells, their period and their direction, so they are told in the claim's words."""
    moved = re.search(rf"(?i)\b(?:{cells.MOVED})\b", claim.words)
    period = timing.period_of(claim.words)
    when = " ".join(
        ["in", *(f"{'fiscal ' * period.is_fiscal}{year}" for year in sorted(period.years))]
    ) * bool(period.years)
    told = []
    for finding in findings:
        amount = finding.worked.amounts[0] if finding.worked else finding.amount
        if amount and is_a_cell(amount):
            is_change = is_a_change(finding.figure, claim.words)
            verb = "was" if not (moved and is_change) else "fell" if cells.says_down(claim.words) else "rose"
            length = {3: "the quarter, ", 12: "the year, "}.get(timing.period_of(amount.header).months, "")
            subject = ", ".join(filter(None, [amount.section.rstrip(":"), amount.label or "The total"]))
            column = f" ({length}{amount.header})" if amount.header else ""
            trend = f", and {moved[0]}" if moved and not is_change else ""
            told.append(" ".join(f"{subject} {verb} {finding.figure.text} {when}{column}{trend}.".split()))
        elif finding.worked:
            told.append(f"That comes to {finding.figure.text}.")
    return " ".join(dict.fromkeys(told))


def is_a_cell(amount: Amount) -> bool:
    """A line of prose that ends in two figures looks like a row."""
    return amount.row is not None and bool(amount.header or not amount.label[:1].islower())


def _are_shares(row: Sequence[Amount], header: str) -> bool:
    """Percentages beside the amounts of their period are shares of something, and no changes."""
    return any(amount.header == header and not amount.quantity.percent for amount in row) and bool(
        years_in(header)
    )


def _written(amount: Amount, like: Quantity) -> str:
    number = f"{amount.quantity.values[0]:,f}"
    if like.percent:
        return f"{number}%"
    scale = SCALES.get(amount.quantity.power or amount.power, "")
    unit = amount.quantity.text if amount.quantity.unit else ""
    return unit or f"{amount.currency or like.currency}{number} {scale}".strip()


def _written_change(worked: sums.Worked, like: Quantity) -> str:
    if like.percent:
        return f"{abs(worked.value).quantize(Decimal('0.1'))}%"
    new = worked.amounts[0]
    return f"{new.currency or like.currency}{abs(worked.value):,f} {SCALES.get(new.power, '')}".strip()
