"""What a question wants of the literature: an answer, a list of papers, or a paper's citations."""

import re
from typing import Literal

from msgspec import Struct

from notebound.outside.scholar.identifiers import names_in, without_names
from notebound.session.attachments import MENTION

_WORKS = r"(?:papers?|articles?|stud(?:y|ies)|works?|publications?|preprints?|literature|research)"
_SOME = r"(?:(?:me|for|the|some|any|a few|recent|other|later|key|all|scholarly|scientific|published) )*"
_LIST = r"(?:please )?(?:find|list|show|give|search|look for|look up)"
_CITED_BY = re.compile(
    rf"(?i)(?:who|(?:what|which|how many|{_LIST}) {_SOME}{_WORKS}(?: that| which)?|what)(?: has| have)? "
    r"(?:cites?|cited|citing) (?P<paper>.+)"
)
_REFERENCES = re.compile(
    rf"(?i)(?:what|which|who|whom)(?: {_WORKS})? (?:does|do|did) (?P<paper>.+) cite"
    rf"|(?:what are|{_LIST}) (?:me )?(?:the )?references (?:of|in) (?P<work>.+)"
)
_PAPERS = re.compile(
    rf"(?i)(?:(?:{_LIST}|are there|is there) {_SOME}{_WORKS}"
    rf"|(?:what|which) {_SOME}{_WORKS} (?:are there|is there|exist))"
    r" (?:on|about|for|into|regarding) (?P<subject>.+)"
)
_THE_LITERATURE = r"the (?:\w+ )?literature"
_POINTER = re.compile(
    rf"(?i)\bwhat (?:does {_THE_LITERATURE} say|is known in {_THE_LITERATURE}) (?:about|on)\b"
    rf"|,? ?\b(?:according to|in|from|search) {_THE_LITERATURE}\b[,:]?(?! review)"
)
_NAMED = "this paper"


class Request(Struct, frozen=True):
    wants: Literal["answer", "papers", "cited_by", "references"]
    subject: str
    """The question without what only points at the literature, or else the topic or the paper to list for."""
    names: list[str]
    """The identifiers in it."""
    is_explicit: bool
    """Whether it asks for the literature, and not for the user's documents."""


def request_of(task: str) -> Request:
    question = " ".join(task.partition(MENTION)[0].split())
    names, bare = names_in(question), question.rstrip("?.! ")
    if asked := _CITED_BY.fullmatch(bare):
        return Request("cited_by", asked["paper"], names, bool(names))
    if asked := _REFERENCES.fullmatch(bare):
        return Request("references", asked["paper"] or asked["work"], names, bool(names))
    if not names and (asked := _PAPERS.fullmatch(bare)):
        return Request("papers", asked["subject"], names, True)
    subject = _POINTER.sub("", question).strip(" ,")
    if names:
        subject = without_names(subject, _NAMED)
        subject = f"Summarise {_NAMED}" if subject.rstrip("?.") == _NAMED else subject
    return Request("answer", subject, names, bool(names) or subject != question)
