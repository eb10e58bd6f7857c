"""Answers what a paper's first page and its conclusions say of the paper itself: "Who wrote it?".

Searching goes wrong here, since a byline has no word of the question and "wrote the paper" stands elsewhere.
"""

import re
from collections.abc import Callable, Sequence

from notebound.answering.evidence import Evidence, Findings
from notebound.answering.request.references import KINDS
from notebound.answering.request.understanding import Request
from notebound.answering.summary import summarise
from notebound.answering.wording import words_of
from notebound.documents.library import Library
from notebound.documents.text.document import Document
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.reference import Reference
from notebound.documents.text.sentences import Span, split_sentences
from notebound.errors import Unreadable

_FIRST_PAGE = 8000
_AROUND = 120
_A_CONCLUSION = 500
_CONCLUSIONS = (
    r"(?m)(?:^[#*_ ]*(?:\d\.? )?|(?<=\. ))(?:Conclusions?|CONCLUSIONS?|Concluding [Rr]emarks)[*_]*[:.\n]\W*"
    r"|(?=In conclusion,|To conclude,|We conclude )"
)
_AFTER_A_CONCLUSION = re.compile(r"(?<=[.!?)\]])\n(?:[^\n.]{0,35}\n|#)|Key ?words|Trial registration")
"""An empty line, or one as short as a heading."""
_OUTCOME = re.compile("(?i)results|discussion")

Printed = tuple[Span, str]
"""Where the paper says it, and the value."""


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


_FACTS: dict[str, Callable[[str, Reference], Printed | None]] = {
    r"who (?:wrote|authored)|(?:written|authored) by|\bauthors\b|who\b.*\b(?:author|by\W*$)": _authors,
    r"\bdoi\b": lambda text, reference: _on_its_line(text, reference.doi),
    r"\b(?:journal|venue)\b|where\b.*\b(?:published|appear)": lambda text, r: _on_its_line(text, r.venue),
    r"\b(?:when|year)\b.*\b(?:published|come out|appear)|publication year|year of publication": _year,
    r"\btitled?\b|\bcalled\b": lambda text, reference: _on_its_line(text, reference.title),
    r"\bconclu(?:de|sion)|\bfind\W*$|bottom line|take-? ?away": _conclusion,
}
_FRAMING = re.compile(
    r"(?i)wrote|written|author\w*|doi|journal|venue|publi\w+|appear\w*|come|out|year|title\w?|called|full"
    r"|conclu\w+|find|bottom|line|take\S*|away|main|overall|list|names?|number|whats"
)


def own_fact(library: Library, request: Request, sources: Sequence[str]) -> Findings | None:
    """None unless the question means one paper, and asks nothing else of it."""
    read = next((read for cue, read in _FACTS.items() if re.search(f"(?i){cue}", request.topic)), None)
    scope = request.scope or tuple(sources or library.files()) if read else ()
    if not read or len(scope) != 1:
        return None
    try:
        document = library.document(scope[0])
    except Unreadable:
        return None
    if not (document.reference and _asks_nothing_else(request.topic, document.reference)):
        return None
    if printed := read(document.text, document.reference):
        return _as_findings(scope[0], document, *printed)
    if read is _conclusion:
        summary = sorted(
            summarise(library, scope[0]), key=lambda each: not _OUTCOME.search(each.place.section)
        )
        return Findings(tuple(summary), True, (), scope=scope) if summary else None
    return None


def _asks_nothing_else(topic: str, reference: Reference) -> bool:
    named = re.findall(r"\w+", f"{reference.label} et al")
    return all(
        word.is_small or word.is_a(*KINDS) or _FRAMING.fullmatch(word.text) or word.text in named
        for word in words_of(topic, DEFAULT)
    )


def _as_findings(source: str, document: Document, span: Span, value: str) -> Findings:
    quote = Evidence(source, document.text[slice(*span)], document.place(span[0]), True)
    value *= value in " ".join(quote.quote.split())
    return Findings((quote,), True, (), sure=True, value=value, scope=(source,))
