"""Checks the words that the reader picked. It reads prose well, and lists of figures and dates badly.

People read the value first, so none is better than a doubtful one.
"""

import re

from notebound.answering.certainty import proper_names
from notebound.answering.meaning.candidates import Candidate
from notebound.answering.request.wanted import DATE
from notebound.answering.search import Search
from notebound.answering.wording import words_of, years_in
from notebound.documents.text.terms import analyse

_WORTH_A_VALUE = -1.2
_WORTH_A_LONG_VALUE = -0.1
"""Signals of the reader."""
_LONG = 50
_LONGEST = 120
_AMOUNT = r"(?:[$€£¥] ?)?\d(?:[\d,.]*\d)?(?: ?%| (?:thousand|million|billion|percent))?"
_LIST = re.compile(rf"{_AMOUNT}(?:, {_AMOUNT})*,? and {_AMOUNT}")
_ASKS_THE_END = re.compile(r"(?i)\b(?:ends?|expir\w+|runs? out|finish\w*|until)\b")
_FROM = re.compile(r"(?i)\b(?:commenc\w+|begin\w*|start\w*|from|effective)(?: on| as of)?(?: the)? $")
_UNTIL = re.compile(rf"\b(?:through|until|to|end\w*|expir\w+)(?: on)?(?: the)? ({DATE.pattern})")
_MOVED_BY = re.compile(
    r"(?i)\b(?:(?:in|de)creas\w+|declin\w+|grew|rose|fell|dropped)(?: by| of)?(?: about| approximately)? $"
)


def answers_another_question(search: Search, best: Candidate) -> bool:
    """Whether the value is a change where an amount was asked for, or comes before its subject is named."""
    if not best.value or search.wanted not in ("figure", "money"):
        return False
    window, language = best.window, search.question.language
    before, after = _around(best)
    if _MOVED_BY.search(before):
        return not any(word.is_a("changes") for word in words_of(search.request.topic, language))
    stop = best.answer[1] + len(after)
    so_far = analyse(f"{window.passage.title} {window.background} {window.prose[:stop]}", language)
    names = proper_names(search)
    return names.isdisjoint(so_far) and not names.isdisjoint(analyse(window.prose[stop:], language))


def _around(best: Candidate) -> tuple[str, str]:
    """The rest of the value's sentence."""
    prose, (start, end) = best.window.prose, best.answer
    return prose[:start].rpartition(". ")[2], re.split(r"\. (?=[A-Z])", prose[end:])[0]


def checked_value(search: Search, best: Candidate) -> str:
    prose, (start, end) = best.window.prose, best.answer
    before, after = _around(best)
    if "respectively" in after and any(map(str.isdigit, best.value)):
        return respective(before + prose[start:end] + after, len(before), end - start, search.request.years)
    if search.wanted == "time" and _ASKS_THE_END.search(search.request.topic) and _FROM.search(before):
        until = _UNTIL.search(prose[start:end] + after)
        return until[1] if until else ""
    value = best.value
    is_cut = value.count("(") != value.count(")") or re.match(r"[.,]?\d", after)
    is_heading = any(heading.lower().endswith(value.lower()) for heading in best.window.passage.headings[-1:])
    is_likely = best.signals["reader"] >= (_WORTH_A_LONG_VALUE if len(value) > _LONG else _WORTH_A_VALUE)
    is_sound = is_likely and len(value) <= _LONGEST and not (is_cut or is_heading or best.is_contested)
    return value if is_sound else ""


def respective(sentence: str, start: int, length: int, years: tuple[str, ...]) -> str:
    """Of the figures that the reader pointed at, the one whose place is the year's among the years."""
    listed = list(dict.fromkeys(years_in(sentence)))
    for found in _LIST.finditer(sentence):
        figures = re.findall(_AMOUNT, found[0])
        is_meant = found.start() < start + length and start < found.end()
        if is_meant and len(figures) == len(listed) and len(years) == 1 and years[0] in listed:
            return str(figures[listed.index(years[0])])
    return ""
