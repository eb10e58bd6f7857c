"""Keeps a power or a footnote mark from becoming one more digit, and struck-out words from reading as live.

A reader puts these noncharacters where such text starts and where it ends. `Builder` spells them out.
"""

import re

from notebound.documents.text.document import STRUCK_OUT

RAISED, LOWERED, LEVEL = "\ufdd0", "\ufdd1", "\ufdd2"
SHIFTS = {"superscript": RAISED, "subscript": LOWERED, "sup": RAISED, "sub": LOWERED}
ORDINAL_ENDING = r"(?i:st|nd|rd|th|[oºªh]|[eè](?:r|re|me|s)?|re|de|ste)"
"""Raised after a number, these are no power."""

_LINE_STARTS, _LINE_ENDS = "\ufdd3", "\ufdd4"
_BROKEN_LINE = re.compile(f"{_LINE_ENDS}(\\s*+){_LINE_STARTS}")
_WORDS_OF_A_LINE = re.compile(r"\S(?:.*\S)?")
_ANY = f"[{RAISED}{LOWERED}{LEVEL}]"
_SPLIT_RUN = re.compile(
    f"([{RAISED}{LOWERED}])[^{RAISED}{LOWERED}{LEVEL}]*+(?:{LEVEL}\\1[^{RAISED}{LOWERED}{LEVEL}]*+)+"
)
_IN_A_NUMBER = re.compile(rf"(\d[.,]?)({_ANY}++)(?=([-+−–]?)\d)")
_RAISED_LETTERS = re.compile(
    rf"(?<=\d){LEVEL}*+{RAISED}(?!{ORDINAL_ENDING}{LEVEL})(?=[-+−–]?[^\W\d_][^{LEVEL}\s]{{0,4}}{LEVEL})"
)
_SHIFT = re.compile(_ANY)


def shifted(text: str, shift: str) -> str:
    """`shift` is RAISED, LOWERED, or "" for text on the line."""
    return f"{shift}{text}{LEVEL}" if shift and text else text


def struck(text: str) -> str:
    text = text.replace(_LINE_STARTS, "").replace(_LINE_ENDS, "")
    return _WORDS_OF_A_LINE.sub(lambda words: _LINE_STARTS + words[0] + _LINE_ENDS, text)


def spell_out(text: str) -> str:
    """Gives "10^6", "2^n" and "101_2", but "m2", "H2O" and "21st", which is how people search for those."""
    if text.isascii():
        return text
    if _LINE_STARTS in text or _LINE_ENDS in text:
        text = _BROKEN_LINE.sub(r"\1", text).replace(_LINE_STARTS, STRUCK_OUT).replace(_LINE_ENDS, "]")
    if not _SHIFT.search(text):
        return text
    text = _SPLIT_RUN.sub(lambda run: run[0].replace(LEVEL + run[1], ""), text)
    return _SHIFT.sub("", _IN_A_NUMBER.sub(_separate, _RAISED_LETTERS.sub("^", text)))


def _separate(found: re.Match[str]) -> str:
    before, shifts, sign = found.groups()
    return before + ("^" if RAISED in shifts else "_" if LOWERED in shifts else "" if sign else " ")
