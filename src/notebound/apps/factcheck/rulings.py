"""The verdict on one sentence or row of a draft: in its parts, and against the sources that it means."""

import re
from dataclasses import replace

from notebound.answering.checker import Checker
from notebound.apps.factcheck.claims import Drafted
from notebound.apps.factcheck.opinions import claims_nothing, may_be_opinion
from notebound.apps.factcheck.results import LABELS
from notebound.apps.factcheck.subjects import Subject, Subjects
from notebound.documents.library import Unreadable
from notebound.errors import Outdated
from notebound.evidence.checks.wording import content
from notebound.evidence.verdicts.values import Ruling

_LEFT_ALONE = Ruling("no_claim", "It states no fact to check.")
_CLAUSES = re.compile(r"; |, (?:and|but|while|whereas) (?=(?:\S+ ){3})")


def ruling_on(drafted: Drafted, subjects: Subjects, checker: Checker) -> Ruling:
    if drafted.note and subjects.is_a_reference(drafted.note):
        return _LEFT_ALONE
    rulings, embedder = [], checker.meaning.embedder if checker.meaning else None
    for words in drafted.parts:
        subject = subjects.of(drafted, words)
        if claims_nothing(subject.written):
            continue
        try:
            ruling = _of_a_sentence(subject, checker)
        except (Outdated, Unreadable):  # A second failure is an error: it must not pass for "not found".
            checker.library.refresh()
            ruling = _of_a_sentence(subject, checker)
        if ruling.verdict in ("supported", "contradicted"):
            subjects.was_found_in(ruling.offers[0].quoted.citation.source)
        if not (
            ruling.is_open
            and subject.why != "cited"
            and may_be_opinion(subject.written, embedder, is_near=ruling.verdict == "unsure")
        ):
            rulings.append(ruling)
    return _together(rulings) if rulings else _LEFT_ALONE


def _of_a_sentence(subject: Subject, checker: Checker) -> Ruling:
    """One that no single passage settles may join facts from several."""
    statement = subject.statement
    ruling = checker.check(statement, subject.sources)
    clauses = _CLAUSES.split(statement.words)
    if ruling.is_open and 1 < len(clauses) <= 3 and all(len(content(clause)) > 1 for clause in clauses):
        parts = [
            replace(statement, words=f"{clause.rstrip('.')}.", topic=clauses[0] if at else statement.topic)
            for at, clause in enumerate(clauses)
        ]
        rulings = [checker.check(part, subject.sources) for part in parts]
        if not all(each.is_open for each in rulings):
            named = zip(parts, rulings, strict=True)
            ruling = _together(
                [replace(r, reason=f'"{p.words}" {r.reason}') if r.is_open else r for p, r in named]
            )
    if ruling.is_open and subject.sources:
        ruling = _elsewhere(subject, ruling, checker)
    if subject.missing and ruling.verdict != "contradicted":
        reason = f'It cites "{subject.missing[:120]}", which is not among the documents.'
        if ruling.verdict == "supported":
            return Ruling("unsure", f"{reason} Another document says so.", ruling.offers, 1)
        return Ruling("not_found", reason, ruling.offers)
    return ruling


def _elsewhere(subject: Subject, ruling: Ruling, checker: Checker) -> Ruling:
    """Another document cannot stand in for the one that the draft means, but the writer should hear of it."""
    if subject.why == "named" and subject.is_particular:
        return ruling
    if not checker.fits_better_elsewhere(subject.statement, subject.sources, ruling):
        return ruling
    other = checker.check(subject.statement)
    if other.is_open or (source := other.offers[0].quoted.citation.source) in subject.sources:
        return ruling
    if subject.why != "cited" and not subject.leans:
        return other
    if other.verdict == "contradicted":
        return ruling
    meant = subject.sources[0] + " and the like" * (len(subject.sources) > 1)
    if subject.why == "cited":
        return Ruling(
            "not_found", f"It cites {meant}, which does not seem to say this. {source} does.", other.offers, 1
        )
    return Ruling("unsure", f"{source} says so, but the draft seems to speak of {meant}.", other.offers, 1)


def _together(rulings: list[Ruling]) -> Ruling:
    """The worst, with the best quote of each."""
    ordered = sorted(rulings, key=lambda ruling: list(LABELS).index(ruling.verdict))
    worst = ordered[0]
    if len(rulings) == 1:
        return worst
    verdict = (
        "unsure" if worst.verdict == "not_found" and ordered[-1].verdict == "supported" else worst.verdict
    )
    reasons = dict.fromkeys(ruling.reason for ruling in ordered if ruling.verdict == worst.verdict)
    deciding = {
        o.quoted.citation: o for r in ordered if r.verdict == worst.verdict for o in r.offers[: r.deciding]
    }
    offers = deciding | {o.quoted.citation: o for r in ordered for o in r.offers[:1]}
    return Ruling(verdict, " ".join(reasons), tuple(offers.values()), len(deciding))
