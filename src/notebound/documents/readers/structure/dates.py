"""The date that a document gives itself, as opposed to the dates that it mentions."""

import datetime
import re

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = rf"(?:{_MONTHS.replace(' ', '|')})(?:r?uary|ch|il|[ey]|ust|t|(?:t?em|o)ber)?\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
_DATE = (
    rf"(?P<date>{_DAY}\s+(?:day\s+)?(?:of\s+)?{_MONTH},?\s+{_YEAR}|{_MONTH}\s+(?:{_DAY}\s?,?\s*)?{_YEAR}"
    rf"|{_YEAR}-\d\d-\d\d)(?!\d)"
)
"""3/4/2024 is left out: it is two dates."""
_ANY_YEAR = re.compile(_YEAR)
_LONGEST_LINE = 200
_AROUND = 40
_AGREED = (
    rf"\b(?:dated|made|entered\s+into|effective|executed|as\s+of|this)"
    rf"(?:\s+(?:on|as|of|this|the|date|is))*:?\s+{_DATE}"
)
_RECITALS = re.compile(r"WHEREAS|RECITALS?\b|\nWhereas")
_OWN = (
    rf"date of report[^\n]{{0,50}}?\s{_DATE}",
    rf"(?:^|1934\s+)for\sthe (?:fiscal year|quarterly period) ended:?\s+{_DATE}",
    r"(?:^|[;|/·] )[\W_]*(?:date|dated|(?:published|posted|issued|effective)(?: online| date| on)?"
    rf"|(?:last )?(?:updated|modified)|date of issue|(?:issue|publication) date)[*_:\s]+{_DATE}",
    rf"\A(?:\s*+.{{1,100}}\n){{0,12}}?[\W_]*{_DATE}[ *_]*$",
    rf"^(?-i:[A-Z]{{3}})[\w ,.]{{2,30}}(?:[-–—,] ?)+{_DATE} ?[-–—/(]",
    rf"(?:^|[;/] |\d )accepted:?\s+{_DATE}",
)
"""Best first: a cover's period, a labelled date, one alone on a line, a dateline, a paper's acceptance."""
_COPYRIGHT = re.compile(rf"©(?: The Author\(s\)\.?)? ({_YEAR})(?![-–\d])")


def agreed(opening: str) -> str:
    """The date in an agreement's preamble. The recitals after it date other agreements."""
    recitals = _RECITALS.search(opening)
    found = re.search(_AGREED, opening[: min(recitals.start() if recitals else 1500, 2500)], re.IGNORECASE)
    return iso(found["date"]) if found else ""


def own_date(page: str) -> str:
    years = [year.start() for year in _ANY_YEAR.finditer(page)]
    if not any(_line_length(page, year) < _LONGEST_LINE for year in years):
        return ""
    # The patterns are slow and a folder may have thousands of files, so they are tried only up to a date.
    dated = (year for year in reversed(years) if iso(page[max(year - _AROUND, 0) : year + _AROUND]))
    reach = page[: next(dated, -_LONGEST_LINE) + _LONGEST_LINE]
    if reach and (found := next(filter(None, (re.search(f"(?im){each}", reach) for each in _OWN)), None)):
        return iso(found["date"])
    year = _COPYRIGHT.search(page)
    return year[1] if year else ""


def _line_length(page: str, offset: int) -> int:
    end = page.find("\n", offset)
    return (len(page) if end < 0 else end) - page.rfind("\n", 0, offset) - 1


def iso(date: str) -> str:
    """Gives "2024-03-01" or "2024-03", or "" for what is no date."""
    if not (found := re.search(_DATE, date, re.IGNORECASE)):
        return ""
    numbers = [int(number) for number in re.findall(r"\d+", found[0])]
    if name := re.search(_MONTH, found[0].lower()):
        month = _MONTHS.split().index(name[0][:3]) + 1
        numbers = [numbers[-1], month, *numbers[:-1]]
    try:
        day = datetime.date(*[*numbers, 1][:3])
    except ValueError:
        return ""
    return day.isoformat()[: 10 if len(numbers) == 3 else 7]
