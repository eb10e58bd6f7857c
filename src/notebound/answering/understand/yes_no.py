"""Turns a question that yes or no answers into the statement that yes would make true. It reads English."""

import re

_IS_IT_TRUE = re.compile(
    r"(?i)^(?:is it (?:true|correct|right|the case) that|true or false[:,]?) (?P<said>.+)"
    r"|^(?P<tagged>.+?)[,.:] (?:true or false|is (?:that|this) (?:true|correct|right)|right|correct)$"
)
_INVERTED = re.compile(
    r"(?i)^(?P<verb>is|are|was|were|am|do|does|did|can|could|may|must|will|would|should|shall|has|have)"
    r" (?P<rest>.+)"
)
_OPEN = re.compile(r"(?i)\b(?:or|what|which|how|why|not|say|says|mention|mentions)\b|^you\b|n['’]t\b")
"""A choice, a request, a question about a text, or one whose "yes" could mean either."""
_WHOLE_SUBJECT = re.compile(r"(?i)i|you|he|she|it|we|they|there|anyone|someone")
_DETERMINER = re.compile(
    r"(?i)the|an?|this|that|these|those|my|our|their|his|her|its|any|all|either|each|\w+['’]s"
)
_PREDICATE = re.compile(
    r"an?|the|be|been|in|on|at|to|by|over|under|above|below|more|less|higher|lower|due|free|paid|subject"
    r"|still|also|\w+(?:ed|[ai]ble|ive|ory|ly)|[$€£\d]\S*"
)
_OURS = {"i": "you", "my": "your", "me": "you", "am": "are"}


def is_a_claim(question: str) -> bool:
    """Whether the asker states something whole, to be checked."""
    return _IS_IT_TRUE.match(question.strip().rstrip("?. ")) is not None


def as_statement(question: str, known: str) -> str:
    """Empty for any other question. Words that stand together in `known`, the sources' text, stay so."""
    question = question.strip().rstrip("?. ")
    if given := _IS_IT_TRUE.match(question):
        return _sentence((given["said"] or given["tagged"]).split())
    if not (asked := _INVERTED.match(question)) or _OPEN.search(asked["rest"]):
        return ""
    verb, words = asked["verb"].lower(), [word for word in asked["rest"].split() if word != "any"]
    if verb in ("do", "does", "did"):
        return _sentence(words)
    at = _end_of_subject(words, known.lower(), is_linked=verb in ("is", "are", "was", "were"))
    return _sentence([*words[:at], verb, *words[at:]]) if at < len(words) else ""


def _end_of_subject(words: list[str], known: str, *, is_linked: bool) -> int:
    if not words or _WHOLE_SUBJECT.fullmatch(words[0]):
        return 1
    at = 1 + bool(_DETERMINER.fullmatch(words[0]))
    while at < len(words) - 1 and not _PREDICATE.fullmatch(words[at]):
        goes_on = (
            words[at].istitle()
            or "of" in words[at - 1 : at + 1]
            or f"{words[at - 1]} {words[at]} ".lower() in known
        )
        if not (is_linked or goes_on or words[at + 1] == "be"):
            break
        at += 1
    return at


def _sentence(words: list[str]) -> str:
    said = " ".join(_OURS.get(word.lower(), word) for word in words)
    return f"{said[:1].upper()}{said[1:]}."
