"""An answer on its way out, and how earlier and later passages are set beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed

from msgspec.structs import replace

from notebound.answering.candidate import Candidate
from notebound.answering.decide.outcome import Outcome
from notebound.answering.decide.showing import as_findings
from notebound.answering.findings import Evidence, Findings, Standing
from notebound.answering.history.stages import Stages
from notebound.answering.understand.query import Query, query_of
from notebound.answering.understand.scope import Scope
from notebound.documents.dating.period import is_later

_MOST_BESIDE = 3


@dataclass(frozen=True)
class Answered:
    """Nothing here makes an answer sure. That stays with `decide`, and here it can only be taken away."""

    stages: Stages
    query: Query
    outcome: Outcome
    findings: Findings

    @property
    def best(self) -> Candidate:
        return self.outcome.leading[0]

    @property
    def among(self) -> Sequence[str] | None:
        """Where a later word may be. A question that names the lease still gets its amendment."""
        return self.query.request.among or None

    @property
    def wants_the_first(self) -> bool:
        return self.query.request.order == "first"

    def within(self, source: str) -> "Answered | None":
        """The same question to one document, if that answers it."""
        request = replace(self.query.request, scope=Scope(((source,),)))
        outcome = self.stages.outcome(query_of(self.stages.library, request))[0]
        return self.as_decided(outcome) if outcome.found else None

    def as_decided(self, outcome: Outcome) -> "Answered":
        findings = as_findings(self.query, outcome)
        return changed(self, outcome=outcome, findings=replace(findings, evidence=findings.evidence[:1]))

    def doubted(self, doubt: str) -> "Answered":
        return self._with(sure=False, value="", verdict="", doubts=(doubt,))

    def beside(self, others: Sequence[Evidence], standing: Standing = "") -> "Answered":
        """With these last. Where their dates do not tell, they are taken to be what the lead passes."""
        first, *rest = self.findings.evidence
        others = [each for each in others if not repeats(each, first)][:_MOST_BESIDE]
        rest = [each for each in rest if not any(repeats(each, other) for other in others)]
        marked = [
            *rest,
            *(replace(each, standing=standing or each.standing or self._standing(each)) for each in others),
        ]
        return self._with(evidence=(first, *sorted(marked, key=lambda each: each.standing)))

    def led_by(self, leading: Sequence[Evidence], doubt: str) -> "Answered":
        """What led is then shown as passed."""
        first, *rest = self.findings.evidence
        passed = [first, *(each for each in rest if each.standing)]
        passed = [each for each in passed if not any(repeats(each, one) for one in leading)]
        evidence = tuple(leading[:_MOST_BESIDE])
        return self.doubted(doubt)._with(evidence=evidence, shape="answer", found=True).beside(passed)

    def looked_also_in(self, sources: Sequence[str]) -> "Answered":
        scope = self.findings.scope
        return self._with(scope=tuple(sorted({*scope, *sources})) if scope else ())

    def _standing(self, other: Evidence) -> Standing:
        date = self.findings.evidence[0].date
        is_earlier = is_later(date, other.date) or not (self.wants_the_first or is_later(other.date, date))
        return "earlier" if is_earlier else "later"

    def _with(self, **changes: object) -> "Answered":
        return changed(self, findings=replace(self.findings, **changes))


def repeats(one: Evidence, other: Evidence) -> bool:
    """Whether the words of either are in the other."""
    ours, theirs = (" ".join(each.quote.replace(">", " ").split()) for each in (one, other))
    return ours in theirs or theirs in ours


def of_its_date(evidence: Evidence) -> str:
    return f", of {evidence.date}," * bool(evidence.date)


def quoted(candidate: Candidate) -> Evidence:
    return Evidence.at(candidate.source, candidate.document, *candidate.quoted)
