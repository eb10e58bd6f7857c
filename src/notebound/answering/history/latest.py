"""Lets the latest word lead: a later record, a reply, a later version or an amendment."""

from msgspec.structs import replace

from notebound.answering.decide.outcome import Outcome
from notebound.answering.findings import Findings
from notebound.answering.history.amended import with_amendments
from notebound.answering.history.answered import Answered
from notebound.answering.history.later import of_the_day_asked, with_later_changes, with_later_records
from notebound.answering.history.replaced import in_the_latest_edition
from notebound.answering.history.stages import Stages
from notebound.answering.history.threads import with_replies
from notebound.answering.understand.query import Query


def with_the_latest_word(stages: Stages, query: Query, outcome: Outcome, findings: Findings) -> Findings:
    """`findings` are those of the outcome. They come back as they are where time changes nothing."""
    if not outcome.leading or outcome.leading[0].is_exact:
        return findings
    answered = Answered(stages, query, outcome, findings)
    if stages.library.entries()[answered.best.source].is_record:
        return with_replies(of_the_day_asked(with_later_records(answered))).findings
    if not outcome.found:
        return findings
    return _rivals_by_date(with_later_changes(with_amendments(in_the_latest_edition(answered))))


def _rivals_by_date(answered: Answered) -> Findings:
    """Of documents that differ and are no versions of each other, "now" puts the newest first."""
    findings, order, count = answered.findings, answered.query.request.order, len(answered.outcome.leading)
    rivals, rest = findings.evidence[:count], findings.evidence[count:]
    if findings.shape != "rivals" or order not in ("first", "latest") or not all(e.date for e in rivals):
        return findings
    return replace(
        findings, evidence=(*sorted(rivals, key=lambda e: e.date, reverse=order == "latest"), *rest)
    )
