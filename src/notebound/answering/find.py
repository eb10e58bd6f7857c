"""From a question to the few quotes that answer it."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from notebound.answering.certainty import disagreeing
from notebound.answering.evidence import Findings, as_evidence
from notebound.answering.neural.meaning import Meaning
from notebound.answering.own_facts import own_fact
from notebound.answering.request.references import kinds_of
from notebound.answering.request.scope import is_encyclopaedia
from notebound.answering.request.understanding import understand
from notebound.answering.search import Quoted, Search
from notebound.answering.verdicts import Verdict, by_words
from notebound.documents.library import Library
from notebound.documents.text.languages import DEFAULT

_FIRST_BY_MEANING = 3

Progress = Callable[[int, int], None]


def find_evidence(
    library: Library,
    query: str,
    *,
    sources: Sequence[str] = (),
    earlier: Sequence[str] = (),
    last: Quoted | None = None,
    meaning: Meaning | None = None,
    progress: Progress | None = None,
) -> Findings:
    """`sources`, if given, are the only documents to look in. `earlier` are the questions asked before,
    and `last` is the source and the words of the last answer's first quote.

    `progress(done, total)` is called while documents are embedded.
    """
    request = understand(library, query, earlier, sources)
    if fact := own_fact(library, request, sources):
        return fact
    findings = _findings(Search(library, request, sources, last), meaning, progress)
    if request.carried and not findings.sure:
        # The question may have left the last one's documents. Their likes must not answer for them, though.
        anew = _findings(Search(library, replace(request, scope=()), sources), meaning, progress)
        is_better = anew.sure or (anew.found and not findings.found)
        if is_better and not _is_like(library, anew.evidence[0].source, request.scope):
            return anew
    return findings


def _findings(search: Search, meaning: Meaning | None, progress: Progress | None) -> Findings:
    request, searched = search.request, search.question.main_words()
    if request.unknown:
        return Findings((), False, searched, unknown=request.unknown)
    verdict = by_words(search)
    if meaning:
        verdict = _with_meaning(search, meaning, verdict, progress)
    is_chain = sum(quote.strong for quote in verdict.quotes) > 1
    rivals = disagreeing(search, verdict.quotes, verdict.value) if verdict.found and not is_chain else []
    quotes = [*(replace(quote, strong=True) for quote in rivals), *verdict.quotes]
    evidence = as_evidence(search.library, (replace(q, strong=q.strong and verdict.found) for q in quotes))
    found = verdict.found and bool(evidence)
    is_intact = found and not rivals and evidence[0].quote.startswith(quotes[0].text)
    return Findings(
        evidence,
        found,
        searched,
        sure=is_intact and verdict.sure,
        value=verdict.value if is_intact else "",
        scope=request.scope,
        rivals=tuple(quote.passage.source for quote in rivals),
    )


def _with_meaning(search: Search, meaning: Meaning, words: Verdict, progress: Progress | None) -> Verdict:
    from notebound.answering.meaning.judging import rank
    from notebound.answering.meaning.languages import across_languages
    from notebound.answering.meaning.verdict import by_meaning

    verdict = words
    if suits_the_models(search, words) and (ranked := rank(search, meaning, progress)):
        verdict = by_meaning(search, ranked)
        # Among short entries the words' other finds may be the rest of a chain, so they come second.
        split = 1 if is_encyclopaedia(search.library) else _FIRST_BY_MEANING
        others = [replace(quote, strong=False) for quote in words.quotes if split == 1 or not verdict.sure]
        verdict = replace(verdict, quotes=[*verdict.quotes[:split], *others, *verdict.quotes[split:]])
    return (
        across_languages(search, meaning.multilingual, verdict, progress) if meaning.multilingual else verdict
    )


def suits_the_models(search: Search, words: Verdict) -> bool:
    """They know English, and questions that one passage answers: not claims, and not chains."""
    strong = {quote.passage.source for quote in words.quotes if quote.strong}
    trail = search.trails[0] if search.trails else None
    by_title = trail and any(trail.link_signals.get(name) for name in ("title_opening", "both_named"))
    is_chain = words.found and len(strong) > 1 and (by_title or is_encyclopaedia(search.library))
    is_claim = search.question.is_claim and words.found
    return (
        search.question.language == DEFAULT
        and DEFAULT in search.library.languages()
        and not (is_chain or is_claim)
    )


def _is_like(library: Library, source: str, scope: Sequence[str]) -> bool:
    """Whether a document is one of these, or of their kind, as another lease is."""
    kinds = [kinds_of(f"{each} {library.document(each).text[:300]}") for each in (source, *scope[:5])]
    return source in scope or any(kinds[0] & other for other in kinds[1:])
