"""Which documents amend an agreement, and which of their paragraphs change a clause of it."""

import re
from collections.abc import Iterator, Sequence

from notebound.documents.library import Clause, Document, Library
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.passages import split_passages
from notebound.documents.text.quantities import WORDS
from notebound.documents.text.sentences import Span
from notebound.documents.text.terms import analyse, stop_terms

_KINDS = ("amendment", "addendum", "variation", "side letter", "change order", "modification", "rider")
_AMENDS = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(_KINDS)})(?![a-z])")
_CHANGES = re.compile(
    r"(?i)\b(?:amend|replac|delet|substitut|modif|supersed|vari(?:ed|es)|revis|restat|increas|reduc|extend|chang"
    r"|insert|struck|waive|instead|no longer|notwithstanding|shall (?:now )?(?:read|be)|is now|will be)"
)
_UNCHANGED = re.compile(r"(?i)\b(?:all other|except as|save as|remains? (?:unchanged|in (?:full )?force))")
_REFERENCE = re.compile(
    r"(?i)(?:\b(?:clause|section|article|paragraph)s?|§) ?"
    r"(\d+(?:\.\d+)*(?:\(\w+\))?(?:(?:,| and) \d+(?:\.\d+)*)*)"
)
_OWN_NUMBER = re.compile(r"(?i)(?:(?:clause|section|article|§) ?)?(\d+(?:\.\d+)*)")
_PARAGRAPH = re.compile(r"(?s)\S.*?(?:(?<![:\s])\s*?\n(?=\n|\(?\d+[.)] )|\Z)")
_QUOTED = re.compile(r'["“]([^"“”]{2,200})["”]')
_NUMBERED = re.compile(
    rf"(?i){_AMENDS.pattern[4:]}[ #-]*(?:no\.? ?|number )?(?P<digits>\d{{1,2}})\b"
    rf"|\b(?P<word>{'|'.join(WORDS)}) {_AMENDS.pattern[4:]}"
)
_ANY_KIND = "agreement contract"
_LEGAL_FORMS = "Ltd Limited Inc Incorporated LLC LLP plc GmbH Corp Corporation Company Co"
_FIRST_LINE, _OPENING = 150, 2500
_MOST = 40
_A_HEADING = 5
"""Words."""
_LONGEST = 900


def is_amendment(source: str, document: Document) -> bool:
    """By its name or its heading. An agreement that is "amended and restated" is a version instead."""
    first = document.text[:_FIRST_LINE].partition("\n")[0]
    labels = source.rpartition("/")[2].replace("_", " "), document.title, "" if first.endswith(".") else first
    return not (document.entries or document.reference) and any(map(_AMENDS.search, labels))


def amendments_of(library: Library, source: str, among: Sequence[str] | None) -> list[str]:
    clauses = [Clause(tuple(analyse(kind, DEFAULT)), field) for kind in _KINDS for field in ("title", "name")]
    document = library.document(source)
    likely = library.search(clauses, library.passage_count(), sources=among, openings=True)
    if len(likely) > _MOST:
        words = " ".join([document.title, *document.parties, source])
        likely = library.search(words, _MOST, sources=[each.source for each in likely], openings=True)
    return [each.source for each in likely if amends(library, each.source, source)]


def amended_by(library: Library, amendment: str, among: Sequence[str] | None) -> list[str]:
    opening = library.document(amendment).text[: _OPENING // 5]
    likely = library.search(f"{amendment} {opening}", _MOST // 4, sources=among, openings=True)
    return [each.source for each in likely if amends(library, amendment, each.source)]


def amends(library: Library, amendment: str, source: str) -> bool:
    """It names the document and its parties. Where neither has parties, their folders or names must agree."""
    changing, document = library.document(amendment), library.document(source)
    if not is_amendment(amendment, changing) or is_amendment(source, document) or document.entries:
        return False
    opening = f"{amendment.replace('_', ' ')} {changing.text[:_OPENING]}"
    title, name = (_telling(each) for each in (document.title, source.rpartition("/")[2].rpartition(".")[0]))
    said, kinds = set(analyse(opening, DEFAULT)), _telling(_ANY_KIND)
    named = [_telling(party) - _telling(_LEGAL_FORMS) <= said for party in document.parties[:2]]
    if not any(each and (each - kinds or each) <= said for each in (title, name)):
        return len(named) > 1 and all(named) and not said.isdisjoint(kinds)
    if named and (changing.parties or re.search(r"(?i)\bbetween\b", opening)):
        return all(named)
    is_beside_it = amendment.startswith(source[: source.rfind("/") + 1])
    return (
        (bool(named) and all(named))
        or name <= said
        or (is_beside_it and not _is_anothers(amendment, source, document))
    )


def changes_to(amendment: Document, document: Document, span: Span) -> Iterator[Span]:
    """The paragraphs that cite the clause at `span`, name its heading, or quote its words."""
    section = document.place(span[0]).section
    number = _OWN_NUMBER.match(section)
    heading = _telling(section[number.end() :] if number else section * (section != document.title))
    said = " ".join(document.text[slice(*span)].split())
    for start, end in paragraphs(amendment):
        text = " ".join(amendment.text[start:end].split())
        told = (
            f"{amendment.place(start).section * (amendment.place(start).section != amendment.title)} {text}"
        )
        cited = cited_clauses(text)
        if number and cited:
            is_meant = any(
                f"{one}.".startswith(f"{other}.")
                for c in cited
                for one, other in ((c, number[1]), (number[1], c))
            )
        else:
            quotes = (words for words in _QUOTED.findall(text) if not words.istitle())
            is_meant = bool(heading and heading <= _telling(told)) or any(words in said for words in quotes)
        if is_meant and _CHANGES.search(text):
            yield start, end


def clause_changed(amendment: Document, span: Span, source: str, document: Document) -> Span | None:
    """The passage of the agreement that the amendment's words at `span` change."""
    for passage in split_passages(source, document, DEFAULT):
        starts = [c.start for c in document.clauses if passage.start < c.start < passage.end]
        for clause in zip([passage.start, *starts], [*starts, passage.end], strict=True):
            is_prose = len(document.text[slice(*clause)].split()) > _A_HEADING
            if is_prose and any(
                a < span[1] and span[0] < b for a, b in changes_to(amendment, document, clause)
            ):
                return clause[0], clause[0] + len(document.text[slice(*clause)][:_LONGEST].rstrip())
    return None


def paragraphs(amendment: Document) -> Iterator[Span]:
    """Those that may change something. One that ends in a colon takes the new wording with it."""
    for found in _PARAGRAPH.finditer(amendment.text):
        text = found[0][:_LONGEST].rstrip()
        is_a_title = found.start() == 0 and not text.endswith(".")
        if not (is_a_title or (_UNCHANGED.search(text) and not cited_clauses(text))):
            yield found.start(), found.start() + len(text)


def cited_clauses(text: str) -> list[str]:
    return [
        number
        for listed in _REFERENCE.findall(text)
        for number in re.findall(r"(?<!\()\b\d+(?:\.\d+)*", listed)
    ]


def _is_anothers(amendment: str, source: str, document: Document) -> bool:
    """ "Birch lease amendment" is not of "Alder lease", though it too speaks of "the Lease"."""
    name = _telling(_AMENDS.sub("", amendment.rpartition("/")[2].rpartition(".")[0].replace("_", " ")))
    known = _telling(f"{source} {document.text[:_OPENING]} no first second third signed final draft")
    return not name <= known


def _telling(text: str) -> set[str]:
    return {term for term in analyse(text.replace("_", " "), DEFAULT) if not term.isdigit()} - stop_terms(
        DEFAULT
    )


def is_operative(paragraph: str) -> bool:
    """Whether it changes or binds, as the lines that name the parties and the date do not."""
    binds = _CHANGES.search(_AMENDS.sub("", paragraph)) or re.search(
        r"\b(?:shall|must|may|will)\b", paragraph
    )
    return bool(binds) and not re.match(r"(?i)\W*(?:this \w+|whereas)", paragraph)


def number_of(source: str, amendment: Document) -> int:
    """Of "Amendment No. 2" or "Second Amendment". 0 if it has none."""
    for label in (amendment.title, source.rpartition("/")[2].replace("_", " ")):
        if found := _NUMBERED.search(label):
            return int(found["digits"]) if found["digits"] else WORDS[found["word"].lower()]
    return 0
