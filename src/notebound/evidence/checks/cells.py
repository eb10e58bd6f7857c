"""Whether a claim takes its figures from the row, the column and the years that it speaks of."""

import re
from collections.abc import Sequence

from notebound.documents.tables.amounts import Amount, Grid, label_of
from notebound.documents.text.periods import years_in
from notebound.documents.text.quantities import Quantity
from notebound.evidence.checks.claims import Quoted
from notebound.evidence.checks.wording import content

_ROSE = "rose|risen|rise|grew|grow|grown|growth|increased?|climbed|jumped|widened|up(?! to)|higher"
_FELL = "fell|fallen|fall|dropped|drop|decreased?|declined?|shrank|narrowed|slipped|down|lower"
MOVED = f"{_ROSE}|{_FELL}"
_UP, _DOWN = (re.compile(rf"(?i)\b(?:{words})\b") for words in (_ROSE, _FELL))
_CHANGE = re.compile(r"(?i)\b(?:change[ds]?|difference|more|less)\b")
_OF_A_CHANGE = re.compile(r"(?i)\b(?:change|growth)\b")
_SPENT = re.compile(r"(?i)purchase|expenditure|spending|paid|payment")
"""Such a row is in brackets, and rises when its figure does."""
_IN_ANY_LABEL = content("total net year ended fiscal month amount change")


def is_of_change(words: str) -> bool:
    return any(cue.search(words) for cue in (_UP, _DOWN, _CHANGE))


def has_a_direction(words: str) -> bool:
    """One way only, and against no other thing, as "higher than its rival's" is."""
    return bool(_UP.search(words)) != bool(_DOWN.search(words)) and not re.search(
        r"\bthan\b(?! (?:in|a|the|last) )", words
    )


def says_down(words: str) -> bool:
    return bool(_DOWN.search(words)) and not _UP.search(words)


def place_fault(words: str, clause: str, years: frozenset[int], amount: Amount, quoted: Quoted) -> str:
    """`clause` is the part of the claim that has the figure, and `years` are those that it gives it."""
    if years and amount.years and not years & amount.years:
        return (
            f"the source gives that figure for {amount.header if years_in(amount.header) else amount.label}"
        )
    row = None if amount.row is None else quoted.document.row_at(amount.row)
    if not (row and (table := quoted.document.table_at(row.start))):
        return ""
    grid = Grid(quoted.document, table)
    headers = [*grid.context(row).headers[1:], *(other.header for other in quoted.amounts)]
    if _names_another(words, clause, amount.header, headers, amount.label, figures=False):
        return f'that figure stands under "{amount.header}"'
    if _names_another(
        words, clause, amount.label, list(map(label_of, grid.rows)), amount.header, figures=True
    ):
        return f'that figure is in the row "{amount.label}"'
    sections = [grid.context(other).section for other in grid.rows]
    if _names_another(
        words, clause, amount.section, sections, f"{amount.label} {amount.header}", figures=False
    ):
        return f'that figure stands under "{amount.section.rstrip(":")}"'
    return ""


def change_fault(clause: str, figure: Quantity, amount: Amount) -> str:
    """A change that its table prints with no sign is a rise."""
    named = f"{amount.label} {amount.header} {amount.section}"
    fell_by = figure.percent and re.search(rf"(?i)\b(?:{_FELL})(?: by)? {re.escape(figure.text)}", clause)
    is_a_fall = fell_by or (_OF_A_CHANGE.search(named) and says_down(clause))
    if not is_a_fall or amount.quantity.sign or _DOWN.search(named) or "reduc" in named.lower():
        return ""
    return f"in the source it rose by {amount.quantity.text}"


def period_fault(words: str, years: frozenset[int], amounts: Sequence[Amount]) -> str:
    """Whether a sum over these amounts is of the years that the claim names."""
    dated = [amount for amount in amounts if amount.years]
    used, named = frozenset().union(*(amount.years for amount in dated)), years_in(words)
    if len(dated) < len([amount for amount in amounts if amount.row is not None]) or not (used and named):
        return ""
    is_of_the_earlier = len(used) == 2 and named == years == {min(used)} and is_of_change(words)
    labelled = years_in(" ; ".join(amount.label for amount in amounts)) - used  # As in "Notes due 2030".
    named, years = named - labelled or used, years - labelled
    if not named & used or years - used or (len(named) <= len(used) and named - used) or is_of_the_earlier:
        return f"it was calculated from the figures for {' and '.join(map(str, sorted(used)))}"
    return ""


def direction_fault(words: str, amounts: Sequence[Amount], quotes: Sequence[Quoted]) -> str:
    """ "Rose" or "fell" against the years of one row. A figure alone is compared with the year before it."""
    up, down = bool(_UP.search(words)), bool(_DOWN.search(words))
    amounts = [amount for amount in amounts if amount.years]
    if up == down or len({amount.series for amount in amounts}) != 1 or is_of_change(amounts[0].label):
        return ""
    by_year = {max(amount.years): amount for amount in amounts if len(amount.years) == 1}
    if len(by_year) == 1 and re.search(r"\b(?:to|reaching)\b|, (?:up|down)\b", words):
        row = (a for quoted in quotes for a in quoted.amounts if a.series == amounts[0].series)
        by_year |= {max(a.years): a for a in row if a.years == {max(by_year) - 1}}
    signs = {amount.quantity.sign for amount in by_year.values()}
    if len(by_year) != 2 or not (signs == {""} or (signs == {"("} and _SPENT.search(amounts[0].label))):
        return ""
    old, new = (by_year[year].quantity for year in sorted(by_year))
    if old.values[0] == new.values[0] or (new.values[0] > old.values[0]) == up:
        return ""
    return f"in the source it {'fell' if up else 'rose'}, from {old.text} to {new.text}"


def _names_another(
    words: str, clause: str, own: str, labels: Sequence[str], across: str, *, figures: bool
) -> bool:
    """Whether the claim has all the words of another label, and none that only its own has.

    `across` is the cell's other label, whose words choose nothing along this way.
    """

    def telling(text: str) -> set[str]:
        """Without a footnote's digit."""
        return {
            word for word in content(re.sub(r"(?<=[a-z]{3})\d\b", "", text)) if figures or not word.isdigit()
        }

    said, near, ours = content(words), content(clause), telling(own)
    if not ours:
        return False
    for theirs in map(telling, labels):
        only_theirs, only_ours = theirs - ours - _IN_ANY_LABEL - telling(across), ours - theirs
        if not only_theirs or (only_ours - _IN_ANY_LABEL) & said:
            continue
        if theirs - _IN_ANY_LABEL <= (said if only_ours and not only_ours & said else near):
            return True
    return False
