"""Which sentences of a draft claim nothing that a source could bear out. The cues are English."""

import re

from notebound.evidence.checks.wording import content, is_a_transition

_WE = (
    r"\b(?:I|we)(?:['’](?:d|ll|m|re)| (?:also|still|do|don['’]t|do not|strongly|therefore|now|am|are|have))*"
)
_THINKS = (
    "would|should|suggest|recommend|advise|propose|urge|hope|think|believe|feel|doubt|suspect|prefer|like"
    "|welcome|encourage|look forward|turn|return|begin|start with|summari[sz]e|conclude|consider|regard|see"
    r"|find it|found it|remain|wonder|worry|happy|glad|pleased|(?:not )?convinced|will (?:discuss|return)"
)
_VIEW = "view|opinion|advice|recommendation|take|sense|reading|guess|judge?ment|favou?rite|mind"
_OPENS = (
    "please|thanks?|let['’]s|let us|feel free|welcome|congratulations|good luck|dear|hi|hello|regards"
    "|sincerely|best wishes|enjoy|read on|turning|moving on|now for|now to|what follows"
)
_THIS_TEXT = "memo|note|section|summary|briefing|overview|draft|newsletter"
_OPINION = re.compile(
    rf"{_WE} (?:{_THINKS})\b|\b(?:I|we)['’]d\b|\b(?:my|our) (?:own )?(?:{_VIEW})\b"
    rf"|^(?:{_OPENS})\b|^(?:to|from|cc|date|subject|re):"
    rf"|^(?:this|the next|the following|the rest of this) (?:\w+ )?(?:{_THIS_TEXT})\b"
    r"|\b(?:on balance|personally|frankly|time will tell|remains to be seen|not hesitate)\b"
    r"|\bworth (?:\w+ing|a|the)\b|\bif you have (?:any )?questions\b"
    r"|\b(?:more|further|future) (?:\w+ )?(?:work|research|stud\w+|trials?) (?:is|are|should|will|would)\b",
    re.IGNORECASE,
)
_JUDGING = re.compile(
    r"(?i)\b(?:interesting|striking|surpris\w+|impressive|remarkabl[ey]|encouraging|promising|disappointing"
    r"|worry\w*|exciting|fascinating|intriguing|compelling|convincing|persuasive|elegant|generous|sensible"
    r"|wise|daunting|tricky|confusing|deserves?|attractive|perhaps|arguably|hopefully|really|ought|love\w*"
    r"|enjoy\w*|nobody|luckily|sadly|(?:un)?fortunately|(?:good|bad) news|looks? like|feels?|sounds?"
    r"|a (?:lot|bit|pity|shame|mixed)|worth)\b"
)
_ASIDE = re.compile(
    r"(?i)\b(?:good|great|bad|best|worst|easy|easiest|simple|hard(?:est)?|important|useful|helpful|matters?"
    r"|caution|modest|fair(?:ly)?|probably|seems?|would|should|might|I|overall|taken together|in short"
    r"|lessons?|stor(?:y|ies)|picture|tips?|advice|questions?|here|follows?|below|anyone|reader|reading"
    r"|attention|mind|takeaways?|very|quite)\b|^(?:do|don['’]t|keep|remember|bear|take|get|ask|talk|think"
    r"|consider|try|make sure|be|start|read|plan|check)\b"
)
"""Words that a fact may have as well."""
_FIGURE = re.compile(r"[$€£]\s?\d|\d\s?(?:%|per ?cent)|\d[.,]\d|\b(?!(?:19|20)\d\d\b)\d+ [a-z]")
_BELIEF = re.compile(
    r"(?i)^(?:(?:I|we) (?:think|believe|understand|note|found|find)(?: that)?|in (?:my|our) view,) "
)


def claims_nothing(words: str) -> bool:
    """An opinion, a request, a question or a transition. One with a figure in it is checked all the same."""
    if words.endswith(("?", "？")) or not content(words) or (words.isascii() and len(words.split()) < 3):
        return not _FIGURE.search(words) or words.endswith(("?", "？"))
    is_aside = _OPINION.search(words) or is_a_transition(words) or words.endswith(":")
    return bool(is_aside) and not _FIGURE.search(words)


def may_be_opinion(words: str, *, is_near: bool) -> bool:
    """Such a sentence is left alone if the sources do not settle it. `is_near` if they come close."""
    is_a_label = not words.endswith((".", "!", "。", '"', "”", ")", "]")) and len(words.split()) < 6
    is_aside = is_a_label or _JUDGING.search(words) or (not is_near and _ASIDE.search(words))
    return bool(is_aside) and not _FIGURE.search(words)


def asserted(words: str) -> str:
    """Without "We believe that"."""
    rest = _BELIEF.sub("", words)
    return rest[:1].upper() + rest[1:] if rest != words else words
