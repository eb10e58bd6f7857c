"""What in a model's prose passes for evidence: citations of notes, links, and files with their places."""

import re
from itertools import pairwise
from typing import Literal

from notebound.documents.text.sentences import split_sentences
from notebound.evidence.values import ALL_NOTES as ALL_NOTES

CITE = re.compile(r"\[\s*(n\d{1,9}(?:[\s,;–-]+n\d{1,9})*)\s*\]")
ALONE = re.compile(rf"(\s*(?:(?:[-*]|\d+[.)])\s+)?)(?:{CITE.pattern}\s*)+")
"""A line of nothing but citations, after its bullet or number if it has one."""
Voice = Literal["", "conclusion", "gap"]
VOICE = re.compile(r"\[(conclusion|gap)\]", re.IGNORECASE)
"""With it, a model says that a sentence is not its sources'."""
FENCED = re.compile(r"(^[ \t]*```.*?^[ \t]*```[ \t]*$)", re.MULTILINE | re.DOTALL)

_URL = r"(?:https?://|\bwww\.)[^\s<>\"')\]`]*[^\s<>\"')\]`.,;:!?*]"
_ENDINGS = "pdf|docx?|pptx?|xlsx?|od[st]|txt|md|rst|html?|csv|tsv|epub|eml|rtf"
_FILE = rf"[^()\[\]\n]{{0,200}}\w\.(?i:{_ENDINGS})\b[^()\[\]\n]{{0,60}}"
_PLACE = re.compile(r"(?i:\b(pp?\.|pages?|lines?|slides?|rows?) ?(\d{1,9}))")
_BARE_FILE = rf"(?<![\w./-])[\w./-]{{1,200}}\.(?i:{_ENDINGS})\b"
_POINTER = "|".join(
    [
        r"(?<![\w\]])\[\^?\d{1,3}\](?!\()",
        rf"\[(?!https?:){_FILE}\](?!\()",
        rf"\((?!https?:){_FILE}\)",
        rf"{_BARE_FILE},? {_PLACE.pattern}",
    ]
)
REFERENCE = re.compile(rf"{CITE.pattern}|`(?!https?:|www\.)[^`\n]*`|(?P<url>{_URL})|(?P<pointer>{_POINTER})")
"""A citation, inline code, a link, or a pointer, which only looks like a citation: [2] or a.pdf, p. 3."""

_LOOSE_CITE = re.compile(
    r"(`?)(?:\[|【|(?<!\w)\()\^?\s*(?:(?:sources?|notes?|see):? )?"
    r"(n\d{1,9}\b[^()\[\]【】\n]{0,60})[\]】)]\1(?:\(#\w*\))?",
    re.IGNORECASE,
)
_IN_QUOTATION_MARKS = re.compile(r'(?<=["“„«「])[^"“”„«»「」\n]+(?=[^"“”„«»「」\n]["”“»」](?!\w))')
_MARKUP = re.compile(r"^(?:[\s>#]|[-*+•] |\d+[.)] )*|\*+|(?<!\w)_+|_+(?!\w)|`")


def tidied(draft: str) -> str:
    """Citations as models also write them, such as (n3), [N3] or [n3, p. 9], in the one form [n3].

    A page that the model gives is dropped, since code works out the place.
    """

    def tidy(match: re.Match[str]) -> str:
        ids = re.findall(r"\bn\d{1,9}(?:\s*[–-]\s*n\d{1,9})?\b", match[2].lower())
        rest = re.sub(r"(?i)\b(?:n\d+|and|p|pp|pages?|lines?)\b|[\d\s.,;:&–-]", "", match[2])
        return match[0] if rest or not ids else f"[{', '.join(ids)}]"

    return "".join(b if at % 2 else _LOOSE_CITE.sub(tidy, b) for at, b in enumerate(FENCED.split(draft)))


def cited_ids(text: str) -> list[str]:
    """The notes cited as [n3], [n3, n4] or [n3-n5], in order."""
    ids = []
    for group in CITE.findall(text):
        for first, last in re.findall(r"n(\d+)(?:\s*[–-]\s*n(\d+))?", group):
            low, high = int(first), int(last or first)
            ids += [f"n{n}" for n in (range(low, high + 1) if 0 <= high - low <= 100 else (low, high))]
    return ids


def sentences(line: str) -> list[str]:
    """The line, cut between its sentences. Citations stay with the sentence before them."""
    if line.lstrip().startswith(("#", ">")):
        return [line]
    blank = REFERENCE.sub(lambda found: (" " if found[1] else "x") * len(found[0]), line)
    blank = VOICE.sub(lambda found: " " * len(found[0]), blank)
    blank = _IN_QUOTATION_MARKS.sub(lambda found: "x" * len(found[0]), blank).replace("|", "x")
    cuts = [0, *(start for start, _ in split_sentences(blank)[1:]), len(line)]
    return [line[start:end] for start, end in pairwise(cuts)]


def voice_of(sentence: str) -> Voice:
    found = VOICE.search(sentence)
    return "" if not found else "gap" if found[1].lower() == "gap" else "conclusion"


def bare_words(sentence: str) -> str:
    """Without its citations, links and markup. Inline code that is only a word stays, as that word."""
    words = REFERENCE.sub(lambda found: found[0] if re.fullmatch(r"`\D*`", found[0]) else "", sentence)
    words = VOICE.sub("", words)
    return re.sub(r" (?=[.,;:!?](?!\d))", "", " ".join(_MARKUP.sub("", words).replace("()", "").split()))


def without_files_and_places(prose: str, known_places: set[str]) -> str:
    prose = re.sub(_BARE_FILE, "", prose)
    return _PLACE.sub(lambda place: "" if known_places.issuperset(places(place[0])) else place[0], prose)


def files_named(pointer: str) -> list[str]:
    return re.findall(_BARE_FILE, pointer)


def places(pointer: str) -> list[str]:
    """The places that it names, written as code writes them: "p. 3" is "page 3"."""
    found = ((kind.lower().rstrip("s"), number) for kind, number in _PLACE.findall(pointer))
    return [f"{'page' if kind.endswith('.') else kind} {number}" for kind, number in found]
