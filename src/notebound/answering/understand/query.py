"""A question as the later stages need it: the question itself, its terms, and what it wants."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal

from notebound.answering.understand.cues import find_cues
from notebound.answering.understand.glossary import SAME, StandIn, find_stand_ins
from notebound.answering.understand.request import Request
from notebound.answering.understand.terms import Terms, rarity
from notebound.answering.understand.wording import ASKING, Word, language_of, plainly, words_of
from notebound.documents.library import Document, Library, Passage
from notebound.documents.text.languages import DEFAULT, detect_language
from notebound.documents.text.passages import split_passages
from notebound.documents.text.periods import quarters_in, years_in
from notebound.documents.text.sentences import split_sentences
from notebound.documents.text.terms import analyse, stop_terms

Wanted = Literal["figure", "time", "name", "verdict", "account", "clauses", ""]
"""A verdict is a yes or a no, and an account says how or why. Clauses are all that is said on a topic."""

_SAYS_ABOUT = re.compile(
    r"(?i)^what (?:does|do|is|did)\b.{0,80}?\b(?:say|said|state|provide) (?:about|on|regarding|of) (.+?)\W*$"
)
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?!(?i:FY\d*|[QH]\d|\d+(?:[a-z]{1,3}|-\D+))$).+")
_OPENERS = (*ASKING, "auxiliaries")
_MOST_KEYWORDS = 6
_OPENING_WORDS = 8
_LONGEST_QUESTION = 300
_USUAL_WORDS = 12
_MOST_DEFINING = 4


class Query:
    def __init__(
        self, request: Request, rarity: Callable[[str], float], stand_ins: Sequence[StandIn] = ()
    ) -> None:
        self.request, self.language, self.stand_ins = request, request.language, stand_ins
        topic = _SAYS_ABOUT.match(request.topic)
        self.text = topic[1] if topic else request.topic
        """With the asker's situation, and without the names of the documents."""
        self.question = asking_part(self.text)
        self.terms = Terms(self.text, self.question, self.language, rarity, stand_ins)
        self.wanted: Wanted = "clauses" if topic else _wanted(self.question, self.language)
        self.years, self.quarters = years_in(self.question), quarters_in(self.question)
        self.codes = [word.text for word in words_of(self.question, DEFAULT) if _CODE.fullmatch(word.text)]
        """Such as part numbers, for which nothing but the very same will do."""
        self.names = [word for word in self.terms.words if _is_a_name(word, self.question, stand_ins)]
        """No other word can stand in for one."""
        self.length = min(2, max(0, len(self.text.split()) / _USUAL_WORDS - 1))
        """0 for a question of the usual length, and at most 2."""

    @property
    def is_open(self) -> bool:
        """Whether it takes sentences to answer it, and no few words will do."""
        return self.wanted in ("verdict", "account", "clauses")

    @cached_property
    def spelt_out(self) -> str:
        """The text, followed by what its abbreviations and slips of typing stand for."""
        same = {each.word: each.text for each in reversed(self.stand_ins) if each.likeness == SAME}
        return " ".join([self.text, *same.values()])

    def put_to(self, passage: str, *, with_names: bool = False) -> str:
        """The question for a small model, in the passage's own words where it has stand-ins for ours."""
        question, spaced = self.question, self.terms.spaced(passage)
        if with_names and self.wanted != "clauses":
            question = asking_part(self.request.text)
        for each in sorted(self.stand_ins, key=lambda each: (-each.likeness, -len(each.word.terms))):
            if f" {' '.join(each.terms)} " in spaced and f" {' '.join(each.word.terms)} " not in spaced:
                question = re.sub(rf"\b{re.escape(each.word.text)}\b", each.text.replace("\\", ""), question)
        terms = analyse(question, DEFAULT)
        if len(terms) <= _MOST_KEYWORDS and not any(find_cues(terms, DEFAULT, role) for role in _OPENERS):
            question = f"What is the {question.removeprefix('the ')}"
        return question[:_LONGEST_QUESTION].rstrip("?.") + "?"


def query_of(library: Library, request: Request) -> Query:
    few = request.within if len(request.within) <= _MOST_DEFINING else ()
    defining = [library.document(source).text for source in few]
    passages = library.passage_count()
    return Query(
        request,
        cache(lambda term: rarity(library.frequency(term), passages)),
        find_stand_ins(library, request.topic, request.language, defining),
    )


def query_of_page(text: str, source: str, document: Document) -> tuple[Query, list[Passage]]:
    """For a document that is in no index, with its passages."""
    passages = list(split_passages(source, document, detect_language(document.text)))
    language = language_of(text, [passage.language for passage in passages[:1]])
    counts = Counter(term for passage in passages for term in set(analyse(passage.text, language)))
    request = Request(plainly(text), plainly(text), language)
    return Query(request, lambda term: rarity(counts[term], len(passages))), passages


def _is_a_name(word: Word, question: str, stand_ins: Sequence[StandIn]) -> bool:
    is_inside = re.search(rf"[a-z,] {re.escape(word.text)}\b", question) and word.language == DEFAULT
    is_explained = any(each.word.start <= word.start < each.word.end for each in stand_ins)
    return (
        bool(is_inside)
        and word.text.istitle()
        and word.text.isalpha()
        and not (is_explained or word.is_a("months"))
    )


def asking_part(text: str) -> str:
    """The sentences that ask, after any that tell the asker's situation, unless they lean on those."""
    sentences = [text[start:end] for start, end in split_sentences(text)]
    asking = " ".join(each for each in sentences if each.endswith(("?", "？", "؟")))
    telling = set(analyse(asking, DEFAULT)) - stop_terms(DEFAULT)
    return asking if len(telling) > 2 else text[-_LONGEST_QUESTION:]


def _wanted(question: str, language: str) -> Wanted:
    """ "What is the rent?" wants a figure as much as "How much is it?" does."""
    terms, words = analyse(question, language), words_of(question, language)
    asking = [(cue.start, -len(cue), role) for role in ASKING for cue in find_cues(terms, language, role)]
    is_yes_or_no = bool(words) and words[0].is_a("auxiliaries")
    match min(asking)[2] if asking else "":
        case "number":
            return "figure"
        case "which" if "what %" in question.lower():
            return "figure"
        case _ if is_yes_or_no:
            return "verdict"
        case "time":
            return "time"
        case "person" | "place":
            return "name"
        case "reason":
            return "account"
        case "which" if any(a.is_a("manner") and b.is_small for a, b in pairwise(words)):
            return "account"
        case "which" | "" if not any(word.text.lower() in ("which", "how") for word in words[:2]):
            for word in words[:_OPENING_WORDS]:
                if word.is_a("quantities", "dates"):
                    return "time" if word.is_a("dates") else "figure"
    return ""
