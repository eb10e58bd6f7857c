"""The few words that answer, with their unit. People read them first, so none beats a doubtful one."""

import re

from notebound.answering.candidate import Candidate
from notebound.answering.understand.fit import figures_in
from notebound.answering.understand.query import Query
from notebound.documents.tables.amounts import Grid
from notebound.documents.text.periods import find_dates, find_years, years_in
from notebound.documents.text.quantities import SCALES, quantities
from notebound.documents.text.sentences import Span, split_sentences
from notebound.documents.text.terms import analyse, stop_terms
from notebound.documents.text.windows import Window, unstruck

_LONGEST = 100
_NEXT_WORD = re.compile(r"\)? ([a-z]+)\b")
_RATE = re.compile(
    r"(?: (?:per|an?|each) |/)(?:calendar )?(?:hour|day|night|week|month|quarter|year|annum)\b"
    r"| per [a-z]+\b(?! of)"
)
_MARKUP = re.compile(r"\*\*|__|\[\[|\]\]|\]\(|[|#`]")
_COUNTED = re.compile(r"(?i)\bhow (?:much|many) (\w+)")
_BETWEEN_ITEMS = re.compile(r",? (?:and )?")


def picked_value(query: Query, window: Window, picked: Span) -> str:
    """The reader's words, made whole. It reads prose well, and lists of figures badly."""
    prose = window.prose
    sentence = next((each for each in split_sentences(prose) if each[1] > picked[0]), picked)
    if "respectively" in prose[picked[1] : sentence[1]] and any(map(str.isdigit, prose[slice(*picked)])):
        return _respective(query, prose[slice(*sentence)], picked[0] - sentence[0])
    value = prose[slice(*_whole(prose, picked))].strip(' ,;:.*_"“”')
    said = set(analyse(value, query.language)) - stop_terms(query.language)
    is_new = bool(said - query.terms.held_by(value).keys())
    is_heading = any(
        heading.lower().strip(" .:").endswith(value.lower()) for heading in window.passage.headings[-1:]
    )
    is_cut = any(value.count(opening) != value.count(closing) for opening, closing in ("()", "[]"))
    is_sound = is_new and not (is_heading or is_cut or _MARKUP.search(value))
    return value if is_sound and len(value) <= _LONGEST and value in " ".join(window.text.split()) else ""


def only_value(query: Query, text: str) -> str:
    """The figure or the date in a text that has just one, or just one of the thing that is to be counted."""
    text = " ".join(unstruck(text).split())
    dates = [(each.start, each.end) for each in find_dates(text) or find_years(text)]
    spans = {"figure": figures_in(text, query), "time": dates}.get(query.wanted, [])
    if counted := _COUNTED.search(query.question):
        thing = set(analyse(counted[1], query.language)) - stop_terms(query.language)
        of_it = [(a, b) for a, b in spans if thing.intersection(analyse(text[b:], query.language)[:3])]
        spans = of_it or spans
    values = {text[slice(*_whole(text, span))] for span in spans if text[slice(*span)] not in query.question}
    return values.pop() if len(values) == 1 else ""


def cell_value(query: Query, candidate: Candidate, picked: str = "") -> str:
    """A row's one cell under the year or the header that was asked for, or else the one that was `picked`."""
    row, terms = candidate.window.row, query.terms
    if not row or query.is_open:
        return ""
    cells = [cell for cell in row.cells if unstruck(cell.text).strip() and cell.text != row.label]
    if query.years and any(years_in(cell.header) for cell in cells):
        cells = [cell for cell in cells if query.years & years_in(cell.header)]
    shares = [terms.share(terms.held_by(cell.header)) for cell in cells]
    cells = [cell for cell, share in zip(cells, shares, strict=True) if share == max(shares)]
    if len(cells) > 1 and len(query.years) < 2:
        cells = [cell for cell in cells if picked and (cell.text in picked or picked in cell.text)]
    if len(cells) != 1 or not (table := candidate.document.table_at(row.start)):
        return ""
    amounts = Grid(candidate.document, table).amounts(row)
    powers = [each.power for each in amounts if cells[0].start <= each.quantity.start < cells[0].end]
    scale = SCALES.get(powers[0], "") if len(powers) == 1 else ""
    return " ".join(f"{unstruck(cells[0].text)} {scale}".split()) if len(cells[0].text) <= _LONGEST else ""


def _whole(text: str, span: Span) -> Span:
    """With all of each figure and date that it touches, and a closing figure's unit: "450 crowns a month"."""
    start, end = span
    figures = [each for each in quantities(text) if each.start < end and start < each.end]
    dates = [date[:2] for date in find_dates(text) if date.start < end and start < date.end]
    for first, last in [*dates, *((each.start, each.end) for each in figures)]:
        start, end = min(start, first), max(end, last)
    if figures and figures[-1].end >= end and not years_in(figures[-1].text):
        word = _NEXT_WORD.match(text, end) if figures[-1].is_bare else None
        end = word.end() if word and word[1] not in stop_terms("english") and word[1] != "per" else end
    rate = _RATE.match(text, end) if figures else None
    return start, rate.end() if rate else end


def _respective(query: Query, sentence: str, at: int) -> str:
    """Of the list of figures that stands there, the one whose place is the year's among the years."""
    years = list(dict.fromkeys(max(year.numbers) for year in find_years(sentence)))
    lists: list[list[Span]] = []
    for start, end in figures_in(sentence, query):
        if not (lists and _BETWEEN_ITEMS.fullmatch(sentence, lists[-1][-1][1], start)):
            lists.append([])
        lists[-1].append((start, end))
    meant = next((each for each in lists if at < each[-1][1]), [])
    if len(meant) != len(years) or len(query.years) != 1 or max(query.years) not in years:
        return ""
    return sentence[slice(*meant[years.index(max(query.years))])]
