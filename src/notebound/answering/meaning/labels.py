"""Whether the label of a table's row is what a question asks for."""

from notebound.answering.cues import cues
from notebound.answering.search import Search
from notebound.answering.signals.naming import part_asked
from notebound.documents.text.terms import analyse


def label_asked(search: Search, label: str) -> float:
    """Near 1 where it says what the question asks for, and no more. "Total" and "net" narrow nothing."""
    question, matcher = search.question, search.matcher
    terms = analyse(label, question.language)
    if not (matches := matcher.match(terms)):
        return 0
    whole = cues(question.language, "whole")
    telling = [term for term in terms if term not in question.stop and (term,) not in whole]
    used = sum(bool(matcher.match([term])) for term in telling) / (len(telling) or 1)
    periods = {term for year in search.request.years for term in (year, f"fy{year}", f"fy{year[2:]}")}
    years = dict.fromkeys(question.weights.keys() & periods, 1.0)
    return max(used, part_asked(terms, question)) * question.share(matches, years)
