"""Finding the figures in a claim that its evidence does not hold."""

import re
import unicodedata

_FIGURE = re.compile(r"(?<![\d.,])\d+(?:[.,]\d+)*")
_NUMBERING = re.compile(r"^[\s>*-]*\d+[.)]\s|^#+\s*[\d.]+\s")
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def missing_figures(claim: str, evidence: str) -> list[str]:
    evidence = unicodedata.normalize("NFKC", evidence).casefold()
    held = {form for figure in _FIGURE.findall(evidence) for form in _forms(figure)}
    held |= {
        part for figure in _FIGURE.findall(evidence) if figure.count(".") > 1 for part in figure.split(".")
    }
    held |= {str(number) for number, word in enumerate(_WORDS) if re.search(rf"\b{word}\b", evidence)}
    figures = _FIGURE.findall(_NUMBERING.sub("", unicodedata.normalize("NFKC", claim)))
    return [figure for figure in dict.fromkeys(figures) if not _forms(figure) & held]


def _forms(figure: str) -> set[str]:
    """What it may mean, with a point or with a comma as the decimal mark: 1,500 is 1500 or 1.5."""
    forms = {figure}
    for thousands, decimal in (",.", ".,"):
        whole, _, fraction = figure.partition(decimal)
        if re.fullmatch(rf"\d+|\d{{1,3}}(?:\{thousands}\d{{3}})+", whole) and (
            fraction.isdigit() or not fraction
        ):
            forms.add(f"{whole.replace(thousands, '').lstrip('0') or 0}.{fraction}".rstrip("0").rstrip("."))
    return forms
