"""A message's own words, apart from its headers, its greeting and its signature."""

import re

from notebound.documents.library import Document
from notebound.documents.text.sentences import Span

_GREETING = re.compile(
    r"\s*(?:(?:Hi|Hello|Dear|Hey|Good \w+)\b[^\n.!?]{0,30}[,!]?|[^\n.!?]{1,25},)[ \t]*\n\s*"
)
_SIGN_OFF = re.compile(r"\n-- ?\n|\n-{3,}|\n\n(?:[\w ]{2,20},\n+)?[^\n.!?\d]{1,30}\s*(?:\Z|\n-{3,})")
_THANKS = re.compile(
    r"(?i)\b(?:thanks?|cheers|great|good|lovely|perfect|fine|ok(?:ay)?|noted|agreed|got it|will do|see you"
    r"|count me in|works for me|confirmed|yes)\b"
)
_RESERVED = re.compile(r"(?i)\d|\b(?:but|though|however|not|no|except)\b|n['’]t\b")
_FEW_WORDS = 12
_LONGEST = 700


def body_of(document: Document, start: int) -> int:
    """Where the words begin, if `start` is that of a message's headers or of the line that introduces it."""
    entry, text = document.entry_at(start), document.text
    if not entry or entry.subject is None or entry.start != start:
        return start
    first = text[start : text.find("\n", start)]
    if first.lstrip("> ").partition(": ")[0] in ("Subject", "From", "To", "Date", "Von"):
        return max(text.find("\n\n", start) + 2, start)
    return start + len(first) + 1 if first.rstrip().endswith(":") else start


def own_words(document: Document, start: int, end: int) -> Span:
    """Of a stretch of a message, up to any attachment."""
    text, start = document.text, body_of(document, start)
    end = min([end, *(part.start for part in document.parts if start < part.start < end)])
    start = greeting.end() if (greeting := _GREETING.match(text, start, end)) else min(start, end)
    words = text[start : closing.start() if (closing := _SIGN_OFF.search(text, start, end)) else end]
    start, words = start + len(words) - len(words.lstrip()), words.strip()
    return start, start + len(words if len(words) <= _LONGEST else words[:_LONGEST].rsplit(None, 1)[0])


def only_acknowledges(words: str) -> bool:
    return len(words.split()) <= _FEW_WORDS and bool(_THANKS.search(words)) and not _RESERVED.search(words)
