"""The date that a document gives itself, as opposed to the dates that it mentions."""

import re

from notebound.documents.text.periods import YEAR, find_dates

_DATE = r"\0(?P<date>[\d-]+)\0"
"""As `_marked` writes it."""
_YEAR = re.compile(YEAR)
_LONGEST_LINE = 200
_BEFORE_ITS_YEAR, _AFTER_ITS_YEAR = 50, 8
_AGREED = (
    rf"\b(?:dated|made|entered\s+into|effective|executed|as\s+of|this)"
    rf"(?:\s+(?:on|as|of|this|the|date|is))*:?\s+{_DATE}"
)
_RECITALS = re.compile(r"WHEREAS|RECITALS?\b|\nWhereas")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?:the )?)?"
_HOUR = r"(?:,? (?:at )?\d\d?[:.]\d\d.{0,20})?"
_FEW_LINES = r"(?:\s*+.{1,100}\n){0,4}?\s*+(?:[^\n.\0]{0,40}? )??"
_RECORD = r"(?:minutes|meeting|notes?|call|update|report|newsletter|memo|stand-?up|journal|diary|log)"
_OWN = (
    rf"date of report[^\n]{{0,50}}?\s{_DATE}",
    rf"(?:^|1934\s+)for\sthe (?:fiscal year|quarterly period) ended:?\s+{_DATE}",
    r"(?:^|[;|/·] |\d[.,] )[\W_]*(?:(?:meeting )?date|dated|date of meeting"
    r"|(?:published|posted|issued|effective|revised|adopted)(?: online| date| on| from)?"
    rf"|(?:last )?(?:updated|modified)|date of issue|(?:issue|publication) date)[*_:\s]+{_WEEKDAY}{_DATE}",
    rf"\A(?:\s*+.{{1,100}}\n){{0,12}}?[\W_]*{_WEEKDAY}{_DATE}{_HOUR}[ *_]*$",
    rf"\A{_FEW_LINES}(?:this|the) (?:\w+ )?(?:amendment|addendum|variation)(?: no\.? ?\d+)? "
    rf"(?:is )?(?:made|dated|entered into)(?: on| as of)? {_DATE}",
    rf"\A{_FEW_LINES}(?:(?:minutes|meeting)\b[^.\0]{{0,120}}?\b|^)(?<!be )"
    rf"held\b[^.\0]{{0,80}}?{_DATE}",
    rf"\A\W*(?:[\w'’&-]+ ){{0,6}}?{_RECORD}(?: \w+){{0,2}}?"
    rf"(?: of| for| on|[ :,(–—-]*) ?{_WEEKDAY}{_DATE}\)?$",
    rf"^(?-i:[A-Z]{{3}})[\w ,.]{{2,30}}(?:[-–—,] ?)+{_DATE} ?[-–—/(]",
    rf"(?:^|[;/] |[\d\0] )accepted:?\s+{_DATE}",
)
"""Best first: a cover's period, a labelled date, one alone on a line, an amendment's, a meeting's, one in
a record's title, a dateline, a paper's acceptance."""
_COPYRIGHT = re.compile(rf"©(?: The Author\(s\)\.?)? ({YEAR})(?![-–\d])")


def agreed(opening: str) -> str:
    """The date in an agreement's preamble. The recitals after it date other agreements."""
    recitals = _RECITALS.search(opening)
    preamble = _marked(opening[: min(recitals.start() if recitals else 1500, 2500)])
    found = re.search(_AGREED, preamble, re.IGNORECASE)
    return found["date"] if found else ""


def own_date(page: str) -> str:
    if not any(_line_length(page, year.start()) < _LONGEST_LINE for year in _YEAR.finditer(page)):
        return ""
    # The patterns are slow and a folder may have thousands of files, so they are tried only up to a date.
    marked = _marked(page)
    reach = marked[: marked.rfind("\0") + _LONGEST_LINE] if "\0" in marked else ""
    if reach and (found := next(filter(None, (re.search(f"(?im){each}", reach) for each in _OWN)), None)):
        return found["date"]
    year = _COPYRIGHT.search(page)
    return year[1] if year else ""


def _line_length(page: str, offset: int) -> int:
    end = page.find("\n", offset)
    return (len(page) if end < 0 else end) - page.rfind("\n", 0, offset) - 1


def _marked(text: str) -> str:
    """With each date that has a year in its ISO form, between two null characters."""
    parts, done = [], 0
    for year in _YEAR.finditer(text):
        near = find_dates(text, max(year.start() - _BEFORE_ITS_YEAR, done), year.end() + _AFTER_ITS_YEAR)
        for date in near:
            if date.start <= year.start() < date.end and date.iso:
                parts += [text[done : date.start], date.iso]
                done = date.end
    return "\0".join([*parts, text[done:]])
