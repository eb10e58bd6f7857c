"""Which sentences state a fact, and which of their words carry it. The cues are English, but for a few."""

import re

from notebound.documents.text.terms import analyse, stop_terms

_ATTRIBUTION = re.compile(
    r"^(?:(?:yes|no|however|also|in (?:short|summary|addition|total)|overall|finally|so|for example"
    r"|no, not [\d.,]+)[,:.] +|according to [^,]{1,80}, +"
    r"|(?:it|the (?:[\w-]+ ){0,2}(?:document|source|report|filing|paper|manual|note|table|text)s?) (?:also )?"
    r"(?:says?|states?|notes? that|shows? that|reports? that)(?: that)?:? +)+",
    re.IGNORECASE,
)
_SOURCES = (
    r"(?:documents?|sources?|files?|reports?|filings?|notes|folder|texts?|papers?|pages?"
    r"|search(?:es)?|excerpts?|materials?|manuals?|handbook"
    r"|contracts?|agreements?|lease|policy|tables?|data|10-[KQ]s?|\w+\.\w{2,4})"
)
_SAY = r"(?:say|stat|mention|specif|disclos|giv|list|report|show|address|explain|indicat|nam|discuss|break)"
_NOT = r"(?:\bnot|n['’]t|\bnever)"
_NOT_FOUND = re.compile(
    rf"\b(?:I|we)\b.{{0,30}}(?:{_NOT}\b|\bno\b|unable|nothing|cannot)"
    rf"|\b{_SOURCES}\b.{{0,30}}(?:{_NOT} (?:\w+ ){{0,2}}{_SAY}|\bsilent\b|\b{_SAY}\w* no(?:thing)?\b)"
    rf"|\b(?:no|none of the|neither|nothing in the) (?:\w+ )?{_SOURCES} (?:\w+ )?{_SAY}"
    r"|\b(?:not|no|nothing)\b.{0,80}\bin (?:the|these|any|your)\b.{0,20}\b(?:document|source|file)s?\b"
    rf"|{_NOT} (?:be )?(?:found|stated|mentioned|specified|disclosed|given|determined|confirmed)\W*$"
    r"|\bno (?:\w+ )?(?:information|mention)\b|\b(?:is|remains) un(?:clear|known)\b"
    r"|nicht (?:gefunden|genannt|angegeben)|keine Angabe|pas (?:été )?(?:trouvé|précisé)"
    r"|no se (?:encontr|menciona)|未找到|没有找到|未提及|没有提到",
    re.IGNORECASE,
)
_TRANSITION = re.compile(
    r"^(?:I|You asked|Let me|Here(?: is| are|['’]s)|Below|See|Please|The following|Sources?:|That is all)\b"
    r"|\b(?:as follows|(?:shown|listed|given|are|follow) (?:below|above)|details follow)\W*$"
    r"|^(?:all )?(?:figures|amounts|values) (?:are )?in\b"
    r"|^there are \w+ (?:\w+ )?(?:reasons|points|parts|things)\W*$",
    re.IGNORECASE,
)
_HEADING = re.compile(r"#|[*_]{2}[^*_.]+[*_]{2}:?$")
_EMPTY = "both each all about around approximately roughly only just per may must might more most other"


def statement(words: str) -> str:
    """Without an opening such as "According to the report," which no quote could support."""
    return _ATTRIBUTION.sub("", words)


def states_a_fact(written: str, words: str, *, cites: bool) -> bool:
    if _NOT_FOUND.search(words) or words.endswith(("?", "？")):
        return False
    if cites:
        return len(analyse(statement(words), "english")) >= 3
    if _HEADING.match(written) or _TRANSITION.search(words):
        return False
    if words.endswith((":", "：")):
        return bool(re.search(r"[$€£]\d|\d ?%|\d[.,]\d", words))
    said = statement(words)
    is_a_sentence = said.endswith((".", "!", "。")) and len(said.split()) >= 3
    return len(content(said)) >= (2 if is_a_sentence else 3) or (
        is_a_sentence and bool(re.search(r"\d", said))
    )


def content(text: str) -> set[str]:
    """The stems of the words that say something."""
    return set(analyse(text, "english")) - stop_terms("english") - set(analyse(_EMPTY, "english"))
