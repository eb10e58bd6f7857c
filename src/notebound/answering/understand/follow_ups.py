"""Turns a follow-up into a question that stands alone."""

import re
from itertools import takewhile

from notebound.answering.understand.wording import ASKING, Word, joined, words_of
from notebound.documents.text.periods import years_in
from notebound.documents.text.sentences import split_sentences

_GOES_ON = re.compile(
    r"(?i)^(?:(?:and|ok|okay|so|but|now)\b,? )*(?:what|how) about |^(?:and|same for|also)\b,? "
)
_ANOTHER_YEAR = re.compile(
    r"(?:in |for )?(?:(?:a|the|one) year (?:before|earlier|after|later)(?: that)?"
    r"|(?:the )?(?:previous|prior|next|following) year)"
)
_OWNING = ("his", "her", "their")
_MOST_IN_A_FRAGMENT = 4
_MOST_IN_A_TOPIC = 4


def fragment_of(text: str, language: str) -> str | None:
    """What is new in "and in 2019?" or "what about part-timers?". None for a whole question."""
    rest = _GOES_ON.sub("", text)
    words = words_of(rest, language)
    if not words or words[0].is_a(*ASKING, "auxiliaries"):
        return None
    is_bare = len(words) <= _MOST_IN_A_FRAGMENT and (words[0].is_a("prepositions") or words[0].text.isdigit())
    return rest.rstrip("?.! ") if rest != text or is_bare else None


def completed(fragment: str, before: str, language: str) -> str:
    """The question before, with the new year, figure or circumstance in the old one's place."""
    before = before.rstrip("?.! ")
    if (years := years_in(before)) and (shift := _ANOTHER_YEAR.fullmatch(fragment)):
        fragment = str(max(years) + (1 if re.search("later|after|next|following", shift[0]) else -1))
    words, earlier = words_of(fragment, language), words_of(before, language)
    telling = [word for word in words if not word.is_small and not word.is_a("prepositions", "periods")]
    if len(telling) == 1 and years_in(telling[0].text):
        old = [word for word in earlier if years_in(word.text)]
        return _swapped(before, old[-1], telling[0]) if old else f"{before} in {telling[0].text}?"
    if len(telling) == 1 and telling[0].text[0].isdigit():
        old = [word for word in earlier if word.text[0].isdigit() and not years_in(word.text)]
        if old:
            return _swapped(before, old[-1], telling[0])
    if words[0].is_a("pointing"):  # "And the deposit?" asks about another thing.
        articles = [index for index, word in enumerate(earlier) if word.is_a("pointing")]
        if not articles:
            return f"What is {fragment}?"
        old = [earlier[articles[0]], *takewhile(lambda word: not word.is_small, earlier[articles[0] + 1 :])]
        return _swapped(before, joined(old), joined(words))
    names = [
        word
        for word in earlier[1:]
        if word.text.istitle() or word.text[1:] not in (word.text[1:].lower(), word.text[1:].upper())
    ]
    names = [word for word in names if not word.is_small]
    if len(names) == 1 and telling and (telling[0].text[0].isupper() or not words[0].is_a("prepositions")):
        return _swapped(before, names[0], joined(telling))
    if not words[0].is_a("prepositions"):
        fragment = f"for {fragment}"
    return f"{before[: _circumstance(earlier, fragment.split()[0].lower())].rstrip()} {fragment}?"


def goes_on(text: str, language: str) -> bool:
    """Whether it says that it carries on from the last answer, by an "and" or a pronoun."""
    return bool(_GOES_ON.match(text)) or leans_back(text, language)


def leans_back(text: str, language: str) -> bool:
    return _pronoun(text, language) is not None


def with_topic(text: str, before: str, language: str) -> str:
    """With the topic of the question before in place of its pronoun."""
    pronoun, topic = _pronoun(text, language), topic_of(before, language)
    return f"{text[: pronoun.start]}{topic}{text[pronoun.end :]}" if pronoun and topic else text


def topic_of(text: str, language: str) -> str:
    telling = [
        word.text
        for word in words_of(text, language)
        if not word.is_small and not word.is_a("everyday", "measures", *ASKING, "auxiliaries")
    ]
    return " ".join(telling[:_MOST_IN_A_TOPIC])


def _pronoun(text: str, language: str) -> Word | None:
    """In "Can Acme raise its prices?" the pronoun has what it needs. "That is fine." asks nothing."""
    asking = next((start for start, end in split_sentences(text) if text[end - 1] == "?"), 0)
    words = [word for word in words_of(text, language) if word.start >= asking]
    for index, word in enumerate(words):
        stands_alone = word.is_a("demonstratives") and (index + 1 == len(words) or words[index + 1].is_small)
        if (word.is_a("personal") or stands_alone) and word.text != "IT":
            named = (
                each for each in words[:index] if not each.is_small and not each.is_a("everyday", "measures")
            )
            return word if len(list(named)) <= (word.text not in _OWNING) else None
    return None


def _swapped(text: str, old: Word, new: Word) -> str:
    return f"{text[: old.start]}{new.text}{text[old.end :]}?"


def _circumstance(words: list[Word], preposition: str) -> int | None:
    """Where the closing "as a new hire" or "for a first offence" starts, which a new one replaces."""
    closing = [
        word for word in words[len(words) // 2 :] if word.is_a("circumstances") or word.text == preposition
    ]
    return closing[-1].start if closing else None
