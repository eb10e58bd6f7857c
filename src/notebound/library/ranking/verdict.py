"""Whether the best evidence is good enough to be called an answer."""

import math

from notebound.library.library import Library
from notebound.library.ranking.trails import Trail
from notebound.library.ranking.weights import Signals, weigh

_WHOLE_QUESTION = 0.99


def is_found(library: Library, trails: list[Trail]) -> bool:
    says_it_all = max(trails[0].first.shares) >= _WHOLE_QUESTION
    return says_it_all or weigh("found", found_signals(library, trails)) > 0


def found_signals(library: Library, trails: list[Trail]) -> Signals:
    best = trails[0]
    question = best.first.question
    matches = {term: max(r.matches.get(term, 0) for r in best.readings) for term in question.weights}
    seen = {term for trail in trails for term in trail.first.matches}
    unknown = {term for term in question.weights if term not in seen and not library.frequency(term)}
    names = (question.weights[term] * match for term, match in matches.items() if term in question.names)
    size = math.log(library.passage_count() + 1) / 10
    together = max(len(s.matches | best.first.in_context) for s in best.first.sentences)
    return {
        "bias": 1,
        "passage": weigh("passage", best.signals) / 10,
        "words": math.log(1 + sum(matches.values())),
        "name": max(names, default=0),
        "unknown_name": not unknown.isdisjoint(question.names),
        "question_size": math.sqrt(question.total),
        "folder_size": size,
        "lone_word": size if together < min(2, len(matches)) else 0,
        "x_together": math.log(1 + together),
        "x_pair": bool(best.second),
        "x_share": question.share(matches),
        "x_small": question.share(matches) * size,
        "x_unknown": len(unknown) / len(matches) * size,
        "x_name_missing": max(
            (question.weights[t] * (1 - m) for t, m in matches.items() if t in question.names), default=0
        ),
        "x_context": question.share(best.first.in_context),
        "x_agree": sum(
            t.first.passage.source == best.first.passage.source
            for t in [x for x in trails if not x.second][:5]
        )
        / 5,
        "x_wording": best.signals["wording"],
        "claim": not question.is_asked and question.text.endswith((".", "。")),
    }
