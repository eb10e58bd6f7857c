"""The signs that one sentence of a passage is the one that answers."""

import math
from collections import Counter

from notebound.answering.reading import Reading, find_phrase
from notebound.answering.signals.answer_kinds import defines, instructs, is_about, offers_answer
from notebound.answering.signals.weights import Signals
from notebound.answering.trail import Trail


def sentence_signals(reading: Reading, trail: Trail) -> list[Signals]:
    """The first passage of a pair should show the link, and the second what the first left open."""
    question, sentences = reading.question, reading.sentences
    is_second = reading is trail.second
    known = reading.in_context | trail.first.matches if is_second else reading.in_context
    passage = question.share(reading.in_body) or 1
    last = next(reversed(question.weights))
    spread = Counter(term for sentence in sentences for term in sentence.matches)
    written = set(question.text.lower().rstrip("?").split())
    count = len(question.weights)
    signals = []
    for index, sentence in enumerate(sentences):
        statement, head = sentence.statement, sentence.label or reading.heading
        own = question.share(sentence.matches)
        before = sentences[index - 1].matches if index else {}
        fresh = {term: match for term, match in sentence.matches.items() if term not in known}
        offers = offers_answer(sentence, question)
        has_figure = any(term[0].isdigit() and term not in question.weights for term in sentence.terms)
        signals.append(
            {
                "share": own / passage,
                "plain_words": math.fsum(m for term, m in fresh.items() if term not in question.names)
                / count,
                "distinct": math.fsum(match / spread[term] for term, match in fresh.items()) / count,
                "rarest": max((question.weights[t] * m / spread[t] for t, m in fresh.items()), default=0),
                "characters": sum(len(term) == 1 for term in fresh) / count,
                "focus": sum(sentence.matches.get(term, 0) for term in question.focus) / 2,
                "last_word": sentence.matches.get(last, 0),
                "before": (question.share(sentence.matches, before) - own) / passage,
                "wording": question.wording(sentence.terms),
                "spelling": len(written.intersection(sentence.text.lower().split())) / (len(written) + 2),
                "figure": offers and question.kind in ("time", "number"),
                "name_or_reason": offers and question.kind not in ("time", "number"),
                "any_figure": has_figure and not question.kind,
                "defines": defines(sentence, reading),
                "about": is_about(sentence, reading),
                "instructs": instructs(sentence, reading),
                "whole": statement.whole,
                "opener": question.share(reading.matcher.match(head))
                if statement.opens and statement.whole
                else 0,
                "first": index == 0,
                "first_of_second": index == 0 and is_second,
                "link": not is_second and find_phrase(trail.via, sentence.terms) >= 0,
            }
        )
    return signals
