"""Tells a question about the user's own notes and findings from one about the documents. English only."""

import re

_WE = r"(?:we|I|you)"
_SO_FAR = r"(?:so far|already|earlier|before|previously|last time|yesterday|until now|to date)"
_FOUND = r"(?:learn(?:ed|t)?|f[io]u?nd(?: out)?|noted?|discover(?:ed)?|establish(?:ed)?|ke(?:ep|pt))"
_NOTES = r"(?:(?:my|our) (?:own )?(?:notes|notebook|findings)|the notebook)"
_ASKS = [
    rf"what(?: have|'ve| had| did) {_WE}(?: {_SO_FAR})? {_FOUND}",
    rf"what do {_WE} (?:already know|know(?=.* {_SO_FAR}))",
    rf"(?:summari[sz]e|sum up|recap|show|list|read|give)(?: me)?(?: a summary of)?(?: all(?: of)?)? {_NOTES}",
    rf"(?:summari[sz]e|sum up|recap|remind me(?: of)?) what {_WE}(?:'ve| have)? {_FOUND}",
    rf"what(?:'s| is) in {_NOTES}|what (?:do|does) {_NOTES} say|what are {_NOTES}|(?:a )?summary of {_NOTES}",
]
_ABOUT_EARLIER_WORK = re.compile(
    rf"(?:(?:please|can you|could you) )*(?:{'|'.join(_ASKS)})(?: {_SO_FAR})?"
    rf"(?: (?:about|on|regarding|concerning) (?P<topic>.+?))?(?: {_SO_FAR})?(?:,? please)?",
    re.IGNORECASE,
)


def remembered_topic(text: str) -> str | None:
    """The "X" of "What have we learned about X?". Empty for all the notes, and None for other questions."""
    found = _ABOUT_EARLIER_WORK.fullmatch(" ".join(text.replace("’", "'").split()).rstrip("?.! "))
    return found["topic"] or "" if found else None
