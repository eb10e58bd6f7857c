"""A statement held to one passage: the exact checks, and the pair that a model of entailment is given."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from notebound.documents.text.periods import years_in
from notebound.documents.text.quantities import quantities
from notebound.documents.text.sentences import split_sentences
from notebound.evidence.checks.claims import Claim
from notebound.evidence.checks.dates import NOT_A_DATE
from notebound.evidence.checks.figures import NOT_QUOTED, Finding, audit
from notebound.evidence.checks.parties import other_duties, other_names
from notebound.evidence.checks.qualifiers import added_words, turned_words
from notebound.evidence.checks.quotations import misquotations
from notebound.evidence.checks.support import (
    FIGURE_WORDS,
    Pair,
    with_quoted_figures,
    with_what_it_leans_on,
)
from notebound.evidence.checks.timing import Period
from notebound.evidence.checks.wording import content, is_negated, names_in
from notebound.evidence.values import Unverified
from notebound.evidence.verdicts import amounts, lookalikes, restating
from notebound.evidence.verdicts.restating import Change
from notebound.evidence.verdicts.values import Offer, Statement

_PART = re.compile(r"((?:[A-Z][\w&-]* )+)(?:[Ss]egment|Division)\b")
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:expects?|forecasts?|guid(?:es|ed|ance)|outlook|plans? to)\b")
"""A forecast is not of its heading's period."""
_LONGEST_NAME = 120
_MOST_RIVALS = 2
_NO_COUNT = re.compile(r"(?i)^one$|(?:st|nd|rd|th)$")


@dataclass(frozen=True, eq=False)
class Trial:
    statement: Statement
    offer: Offer
    is_first: bool = False
    """Whether the search found no better passage."""

    @cached_property
    def claim(self) -> Claim:
        quoted = self.offer.quoted
        words = restating.in_terms_of(self.statement.words, quoted.document.text, quoted.sentences)
        period = Period() if _LOOKS_AHEAD.search(words) else self.statement.period
        words = restating.with_shares_as_percents(words, quoted.sentences)
        return self.offer.held_to(restating.with_lengths_as_figures(words), period)

    @cached_property
    def audited(self) -> tuple[list[Finding], list[Unverified]]:
        claim = self.claim
        found = audit(claim)
        lacking = [finding.figure for finding in found[0] if finding.fault == NOT_QUOTED]
        if sums := tuple(each for figure in lacking for each in amounts.likely_sums(figure, claim)):
            worked = audit(replace(claim, grounds=replace(claim.grounds, calculated=sums)))
            return found if worked[1] else worked
        return found

    @property
    def findings(self) -> list[Finding]:
        return self.audited[0]

    @cached_property
    def doubts(self) -> list[Unverified]:
        checks = (
            other_duties,
            other_names,
            turned_words,
            added_words,
            misquotations,
            _unknown_names,
            _unknown_counts,
            restating.other_party,
        )
        return [*self.audited[1], *(doubt for check in checks for doubt in check(self.claim))]

    @property
    def is_row(self) -> bool:
        return self.offer.label is not None

    @cached_property
    def names_its_row(self) -> bool:
        """Whether the statement gives only the row's label, and what may be said of its figures."""
        figures = content(" ".join(finding.figure.text for finding in self.findings))
        left = self.offer.lacking - FIGURE_WORDS - figures - content(self.offer.quoted.names)
        return self.offer.label == 1 and all(any(map(str.isdigit, word)) for word in left)

    @property
    def is_its_row(self) -> bool:
        """Whether code can decide it by the row's figures."""
        return self.names_its_row and bool(self.findings) and not is_negated(self.claim.words)

    @property
    def misreads_its_cells(self) -> bool:
        """Whether its figures are all in a row that it names, but of another period, column or direction."""
        are_there = all(finding.amount for finding in self.findings)
        is_of_a_date = any(doubt.reason == NOT_A_DATE for doubt in self.audited[1])
        return (self.offer.label or 0) >= 0.5 and are_there and bool(self.audited[1]) and not is_of_a_date

    @property
    def is_of_a_part(self) -> bool:
        """Whether it stands under a segment of a business that the statement does not name."""
        part = _PART.search(self.offer.background)
        return bool(part and content(part[1]) - content(f"{self.statement.words} {self.statement.topic}"))

    @property
    def is_verbatim(self) -> bool:
        text, said = self.offer.quoted.sentences, self.statement.words.rstrip(".").casefold().split()
        return any(text[a:b].rstrip(".").casefold().split() == said for a, b in split_sentences(text))

    @property
    def unquoted(self) -> list[str]:
        """The figures that the passage does not have at all."""
        return [finding.figure.text for finding in self.findings if finding.fault == NOT_QUOTED]

    @property
    def with_a_wrong_figure(self) -> Pair:
        """A passage that denies this, and not the statement, gives its figure for the very same thing."""
        premise, said = self.pair
        finding = self.findings[0]
        figure = (
            finding.figure.text
            if finding.figure.text in said or not finding.amount
            else finding.amount.quantity.text
        )
        number = max(quantities(figure), key=lambda each: each.end - each.start, default=finding.figure)
        wrong = re.sub(r"\(?\d[\d.,]*\)?|^[A-Za-z-]+", f"{number.values[0] * 3 + 1:,f}", figure, count=1)
        return premise, said.replace(figure, wrong, 1)

    @cached_property
    def pair(self) -> Pair:
        claim, findings = self.claim, self.findings
        said, cells = with_quoted_figures(claim.words, findings), amounts.as_sentences(findings, claim)
        text = "" if self.is_row and cells else _without_other_figures(self.offer, findings)
        text = restating.spelt_out(text, said, self.offer.quoted.document.text)
        return " ".join(f"{_setting(self.offer, said, text)} {text} {cells}".split()), said

    def changed(self) -> Iterator[tuple[Change, "Trial"]]:
        """The statements that differ in one thing, and pass the exact checks here."""
        return self._passing(self._changes())

    def lookalikes(self) -> Iterator[tuple[Change, "Trial"]]:
        """Those with another of the passage's own parties or figures."""
        figures = lookalikes.with_other_figures(self.claim, self.findings)
        return self._passing(chain(figures, lookalikes.with_the_other_party(self.claim)))

    def saying(self, words: str) -> "Trial":
        return Trial(replace(self.statement, words=words), self.offer)

    def _passing(self, changes: Iterable[Change]) -> Iterator[tuple[Change, "Trial"]]:
        tried = ((change, self.saying(change.words)) for change in changes)
        return ((change, other) for change, other in tried if not other.doubts)

    def _changes(self) -> Iterator[Change]:
        words, passage = self.claim.words, " ".join(self.offer.quoted.sentences.split())
        faulty = [finding for finding in self.findings if finding.fault]
        if len(faulty) == 1:
            figure = faulty[0].figure
            rivals = [(written, "") for written in amounts.in_prose(faulty[0], self.claim)[:_MOST_RIVALS]]
            for written, place in dict.fromkeys([*islice(amounts.in_row(faulty[0], self.claim), 1), *rivals]):
                theirs = f"{written} ({place})" if place else written
                yield Change(words.replace(figure.text, written, 1), restating.differing(figure.text, theirs))
        if dates := [doubt.text for doubt in self.doubts if doubt.reason == NOT_A_DATE]:
            yield from restating.with_other_dates(words, dates[0], passage)
        yield from restating.changes(self.claim, passage)


def _unknown_names(claim: Claim) -> Iterator[Unverified]:
    (quoted,) = claim.quotes
    for name in names_in(claim.words):
        start = name[: max(4, len(name) - 2)]
        forms = (start, start.lower(), start.upper())
        if name.istitle() and not any(
            form in text for form in forms for text in (quoted.document.text, quoted.names)
        ):
            yield claim.doubt("this document never names that", name)


def _unknown_counts(claim: Claim) -> Iterator[Unverified]:
    """The check of figures leaves "nine in ten" to the model, which lets it by."""
    (quoted,) = claim.quotes
    given = {value for each in quantities(f"{quoted.sentences} ; {quoted.setting}") for value in each.values}
    for count in quantities(claim.words):
        is_spelt = (
            count.is_bare and count.text.replace("-", "").isalpha() and not _NO_COUNT.search(count.text)
        )
        if is_spelt and not given & set(count.values) and not claim.words[: count.start].endswith("he "):
            yield claim.doubt("the closest passage does not give that number", count.text)


def _setting(offer: Offer, said: str, text: str) -> str:
    """Its headings, and its document's names and year if the claim has them."""
    quoted, lacking = offer.quoted, content(said) - content(f"{offer.background} {text}")
    names = [name[:_LONGEST_NAME] for name in quoted.names.split(" ; ")[::-1] if content(name) & lacking][:2]
    dated = [quoted.document.date[:4]] if years_in(quoted.document.date) & years_in(said) else []
    return f"{', '.join([*names, *dated])}: {offer.background}".removeprefix(": ")


def _without_other_figures(offer: Offer, findings: list[Finding]) -> str:
    """Beside the sentence with the claim's figure, one with another such figure misleads the model."""
    quoted = offer.quoted
    text, used = quoted.document.text, [f for f in findings if f.amount and not f.fault]
    if offer.label is not None:
        return (
            f"{quoted.sentences} (columns: {quoted.citation.headers})"
            if quoted.citation.headers
            else quoted.sentences
        )
    kept = []
    for start, end in split_sentences(text, quoted.span.start, quoted.span.end):
        inside = [amount for amount in quoted.amounts if start <= amount.quantity.start < end]
        has_ours = any(finding.amount in inside for finding in used)
        if has_ours or not any(amounts.is_alike(f.figure, amount) for f in used for amount in inside):
            kept.append((start, end))
    first, *others = kept or [(quoted.span.start, quoted.span.end)]
    return " ".join([with_what_it_leans_on(quoted.document, *first), *(text[a:b] for a, b in others)])
