"""Asking the kept questions again, where the documents have changed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from notebound.agent.api import Agent
from notebound.agent.parts import Parts
from notebound.apps.conversation import catalog
from notebound.base.config.options import KEYLESS, NO_NOTEBOOK, Options
from notebound.errors import NoteboundError
from notebound.models.protocol import Model
from notebound.notes.notebook.entries import Basis, Entry, entries_of, plain
from notebound.notes.notebook.file import NotebookFile
from notebound.notes.notebook.keeping import hash_of, questions_before
from notebound.notes.notebook.standing import Documents, Shelves, Standing, name_now
from notebound.session.store import find_session
from notebound.session.transcript import read_transcript
from notebound.session.values import Answer
from notebound.tools.requests import decline


@dataclass(frozen=True)
class Changed:
    """A kept answer that no longer stands as it was."""

    question: str
    before: str
    now: Answer
    reasons: list[str]
    entry: Entry


def changes(
    file: NotebookFile, options: Options, model: str | Model, given: dict[str, Any]
) -> Iterator[Changed]:
    """A language model costs money, so it is asked only where a document seems to bear on the answer."""
    name, shelves = model if isinstance(model, str) else model.name, Shelves(options)
    for standing in shelves.standings(entries_of(file.read())):
        entry, documents = standing.entry, shelves.of(standing.entry.basis)
        if not (can_ask_again(entry) and (standing.folder_changed if name in KEYLESS else standing.reasons)):
            continue
        now = _ask(entry, documents, model, given)
        if reasons := _differences(standing, now, same_model=name == entry.basis.model):
            yield Changed(entry.question, _as_kept(entry), now, reasons, entry)
        else:
            _mark_as_standing(file, entry, documents, Path(now.session or ""))


def can_ask_again(entry: Entry) -> bool:
    """Not where it rests on the web, an attached file or a tool: the documents alone would not give it."""
    return entry.kind == "answer" and all(entry.basis.sources.values())


def _ask(entry: Entry, documents: Documents, model: str | Model, given: dict[str, Any]) -> Answer:
    """Without memory, which would only repeat what was kept."""
    basis = entry.basis
    chosen = {name: getattr(basis, name) for name in ("include", "exclude", "collections")}
    chosen["scope"] = tuple(name_now(documents.library.roots, name) for name in basis.scope)
    chosen["after"], chosen["before"] = basis.dated
    agent = Agent(
        documents.options.documents,
        model=model,
        parts=Parts(library=documents.library),
        **{"ask": decline, **given, **chosen, "notebook": NO_NOTEBOOK},
    )
    for question in (*_asked_before(basis), entry.question):
        answer = agent.run(question)
        if answer.status not in ("answered", "not_found"):
            why = answer.text.partition("\n\n")[0]
            raise NoteboundError(f'"{question}" could not be asked again. {why}')
    return answer


def _asked_before(basis: Basis) -> list[str]:
    """A follow-up whose session was deleted is asked alone."""
    with suppress(NoteboundError):
        if basis.after:
            transcript = read_transcript(find_session(basis.session))
            earlier = (questions_before(transcript, turn) for turn in range(len(transcript.outcomes)))
            return next((questions for questions in earlier if hash_of(questions) == basis.after), [])
    return []


def _differences(standing: Standing, now: Answer, *, same_model: bool) -> list[str]:
    """A new document on the very subject counts even where the answer passes it over."""
    entry = standing.entry
    kept = [(quote.source, quote.words) for quote in entry.quotes]

    def is_news(source: str, words: str) -> bool:
        return source in standing.new and not any(source == s and (w in words or words in w) for s, w in kept)

    cited = {one.source for one in now.citations if is_news(one.source, " ".join(one.quote.split()))}
    others = [one for one in standing.bearing if one.source not in entry.basis.sources.keys() | cited]
    passed_over = [one for one in others if one.is_close or not same_model]
    reasons = Standing(entry, fallen=standing.fallen).reasons
    reasons += [
        f'{one.source} is new or changed, and no answer quotes it: "{one.sentence}"' for one in passed_over
    ]
    reasons += [f"{source} is new or changed, and the answer now quotes it" for source in sorted(cited)]
    if same_model and not reasons and (entry.found, entry.value) != _gist(now):
        reasons.append("the documents now give another answer")
    return reasons


def _gist(answer: Answer) -> tuple[bool, str]:
    return answer.status == "answered", " ".join((answer.value or "").split())


def _as_kept(entry: Entry) -> str:
    return "\n\n".join(filter(None, [entry.value, plain(entry.body)])) or "Not found."


def _mark_as_standing(file: NotebookFile, entry: Entry, documents: Documents, session: Path) -> None:
    """So it is not asked again until the documents change again. Its new session has nothing to show."""
    outcome = read_transcript(session).outcomes[-1]
    digests = {source: documents.digests.get(source, old) for source, old in entry.basis.sources.items()}
    basis = replace(entry.basis, seen=outcome.indexed, documents=outcome.fingerprint, sources=digests)
    file.change(lambda text: text.replace(entry.markdown, entry.resting_on(basis)))
    catalog.delete(session)
