"""DOIs and arXiv ids, and telling a paper's own from those that it cites."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/(?:[^\s\"“”|,]|,(?=\S)){1,300}")
_ARXIV_ID = r"(\d\d[01]\d\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?!\d)"
_ARXIV = re.compile(rf"(?i:arxiv)(?::? ?|\.|\.org/(?:abs|pdf)/){_ARXIV_ID}")
_ARXIV_STAMP = re.compile(rf"(?m)(?:^[\W_]{{0,80}}|(?=arXiv:\S+ +\[[\w.-]+\] +\d))arXiv: ?{_ARXIV_ID}")
_LABEL = re.compile(r"(?i)(?:\bdoi\b[:\s]*)?(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/\s*)?\Z")
_GOES_ON = re.compile(r"\n(?=[a-z\d])")
_PROSE = re.compile(r"\b[a-z]+ [a-z]+\b|\b(?:[Ss]ee|at|in|from|via)\W*\Z")
_CITES_ITSELF = re.compile(r"(?i)\bcit(?:ation:|e this|e as|e:)|how to cite")
_CITES_ANOTHER = re.compile(
    r"(?im)\bet al\b|^\W*\[?\d{1,3}[\].]? ?(?-i:[A-Z][\w-]+,? [A-Z]{1,2}\b|[A-Z]\. )|\(\d{4}\)\. "
    r"|\b(?:see|data(?:set)?|code|available|deposited|(?:correction|erratum|comment|reply) (?:to|on))\b"
)
_BLOCK = 400
"""Characters above a DOI that may be the citation to which it belongs."""


def doi_in(text: str) -> str:
    """The DOI in a field, which may be written as an address."""
    found = _DOI.search(unquote(text).replace("\\", "").replace("{", "").replace("}", ""))
    return _trimmed(found[0]) if found else ""


def arxiv_in(text: str) -> str:
    found = _ARXIV.search(text)
    return found[1] if found else ""


def own_arxiv(page: str) -> str:
    """From the stamp in the margin, or from a line that begins with the id."""
    ids = {found[1] for found in _ARXIV_STAMP.finditer(page) if _is_its_own(page, found.start(), "")}
    stamped = re.search(rf"arXiv:{_ARXIV_ID}v\d+ +\[[\w.-]+\] +\d", page)
    return stamped[1] if stamped else ids.pop() if len(ids) == 1 else ""


def own_doi(page: str, running: Iterable[str], family: str) -> str:
    """The one in its running heads, or else the only one that its first page sets apart from the text.

    `family` is the first author's name, by which a citation of the paper itself is known.
    """
    repeated = Counter(doi for line in running for _, doi in _printed(f"{line}\n\n"))
    found = [doi for doi, count in repeated.items() if count > 1] or [
        doi for start, doi in _printed(page) if _is_its_own(page, start, family)
    ]
    shortest = min(found, key=len, default="")
    # A figure's DOI is the paper's with an ending.
    return shortest if all(re.match(rf"(?i){re.escape(shortest)}(?:$|[./])", doi) for doi in found) else ""


def closing_doi(text: str, family: str) -> str:
    """Some journals end a paper with its DOI, just above "Cite this article as" and its first author."""
    ending = rf"^doi:(\S+)\s+Cite this article as: {re.escape(family)}\b"
    found = re.search(ending, text, re.MULTILINE) if family else None
    return doi_in(found[1]) if found else ""


def _printed(text: str) -> Iterator[tuple[int, str]]:
    """A DOI that may go on in the next line is left out, since a part of one is a wrong one."""
    for found in _DOI.finditer(text):
        is_cut = found[0][-1] in "-/_(" or (
            _GOES_ON.match(text, found.end()) and (found[0][-1] == "." or not re.search(r"/.*\d", found[0]))
        )
        if not is_cut:
            yield found.start(), _trimmed(found[0])


def _is_its_own(page: str, start: int, family: str) -> bool:
    above = _LABEL.sub("", page[max(start - _BLOCK, 0) : start])
    block, line = above.rpartition("\n\n")[2], above.rpartition("\n")[2]
    if _CITES_ITSELF.search(block) and family and family in block:
        return True
    if _PROSE.search(line) or (not line.strip() and re.search(r"\b(?:at|in|see|from|via):?\s*\Z", above)):
        return False
    near = "\n".join(block.split("\n")[-3:])
    return not _CITES_ANOTHER.search(near) or bool(family and family in near)


def _trimmed(doi: str) -> str:
    """Without the punctuation of the sentence around it."""
    while doi[-1] in ".;:'’*" or any(
        doi[-1] == b and doi.count(b) > doi.count(a) for a, b in ("()", "[]", "<>")
    ):
        doi = doi[:-1]
    return doi
