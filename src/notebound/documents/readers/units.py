"""The unit that a table states once for all its figures."""

import re
from functools import lru_cache

_SCALE = r"(?:thousands|millions|billions|lakhs|crores)"
_MONEY = r"(?:(?:US|[ACS])?\$|[€£¥₹]|(?:U\.?S\.? )?dollars|euros|pounds|USD|EUR|GBP|CHF|JPY|CAD|AUD|RMB|INR)"
_EXCEPTIONS = r"(?:[,;]? (?:except|unless|excluding)[^()|\n]{0,80})?"
_HINT = re.compile(
    r"illion|ILLION|[Tt]housand|THOUSAND|akhs|rores|000(?<![\d,]000)|[$€£¥₹DRPFYB] ?(?:[mMk]|[mb]n|mm|MM)\b"
)
_BEFORE, _AFTER = 36, 120
_UNIT = re.compile(
    rf"(?:(?:{_MONEY}|amounts|shares)(?: and shares?(?: amounts)?)? )?\bin {_SCALE}\b"
    rf"(?: of {_MONEY})?(?! of| and \w+ of){_EXCEPTIONS}"
    rf"|(?:(?<=\()|^)(?:{_MONEY} )?{_SCALE}(?: of {_MONEY})?(?:{_EXCEPTIONS})(?=\)|$| \||, | \d)"
    rf"|(?<!\w)(?:in )?{_MONEY} ?(?:['’]?000s?|m|mn|mm|bn|k|million|billion|thousand)(?![\w,.])",
    re.IGNORECASE | re.MULTILINE,
)


@lru_cache(maxsize=256)
def stated_unit(text: str) -> str:
    """Such as "in millions, except per share data", in the text's own words. Empty if it states several."""
    if not (hints := [hint.start() for hint in _HINT.finditer(text)]):
        return ""
    found = {
        unit[0].strip(" .:").casefold(): unit[0].strip(" .:")
        for unit in _UNIT.finditer(text, max(hints[0] - _BEFORE, 0), hints[-1] + _AFTER)
    }
    return found.popitem()[1] if len(found) == 1 else ""
