"""Whether a claim takes its figures from the row, the column and the years that it speaks of."""

import re
from collections.abc import Sequence

from notebound.documents.tables.amounts import Amount, Grid, label_of
from notebound.documents.text.periods import years_in
from notebound.evidence.checks.claims import Quoted
from notebound.evidence.checks.wording import content

_UP = re.compile(r"(?i)\b(?:rose|risen|rise|grew|grown|growth|increased?|climbed|jumped|up(?! to)|higher)\b")
_DOWN = re.compile(r"(?i)\b(?:fell|fallen|fall|dropped|drop|decreased?|declined?|shrank|down|lower)\b")
_CHANGE = re.compile(r"(?i)\b(?:change[ds]?|difference|more|less)\b")
_IN_ANY_LABEL = content("total net year ended fiscal month amount")


def is_of_change(words: str) -> bool:
    return any(cue.search(words) for cue in (_UP, _DOWN, _CHANGE))


def place_fault(words: str, years: frozenset[int], amount: Amount, quoted: Quoted) -> str:
    """`years` are those that the claim gives the figure."""
    if years and amount.years and not years & amount.years:
        return (
            f"the source gives that figure for {amount.header if years_in(amount.header) else amount.label}"
        )
    if amount.row is None or not (table := quoted.document.table_at(amount.row)):
        return ""
    if _names_another(words, amount.header, [other.header for other in quoted.amounts], figures=False):
        return f'that figure stands under "{amount.header}"'
    if _names_another(
        words, amount.label, [label_of(row) for row in Grid(quoted.document, table).rows], figures=True
    ):
        return f'that figure is in the row "{amount.label}"'
    return ""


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
    if up == down or len({amount.series for amount in amounts}) != 1 or is_of_change(amounts[0].label):
        return ""
    by_year = {max(amount.years): amount for amount in amounts if len(amount.years) == 1}
    if len(by_year) == 1 and re.search(r"\bto\b", words):
        row = (a for quoted in quotes for a in quoted.amounts if a.series == amounts[0].series)
        by_year |= {max(a.years): a for a in row if a.years == {max(by_year) - 1}}
    if len(by_year) != 2 or any(amount.quantity.sign for amount in by_year.values()):
        return ""
    old, new = (by_year[year].quantity for year in sorted(by_year))
    if old.values[0] == new.values[0] or (new.values[0] > old.values[0]) == up:
        return ""
    return f"in the source it {'fell' if up else 'rose'}, from {old.text} to {new.text}"


def _names_another(words: str, own: str, labels: Sequence[str], *, figures: bool) -> bool:
    """Whether the claim has all the words of another label, and none that only its own has."""

    def telling(text: str) -> set[str]:
        """Without a footnote's digit."""
        return {
            word for word in content(re.sub(r"(?<=[a-z]{3})\d\b", "", text)) if figures or not word.isdigit()
        }

    said, ours = content(words), telling(own)
    if not ours:
        return False
    for theirs in map(telling, labels):
        only_theirs, only_ours = theirs - ours - _IN_ANY_LABEL, ours - theirs
        if only_theirs and only_ours and theirs - _IN_ANY_LABEL <= said and not only_ours & said:
            return True
    return False
