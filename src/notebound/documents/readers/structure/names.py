"""The parties of an agreement, and the authors of a paper or a report."""

import re
from itertools import pairwise, takewhile

from notebound.documents.readers.structure.marks import letters

_COMPANY = (
    r"(?i:inc|llc|l\.l\.c|ltd|limited|l\.?l?\.?p|plc"
    r"|corp|corporation|co|company|gmbh|ag|[sn]\.a|[bn]\.v)\b\.?"
)
_WORD = r"(?:[^\W\d_a-z]|[a-z]{1,2}-?[A-Z]|\d+[A-Z])[\w&'’./-]*"
_NAME = rf"(?P<name>{_WORD}(?: (?:(?:of|of the|for|de|van|von|&) )?{_WORD})*(?P<company>,? {_COMPANY})*)"
_BETWEEN = re.compile(r"\b(?:between|among(?:st)?)\b:? (?:\(?\w\) |\d\. )?", re.IGNORECASE)
_FIRST = re.compile(rf"(?:the )?{_NAME}")
_NEXT = re.compile(
    rf"(?P<before>.)(?:,? (?:and|AND):? (?:\(\w\) )?|[;.] \(\d\) |(?<=\))[,;] )(?:the )?{_NAME}"
)
_DESCRIBED = re.compile(r",? (?:\(|an? |with |having |whose |of |located |residing )|\.?$")
_ENDS_IN_COMPANY = re.compile(rf" {_COMPANY}$")
_PREAMBLE_END = re.compile(
    r"WHEREAS|Whereas|RECITAL|BACKGROUND|NOW,? THEREFORE|(?:(?<=[a-z]{3})|(?<=[)_]))\. [A-Z\d]| 1\.1? [A-Z]"
)
_ROLES = re.compile(
    r"(?:The )?(?:Part(?:y|ies)|Company|Customer|You|Agreement|Effective Date|Exhibit .*)", re.I
)

_BYLINE = re.compile(r"^[*_]*(?:By|(?:Authors?|(?:Written|Prepared) by):?)[*_]* +(.{5,200})$", re.MULTILINE)
_SCHOLARLY = ("abstract", "doi", "arxiv", "university", "correspondence")
_AFFILIATION_MARKS = re.compile(
    r"(?<=[a-z])ID(?=\d|\b)|\([^()]*\)"
    r"|[\d*∗†‡§¶^✉⁎#]+|(?<=[ ,])[a-z](?=[ ,;]*+(?:[,;]|$))|\b(?:MD|PhD|MSc|MPH)\b"
)
_PERSON = re.compile(
    r"(?:[^\W\d_a-z][\w'’.-]* )(?:(?:[^\W\d_a-z][\w'’.-]*|de|del|da|van|von|der|la) ){0,3}[^\W\d_a-z][\w'’-]+"
)
_MOST_WORDS_BEFORE_A_NAME = 40
_INSTITUTION = re.compile(
    r"Universit|Institut|Department|College|School|Hospital|Cent(?:er|re)|Laborator|Research|Article|Division"
    r"|Abstract|Report|Journal|Access|Group|Google|Inc\b"
)
_MASTHEAD = re.compile(r"(?i)\d{4}|\b(?:journal|doi|article|preprint|open access|page \d)|[.,]$")
_TOP_LINES, _LINES_A_TITLE = 10, 3


def parties(opening: str) -> tuple[str, ...]:
    """The names after "between", each followed by what it is or what it will be called."""
    text = " ".join(opening.split())
    if not (between := _BETWEEN.search(text, 0, 2000)) or "WHEREAS" in text[: between.start()]:
        return ()
    end = _PREAMBLE_END.search(text, between.end())
    preamble = text[between.end() : end.start() if end else None][:1200]
    first = _FIRST.match(preamble)
    found = [first["name"]] if first else []
    for name in _NEXT.finditer(preamble):
        is_aside = preamble.count("(", 0, name.end()) > preamble.count(")", 0, name.end())
        follows_a_party = name["before"] in ')"”' or (first and name.start() < first.end())
        is_party = _ENDS_IN_COMPANY.search(name["name"]) or (
            follows_a_party and _DESCRIBED.match(preamble, name.end())
        )
        if is_party and not is_aside:
            found.append(name["name"])
    names = (name if _ENDS_IN_COMPANY.search(name) else name.rstrip(".") for name in found)
    named = tuple({letters(name): name for name in names if not _ROLES.fullmatch(name)}.values())
    return named if len(named) > 1 or any(" " in name for name in named) else ()


def authors(page: str, title: str) -> tuple[str, ...]:
    """The people in a byline, or in the lines below a paper's title."""
    if (byline := _BYLINE.search(page, 0, 1000)) and (people := _people(byline[1])):
        return people
    if title.count(" ") < 2 or not _is_scholarly(page.lower()):
        return ()
    ending = r"\s+".join(map(re.escape, title.split()[-3:])) + r"\n"
    for printed in re.finditer(ending, page):
        lines = [line for line in page[printed.end() :].split("\n") if line.strip()][:30]
        found: tuple[str, ...] = ()
        listed = ""
        for line in lines:
            if _INSTITUTION.search(line):
                if "," in listed or "," in line:
                    break
                continue
            # A name may be broken over two lines of a list. Without commas, a line is a name.
            listed += f" {line}" if "," in listed or line.startswith((",", "and ")) else f";{line}"
            found = _people(listed) or found
            if not found and listed.count(" ") > _MOST_WORDS_BEFORE_A_NAME:
                break
        if found:
            return found
    return ()


def above_the_byline(page: str) -> str:
    """The title of a paper that is set in one size: the few lines above its authors."""
    lines = [line for line in page.split("\n") if line.strip()][:_TOP_LINES]
    for at, (line, below) in enumerate(pairwise(lines)):
        people = _people(line)
        if at and (len(people) > 1 or (people and _INSTITUTION.search(below))):
            title = list(takewhile(lambda each: not _MASTHEAD.search(each), reversed(lines[:at])))
            return " ".join(reversed(title)) if len(title) <= _LINES_A_TITLE else ""
    return ""


def opens_with_a_person(text: str) -> bool:
    return bool((name := _PERSON.match(" ".join(text.split()))) and not _INSTITUTION.search(name[0]))


def _is_scholarly(page: str) -> bool:
    return any(word in page and re.search(rf"\b{word}\b", page) for word in _SCHOLARLY)


def _people(text: str) -> tuple[str, ...]:
    """Empty unless the text is nothing but people's names."""
    names = [
        " ".join(name.split()) for name in re.split(r"[,;·•&]|\band\b", _AFFILIATION_MARKS.sub(",", text))
    ]
    names = [name for name in names if name]
    return (
        tuple(names)
        if all(_PERSON.fullmatch(name) and not _INSTITUTION.search(name) for name in names)
        else ()
    )
