"""Whether a sentence holds the kind of thing that a question asks for: a date, a name, a definition."""

import re
from itertools import takewhile

from notebound.answering.cues import find_cues
from notebound.answering.names import find_names
from notebound.answering.question import Question
from notebound.answering.reading import Reading, Sentence

_YEAR = re.compile(r"(?:1\d|20)\d\ds?")
_CUES = {"time": "months", "number": "numerals", "reason": "because"}


def offers_answer(sentence: Sentence, question: Question) -> bool:
    """A date for "when", a name for "who", and so on, other than those that the question gives."""
    if not question.kind:
        return False
    if question.kind in ("person", "place"):
        return any(name[-1] not in question.weights for name in find_names(sentence.text, question.language))
    new = [term for term in sentence.terms if term not in question.weights]
    figures = [term for term in new if term[0].isdigit()]
    years = [term for term in figures if _YEAR.fullmatch(term)]
    if (question.kind == "time" and years) or (question.kind == "number" and len(figures) > len(years)):
        return True
    return bool(find_cues(new, question.language, _CUES[question.kind]))


def defines(sentence: Sentence, reading: Reading) -> float:
    """For "What is X?": how much of the question is what the sentence, or the line above it, defines."""
    question = reading.question
    if not question.wants_meaning or not sentence.statement.whole:
        return 0
    verbs = find_cues(sentence.start, question.language, "is")
    lead_in = sentence.start[: verbs[0].start] if verbs else []
    subjects = [lead_in] if sum(term in question.stop for term in lead_in) <= 2 else []
    if sentence.statement.opens:
        subjects.append(sentence.label or reading.heading or reading.title)
    scores = [0.0]
    for subject in subjects:
        telling = [term for term in subject if term not in question.stop]
        matches = reading.matcher.match(telling)
        if matches:
            scores.append(
                question.share(matches, reading.in_name) ** 2
                * sum(term in matches for term in telling)
                / len(telling)
            )
    return max(scores)


def is_about(sentence: Sentence, reading: Reading) -> float:
    """For "What does X do?": how much of the question the sentence opens with."""
    question = reading.question
    if not question.wants_meaning or not sentence.statement.whole:
        return 0
    subject = list(takewhile(lambda term: term in question.weights or term in question.stop, sentence.start))
    if sum(term not in question.weights for term in subject[:2]) > 1:
        return 0
    return question.share({term: 1 for term in subject if term in question.weights}) ** 2


def classifies(sentence: Sentence, reading: Reading) -> float:
    """For "What is X?": how much of the question stands before an early "is a"."""
    question = reading.question
    if not question.wants_meaning:
        return 0
    for verb in find_cues(sentence.start, question.language, "is"):
        if find_cues(sentence.start[verb.stop :][:1], question.language, "indefinite"):
            return question.share(reading.matcher.match(sentence.start[: verb.start][-5:])) ** 2
    return 0


def instructs(sentence: Sentence, reading: Reading) -> float:
    """For "How do I copy ...?": whether the sentence opens with the deed, as "To copy ..." does."""
    question = reading.question
    if not question.wants_manner or not question.focus:
        return 0
    return reading.matcher.match(sentence.start[:2]).get(question.focus[0], 0)
