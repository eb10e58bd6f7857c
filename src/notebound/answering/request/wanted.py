"""The kind of value that a question wants, and the words of a quote that give one."""

import re
from typing import Literal

from notebound.answering.cues import cues, find_cues
from notebound.answering.question import Question
from notebound.answering.wording import words_of, years_in
from notebound.documents.text.document import Row

Wanted = Literal["figure", "money", "time", "verdict", ""]

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
DATE = re.compile(
    rf"\b(?:(?:\d\d?(?:st|nd|rd|th)? (?:day )?(?:of )?)?{_MONTH}(?: \d\d?(?:st|nd|rd|th)?\b)?,? \d{{4}}"
    rf"|\d\d? {_MONTH}|{_MONTH} \d\d?|\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{2,4}}"
    r"|\d\d?:\d\d|(?:1\d|20)\d\d)\b"
)
_DAY = re.compile(rf"\b{_MONTH} \d\d?(?=, \d{{4}}\b)")
_FIGURE = re.compile(
    r"(?<![\w.-])[-−]?(?:[$€£¥] ?)?\d(?:[\d,.]*\d)?\)?(?: ?%| (?:thousand|million|billion|percent))?"
    r"(?: (?!(?:a|an|and|or|of|in|on|at|to|for|from|by|is|was|the|as|if|with|per)\b)[A-Za-z]+)?"
    r"(?: per [a-z]+)?"
)
_TIME_WORDS = re.compile(
    r"(?i)\d|\b(?:day|week|month|year|quarter|after|before|during|upon|when|until|once|immediately|end|start)"
)
_CLAUSE = re.compile(
    r"(?:^|(?<=[.:;] ))\d\d?(?:\.\d\d?)*\.?(?= [A-Z][A-Za-z]{2})"
    r"|(?:Section|[Cc]lause|Article) [\d.]+"
)
_PERCENTAGE = re.compile(r"\d[\d.,]{0,40} ?(?:%|percent)")
_WHEN_IT_IS = re.compile(r"(?i)\bwhen(?:'?s| does| did| will| is| was)\b(?!.*\b(?:allow|permit|able|notice))")
_MAY = re.compile(r"\b(?:may|entitled to|right to)\b(?! not)")
_OPENING_WORDS = 8


def wanted_by(question: Question) -> Wanted:
    """Money is a figure that a percentage does not give."""
    wanted, words = _kind(question), words_of(question.text, question.language)
    is_relative = "%" in question.text or any(word.is_a("shares") for word in words)
    return (
        "money"
        if wanted == "figure" and not is_relative and any(word.is_a("money") for word in words)
        else wanted
    )


def _kind(question: Question) -> Wanted:
    """ "What is the rent?" wants a figure as much as "How much is it?" does. A verdict is a yes or a no."""
    if question.kind in ("number", "time"):
        return "figure" if question.kind == "number" else "time"
    last = words_of(re.split(r"(?<=[.?!]) (?=[A-Za-z]{2})", question.text)[-1], question.language)
    if last and last[0].is_a("auxiliaries"):
        return "verdict"
    if question.kind or question.wants_manner or any(word.text.lower() == "which" for word in last[:2]):
        return ""
    for word in last[:_OPENING_WORDS]:
        if word.is_a("quantities", "money", "dates"):
            return "time" if word.is_a("dates") else "figure"
    return "figure" if "%" in question.text else ""


def gives(text: str, wanted: Wanted, question: Question) -> bool:
    """Whether the words have a value of the kind, other than one that the question has itself."""
    text = _PERCENTAGE.sub("", _DAY.sub("", text)) if wanted == "money" else text
    terms = [term for word in words_of(text, question.language) for term in word.terms]
    if wanted == "time":
        return bool(_TIME_WORDS.search(text) or find_cues(terms, question.language, "months"))
    if wanted in ("figure", "money"):
        figures = (term for term in terms if term[0].isdigit() or term == "one")
        is_new = any(term not in question.terms and not years_in(term) for term in figures)
        return is_new or any((term,) in cues(question.language, "numerals") for term in terms)
    return True


def only_allows(text: str, question: Question) -> bool:
    """Whether the last sentence says what may be done, where the question asks when something happens."""
    return bool(_WHEN_IT_IS.search(question.text) and _MAY.search(text.rpartition(". ")[2]))


def without_clause_numbers(text: str) -> str:
    """With spaces in their place, so that "7.2 Notice" gives no figure and offsets still hold."""
    return _CLAUSE.sub(lambda number: " " * len(number[0]), text)


def only_value(text: str, wanted: Wanted, question: Question) -> str:
    """The figure or date in a quote that has just one."""
    text = without_clause_numbers(" ".join(text.split()))
    if wanted == "time":
        found = DATE.findall(text)
    else:
        found = _FIGURE.findall(DATE.sub("…", text)) if wanted in ("figure", "money") else []
    new = {
        value
        for value in found
        if value not in question.text and (wanted == "time" or gives(value, wanted, question))
    }
    return new.pop() if len(new) == 1 else ""


def cell_of_year(row: Row, years: tuple[str, ...]) -> str:
    """The row's one figure under the year that was asked for."""
    cells = [cell.text for cell in row.cells[1:] if cell.text and set(years) & set(years_in(cell.header))]
    return cells[0] if len(cells) == 1 else ""
