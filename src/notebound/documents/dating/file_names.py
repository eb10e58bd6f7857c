"""The date in a file's name, or in the names of its folders."""

import re
from functools import lru_cache

from notebound.documents.text.periods import MONTH, find_dates, stated_date

_YEAR = r"(?:19|20)\d\d"
_ENDING = re.compile(r"\.[A-Za-z]\w{0,4}$")
_RESPELT = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (rf"(?<![^\W_])([A-Za-z]*)({_YEAR})([01]\d)([0-3]\d)(?=(?:\d{{6}})?(?!\d))", r"\1 \2-\3-\4 "),
        (rf"(?<!\d)({_YEAR})[-_. /]([01]?\d)[-_. /]([0-3]?\d)(?!\d)", r" \1-\2-\3 "),
        (rf"(?<![\d-])([0-3]?\d)[-_.]([0-3]?\d)[-_.]({_YEAR})(?!\d)", r" \1/\2/\3 "),
        (rf"(?<![A-Za-z\d])({_YEAR})[-_. /](?:\d\d[-_ ])?({MONTH})[-_. /]([0-3]?\d)(?!\d)", r" \3 \2 \1 "),
        (rf"(?<![A-Za-z\d])({_YEAR})[-_. /](?:\d\d[-_ ])?({MONTH})(?![A-Za-z])", r" \2 \1 "),
        (r"_|(?<=[A-Za-z])[-.]|[-.](?=[A-Za-z])|(?<=[A-Za-z]{3})(?=\d)", " "),
        (rf"(?<=\d)(?={MONTH} )|(?<=\D \d\d)-(?={_YEAR})|(?<=\D \d)-(?={_YEAR})", " "),
    )
]
"""Names have signs, or nothing, where a sentence has spaces."""
_MONTH = re.compile(rf"(?<![\w.-])({_YEAR})[-./](0[1-9]|1[0-2])(?![-.]?\w)")
_LONE_YEAR = re.compile(rf"(?:(\w+)[ .#]*)?(?<![^\W_])(?<!\d[-.])(?:FY ?)?({_YEAR})(?=Q\d|(?![^\W_]))")
_COUNTED = re.compile(
    r"(?i)doc|document|file|img|image|dsc|scan|page|part|no|nr|number|id|item|inv|invoice|order|po|ticket|issue"
    r"|case|rfc|iso|form|room|unit|model|note|entry|message|msg|mail|record"
)
"""After these, four digits are a number and no year."""


@lru_cache(maxsize=4096)
def date_in_name(source: str) -> str:
    """The nearest to the file, though a day or a month anywhere in the path outranks a year."""
    if not re.search(_YEAR, source) or "://" in source:
        return ""
    path = _ENDING.sub("", source)
    for pattern, plain in _RESPELT:
        path = pattern.sub(plain, path)
    dates = [date for date in find_dates(path.title()) if date.year]
    months = [stated_date(f"{found[1]}-{found[2]}") for found in _MONTH.finditer(path)]
    years = [found[2] for found in _LONE_YEAR.finditer(path) if not _COUNTED.fullmatch(found[1] or "")]
    own_years = set(years) if "/" not in path else {years[-1]} if years else set()
    year = own_years.pop() if len(own_years) == 1 else ""
    return next(filter(None, [*(date.iso for date in reversed(dates)), *reversed(months), year]), "")
