"""What code can know of whether a text fits a question. Ranking weighs it, and the decision obeys it."""

import re

from notebound.answering.understand.cues import find_cues
from notebound.answering.understand.names import years_of
from notebound.answering.understand.query import Query
from notebound.answering.understand.wording import fiscal_years
from notebound.documents.text.document import Document
from notebound.documents.text.periods import find_dates, find_years, quarters_in, years_in
from notebound.documents.text.quantities import quantities
from notebound.documents.text.sentences import Span
from notebound.documents.text.terms import analyse

_TIMES = ("months", "times")
_CLAUSE = re.compile(
    r"(?m)(?:^|(?<=[.:;] ))\W{0,3}\d\d?(?:\.\d\d?)*\.?(?= [A-Z][A-Za-z]{2})"
    r"|(?:Section|[Cc]lause|Article) [\d.]+"
)
"""The number of a clause, which is no figure."""


def figures_in(text: str, query: Query) -> list[Span]:
    """Those that are no date, no clause's number, no part of a name, and not the question's own."""
    others = [each[:2] for each in find_dates(text)] + [each[:2] for each in find_years(text)]
    others += [found.span() for found in _CLAUSE.finditer(text)]
    asked = {each.values for each in quantities(query.question)}
    return [
        (each.start, each.end)
        for each in quantities(text)
        if each.values not in asked
        and not re.search(r"[A-Za-z]-?$", text[max(each.start - 2, 0) : each.start])
        if not each.is_bare or not any(start < each.end and each.start < end for start, end in others)
    ]


def without_clause_numbers(text: str) -> str:
    """With spaces in their place, so that offsets still hold."""
    return _CLAUSE.sub(lambda number: " " * len(number[0]), text)


def gives_value(query: Query, text: str) -> bool:
    """Whether it has a figure or a time, where the question wants one."""
    if query.wanted not in ("figure", "time"):
        return True
    terms = analyse(text, query.language)
    if query.wanted == "time":
        return any(map(str.isdigit, text)) or any(find_cues(terms, query.language, role) for role in _TIMES)
    return bool(find_cues(terms, query.language, "numerals") or figures_in(text, query))


def other_period(query: Query, source: str, document: Document, text: str) -> str:
    """The period of a text that is not of the one asked for. One that names none is of its document's."""
    if query.quarters and (given := quarters_in(text) or quarters_in(source)) and not given & query.quarters:
        return ", ".join(f"Q{quarter}" for quarter in sorted(given))
    asked, given = fiscal_years(query.request.typed), fiscal_years(text)
    if asked and given and not given & asked:
        return ", ".join(f"FY{year}" for year in sorted(given))
    if query.years and not (years := years_in(text) or years_of(source, document)) & query.years:
        return ", ".join(map(str, sorted(years))) or "no year that it names"
    return ""


def lacking_codes(query: Query, text: str) -> list[str]:
    """KV-2040-S is not KV-2040, though KV 2040 is."""

    def pattern(code: str) -> str:
        return r"[-. ]?".join(re.findall(r"[^\W\d_]+|\d+", code))

    return [
        c for c in query.codes if not re.search(rf"(?i)(?<![^\W_]){pattern(c)}(?![^\W_]|-\w{{1,2}}\b)", text)
    ]


def lacks_new(query: Query, text: str) -> bool:
    """Whether a text says nothing of what a follow-up adds."""
    new = query.terms.held_by(query.request.new) if query.request.new else {}
    return bool(new) and new.keys().isdisjoint(query.terms.held_by(text))
