"""Recognises a list of references, and a question about one."""

import re

from notebound.documents.text.document import Document
from notebound.documents.text.passages import Passage
from notebound.documents.text.periods import YEAR

_NAMES = (
    r"references?(?: and notes| cited| list)?|bibliography|(?:literature|works) cited"
    r"|literatur(?:verzeichnis)?|références|bibliographie|referencias|bibliograf[ií]a|referências|参考文献"
)
LIST_HEADING = re.compile(rf"^[#*_ ]*(?:[\dIVX]+\.? )?(?:{_NAMES})[*_: ]*$", re.IGNORECASE | re.MULTILINE)
_YEAR = re.compile(rf"(?<![\d.]){YEAR}[a-z]?\b")
_ENTRY = re.compile(
    r"\bet al\b|\bdoi\b|\barXiv\b|\bpp\. ?\d|\bProc(?:\.|eedings)|\d ?\(\d+\)[:,]|\d[:,] ?\d+ ?[–-] ?\d"
    r"|\[Internet\]|\b[A-Z][a-z]+,? [A-Z]{1,2}[.,]|\b[A-Z]\. [A-Z][a-z]+,|https?://"
)
_CHARACTERS_AN_ENTRY = 500
_FRONT = 0.1
_ABOUT_CITING = re.compile(
    r"(?i)\b(?:cit(?:e[sd]?|ing|ations?)|references|referenc(?:ed|ing)|reference (?:list|no|number|\[?\d)\w*"
    r"|(?:does|do|did) .* reference|bibliograph\w+|refs?|refers? to|zitier\w+|literatur\w*)\b|引用|参考文献"
)


def lists_works(passage: Passage) -> bool:
    """An appendix may follow a list with no heading of its own, so the text must read like one."""
    if not any(map(LIST_HEADING.fullmatch, passage.headings)) or passage.headers:
        return False
    enough = len(passage.text) / _CHARACTERS_AN_ENTRY
    return len(_YEAR.findall(passage.text)) >= enough and len(_ENTRY.findall(passage.text)) >= enough


def ends_in_a_list(document: Document) -> bool:
    """False for a document that is itself a bibliography."""
    starts = (heading.start for heading in document.headings if LIST_HEADING.fullmatch(heading.text))
    return bool(document.reference) or min(starts, default=0) > _FRONT * len(document.text)


def is_about_citing(question: str) -> bool:
    return bool(_ABOUT_CITING.search(question))
