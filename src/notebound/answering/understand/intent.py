"""Tells a question about something in the documents from a greeting, or from one about them as a whole."""

import re
from collections.abc import Sequence
from typing import Literal

from notebound.answering.understand import references
from notebound.answering.understand.cues import find_cues
from notebound.answering.understand.request import understand
from notebound.answering.understand.wording import ASKING, plainly
from notebound.documents.library.library import Library
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.terms import analyse, stop_terms

Intent = Literal["question", "greeting", "listing", "survey", "summary", "every"]

_FEW_FILES = 50
_MOST_SUMMARISED = 2
_GREETING = re.compile(
    r"(?i)(?:(?:hi|hello|hey|hiya|hallo|hola|bonjour|good (?:morning|afternoon|evening)|thanks|thank you)"
    r"(?: there| notebound)?|help|what can you do|who are you|how does this work)\W*"
)
_FILES = r"(?:documents|docs|files|sources)"
_LISTING = re.compile(
    rf"(?i)(?:(?:what|which|how many) {_FILES} (?:do you have|have you got|can you (?:see|read)"
    rf"|are (?:there|here|available)|are(?= in))|(?:list|show)(?: me)?(?: all)?(?: the| your| my)? {_FILES})"
    r"(?: here| in (?:here|the folder|this folder))?\W*"
)


def intent_of(
    library: Library, text: str, among: Sequence[str] = (), earlier: Sequence[str] = ()
) -> tuple[Intent, tuple[str, ...]]:
    """With the documents to summarise, if that is wanted."""
    if _GREETING.fullmatch(text.strip()):
        return "greeting", ()
    if _LISTING.fullmatch(text.strip()):
        return "listing", ()
    if not any(_speaks_of_the_whole(text, language) for language in {*library.languages(), DEFAULT}):
        return "question", ()
    request = understand(library, text, earlier, among)
    named = request.among if request.carried else request.within
    if 0 < len(named) <= _MOST_SUMMARISED and asks_for_survey(
        library, re.sub(r"(?i)\b(?:it|they)\b", "the document", request.topic)
    ):
        return "summary", named
    return "survey" if asks_for_survey(library, plainly(text)) or asks_for_survey(
        library, text
    ) else "question", ()


def _speaks_of_the_whole(text: str, language: str) -> bool:
    terms = analyse(text, language)
    return any(find_cues(terms, language, role) for role in ("overview", "holding", "folder"))


def asks_for_survey(library: Library, question: str) -> bool:
    """True for "What do the lease documents say?", but not for "What do they say about parking?"."""
    return any(_is_general(library, question, language) for language in {*library.languages(), DEFAULT})


def _is_general(library: Library, question: str, language: str) -> bool:
    terms, stop = analyse(question, language), stop_terms(language)
    folder, overview, holding = (
        find_cues(terms, language, role) for role in ("folder", "overview", "holding")
    )
    folder += [cue for kind in references.KINDS for cue in find_cues(terms, language, kind)]
    folder += _called_otherwise(question, terms, language) if overview or holding else []
    framing = {
        index
        for cue in (*folder, *overview, *holding, *find_cues(terms, language, "asking"))
        for index in cue
    }
    framing |= {
        i
        for i in range(1, len(terms) - 1)
        if terms[i] == terms[i - 1] + terms[i + 1] and {i - 1, i + 1} <= framing
    }
    subject = [index for index, term in enumerate(terms) if index not in framing and term not in stop]

    def qualifies_folder(index: int) -> bool:
        return any(0 < cue.start - index <= 2 for cue in folder)

    specific = any(find_cues(terms, language, role) for role in (*ASKING[:-1], "manner"))
    any_file = any(qualifies_folder(cue.start) for cue in find_cues(terms, language, "indefinite"))
    keywords = bool(stop) and stop.isdisjoint(terms)
    if not overview and (not folder or specific or any_file or keywords):
        return False
    if subject and not (overview or holding):
        return False
    return all(qualifies_folder(index) and not _singles_out(library, terms[index]) for index in subject)


def _called_otherwise(question: str, terms: list[str], language: str) -> list[range]:
    """In "summarise these leaflets" the last word means the documents, whatever it is."""
    found = re.search(
        r"(?i)\b(?:these|those|all (?:the|my|our)) (?:\w+ )?(\w+s)(?: say| about| cover)?\W*$", question
    )
    noun = analyse(found[1], language) if found else []
    return [range(index, index + 1) for index, term in enumerate(terms) if [term] == noun]


def _singles_out(library: Library, term: str) -> bool:
    """Whether a word such as "log" in "the log files" picks a few documents from too many to survey."""
    return len(library.files()) > _FEW_FILES and 0 < library.frequency(term) < library.passage_count() / 10
