"""A work's identifiers, however people write them. Ours are written `kind:value`, as in `doi:10.1000/x`."""

import re
from urllib.parse import quote, unquote

from notebound.outside.web.mentions import trimmed

Ids = dict[str, str]
"""Each value by its kind."""

_ARXIV = r"\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,10}(?:\.[a-z]{2})?/\d{7}"
_SITE = r"(?:https?://)?(?:www\.|dx\.|export\.)?"
_KINDS = {
    "doi": (rf"(?:doi:? ?|{_SITE}doi\.org/)?", r"10\.\d{4,9}/[^\s\"“”]{1,200}", ""),
    "arxiv": (rf"arxiv:? ?|{_SITE}arxiv\.org/(?:abs|pdf|html)/", _ARXIV, r"(?:v\d+)?(?:\.pdf)?\b"),
    "pmid": (rf"pmid:? ?|{_SITE}pubmed\.ncbi\.nlm\.nih\.gov/", r"\d{1,9}", r"\b/?"),
    "pmcid": (r"(?:pmcid:? ?|https?://\S{1,60}/)?", r"PMC\d{4,9}", r"\b/?"),
    "europepmc": (rf"europepmc:|{_SITE}europepmc\.org/article/", r"[a-z]{3}/\w{1,30}", r"\b"),
    "openalex": (rf"openalex:|{_SITE}openalex\.org/", r"W\d{1,12}", r"\b"),
    "s2": (rf"s2:|{_SITE}semanticscholar\.org/paper/(?:[^/\s]+/)?", r"[0-9a-f]{40}", r"\b"),
}
"""What stands before a value, the value, and what may follow it. The best name for a work comes first."""
_WRITTEN = re.compile(
    "|".join(rf"\b(?:{before})(?P<{kind}>{value}){after}" for kind, (before, value, after) in _KINDS.items()),
    re.IGNORECASE,
)
_PAGES = {
    "doi": "https://doi.org/",
    "arxiv": "https://arxiv.org/abs/",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
    "pmcid": "https://europepmc.org/article/PMC/",
    "europepmc": "https://europepmc.org/article/",
    "openalex": "https://openalex.org/",
    "s2": "https://www.semanticscholar.org/paper/",
}
_ARXIVS_OWN_DOI = "10.48550/arxiv."


def known(**values: str | None) -> Ids:
    """The values that are well formed, in one spelling. A service may give one as a URL."""
    ids: Ids = {}
    for kind, value in values.items():
        written = (value or "").strip()
        if found := _WRITTEN.fullmatch(written) or _WRITTEN.fullmatch(f"{kind}:{written}"):
            ids = _ids(str(found.lastgroup), found[str(found.lastgroup)]) | ids
    return ids


def names_in(text: str) -> list[str]:
    """The works that running text names, without the punctuation of the sentence around them."""
    if re.fullmatch(rf"(?:{_ARXIV})(?:v\d+)?", text.strip()):
        text = f"arxiv:{text.strip()}"
    found = (
        (str(match.lastgroup), match[str(match.lastgroup)]) for match in _WRITTEN.finditer(unquote(text))
    )
    return list(dict.fromkeys(names(_ids(kind, trimmed(value)))[0] for kind, value in found))


def without_names(text: str, instead: str) -> str:
    return _WRITTEN.sub(lambda found: instead + found[0].removeprefix(trimmed(found[0])), text)


def names(ids: Ids) -> list[str]:
    return [f"{kind}:{ids[kind]}" for kind in _KINDS if kind in ids]


def ids_of(name: str) -> Ids:
    kind, _, value = name.partition(":")
    return {kind: value}


def page_of(name: str) -> str:
    """Where a person finds the work. It is shown, and never fetched."""
    kind, _, value = name.partition(":")
    return _PAGES[kind] + quote(value)


def in_a_path(value: str) -> str:
    """A DOI may hold any character, and "/../" in one must not lead to another route."""
    return quote(value, safe=":/").replace("/.", "%2F.")


def arxivs_own_doi(arxiv: str) -> str:
    return _ARXIVS_OWN_DOI + arxiv


def _ids(kind: str, value: str) -> Ids:
    value = value.lower()
    if value.startswith(_ARXIVS_OWN_DOI):
        kind, value = "arxiv", value.removeprefix(_ARXIVS_OWN_DOI)
    if kind == "arxiv":
        value = re.sub(r"\.[a-z]{2}/", "/", value)  # A subject class is no part of an old id.
    return {kind: value.upper() if kind in ("pmcid", "europepmc", "openalex") else value}
