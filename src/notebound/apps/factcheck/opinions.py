"""Which sentences of a draft claim nothing that a source could bear out. The cues are English."""

import re
import tomllib
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from notebound.documents.text.languages import DEFAULT, detect_language
from notebound.documents.text.quantities import quantities
from notebound.evidence.checks.wording import content, is_a_transition

if TYPE_CHECKING:
    from notebound.answering.neural.encoder import Floats
    from notebound.answering.neural.roles import Embedder

_CLEARLY = 0.25
_WE = (
    r"\b(?:I|we)(?:['’](?:d|ll|m|re)| (?:also|still|do|don['’]t|do not|strongly|therefore|now|am|are|have))*"
)
_THINKS = (
    "would|should|suggest|recommend|advise|propose|urge|hope|think|believe|feel|doubt|suspect|prefer|like"
    "|welcome|encourage|look forward|turn|return|begin|start with|summari[sz]e|conclude|consider|regard|see"
    r"|find it|found it|remain|wonder|worry|happy|glad|pleased|(?:not )?convinced"
    r"|will (?:not )?(?:discuss|return|dwell|cover|go into)"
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


def may_be_opinion(words: str, embedder: "Embedder | None", *, is_near: bool) -> bool:
    """Such a sentence is left alone if the sources do not settle it. `is_near` if they come close."""
    if _FIGURE.search(words) or any(each.unit for each in quantities(words)):
        return False
    is_a_label = not words.endswith((".", "!", "。", '"', "”", ")", "]")) and len(words.split()) < 6
    if is_a_label or _JUDGING.search(words):
        return True
    if not embedder or detect_language(words) != DEFAULT:
        return False
    centre, direction = _boundary(embedder.embed)
    return bool((embedder.embed([words])[0] - centre) @ direction > _CLEARLY * is_near)


@lru_cache(maxsize=1)
def _boundary(embed: Callable[[Sequence[str]], "Floats"]) -> tuple["Floats", "Floats"]:
    """A ridge regression on the examples, with 1 for a remark and -1 for a claim."""
    import numpy as np

    examples = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))
    vectors = embed([*examples["remarks"], *examples["claims"]])
    labels = [1] * len(examples["remarks"]) + [-1] * len(examples["claims"])
    centred = vectors - (centre := vectors.mean(axis=0))
    return centre, centred.T @ np.linalg.solve(centred @ centred.T + np.eye(len(labels)), labels)


def asserted(words: str) -> str:
    """Without "We believe that"."""
    rest = _BELIEF.sub("", words)
    return rest[:1].upper() + rest[1:] if rest != words else words
