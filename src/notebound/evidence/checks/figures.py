"""Holds each figure of a claim to its quotes as a quantity: size, scale, currency, percent, unit and sign."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, pairwise

from notebound.documents.tables.amounts import Amount, Reading, plain_amount, rounds_to
from notebound.documents.text.periods import find_dates, find_years, years_in
from notebound.documents.text.quantities import CURRENCIES, Quantity, quantities
from notebound.evidence.checks import cells, sums, timing
from notebound.evidence.checks.claims import Claim, Quoted
from notebound.evidence.checks.dates import date_doubts
from notebound.evidence.checks.references import places_of
from notebound.evidence.checks.wording import statement
from notebound.evidence.citations import without_files_and_places
from notebound.evidence.values import Sum, Unverified

NOT_QUOTED = "a figure that is neither in the cited quotes nor calculated from them"
_NO_FIGURE = re.compile(
    r"^(?:[\d.]+|\w+ \d+:) (?=[A-Z])|\(\d\) (?=\w)|(?<![\w.])\d+(?:\.\d+){2,}|\b\d+-[A-Z]\b|[²³¹⁰-₉¼-¾]"
    r"|\b\w+[- ](?:year|month) period"
    r"|\b(?P<letters>[A-Za-z_]+|[A-Z]{2,}-)\d\w*(?:\.\d+)*"
)
"""Numbering, a version, a raised digit, "the 3 year period", and a word such as 10-K, CO2 or COVID-19."""
_NAME = re.compile(r"(?<![\w'’])([^\W\d][\w.]*) [#(]?$")
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th)\b")
_ABOUT = re.compile(r"(?i)(?:about|around|approx\w*\.?|roughly|some|nearly|almost|close to|circa|[~≈]) ?$")
_ABOVE = re.compile(r"(?i)(?:more than|over|above|at least|exceed\w*|upwards of|>) ?$")
_OVER = re.compile(r"(?i)(?:more than|over|above) ?$")
_HOUR, _SECONDS_A_MONTH = ("time", Decimal(3600)), Decimal(2_629_800)
_BELOW = re.compile(r"(?i)(?:less than|fewer than|under|below|nearly|almost|<) ?$")
_DENIED = re.compile(r"(?i)(?:\bnot|n['’]t|\brather than|\binstead of)(?: (?:the|by|to|at|an?|of))? $")
_REFUTED = re.compile(
    r"(?i)(?:(?!\d)[^,;]){0,50}\b(?:is|was) "
    r"(?:wrong|incorrect|mistaken|an error|not (?:correct|right|supported|borne out))"
)
_JOINT = re.compile(r"[,;(]|\b(?:and|but|while|whereas|against|versus|compared)\b")
_NEGATIVE = re.compile(
    r"(?i)\b(?:loss|lost|negative|minus|below|deficit|outflow|used|fell|fall|drop|decreas|declin|down|reduc"
    r"|shr[ai]nk|narrow|slip|slid|lower|less|contract|differen|cost|expense|charge|paid|spent)"
)
_POSITIVE = re.compile(r"(?i)\b(?:profit|income|gain|earn|surplus|inflow|provided|rose|grew|increas)")


@dataclass(frozen=True)
class Finding:
    """What became of one figure: it is a quoted `amount`, it is the result of a sum, or it has a `fault`."""

    figure: Quantity
    amount: Amount | None = None
    worked: sums.Worked | None = None
    fault: str = ""
    years: frozenset[int] = frozenset()
    """Those that the claim gives the figure."""


class Figures:
    """`findings` and `sums` are those of the claims that it was last given."""

    name = "figures"

    def __init__(self) -> None:
        self.findings: dict[Claim, list[Finding]] = {}

    @property
    def sums(self) -> list[Sum]:
        used = (finding.worked for found in self.findings.values() for finding in found)
        return list(dict.fromkeys(step.shown for worked in used if worked for step in worked.steps))

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        audits = {claim: audit(claim) for claim in claims}
        self.findings = {claim: found for claim, (found, _) in audits.items()}
        return [doubt for _, doubts in audits.values() for doubt in doubts]


def audit(claim: Claim) -> tuple[list[Finding], list[Unverified]]:
    """What became of each figure, and the doubts about the figures and the dates."""
    # A fact with no quotes is marked already, for what it cites or for citing nothing.
    quotes = (
        claim.quotes if claim.states_a_fact or (claim.cites and not claim.voice) else claim.grounds.quotes
    )
    words = statement(claim.words) if claim.voice == "gap" or claim.states_a_fact else claim.words
    if not (quotes and quantities(words)):
        return [], []
    words = without_files_and_places(words, places_of([quoted.citation for quoted in quotes]))
    lags = {timing.fiscal_lag(quoted.document, quoted.amounts) for quoted in quotes}
    lag = lags.pop() if len(lags) == 1 else 0
    words, figures = timing.in_calendar_years(words, lag), list(figures_of(words, claim, quotes))
    unsaid = frozenset(year + lag * claim.period.is_fiscal for year in claim.period.years)
    held = _Audit(claim, words, quotes, figures)
    found = [
        replace(held.find(figure, years), years=years)
        for figure, years in zip(figures, timing.years_of(words, figures, unsaid), strict=True)
    ]
    # The numbers of a sum may stand beside its result: as its working, or as the question gave them.
    given = [a.quantity.values for f in found if f.worked and not f.fault for a in f.worked.amounts]
    found = [
        f
        for f in found
        if not (
            f.fault
            and f.figure.values in given
            and (_is_told(f.figure, claim) or _is_working(f.figure, words))
        )
    ]
    faults = [claim.doubt(finding.fault, finding.figure.text) for finding in found if finding.fault]
    amounts = [a for f in found for a in (f.worked.amounts if f.worked else [f.amount]) if a]
    is_signed = any(figure.sign == "-" for figure in figures)
    if not (faults or is_signed) and (fault := cells.direction_fault(words, amounts, quotes)):
        faults.append(claim.doubt(fault))
    is_dated = claim.quotes or claim.voice == "conclusion"
    return found, faults or list(date_doubts(claim, words, quotes) if is_dated else ())


def figures_of(words: str, claim: Claim, quotes: Sequence[Quoted]) -> Iterator[Quantity]:
    """Without dates, names such as PostgreSQL 15, and the figures that it names but does not assert."""
    others = [m.span() for m in _NO_FIGURE.finditer(words) if (m["letters"] or "").lower() not in CURRENCIES]
    others += [(date.start, date.end) for date in find_dates(words)]
    years = [(year.start, year.end) for year in find_years(words)]
    for figure in quantities(words):
        spans = [*others, *years] if figure.is_bare else others
        if any(start < figure.end and figure.start < end for start, end in spans):
            continue
        is_spelt = not any(map(str.isdigit, figure.text))
        if is_spelt and (figure.is_bare or re.match(r"(?i)\w+(?:st|nd|rd|th)\b", figure.text)):
            continue  # "One reason" and "the first year" are for the check of meaning.
        if is_refuted(figure, words) or (_is_told(figure, claim) and not (claim.cites or claim.voice)):
            continue
        if not _is_a_name(figure, words, claim, quotes):
            yield figure


def is_refuted(figure: Quantity, words: str) -> bool:
    return bool(_DENIED.search(words, 0, figure.start) or _REFUTED.match(words, figure.end))


def may_mean(figure: Quantity, words: str, theirs: Quantity) -> bool:
    """Whether a figure that does not pass for the source's could still be a loose way to say it."""
    ours, other = (q.values[0].scaleb(q.power or 0) for q in (figure, theirs))
    if figure.unit and theirs.unit and figure.unit != theirs.unit:
        if _HOUR in (figure.unit, theirs.unit) and ours != other:  # Forty hours may be a week of work.
            return True
        other *= _ratio(theirs.unit, figure.unit)
    before = words[: figure.start]
    is_bounded = (_OVER.search(before) and other > ours) or (_BELOW.search(before) and other < ours)
    return bool(is_bounded or (_ABOUT.search(before) and _is_within(other, ours, 12)))


def _ratio(held: tuple[str, Decimal], stated: tuple[str, Decimal]) -> Decimal:
    """Of two units. 0 if they measure different things."""
    if held[0] == stated[0]:
        return held[1] / stated[1]
    if {held[0], stated[0]} != {"time", "months"}:
        return Decimal(0)
    return held[1] / stated[1] * (_SECONDS_A_MONTH if held[0] == "months" else 1 / _SECONDS_A_MONTH)


def _is_within(exact: Decimal, stated: Decimal, percent: int) -> bool:
    return abs(exact - stated) <= exact * percent / 100


def clause_of(figure: Quantity, figures: Sequence[Quantity], words: str) -> str:
    """The words that are about this figure, and not about those beside it."""
    at = figures.index(figure)

    def edge(left: Quantity, right: Quantity) -> int:
        joint = _JOINT.search(words, left.end, right.start)
        return joint.start() if joint else -1

    starts = [edge(*pair) for pair in pairwise(figures[: at + 1])]
    ends = [end for pair in pairwise(figures[at:]) if (end := edge(*pair)) >= 0]
    return words[max([0, *starts]) : min(ends, default=len(words))]


def _is_told(figure: Quantity, claim: Claim) -> bool:
    return any(figure.values == told.values for told in quantities(claim.grounds.told))


def _is_working(figure: Quantity, words: str) -> bool:
    operator = r"[-+−–*×/÷=]"
    before, after = words[: figure.start], words[figure.end :]
    return figure.power is None and bool(
        re.search(rf"{operator} \(?$", before) or re.match(rf"\)? {operator} ", after)
    )


def _is_a_name(figure: Quantity, words: str, claim: Claim, quotes: Sequence[Quoted]) -> bool:
    names = " ; ".join(quoted.names for quoted in quotes)
    if re.fullmatch(r"\d+[A-Z]", figure.text):  # 3M
        return bool(re.search(rf"\b{figure.text}\b", f"{names} {claim.grounds.told}"))
    if _ORDINAL.match(words, figure.end - 1):
        return not any(_ORDINAL.search(quoted.sentences) for quoted in quotes)
    before = _NAME.search(words, max(figure.start - 60, 0), figure.start)
    if not (before and figure.is_bare) or "," in figure.text:
        return False
    name, quoted = re.escape(before[1]), " ; ".join(quoted.sentences for quoted in quotes)
    following = re.match(r" [a-z]{4,}", words[figure.end :])
    if re.search(rf"\b{name} \d", quoted) or (following and re.search(rf"\d{following[0]}\b", quoted)):
        return False  # The quote has its own number there.
    if re.search(rf"(?i)\b{name[:3]}\w* 0*{re.escape(figure.text)}\b", f"{names} ; {claim.grounds.told}"):
        return before[1].istitle() or before[1].lower() in names.lower()
    # A sentence's first word has a capital anyway: "Step 2:" is a name, and "About 2 tonnes" is not.
    is_numbered = len(figure.text) < 3 and not re.match(r" \w", words[figure.end :])
    return not before[1].islower() and (before.start() > 0 or not before[1].istitle() or is_numbered)


class _Audit:
    def __init__(self, claim: Claim, words: str, quotes: Sequence[Quoted], figures: list[Quantity]) -> None:
        self._claim, self._words, self._quotes, self._figures = claim, words, quotes, figures

    @cached_property
    def _sums(self) -> list[sums.Worked]:
        grounds = self._claim.grounds
        calculated = sums.calculated(grounds, list(dict.fromkeys([*self._quotes, *grounds.quotes])))
        calculated += sums.over_rows(grounds, self._quotes)
        return [*calculated, *(sums.changes(self._quotes) if cells.is_of_change(self._words) else ())]

    def find(self, figure: Quantity, years: frozenset[int]) -> Finding:
        """The first that agrees in all. Failing that, the fault of the nearest miss."""
        misses = []
        for finding in chain(self._quoted(figure, years), self._computed(figure, years)):
            if not finding.fault:
                return finding
            misses.append(finding)
        return misses[0] if misses else Finding(figure, fault=NOT_QUOTED)

    def _quoted(self, figure: Quantity, years: frozenset[int]) -> Iterator[Finding]:
        for quoted in self._quotes:
            amounts = [*quoted.amounts, *map(plain_amount, quantities(quoted.setting))]
            for amount in sorted(amounts, key=lambda a: min(abs(a.quantity.values[0] - figure.values[0]), 1)):
                held = amount.quantity
                if amount in quoted.amounts and timing.is_no_length(figure, amount, quoted.document.text):
                    continue
                if self._agrees(figure, amount.readings, held, amount.currency):
                    signs_agree = self._signs_agree(figure, held.sign, quoted.sentences)
                    fault = self._place_fault(figure, years, amount, quoted)
                    yield Finding(figure, amount, fault=fault if signs_agree else f"the source has {amount}")
                elif set(figure.values) & set(held.values):
                    yield Finding(figure, fault=f"the source has {amount}")

    def _place_fault(self, figure: Quantity, years: frozenset[int], amount: Amount, quoted: Quoted) -> str:
        clause = clause_of(figure, self._figures, self._words)
        months = (
            timing.period_of(clause).months or timing.period_of(self._words).within(self._claim.period).months
        )
        if amount.row is not None:
            if years == self._claim.period.years and not any(years & other.years for other in quoted.amounts):
                years &= years_in(self._words)  # The year in a heading need not be the table's.
            fault = cells.place_fault(self._words, clause, years, amount, quoted)
            return (
                fault
                or timing.length_fault(months, amount.header)
                or cells.change_fault(clause, figure, amount)
            )
        if amount not in quoted.amounts:  # It stands in a heading.
            return ""
        sentence = quoted.around(amount.quantity.start)
        fault = timing.year_fault(years, years_in(self._words), amount.quantity, sentence)
        if fault or not (figure.percent or figure.currency):
            return fault
        dated = sentence if timing.period_of(sentence).months else quoted.citation.section
        return timing.length_fault(months, timing.length_in_turn(amount.quantity, sentence) or dated)

    def _computed(self, figure: Quantity, years: frozenset[int]) -> Iterator[Finding]:
        for worked in self._sums:
            currencies = {amount.currency for amount in worked.amounts} - {""}
            if self._agrees(figure, worked.readings, None, currencies.pop() if len(currencies) == 1 else ""):
                fault = cells.period_fault(self._words, years, worked.amounts)
                months = timing.period_of(self._words).within(self._claim.period).months
                if not self._claim.grounds.calculated:
                    fault = fault or timing.length_fault(months, worked.amounts[0].header)
                if not self._signs_agree(figure, "-" if worked.value < 0 else "", ""):
                    fault = f"the calculation gives {worked.shown.value}"
                yield Finding(figure, worked=worked, fault=fault)
            elif any(
                rounds_to(abs(worked.value), v) for v in figure.values if v == worked.value or v > 9 or v % 1
            ):
                unit = next((amount.unit for amount in worked.amounts), "") or "with no scale"
                fault = f"the calculation gives {worked.shown.value} ({unit})"
                if worked.unquoted:
                    fault = f"it was calculated from {worked.unquoted[0]:,f}, which no cited quote has"
                yield Finding(figure, fault=fault)

    def _agrees(
        self, figure: Quantity, readings: Sequence[Reading], held: Quantity | None, currency: str
    ) -> bool:
        if currency and figure.currency and currency != figure.currency:
            return False
        ratio = Decimal(1)
        if held and held.unit and figure.unit:
            if not (ratio := _ratio(held.unit, figure.unit)):
                return False
            if ratio != 1 and not any(
                _is_within(r.size * ratio, v, 10) for r in readings for v in figure.values
            ):
                return self._is_hedged(figure) and self._agrees_in_size(figure, readings, ratio)
            if held.unit[0] != figure.unit[0]:  # A month has no one length.
                return True
        elif held and held.currency and figure.unit and "pound" not in figure.text:
            return False
        return self._agrees_in_size(figure, readings, ratio)

    def _is_hedged(self, figure: Quantity) -> bool:
        return any(cue.search(self._words, 0, figure.start) for cue in (_ABOUT, _ABOVE, _BELOW))

    def _agrees_in_size(self, figure: Quantity, readings: Sequence[Reading], ratio: Decimal) -> bool:
        return any(
            self._is_near(reading.size.scaleb(-power) * ratio, value, figure)
            for reading in readings
            for power in self._powers(figure, reading)
            for value in figure.values
        )

    def _powers(self, figure: Quantity, reading: Reading) -> list[int]:
        """The scales in which the figure may state the reading. An answer may set one for all."""
        if figure.percent or reading.percent:
            is_alike = reading.percent and (figure.percent or figure.is_bare)
            return [(figure.power or 0) - 2] if is_alike else []
        if figure.power is not None:
            return [figure.power]
        return [0, *self._claim.grounds.powers]

    def _is_near(self, exact: Decimal, stated: Decimal, figure: Quantity) -> bool:
        if rounds_to(exact, stated) and (stated or not exact or stated.as_tuple().exponent):
            return True
        before = self._words[max(figure.start - 30, 0) : figure.start]
        if (
            _ABOUT.search(before)
            and rounds_to(exact, stated.normalize())
            and abs(exact - stated) <= exact / 10
        ):
            return True
        if _ABOUT.search(before) and _is_within(exact, stated, 4):
            return True
        if _ABOVE.search(before):
            return stated < exact <= stated * Decimal("1.25")
        return bool(_BELOW.search(before)) and stated * Decimal("0.85") <= exact < stated

    def _signs_agree(self, figure: Quantity, sign: str, quote: str) -> bool:
        """A word such as "loss" or "fell" does for a minus. Brackets also mark what is spent or taken off."""
        if figure.sign == "-":
            return bool(sign or _NEGATIVE.search(quote))
        if figure.sign or not sign or _NEGATIVE.search(self._words):
            return True
        return sign == "(" and not (_POSITIVE.search(self._words) and re.search(r" \| |\$", quote))
