"""What a document says of itself: who wrote it, who its parties are, and who signed it.

Searching goes wrong here, since a byline has no word of the question and "wrote the paper" stands elsewhere.
"""

import re
from collections.abc import Callable

from notebound.answering.understand.references import KINDS
from notebound.answering.understand.wording import words_of
from notebound.documents.text.document import Document
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.reference import Reference
from notebound.documents.text.sentences import Span, split_sentences

_FIRST_PAGE = 8000
_AROUND = 120
_A_CONCLUSION = 500
_CONCLUSIONS = (
    r"(?m)(?:^[#*_ ]*(?:\d\.? )?|(?<=\. ))(?:Conclusions?|CONCLUSIONS?|Concluding [Rr]emarks)[*_]*[:.\n]\W*"
    r"|(?=In conclusion,|To conclude,|We conclude )"
)
_AFTER_A_CONCLUSION = re.compile(r"(?<=[.!?)\]])\n(?:[^\n.]{0,35}\n|#)|Key ?words|Trial registration")
"""An empty line, or one as short as a heading."""
_BETWEEN = re.compile(r"(?is)\b(?:between|among):?\s+(.{3,600}?\sand\s.{3,300}?)(?:[.;]\s|\n\n|\Z)")
_SIGNATURE = re.compile(
    r"(?:/s/|\b(?i:signed(?: by)?|by|signature|name):|(?m:^)Signed by)[ \t_]*(?:/s/ ?)?"
    r"(?!Title|Name|Date|By)([A-ZÀ-Þ][\w.'’-]+(?: (?!Title|Name|Date|By)[A-ZÀ-Þ][\w.'’-]*){1,3})"
)
_SIGNATURE_BLOCK = 700

Printed = tuple[Span, str]
"""Where the document says it, and the value."""
Fact = Callable[[Document], Printed | None]


def _authors(text: str, reference: Reference) -> Printed | None:
    names = (r"\W*".join(map(re.escape, re.findall(r"\w+", str(author)))) for author in reference.authors)
    pattern = "".join(rf"(?>.{{0,{_AROUND * bool(at)}}}?{name}\w*(?:,\d+)*)" for at, name in enumerate(names))
    byline = re.search(pattern, text[:_FIRST_PAGE], re.DOTALL)
    is_whole = reference.authors and not reference.more_authors
    return (byline.span(), ", ".join(map(str, reference.authors))) if byline and is_whole else None


def _on_its_line(text: str, value: object, beside: str = "") -> Printed | None:
    """`beside` is a pattern that the line must have too."""
    words = r"\s*".join(map(re.escape, str(value or "").split()))
    for found in re.finditer(words, text[:_FIRST_PAGE]) if words else ():
        start, end = text.rfind("\n", 0, found.start()) + 1, f"{text[:_FIRST_PAGE]}\n".find("\n", found.end())
        if re.search(beside, text[start:end]):
            return (start, end) if end - start < 3 * _AROUND else found.span(), str(value)
    return None


def _year(text: str, reference: Reference) -> Printed | None:
    signs = ("(?i)published|posted", re.escape(reference.venue or "©"), "©|Copyright")
    return next(filter(None, (_on_its_line(text, reference.year, sign) for sign in signs)), None)


def _conclusion(text: str, _: Reference) -> Printed | None:
    """The first is that of the abstract, where it has one."""
    if not (heading := re.search(_CONCLUSIONS, text)):
        return None
    start = heading.end()
    stop = _AFTER_A_CONCLUSION.search(text, start, start + _FIRST_PAGE)
    ends = [end for _, end in split_sentences(text, start, stop.start() if stop else start + _FIRST_PAGE)]
    return (
        ((start, max(ends[:1] + [end for end in ends if end < start + _A_CONCLUSION])), "") if ends else None
    )


def _parties(document: Document) -> Printed | None:
    opening = document.text[:_FIRST_PAGE]
    named = [re.search(r"\s+".join(map(re.escape, party.split())), opening) for party in document.parties]
    between = _BETWEEN.search(opening)
    if not between:
        spans = [found.span() for found in named if found]
        return ((min(spans)[0], max(spans)[1]), " and ".join(document.parties)) if len(spans) > 1 else None
    touched = [(a, b) for a, b in split_sentences(opening) if a < between.end(1) and between.start() < b]
    return (touched[0][0], touched[-1][1]), " and ".join(document.parties)


def _signers(document: Document) -> Printed | None:
    """The first block of signatures after the opening."""
    block: list[re.Match[str]] = []
    for found in _SIGNATURE.finditer(document.text, min(len(document.text) // 3, _FIRST_PAGE)):
        if block and found.start() - block[-1].end() > _SIGNATURE_BLOCK:
            break
        block.append(found)
    names = {found[1].lower(): found[1] for found in block}
    return ((block[0].start(), block[-1].end()), ", ".join(names.values())) if block else None


def _of_a_paper(read: Callable[[str, Reference], Printed | None]) -> Fact:
    return lambda document: read(document.text, document.reference) if document.reference else None


_FACTS: dict[str, Fact] = {
    r"\bparties\b|\bwho\b.*\bbetween\b": _parties,
    r"\bwho (?:\w+ )?(?:signed|executed)|\bsignator|\bsigners\b|\bsigned by\b": _signers,
    r"who (?:wrote|authored)|(?:written|authored) by|\bauthors\b|who\b.*\b(?:author|by\W*$)": _of_a_paper(
        _authors
    ),
    r"\bdoi\b": _of_a_paper(lambda text, reference: _on_its_line(text, reference.doi)),
    r"\b(?:journal|venue)\b|where\b.*\b(?:published|appear)": _of_a_paper(
        lambda text, r: _on_its_line(text, r.venue)
    ),
    r"\b(?:when|year)\b.*\b(?:published|come out|appear)|publication year|year of publication": _of_a_paper(
        _year
    ),
    r"\btitled?\b|\bcalled\b": _of_a_paper(lambda text, reference: _on_its_line(text, reference.title)),
    r"\bconclu(?:de|sion)|\bfind\W*$|bottom line|take-? ?away": _of_a_paper(_conclusion),
}
_FRAMING = re.compile(
    r"(?i)wrote|written|author\w*|doi|journal|venue|publi\w+|appear\w*|come|out|year|title\w?|called|full|et|al"
    r"|conclu\w+|find|bottom|line|take\S*|away|main|overall|list|names?|number|whats|parties|between|sign\w+|executed"
)


def fact_asked(question: str) -> Fact | None:
    """None unless the question asks nothing else."""
    words = words_of(question, DEFAULT)
    if not all(word.is_small or word.is_a(*KINDS) or _FRAMING.fullmatch(word.text) for word in words):
        return None
    return next((read for cue, read in _FACTS.items() if re.search(f"(?i){cue}", question)), None)
