"""Figures as people write them, each with its scale, currency, percent, sign and unit.

This is the one grammar of figures. A reader whose pattern holds a figure builds it from the parts here.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from notebound.documents.text.digits import value_of


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: value for names, value in table.items() for name in names.split()}


POWERS = _by_name({
    "hundred": "2", "thousand thousands k tsd tausend 千": "3", "万 萬": "4", "lakh lakhs": "5",
    "million millions millionen millones mio m mm mn mln": "6", "crore crores": "7", "亿 億": "8",
    "billion billions b bn milliard milliards milliarde milliarden mrd": "9", "trillion trillions tn": "12",
})  # fmt: skip
SCALES = {3: "thousand", 5: "lakh", 6: "million", 7: "crore", 9: "billion", 12: "trillion"}
CURRENCIES = _by_name({
    "$ us$ usd dollar dollars cad aud sgd hkd nzd": "$", "€ eur euro euros": "€", "£ gbp": "£",
    "¥ jpy yen cny rmb yuan": "¥", "₹ inr rupees": "₹", "chf": "CHF",
})  # fmt: skip
_UNITS = _by_name({
    "ms millisecond": "time 0.001", "second sec": "time 1", "minute min": "time 60", "hour hr": "time 3600",
    "day": "time 86400", "week": "time 604800", "month": "months 1", "year": "months 12",
    "mm millimetre millimeter": "length 0.001", "cm centimetre centimeter": "length 0.01",
    "m metre meter": "length 1", "km kilometre kilometer": "length 1000", "inch inches": "length 0.0254",
    "foot feet ft": "length 0.3048", "mile": "length 1609.344", "µg μg mcg microgram": "mass 0.000001",
    "mg milligram": "mass 0.001", "g gram": "mass 1", "kg kilo kilogram": "mass 1000",
    "ton tonne": "mass 1000000", "lb pound": "mass 453.59237", "oz ounce": "mass 28.3495",
    "ml millilitre milliliter": "volume 0.001", "litre liter": "volume 1", "gallon": "gallons 1",
    "kb kilobyte": "data 1", "mb megabyte": "data 1000", "gb gigabyte": "data 1000000",
    "tb terabyte": "data 1000000000", "kw kilowatt": "power 1", "mw megawatt": "power 1000",
    "gw gigawatt": "power 1000000", "°c celsius": "celsius 1", "°f fahrenheit": "fahrenheit 1",
})  # fmt: skip
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
WORDS = {"dozen": 12, "thirtieth": 30} | {
    word: first + step * at
    for words, first, step in ((_SMALL, 0, 1), (_TENS, 20, 10), (_ORDINALS, 1, 1))
    for at, word in enumerate(words.split())
}


def _any_of(names: dict[str, str] | dict[str, int]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


MONEY_SIGN = "[$€£¥₹]"
DIGITS = r"\d[\d.,']*+"
YEARLIKE = r"(?:19|20)\d\d"
"""Digits that are taken for a year where nothing else tells, as in a table's cell."""
NO_VALUE = r"(?:NM|N/?A|n/[am]|n\.[am]\.)"
"""What a table prints in place of a figure."""
AFTER_A_FIGURE = r"(?:[ %)*∗†x€]|bps|pts|ns|\(\w\))"
"""What a table may print there: a unit, a bracket, or the mark of a footnote or of significance."""
_CELL = re.compile(
    rf"(?!{YEARLIKE}(?:[.)\s]*+$|\s++\d))(?:[-+–—−(\s]|{MONEY_SIGN})*+(?:{DIGITS}\s*+)++(?:[%)x\s]|{MONEY_SIGN})*+"
)
_SPELT = rf"(?:{_any_of(WORDS)})"
_WRAP = r"[ ]?\n[ ]{0,8}"
"""The end of a line in an indented paragraph."""
_QUANTITY = re.compile(
    rf"""(?P<open>\(\s?)?(?P<minus>(?<![\w%)-])[-−–])?
    (?:(?P<currency>(?<![a-z])(?:{_any_of(CURRENCIES)})|{MONEY_SIGN})\s{{0,3}})?(?P<inner>\(\s?|[-−])?
    (?:(?<![\d.])(?<!\d,)(?P<digits>\d{{1,3}}(?:[ '’\u00a0\u2009\u202f]\d{{3}})+(?!\d)(?:[.,]\d+)?
        |\d+(?:[.,]\d+)*)
      |(?<![\w.])(?P<fraction>\.\d+)
      |\b(?P<spelt>{_SPELT}(?:[- ]hundred(?:\s(?:and\s)?{_SPELT})?)?(?:(?<=ty)[- ]{_SPELT})?
        |(?:half\s)?a(?=\s[mb]illion))\b(?!(?:-\w+)?\s\(\d+\)))
    (?P<close>\s?\))?
    (?:(?:\s|{_WRAP})?(?P<scale>{_any_of(POWERS)})(?![a-z\d²]))?
    (?:[\s-]?(?P<percent>%|％|per\s?cent(?:age[\s-]points?)?\b|prozent\b|pct\b|pp\b|(?P<basis>basis[\s-]points?|bps?)\b)
      |(?:[\s-]|{_WRAP})?(?:(?:business|working|calendar|metric|degrees)\s)?(?P<unit>{_any_of(_UNITS)})s?(?![\w²])
      |\s?(?P<after>{_any_of(CURRENCIES)})(?![a-z]|\s*\(?\d))?
    (?P<late>\s?\))?""",
    re.VERBOSE | re.IGNORECASE,
)
_RANGE = re.compile(r"\s?(?:[-–—]|to|and|or)\s?")
_SCALE = f"(?:{'|'.join(SCALES.values())})"
_MONEY = rf"(?:(?<![a-z])(?:[ACS]\$|U\.?S\.? dollars|pounds|{_any_of(CURRENCIES)})|{MONEY_SIGN})"
_STATED = re.compile(
    rf"(?<![\d.,])(?<!\d )\b(?P<word>{_SCALE})s?\b"
    rf"|{_MONEY} ?(?P<letters>k|m|mm|mn|bn?)\b|(?<![\d,.])['’]?000s?\b",
    re.IGNORECASE,
)
_EXCEPTIONS = r"(?:[,;]? (?:except|unless|excluding)[^()|\n]{0,80})?"
_STATED_UNIT = re.compile(
    rf"(?:(?:{_MONEY}|amounts|shares)(?: and shares?(?: amounts)?)? )?\bin {_SCALE}s\b"
    rf"(?: of {_MONEY})?(?! of| and \w+ of){_EXCEPTIONS}"
    rf"|(?:(?<=\()|(?<=figures )|(?<=amounts ))in {_SCALE}s of [a-z]+(?=[).:]|$)"
    rf"|(?:(?<=\()|^)(?:{_MONEY} )?{_SCALE}s(?: of {_MONEY})?(?:{_EXCEPTIONS})(?=\)|$| \||, | \d)"
    rf"|(?<!\w)(?:in )?{_MONEY} ?(?:['’]?000s?|m|mn|mm|bn|k|{_SCALE})(?![\w,.])",
    re.IGNORECASE | re.MULTILINE,
)
_NEAR_A_UNIT = re.compile(
    r"illion|ILLION|[Tt]housand|THOUSAND|akhs|rores|000(?<![\d,]000)|[$€£¥₹DRPFYB] ?(?:[mMk]|[mb]n|mm|MM)\b"
)
"""Quick to search for, where `_STATED_UNIT` is slow."""
_BEFORE, _AFTER = 36, 120


@dataclass(frozen=True)
class Quantity:
    text: str
    start: int
    end: int
    values: tuple[Decimal, ...]
    """Without sign or scale, and to as many places as were written. 3.000 can be read in two ways."""
    power: int | None = None
    """Of ten: 6 for "million"."""
    percent: bool = False
    currency: str = ""
    unit: tuple[str, Decimal] | None = None
    """What it measures, and its size."""
    sign: str = ""
    """"-", or "(" for an accountant's brackets, which may also be plain ones."""

    @property
    def is_bare(self) -> bool:
        return self.power is None and not (self.percent or self.currency or self.unit)


def quantities(text: str, start: int = 0, end: int | None = None) -> list[Quantity]:
    matches = _QUANTITY.finditer(text, start, len(text) if end is None else end)
    found = [quantity for match in matches for quantity in _read(match)]
    for at, (low, high) in enumerate(pairwise(found)):  # In "5 to 7 million", both are millions.
        is_range = _RANGE.fullmatch(text, low.end, high.start) and low.values[0] < high.values[0]
        if is_range and replace(low, currency="").is_bare and not re.fullmatch(YEARLIKE, low.text):
            found[at] = replace(low, power=high.power, percent=high.percent, unit=high.unit)
    return found


def is_figure(cell: str) -> bool:
    """Whether a table's cell is a figure and nothing more. A year is none, since years head columns."""
    return bool(_CELL.fullmatch(cell))


@lru_cache(maxsize=256)
def stated_unit(text: str) -> str:
    """Such as "in millions, except per share data", in the text's own words. Empty if it states several."""
    if not (hints := [hint.start() for hint in _NEAR_A_UNIT.finditer(text)]):
        return ""
    found = {
        unit[0].strip(" .:").casefold(): unit[0].strip(" .:")
        for unit in _STATED_UNIT.finditer(text, max(hints[0] - _BEFORE, 0), hints[-1] + _AFTER)
    }
    return found.popitem()[1] if len(found) == 1 else ""


def stated_powers(text: str) -> list[int]:
    """The scales that words such as "in millions" or "$'000" set for other figures."""
    names = ((found["word"] or found["letters"] or "k").lower() for found in _STATED.finditer(text))
    return list(dict.fromkeys(int(POWERS[name]) for name in names))


def stated_currency(text: str) -> str:
    named = {CURRENCIES.get(word, "") for word in re.findall(rf"{MONEY_SIGN}|[a-z]+", text.lower())} - {""}
    return named.pop() if len(named) == 1 else ""


def _read(found: re.Match[str]) -> list[Quantity]:
    digits = found["digits"] or found["fraction"]
    values = _values(digits) if digits else (_spelt_value(found["spelt"]),)
    if not values:  # Such as 3.11.2 or 4,5,6: each part stands for itself.
        parts = re.compile(r"\d+").finditer(found.string, *found.span("digits"))
        return [Quantity(part[0], *part.span(), (Decimal(part[0]),)) for part in parts]
    currency = CURRENCIES.get((found["currency"] or found["after"] or "").lower(), "")
    scale, unit = found["scale"] or "", (found["unit"] or "").lower()
    if scale in ("m", "mm") and not (currency or unit):
        scale, unit = "", scale
    dimension, _, size = _UNITS.get(unit, "").partition(" ")
    opened, closed = found["open"] or (found["inner"] or "").startswith("("), found["close"] or found["late"]
    minus = found["minus"] or (found["inner"] in ("-", "−") and found["currency"])
    start, end = found.span()
    if not closed and found["open"]:
        start = found.end("open")
    if not (minus or found["currency"] or opened) and found["inner"]:
        start = found.end("inner")
    if found["late"] and not (opened and not found["close"]):
        end = found.start("late")
    if not opened and end == found.end("close"):
        end = found.start("close")
    power = -2 if found["basis"] else int(POWERS[scale.lower()]) if scale else None
    sign = "-" if minus else "(" if opened and closed else ""
    measure = (dimension, Decimal(size)) if size else None
    text = found.string[start:end]
    return [Quantity(text, start, end, values, power, bool(found["percent"]), currency, measure, sign)]


def _values(digits: str) -> tuple[Decimal, ...]:
    """What it may mean, with a point or with a comma as the decimal mark. 35,000 is never 35."""
    digits = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", digits))
    if len(digits) > 60:
        return ()
    marks = "." if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits) else ".,"
    return tuple(dict.fromkeys(value for mark in marks if (value := value_of(digits, mark)) is not None))


def _spelt_value(words: str) -> Decimal:
    return Decimal("0.5") if words.lower().startswith("half") else Decimal(spelt_number(words))


def spelt_number(words: str) -> int:
    value = 0
    for word in re.findall(r"\w+", words.lower()):
        value = value * 100 if word == "hundred" else value + WORDS.get(word, int(word == "a"))
    return value
