"""Weighs a statement against the passages that were found for it.

It is supported by a passage that passes the exact checks and entails it, unless a better one denies it. It is
contradicted by one that entails it once a single thing is changed, or that has its words and clearly denies
it. Anything less is no verdict.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from notebound.documents.text.document import STRUCK_OUT
from notebound.evidence.checks.support import CLEAR, Chances, Pair
from notebound.evidence.text import written_sum
from notebound.evidence.values import Unverified
from notebound.evidence.verdicts.lookalikes import affirmed
from notebound.evidence.verdicts.restating import Change
from notebound.evidence.verdicts.trends import trend
from notebound.evidence.verdicts.trial import Trial
from notebound.evidence.verdicts.values import (
    SAYS_NOTHING,
    SAYS_OTHERWISE,
    SAYS_SO,
    Offer,
    Opinions,
    Ruling,
    Statement,
)

_ENTAILED = 0.95
_ENTAILED_ONCE_CHANGED = 0.85
_LIKELY = 0.5
"""Enough where code has found the statement's figures, which is seldom chance."""
_PROBABLE = 0.75
"""The same, for a passage with few of its words."""
_DENIED = 0.8
"""Enough where an exact check agrees, or the passage has most of the statement's words."""
_CERTAIN = 0.97
"""Needed of the best passage where it has few of them."""
_UNRELATED = -2.3
"""The reranker's odds."""
_UNLIKELY = 0.1
_SOME, _HALF, _MOST = 0.25, 0.5, 0.6
"""Shares of a statement's words."""
_FAR_MORE = 0.35
_WORK = re.compile(r"(?i)\b(?:studies|reports|literature|others)\b")
_SEVERAL_WORKS = re.compile(r"\[\d+[,–-]")
_OTHER_WORK = re.compile(
    r"(?i)\b(?:some|other|previous|earlier|several)\s+(?:studies|reports)|while\s+others"
)
_MOST_READ = 3
_MOST_DENYING = 2
_MOST_CHANGES = 2


class _Scales:
    def __init__(self, opinions: Opinions | None) -> None:
        self._opinions = opinions
        self._known: dict[Pair, Chances | None] = {}

    @property
    def could_judge(self) -> bool:
        return self._opinions is not None and None not in self._known.values()

    def prepare(self, trials: Sequence[Trial]) -> None:
        """A language model gets them in one request."""
        if self._opinions and not self._opinions.is_small:
            self._ask([trial.pair for trial in trials if not trial.is_its_row])

    def of(self, trial: Trial) -> Chances:
        """Code's own verdict on a row is certain."""
        if trial.is_verbatim:
            return 1, 0
        if trial.is_its_row:
            return (0, 1) if trial.doubts else (1, 0)
        return (0, 1) if trial.misreads_its_cells else self._of_pair(trial.pair)

    def bears_out(self, trial: Trial) -> bool:
        """A small model doubts any claim with a word of its own, but knows when a figure is in its place."""
        entailed, contradicted = self.of(trial)
        if not trial.findings:
            return entailed >= (CLEAR if trial.offer.share >= _HALF else _ENTAILED)
        least = _SOME if trial.is_first or trial.offer.label == 1 else _MOST
        is_close = contradicted < _UNLIKELY and trial.offer.share >= least
        if entailed >= _LIKELY or not (is_close and self._is_small):
            is_on_the_matter = trial.is_first or trial.offer.share >= _HALF
            return entailed >= (
                CLEAR if contradicted >= _UNLIKELY else _LIKELY if is_on_the_matter else _PROBABLE
            )
        return self._of_pair(trial.with_a_wrong_figure)[1] >= CLEAR

    def likelier(self, trial: Trial) -> Change | None:
        """What the passage seems rather to say, of another party or with another figure."""
        if self._is_small and not (trial.is_verbatim or trial.is_its_row):
            least = max(self.of(trial)[0], _ENTAILED_ONCE_CHANGED)
            return next((change for change, other in trial.lookalikes() if self.of(other)[0] > least), None)
        return None

    @property
    def _is_small(self) -> bool:
        return bool(self._opinions and self._opinions.is_small)

    def _of_pair(self, pair: Pair) -> Chances:
        self._ask([pair])
        return self._known.get(pair) or (0, 0)

    def _ask(self, pairs: list[Pair]) -> None:
        if self._opinions and (new := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]):
            self._known |= zip(new, self._opinions.chances(new), strict=True)


def weigh(statement: Statement, offers: Sequence[Offer], opinions: Opinions | None) -> Ruling:
    """`offers` are best first. Rows that follow the short list are tried only for their figures."""
    scales, trials = (
        _Scales(opinions),
        [Trial(statement, offer, offer is offers[0]) for offer in offers if not offer.is_far],
    )
    ruling, by_offer = trend(trials), {trial.offer: trial for trial in trials}
    rest = (trial for at, trial in enumerate(trials[_MOST_DENYING:]) if at < _MOST_READ or trial.findings)
    trials = [*trials[:_MOST_DENYING], *sorted(rest, key=lambda trial: -trial.offer.share)]
    ruling = ruling or _support(trials, scales) or _contradiction(trials, scales) or _neither(trials, scales)
    if not ruling.is_open and (flaw := _flaw(by_offer[ruling.offers[0]])):
        ruling = replace(ruling, verdict="unsure", reason=f"{ruling.reason} But {flaw}.")
    holding = [trial.offer for trial in trials if trial.findings and not trial.unquoted]
    nearest = [trial.offer for trial in trials] or list(offers)
    shown = dict.fromkeys([*(ruling.offers or nearest[:1]), *holding[:1] * ruling.is_open, *nearest])
    return replace(ruling, offers=tuple(shown)[:_MOST_READ])


def _passing(trials: list[Trial]) -> list[Trial]:
    """The best of those that pass the exact checks, a statement's own rows first."""
    return sorted((t for t in trials if not t.doubts), key=lambda trial: not trial.is_its_row)[:_MOST_READ]


def _support(trials: list[Trial], scales: _Scales) -> Ruling | None:
    scales.prepare(passing := _passing(trials))
    if not (best := next(filter(scales.bears_out, passing), None)):
        return None
    for rival in _rivals(best, trials):
        if denial := _denial(rival, scales, strictly=True):
            is_outvoted = best not in trials[:2] and all(scales.of(each)[1] >= CLEAR for each in trials[:2])
            if _outweighs(rival, best) or is_outvoted or (rival.is_first and scales.of(best)[0] < CLEAR):
                return denial
            return Ruling(
                "unsure",
                f"One passage says so, and another does not. {denial.reason}",
                (rival.offer, best.offer),
                2,
            )
    if change := scales.likelier(best):
        return Ruling("unsure", f"The closest passage may say otherwise. {change.reason}", (best.offer,))
    return Ruling("supported", _how(best), (best.offer,), 1)


def _outweighs(one: Trial, other: Trial) -> bool:
    """Whether it is so much more on the matter that the other has no say."""
    lead = one.offer.share - other.offer.share
    return lead >= (_HALF if not one.is_first else _FAR_MORE if other.offer.share else _SOME)


def _rivals(best: Trial, trials: list[Trial]) -> list[Trial]:
    """The passage that fits better, and another document's that fits as well with another figure."""
    if best.is_its_row:
        wholes = [trial for trial in trials if trial.is_its_row and not trial.is_of_a_part]
        prose = [
            trial for trial in trials[:1] if not trial.is_row and trial.unquoted and trial.offer.share == 1
        ]
        return wholes[:1] if best.is_of_a_part and all(trial.doubts for trial in wholes) else prose
    source, share = best.offer.quoted.citation.source, best.offer.share
    others = [t for t in trials[:_MOST_READ] if t.offer.quoted.citation.source != source and t.unquoted]
    before = trials[: trials.index(best)]
    above = [
        trial for trial in before if trial.offer.share >= share or (trial.findings and not trial.unquoted)
    ][:1]
    return [*above, *(trial for trial in others[:1] if trial.offer.share >= max(share, _MOST))]


def _contradiction(trials: list[Trial], scales: _Scales) -> Ruling | None:
    """A denial proves nothing while a passage that fits as well has the figure, or leans the other way."""
    own_rows = [trial for trial in trials if trial.is_its_row]
    passing = _passing(trials)
    leaning = [] if own_rows else [trial for trial in passing if scales.of(trial)[0] >= _LIKELY]
    fullest = [
        t for t in trials[_MOST_DENYING:_MOST_READ] if t.offer.share > max(trials[0].offer.share, _MOST)
    ]
    with_figures = [trial for trial in trials[: _MOST_READ + 1] if any(f.fault for f in trial.findings)]
    for trial in dict.fromkeys([*own_rows[:1], *trials[:_MOST_DENYING], *fullest, *with_figures]):
        if not all(_outweighs(trial, other) for other in leaning if other is not trial):
            continue
        least = min(max(trial.offer.share - _SOME / 2, _SOME), _HALF if trial.unquoted else 1)
        fitting = (t for t in passing if t.offer.share >= least or t.offer.label == 1)
        others = (
            other
            for other in fitting
            if other is not trial
            and (other.findings or (other.is_first and other.offer.share > trial.offer.share + _SOME / 2))
        )
        if not trial.is_its_row and any(scales.of(other)[1] < _UNLIKELY for other in others):
            continue
        if trial.is_its_row and any(other.offer.label == 1 and other.findings for other in passing):
            continue
        if ruling := _denial(trial, scales, strictly=False):
            return ruling
    return None


def _denial(trial: Trial, scales: _Scales, *, strictly: bool) -> Ruling | None:
    share, offers = trial.offer.share, (trial.offer,)
    is_backed = not strictly and (trial.doubts or share >= _HALF)
    may_deny = share >= (_HALF if strictly else _SOME) or trial.is_its_row

    def is_denied() -> bool:
        """A model takes any "not" for a contradiction, so the passage must then say the rest."""
        plain = affirmed(trial.claim.words)
        if plain != trial.claim.words and scales.of(trial)[1] >= _DENIED:
            return scales.of(trial.saying(plain))[0] >= _LIKELY
        if not may_deny:
            is_on_the_matter = trial.is_first and trial.offer.odds > _UNRELATED
            return is_on_the_matter and not strictly and scales.of(trial)[1] >= _CERTAIN
        return scales.of(trial)[1] >= (_DENIED if is_backed else CLEAR)

    changed = (
        list(islice(trial.changed(), _MOST_CHANGES))
        if trial.doubts or scales.of(trial)[1] > _UNLIKELY
        else []
    )
    scales.prepare([trial, *(other for _, other in changed)])
    for change, other in changed:
        fits = bool(other.findings) and scales.of(other)[1] < _UNLIKELY and share >= _HALF and not strictly
        if scales.of(other)[0] >= _ENTAILED_ONCE_CHANGED or (fits and is_denied()):
            return Ruling("contradicted", change.reason, offers, 1)
    entailed, contradicted = (1, 0) if trial.doubts else scales.of(trial)
    is_doubted = contradicted >= _LIKELY or (trial.is_first and trial.findings and entailed < _UNLIKELY)
    if is_doubted and (likelier := scales.likelier(trial)):
        return Ruling("contradicted", likelier.reason, offers, 1)
    is_beside_the_point = changed and not trial.doubts and scales.of(changed[0][1])[0] < _UNLIKELY
    if not (trial.unquoted or is_beside_the_point) and is_denied():
        return Ruling("contradicted", _told(trial.doubts[0]) if trial.doubts else SAYS_OTHERWISE, offers, 1)
    return None


def _neither(trials: list[Trial], scales: _Scales) -> Ruling:
    near = [t for t in trials if t.offer.is_near or (t.findings and not t.doubts and t.offer.share >= _SOME)]
    if trials and not trials[0].unquoted and scales.of(trials[0])[1] >= _LIKELY:
        return Ruling("unsure", "The closest passage may say otherwise.", (trials[0].offer,))
    if not near:
        return Ruling("not_found", SAYS_NOTHING)
    best = near[0]
    best = next((trial for trial in near if not trial.unquoted), best)
    if best.unquoted:
        return Ruling("not_found", f"The closest passage does not give {best.unquoted[0]}.", (best.offer,))
    if best.doubts:
        return Ruling("unsure", _told(best.doubts[0]), (best.offer,))
    if not scales.could_judge:
        return Ruling("unsure", "The closest passage was not judged. Read it.", (best.offer,))
    return Ruling("unsure", "The closest passage does not clearly say all of this.", (best.offer,))


def _flaw(trial: Trial) -> str:
    """Why a passage cannot be relied on, whatever it says."""
    quoted = trial.offer.quoted
    if misread := quoted.document.doubt(quoted.span.start, quoted.span.end):
        return f"the passage may be misread: {misread}"
    cites_several = not (trial.is_first or trial.findings) and _SEVERAL_WORKS.search(quoted.sentences)
    is_of_others = quoted.document.reference and (cites_several or _OTHER_WORK.search(quoted.sentences))
    if is_of_others and not _WORK.search(trial.statement.words):
        return "the passage tells of other studies"
    if STRUCK_OUT in quoted.sentences:
        return "words of the passage are struck out"
    return "the paper is retracted" if (paper := quoted.document.reference) and paper.retracted else ""


def _how(trial: Trial) -> str:
    if sums := [f.worked.shown for f in trial.findings if f.worked]:
        return f"It follows from the source's figures: {'; '.join(map(written_sum, sums))}."
    cells = [
        f"{f.amount.quantity.text} ({f.amount.header})"
        for f in trial.findings
        if f.amount and f.amount.header
    ]
    return f"The source has {' and '.join(cells)}." if cells else SAYS_SO


def _told(doubt: Unverified) -> str:
    reason = doubt.reason.replace("the cited quotes", "the closest passages").replace("the cited", "the")
    if doubt.text == doubt.claim:
        return f"{reason[0].upper()}{reason[1:]}."
    return f'The draft says "{doubt.text}": {reason}.'
