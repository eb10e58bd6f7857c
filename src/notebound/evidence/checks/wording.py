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
    r"(?:documents?|sources?|files?|reports?|filings?|notes|folder|texts?|papers?|pages?|minutes"
    r"|search(?:es)?|excerpts?|materials?|manuals?|handbook|stud(?:y|ies)|accounts"
    r"|contracts?|agreements?|lease|policy|tables?|data|10-[KQ]s?|\w+\.\w{2,4})"
)
_KNOWLEDGE = (
    r"(?:information|mention|details?|figures?|data|breakdown|numbers?|reasons?|dates?|evidence|answer"
    r"|indication|explanation|amounts?|estimates?)"
)
_SAY = (
    r"(?:(?:say|said|stat|mention|specif|disclos|address|explain|indicat|discuss|quantif|identif|nam)\w*"
    r"|(?:list|report|show)s?\b|break\w* (?:out|down)"
    rf"|(?:giv|provid|contain|includ|offer|ha[sv])\w*(?= (?:[\w-]+ ){{0,3}}{_KNOWLEDGE}\b))"
)
"""To give a figure is to say something. To give a right is not."""
_NOT = r"(?:\bnot|n['’]t|\bnever)"
_GAP = re.compile(
    rf"\b(?:I|we)\b.{{0,20}}(?:{_NOT}|unable to|cannot) (?:\w+ ){{0,3}}"
    r"(?:find|found|locate|see|tell|determine|confirm|verify|say|answer|know|identify|establish|check)\b"
    rf"|\b(?:I|we)(?: have)? (?:found|saw|see|(?:can|could) find) no|\bI have no {_KNOWLEDGE}"
    rf"|\b{_SOURCES}\b.{{0,30}}(?:{_NOT} (?:\w+ly )?{_SAY}|\bsilent\b|\b{_SAY} no(?:thing)?\b)"
    rf"|\b(?:no|none of the|neither|nothing in the) (?:\w+ )?{_SOURCES} (?:\w+ )?{_SAY}"
    r"|\b(?:not (?:\w+ed|found|given|available)|nothing)\b.{0,60}\bin (?:the|these|any|your)\b.{0,20}"
    r"\b(?:document|source|file)s?\b"
    rf"|{_NOT} (?:be )?(?:found|stated|mentioned|specified|disclosed|given|determined|confirmed)\W*$"
    r"|\bthere (?:is|was) no (?:\w+ )?(?:information|mention)\b|^no (?:\w+ )?(?:information|mention)\b"
    r"|\b(?:is|remains) un(?:clear|known)\b"
    r"|nicht (?:gefunden|genannt|angegeben)|keine Angabe|pas (?:été )?(?:trouvé|précisé)"
    r"|no se (?:encontr|menciona)|未找到|没有找到|未提及|没有提到",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(
    r"(?:;|,? (?:but|although|though|because|whereas)|, (?:so|while|and(?= (?:the|it) ))) "
)
_TRANSITION = re.compile(
    r"^(?:I (?!\w+ (?:that|no)\b)|(?:You asked|Let me|Here(?: is| are|['’]s)|Below|See|Please|The following"
    r"|That is all)\b|Sources?:)"
    r"|\b(?:as follows|(?:shown|listed|given|are|follow) (?:below|above)|details follow)\W*$"
    r"|^(?:all )?(?:figures|amounts|values) (?:are )?in\b"
    r"|^there are \w+ (?:\w+ )?(?:reasons|points|parts|things)\W*$",
    re.IGNORECASE,
)
_HEADING = re.compile(r"#|[*_]{2}[^*_.]+[*_]{2}:?$")
_VERB = re.compile(
    r"(?i)^(?!(?:what|why|how|who|when|where|whether|which)\b)\w.*? (?:is|are|was|were|has|have|had|will|must"
    r"|shall|(?-i:may)|can|cannot|does|did|fell|rose|grew|won|lost|paid|owes|pays|gets|bans|allows|(?-i:[a-z]{3,}ed)"
    r"(?= (?:the|a|an|its|by|to|in|on|\w+ly)\b|$))\b"
)
"""A heading with one is a sentence."""
_EMPTY = "both each all about around approximately roughly only just per may must might more most other"
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+|\b(?=\w+?_\w)\w+")


def statement(words: str) -> str:
    """What a quote could support: without "According to the report," and what says that the sources lack."""
    clauses = _NEXT_CLAUSE.split(words) if _GAP.search(words) else ()
    kept = "; ".join(clause for clause in clauses if not _GAP.search(clause)) if clauses else words
    return _ATTRIBUTION.sub("", kept)


def is_a_gap(words: str) -> bool:
    """Whether it says what the sources lack, and nothing else."""
    return bool(_GAP.search(words)) and len(content(statement(words))) < 2


def states_a_fact(written: str, words: str, *, cites: bool) -> bool:
    said = statement(words)
    if is_a_gap(words) or words.endswith(("?", "？")):
        return False
    if cites:
        return len(analyse(said, "english")) >= 3
    if _HEADING.match(written):
        return is_a_sentence(said)
    if is_a_transition(said):
        return False
    if words.endswith((":", "：")):
        return bool(re.search(r"[$€£]\d|\d ?%|\d[.,]\d", words))
    is_whole = said.endswith((".", "!", "。")) and len(said.split()) >= 3
    return len(content(said)) >= (2 if is_whole else 3) or (is_whole and bool(re.search(r"\d", said)))


def is_negated(words: str) -> bool:
    """But for a figure that it denies beside the one that it gives: "13%, not 14%"."""
    return bool(re.search(rf"(?i)(?:{_NOT}|\bcannot|\bfailed to|\bno longer)\b(?<!, not)", words))


def is_a_transition(words: str) -> bool:
    return bool(_TRANSITION.search(words))


def is_a_sentence(heading: str) -> bool:
    return bool(_VERB.match(heading.capitalize() if heading.istitle() else heading))


def content(text: str) -> set[str]:
    """The stems of the words that say something."""
    return set(analyse(text, "english")) - stop_terms("english") - set(analyse(_EMPTY, "english"))


def names_in(words: str) -> list[str]:
    """Identifiers, and the capitalised words after the first."""
    return _NAME.findall(words)
