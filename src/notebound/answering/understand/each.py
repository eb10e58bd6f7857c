"""Questions for several documents: "Which of these leases…?", "For each report…", "Compare A and B on…"."""

import re
from collections.abc import Sequence

from msgspec import Struct

from notebound.answering.understand.names import Names
from notebound.answering.understand.references import KINDS
from notebound.answering.understand.scope import find_scope, is_encyclopaedia
from notebound.answering.understand.wording import Word, plainly, words_of
from notebound.documents.library import Clause, Library
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.periods import years_in

_OF = r"(?:one )?of (?:the|these|those|our|my) "
_WHICH = re.compile(rf"(?i)(?:which|do any|how many) (?P<of>{_OF})?(?P<rest>.+)")
_EACH = re.compile(rf"(?i)(?P<within>\b(?:for|in|of|under|from) )?\b(?:each|every) (?P<of>{_OF})?")
_COMPARE = re.compile(
    r"(?i)(?:compare|contrast|how do) (?P<names>.+?)(?: compare| differ)?:? "
    r"(?:on|regarding|in terms of|as to|with respect to|with regard to|by) (?P<topic>.+)"
)
_COMPARE_TOPIC = re.compile(
    r"(?i)(?:compare|contrast) (?P<topic>.+?) (?:in|of|across|between|for) (?P<names>.+)"
)
_AND = re.compile(r"(?i),? (?:and|with|to|versus|vs\.?|against) |, ")
_ANY_DOCUMENT = ("document", "doc", "file", "pdf")
_ANY_AGREEMENT = ("contract", "agreement")
_SINGULAR = {"are": "Is", "is": "Is", "were": "Was", "was": "Was", "do": "Does", "does": "Does"}
_MOST_DESCRIBING = 2
_MOST_OF_A_KIND = 10_000
_PASSAGES = 20
_FIRST_LINES = 200


class Each(Struct, frozen=True):
    question: str
    """As it is put to one document."""
    sources: list[str]
    rows: dict[str, list[str]] = {}
    """The documents of each name, where there are `columns`."""
    columns: dict[str, str] = {}
    """The question for each of several things to compare them on."""


def asked_of_each(library: Library, text: str, among: Sequence[str] = ()) -> Each | None:
    """None for an ordinary question, and where fewer than two documents are meant. English only."""
    text = plainly(text).rstrip("?.! ")
    for read in (_which, _each, _compare):
        if (each := read(library, text, among)) and len(each.sources) > 1:
            return each
    return None


def _which(library: Library, text: str, among: Sequence[str]) -> Each | None:
    if not (found := _WHICH.fullmatch(text)) or not (phrase := _documents(found["rest"])):
        return None
    noun, rest = phrase[-1], found["rest"][phrase[-1].end :].strip()
    verb, _, after = rest.partition(" ")
    following = words_of(rest, DEFAULT)[:2]
    if not following or not noun.text.lower().endswith("s"):
        return None
    # "Which reports must the supplier send?" asks what the documents say about reports.
    has_subject = following[0].is_a("auxiliaries") and verb not in ("has", "have", "are", "is", "were", "was")
    if not found["of"] and (has_subject or _is(noun, _ANY_DOCUMENT)):
        return None
    if following[0].is_a("auxiliaries") and verb not in ("has", "have"):
        question = f"{_SINGULAR.get(verb, verb.capitalize())} it {after}?"
    else:
        question = f"Does it {'have' if verb == 'has' else verb} {after}?"
    return Each(question, _of_the_kind(library, phrase, among, pointed_at=bool(found["of"])))


def _each(library: Library, text: str, among: Sequence[str]) -> Each | None:
    for found in _EACH.finditer(text):
        if not (phrase := _documents(text[found.end() :])):
            continue
        before, after = text[: found.start()].strip(), text[found.end() + phrase[-1].end :]
        if not before:
            question = plainly(after.lstrip(",:; "))
        else:
            question = f"{before}{after}" if found["within"] else f"{before} it{after}"
        question = re.sub(r"(?i)^(?:list|give|state|show|extract) (?=the )", "What is ", question.rstrip("?"))
        if any(
            not word.is_small and not word.is_a("holding", "overview") for word in words_of(question, DEFAULT)
        ):
            sources = _of_the_kind(library, phrase, among, pointed_at=bool(found["of"]) or not before)
            return Each(f"{question}?", sources)
    return None


def _compare(library: Library, text: str, among: Sequence[str]) -> Each | None:
    for pattern in (_COMPARE, _COMPARE_TOPIC):
        if not (found := pattern.fullmatch(text)) or is_encyclopaedia(library):
            continue
        named = {name: _named(library, name, among) for name in _AND.split(found["names"])}
        if all(named.values()):
            sources = list(dict.fromkeys(source for each in named.values() for source in each))
            topics = _topics(library, found["topic"], sources)
            if len(topics) == 1:
                return Each(_question_on(topics[0]), sources)
            rows = named if len(named) > 1 else {source: [source] for source in sources}
            return Each("", sources, rows, {topic: _question_on(topic) for topic in topics})
    return None


def _topics(library: Library, listed: str, sources: list[str]) -> list[str]:
    """What the documents join, as in "research and development", stays joined. A last year is for all."""
    topics: list[str] = []
    for part in re.split(r"[,;] (?:and )?", listed):
        first, *others = part.split(" and ")
        topics.append(first)
        for other in others:
            joined = " ".join([*topics[-1].split()[-1:], "and", *other.split()[:1]]).lower()
            passages = library.search(joined, _PASSAGES, sources=sources)
            is_one = any(joined in " ".join(each.text.lower().split()) for each in passages)
            topics.append(f"{topics.pop()} and {other}" if is_one else other)
    *earlier, last = [re.sub(r"(?i)^(?:the|their) ", "", topic) for topic in topics if topic.strip()] or [
        listed
    ]
    period = re.search(r" (?:in|for|during) (?:(?!in |for ).)+$", last)
    when = period[0] if period and years_in(period[0]) else ""
    return [*(topic if years_in(topic) else topic + when for topic in earlier), last]


def _question_on(topic: str) -> str:
    asks = any(
        word.is_a("which", "auxiliaries") or word.text == "whether" for word in words_of(topic, DEFAULT)
    )
    return f"{topic}?" if asks else f"What {'are' if re.search('[^siu]s$', topic) else 'is'} the {topic}?"


def _named(library: Library, name: str, among: Sequence[str]) -> list[str]:
    bare = re.sub(r"(?i)^(?:all )?(?:the|these|those|our|my|all) (?:two |three )?", "", name)
    if exact := [s for s in among or library.files() if f"/{s}".lower().endswith(f"/{bare.lower()}")]:
        return exact
    if (phrase := _documents(bare)) and phrase[-1].text.endswith("s") and len(phrase) == 1:
        return _of_the_kind(library, phrase, among, pointed_at=True)
    noun = "" if phrase else " document"
    if scope := find_scope(library, f"What is in the {bare}{noun}?", DEFAULT, among).sources:
        return list(scope)
    # In a comparison the words are a name, also where other documents mention it.
    names = Names(library, among or None)
    called = [names.called(word) for word in words_of(bare, DEFAULT) if not word.is_small]
    return sorted(set.intersection(*called)) if called else []


def _documents(text: str) -> list[Word]:
    """The words "supply contracts" at the start of a text, or none if it opens with no kind of document."""
    words = words_of(text, DEFAULT)[: _MOST_DESCRIBING + 1]
    for index, word in enumerate(words):
        if word.is_small:
            break
        if word.is_a(*KINDS) and word.text.lower() != "terms":
            return words[: index + 1]
    return []


def _of_the_kind(
    library: Library, phrase: list[Word], among: Sequence[str], *, pointed_at: bool
) -> list[str]:
    """Those that are called so, by name or in their first lines. "These leases" are all, if no two are."""
    names, noun = Names(library, among or None), phrase[-1]
    openings = library.search([Clause(noun.terms)], _MOST_OF_A_KIND, sources=among or None, openings=True)
    sources = {*names.called(noun), *(each.source for each in openings if _is_one(each.text, noun))}
    # A contract may call itself anything, and one that is left out is worse than a row too many.
    is_any = _is(noun, _ANY_DOCUMENT) or (_is(noun, _ANY_AGREEMENT) and (pointed_at or len(sources) > 1))
    if is_any or (pointed_at and len(sources) < 2):
        sources = set(names.files)
    for word in phrase[:-1]:
        narrowed = sources & names.called(word)
        sources = narrowed or (sources if word.text.islower() else set())
    return sorted(sources)


def _is_one(opening: str, noun: Word) -> bool:
    words = words_of(opening[:_FIRST_LINES], DEFAULT)
    return any(word.terms == noun.terms and not word.text.lower().endswith("s") for word in words)


def _is(noun: Word, names: tuple[str, ...]) -> bool:
    return noun.text.lower().removesuffix("s") in names
