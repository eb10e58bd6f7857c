"""Whether something rose or fell, where a statement gives no figure and a table gives the years."""

from collections.abc import Iterator, Sequence

from notebound.documents.tables.amounts import Amount
from notebound.documents.text.periods import years_in
from notebound.evidence.checks import cells, timing
from notebound.evidence.checks.wording import is_negated
from notebound.evidence.verdicts.trial import Trial
from notebound.evidence.verdicts.values import Ruling


def trend(trials: Sequence[Trial]) -> Ruling | None:
    """Of several rows with one label, the largest is taken for the whole, and the rest for its parts."""
    moves = [(trial, *move) for trial in trials for move in _moves(trial)]
    if not moves or len({trial.offer.quoted.citation.source for trial, *_ in moves}) > 1:
        return None
    trial, old, new = max(moves, key=lambda move: move[2].readings[0].size)
    fell = new.readings[0].size < old.readings[0].size
    is_alike = all((b.readings[0].size < a.readings[0].size) == fell for _, a, b in moves)
    if new.quantity.percent and not is_alike:
        return None
    reason = (
        f"In the source it {'fell' if fell else 'rose'}, from {old.quantity.text} to {new.quantity.text}."
    )
    agrees = fell == cells.says_down(trial.claim.words)
    return Ruling("supported" if agrees else "contradicted", reason, (trial.offer,), 1)


def _moves(trial: Trial) -> Iterator[tuple[Amount, Amount]]:
    """The cells of the year that it means and of the one before, if it names nothing but their row."""
    words, quoted = trial.claim.words, trial.offer.quoted
    if not cells.has_a_direction(words) or is_negated(words) or trial.findings or not trial.names_its_row:
        return
    period = timing.period_of(words).within(trial.statement.period)
    dated = [amount for amount in quoted.amounts if amount.row is not None and len(amount.years) == 1]
    lag = timing.fiscal_lag(quoted.document, dated) * period.is_fiscal
    year = max(period.years) + lag if period.years else max((max(a.years) for a in dated), default=0)
    if len(years_in(words)) > 1 or cells.is_of_change(dated[0].label if dated else "") or trial.doubts:
        return
    for new in (a for a in dated if year in a.years and not timing.length_fault(period.months, a.header)):
        for old in (a for a in dated if year - 1 in a.years and a.series == new.series):
            is_plain = (
                not (old.quantity.sign or new.quantity.sign) and old.quantity.percent == new.quantity.percent
            )
            if is_plain and old.quantity.values != new.quantity.values:
                yield old, new
