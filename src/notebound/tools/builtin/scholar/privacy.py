"""Keeps the words of the user's documents out of the queries that leave the machine."""

from notebound.base.system.threads import in_thread
from notebound.outside.scholar.query import MOST_WORDS, words_of
from notebound.tools.builtin.web_origins import users_words
from notebound.tools.run_context import Resources, RunContext, approve
from notebound.tools.tool import Arguments

_RUN = 5
"""So many telling words in a row are a document's text. Fewer are its subject."""
_PASSAGES = 20


async def permit_query(arguments: Arguments, run_context: RunContext) -> None:
    words = words_of(arguments["query"])[:MOST_WORDS]
    if source := await in_thread(lambda: _copied_from(words, run_context.resources)):
        await approve(
            run_context,
            f"Search the literature for: {' '.join(words)}\nThese words come from {source}, not from you.",
        )


def _copied_from(words: list[str], resources: Resources) -> str:
    if len(words) < _RUN or not resources.session.state.has_documents:
        return ""
    own = [*map(_spaced, users_words(resources))]
    for start in range(len(words) - _RUN + 1):
        run = f" {' '.join(words[start : start + _RUN])} "
        if not any(run in said for said in own):
            for passage in resources.library.search(run, _PASSAGES):
                if run in _spaced(passage.text):
                    return passage.source
    return ""


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
