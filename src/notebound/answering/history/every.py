"""Requests for every case of something, or for its first or its latest. English only."""

import re
from functools import cache
from typing import Literal, NamedTuple

from notebound.answering.history.when import RECORDS
from notebound.answering.understand.wording import LONGEST

End = Literal["first", "latest", ""]

_X = r"(?P<subject>.+)"
_LITERAL = r"(?:mention|reference|occurrence|use|place)s?"
_DECIDED = r"\b(?:decisions?|decided?|resolutions?|resolved|votes?|voted|motions?|agreed?)\b"
_CASES = (
    rf"(?:{_LITERAL}|{RECORDS}|{_DECIDED}|entries|news|progress|(?:update|discussion|case|instance|time"
    r"|occasion|passage|clause|section|development|event|change|statement|comment|item|problem|issue)s?)"
)
_ON = r"(?:on|about|with|regarding|concerning|relat(?:ed|ing) to)"
_SPOKEN = (
    r"(?:discuss\w*|hear\w*(?: about| of)?|(?:talk|speak|spoke|writ|wrote)\w* (?:about|of)|mention\w*"
    r"|consider\w*|rais\w+|br(?:ing|ought) up|c[oa]mes? up|report\w* on|refer\w* to|cover\w*|deal\w* with)"
)
_PLEASE = r"(?:(?:can|could|would) you |please |I (?:need|want) )*"
_GIVE = rf"{_PLEASE}(?:list|find|show|give|get|collect|gather|make|build|draw up|write|create)(?: me)? "
_WHAT = rf"(?:{_GIVE}|{_PLEASE}|what(?: is| was| are| were|['’]?s) )(?:an? |the )?"
_ALL = r"(?:list of )?(?:all|every)(?: of)?(?: the)?"
_LAST = r"(?:latest|last|most recent(?:ly)?|newest)"

_ANYWHERE = (
    rf"{_WHAT}(?:\w+ )?(?:time-?line|chronology) (?:of|for|on) {_X}",
    rf"{_WHAT}{_ALL} (?P<subject>{_CASES} .+)",
    rf"{_GIVE}everything (?:\w+ ){{0,4}}?{_ON} {_X}",
    rf"{_X}[?.,] {_PLEASE}(?:list|show|find|give me) (?:them all|all of them|every one)",
)
_IN_A_HISTORY = (
    rf"{_WHAT}history of {_X}",
    rf"{_GIVE}(?:the )?(?P<subject>{_CASES}(?<=s) .+)",
    rf"(?:when|how often|how many times|(?:at |in )?(?:which|what) {RECORDS}) (?:did|has|have|was|were) "
    rf"(?P<subject>(?:.* )?{_SPOKEN}(?: .+)?)",
    rf"(?:which|what) {RECORDS} (?P<subject>{_SPOKEN} .+)",
    r"how (?:has|have|did) (?P<subject>.+?) (?:chang|evolv|develop|progress)\w+(?: over time)?",
    rf"what (?P<subject>{_CASES}(?<=s) (?:have|has|were|was|did|are) .+)",
    rf"what ha(?:s|ve) (?P<subject>(?:\w+ ){{1,2}}(?:said|decided|agreed|discussed) {_ON} .+)",
    rf"what has happened (?:to|{_ON}) {_X}",
)
_UNFRAMED = rf"{_GIVE}(?:a )?{_ALL} {_X}"
_ENDS: dict[End, tuple[str, ...]] = {
    "latest": (
        rf"{_WHAT}{_LAST}(?: {_CASES}| word| status| position)? {_ON} {_X}",
        rf"where (?:are we|do we stand|do things stand)(?: now| at)? {_ON} (?P<subject>.+?)(?: now)?",
        r"where (?:does|do) (?P<subject>.+?) stand(?: now)?",
        r"how far along (?:is|are)(?: we with)? (?P<subject>.+?)(?: now)?",
        r"how(?: is| are|['’]s) (?P<subject>.+?) (?:going|coming along|progressing)(?: now)?",
        rf"{_WHAT}(?:current |latest )?(?:status|state|progress) of (?P<subject>.+?)(?: now)?",
        rf"(?:any (?:news|updates?)|what(?: is|['’]?s) happening) {_ON} {_X}",
        rf"when (?:did|was|were) (?P<subject>.+? {_LAST} {_SPOKEN}.*)",
        rf"(?:when|what) (?:was|is) the {_LAST} (?P<subject>(?:time|mention|discussion) .+)",
    ),
    "first": (
        rf"when (?:did|was|were) (?P<subject>.+? first (?:{_SPOKEN}|propos\w+|suggest\w+|appear\w*).*)",
        r"(?:when|what) (?:was|is) the (?:first|earliest) (?P<subject>(?:time|mention|discussion) .+)",
    ),
}
_FRAMES = (
    rf"(?:what |when )?{_CASES}(?: (?-i:[a-z]+)){{0,5}}? (?:{_ON}|of|to|for|where|when|in which) {_X}",
    rf"{_CASES} (?:that |which |(?=[a-z]+ing ))?(?={_SPOKEN} ){_X}",
    rf"(?:.+? )?(?:said|decided|agreed) {_ON} {_X}",
    rf"(?:time|occasion)s? (?:that )?{_X}",
    rf"(?:the )?(?:work|idea|story|question|subject|topic|matter|move|switch|plans?) (?:on|of|to|for) {_X}",
    rf"(?P<subject>.+?) (?:that |which )?(?:we|I|they|the \w+) (?:(?:was|were|has|have|had|been) )*"
    rf"(?:told (?:about|of)|{_SPOKEN})",
    rf"(?:(?:we|I|they|you|anyone|the \w+) )?(?:first |{_LAST} )?{_SPOKEN} (?!at |in |by ){_X}",
    rf"(?P<subject>.+?) (?:(?:was|were|is|are|has|have|been|first|{_LAST}) )*(?:discussed|mentioned|raised"
    r"|considered|proposed|suggested|brought up|c[oa]mes? up|appear\w*)(?: (?:at|in|by)(?: .+)?)?",
    rf"{_X} (?:in|across|from) (?:all )?(?:the|these|our|my) (?:{RECORDS}|documents|files|folder)",
)
"""Each takes a layer of words off the subject."""


class Sought(NamedTuple):
    subject: str
    end: End = ""
    """Empty where every case is wanted."""
    decisions: bool = False
    """Whether only what was decided about the subject counts."""
    is_literal: bool = False
    """Whether the words themselves are wanted, as in "every mention of"."""
    is_framed: bool = True
    """False for a bare "list all the …", which may be another kind of request."""


def asked_for_cases(text: str, *, in_a_history: bool) -> Sought | None:
    """Among contracts, "When was the fee raised?" is an ordinary question."""
    text = _plain(text).removesuffix(", please")
    for end, patterns in _ENDS.items() if in_a_history else ():
        if words := next(filter(None, (_subject(each, text) for each in patterns)), ""):
            return sought(words)._replace(end=end)
    for pattern in (*_ANYWHERE, *(_IN_A_HISTORY if in_a_history else ()), _UNFRAMED):
        if words := _subject(pattern, text):
            return sought(words)._replace(is_framed=pattern != _UNFRAMED)
    return None


def sought(words: str) -> Sought:
    """From "decisions that the board made about the budget", or a bare "budget"."""
    subject = words = _plain(words)
    for frame in _FRAMES * 2:
        subject = _subject(frame, subject) or subject
    subject = re.sub(rf"(?i)^{_DECIDED} ?", "", subject)
    decisions = re.search(f"(?i){_DECIDED}", words.replace(subject, "") if subject else words)
    return Sought(subject, "", bool(decisions), bool(re.match(rf"(?i){_LITERAL} ", words)))


def _plain(text: str) -> str:
    return " ".join(text.split()).rstrip("?.! ") if len(text) <= LONGEST // 4 else ""


def _subject(pattern: str, text: str) -> str:
    return found["subject"] if (found := _compiled(pattern).fullmatch(text)) else ""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
