"""`notebound.Notebook`: all that the command, the chat, the MCP server or a screen does with a notebook."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from notebound.base.config.options import NO_NOTEBOOK, Options
from notebound.base.config.paths import resolved
from notebound.base.config.settings import Secrets
from notebound.errors import Unreadable, UsageError
from notebound.evidence.quotes import QuoteNotFound, locate_as_meant
from notebound.evidence.values import Note
from notebound.notes.notebook.entries import Entry, entries_of, entry_of, spans
from notebound.notes.notebook.file import NotebookFile, appended, notebook_path
from notebound.notes.notebook.keeping import answer_entry, passage_entry, superseded
from notebound.notes.notebook.standing import Documents, Shelves, Standing
from notebound.notes.sources import digest
from notebound.session import store
from notebound.session.attachments import Paths
from notebound.session.masking import masked
from notebound.session.transcript import Transcript, read_transcript
from notebound.session.values import Answer

if TYPE_CHECKING:
    from notebound.agent.api import Agent
    from notebound.apps.notebook.refresh import Changed
    from notebound.models.protocol import Model

_ENDED = ("answered", "not_found")


class Notebook:
    """The notebook of these folders, or the one in the file `notebook`. Each call reads the file anew."""

    def __init__(self, folder: Paths | None = None, notebook: str | Path | None = None) -> None:
        self.options = Options().updated(folder=folder, notebook=notebook)
        store.check_folders(self.options.documents, None)
        if (path := notebook_path(self.options)) is None:
            raise UsageError("--notebook none means that there is no notebook. Leave it out, or name a file.")
        self.path = path
        self.file = NotebookFile(path)

    @classmethod
    def of_session(cls, session: str | Path) -> "Notebook":
        """The one that a session, given by its id or folder, was run with."""
        options = store.read_state(store.find_session(session)).options
        return cls(options.documents or None, None if options.notebook == NO_NOTEBOOK else options.notebook)

    def entries(self) -> list[Entry]:
        return entries_of(self.file.read())

    def add(self, text: str) -> None:
        """Words of your own, in Markdown, at the end."""
        self.file.append(_own(text))

    def keep(self, answer: Answer | str | Path) -> None:
        """An answer, or each answer of a session. It supersedes an earlier one to the same question."""
        if isinstance(answer, Answer) and answer.status not in _ENDED:
            raise UsageError(f"Only a finished answer can be kept, and this one is {answer.status!r}.")
        named = (answer.session or "") if isinstance(answer, Answer) else answer
        transcript = read_transcript(store.find_session(named))
        theirs = transcript.state.options.documents
        if set(theirs) != set(self.options.documents) and all(Path(path).exists() for path in theirs):
            raise UsageError(
                f"That answer is from {', '.join(theirs) or 'no folder'}, and this is the notebook of "
                f"{', '.join(self.options.documents) or 'no folder'}. Give the same --folder."
            )
        blocks = [answer_entry(transcript, turn) for turn in _turns(transcript, answer)]

        def with_answers(text: str) -> str:
            for block in blocks:
                text = _with_answer(text, entry_of(block))
            return text

        self.file.change(with_answers)

    def keep_passage(self, source: str, quote: str, line: int | None = None) -> None:
        """Words of a document. Where they stand in several places, `line` tells which is meant."""
        try:
            name, document = Documents(self.options).sources.open(source)
            span = locate_as_meant(document, quote, line)
        except Unreadable as reason:
            raise UsageError(f"{source} cannot be read: {reason}.") from reason
        except QuoteNotFound as miss:
            hint = f'The nearest passage is: "{miss.nearest}"' if miss.nearest else "Copy the words exactly."
            raise UsageError(f"That quote is not in {source}. {hint}") from miss
        citation = Note("", "", name).cited(document.text[span.start : span.end], document.place(span.start))
        block = passage_entry(masked(citation, Secrets().known), digest(document))
        self.file.change(lambda text: text if block in text else appended(text, block))

    def edit(self, entry: str, markdown: str) -> None:
        """Put this in the place of the entry with that id."""
        self._splice(entry, lambda text, start, end: text[:start] + _own(markdown) + text[end:])

    def remove(self, entry: str) -> None:
        self._splice(entry, _without)

    def move(self, entry: str, before: str | None = None) -> None:
        """Put an entry before another, or else at the end."""

        def moved(text: str, start: int, end: int) -> str:
            block = text[start:end]
            if before is None:
                return appended(_without(text, start, end), block)
            at, _ = _span(text, before)
            gap = "" if at == 0 or text[:at].endswith("\n\n") else "\n"
            placed = f"{text[:at]}{gap}{block}\n\n{text[at:]}"
            shift = len(placed) - len(text) if at <= start else 0
            return _without(placed, start + shift, end + shift)

        self._splice(entry, moved)

    def outdated(self) -> list[Standing]:
        """The entries that may be out of date, each with its `reasons`. No model is asked."""
        return [one for one in Shelves(self.options).standings(self.entries()) if one.reasons]

    def refresh(self, model: "str | Model" = "builtin", **options: Any) -> "list[Changed]":
        """Ask again where the documents have changed, and give the answers that no longer stand as they were.

        They stay as they are until you `keep` the new ones. `options` are those of `research`.
        """
        from notebound.apps.notebook.refresh import changes

        return list(changes(self.file, self.options, model, options))

    def save(self, path: str | Path, only: Iterable[str] = (), style: str | None = None) -> Path:
        """A memo, as .docx, .html, .md or .bib. `only` chooses headings, questions or ids of entries."""
        from notebound.apps.notebook.memo import memo
        from notebound.apps.report.formats import write_report

        output = resolved(path)
        if output == self.path:
            raise UsageError(f"{output} is the notebook itself. Choose another --output.")
        chosen = [only] if isinstance(only, str) else list(only)
        write_report(output, memo(self.entries(), self.options, chosen, output.parent, style))
        return output

    def _splice(self, entry: str, change: Callable[[str, int, int], str]) -> None:
        self.file.change(lambda text: change(text, *_span(text, entry)))


def notebook_of(agent: "Agent") -> Notebook:
    return Notebook(agent.options.documents or None, agent.options.notebook)


def _own(text: str) -> str:
    if not text.strip():
        raise UsageError("The text is empty. Say what to write in the notebook.")
    return "\n".join(text.replace("\0", "").splitlines()).strip("\n")


def _span(text: str, entry: str) -> tuple[int, int]:
    for key, start, end in spans(text):
        if key == entry:
            return start, end
    raise UsageError(f"There is no entry {entry}: it was changed or removed. Look at the notebook again.")


def _without(text: str, start: int, end: int) -> str:
    """The wider of the two gaps around it stays."""
    before, after = text[:start].rstrip("\n"), text[end:].lstrip("\n")
    gap = max(start - len(before), len(text) - end - len(after)) if after else 1
    return before + "\n" * gap + after if before else after


def _turns(transcript: Transcript, answer: Answer | str | Path) -> list[int]:
    turns = [turn for turn, outcome in enumerate(transcript.outcomes) if outcome.status in _ENDED]
    if isinstance(answer, Answer):
        said = [(one.question, one.citations) for one in transcript.outcomes]
        turns = [turn for turn in turns if said[turn] == (answer.question, answer.citations)][-1:]
    if not turns:
        raise UsageError(f"The session in {transcript.folder} holds no such answer. Ask, and keep that one.")
    return turns


def _with_answer(text: str, new: Entry) -> str:
    """An answer that is there already only gets the new basis."""
    opening = new.markdown.partition("\n")[0]
    for _, start, end in spans(text) if opening in text else ():
        if not text.startswith(opening, start) or (old := entry_of(text[start:end])).superseded:
            continue
        if _asked(old) == _asked(new):
            is_same = (old.body, old.value, old.sure) == (new.body, new.value, new.sure)
            both = old.resting_on(new.basis) if is_same else f"{superseded(old)}\n\n{new.markdown}"
            return text[:start] + both + text[end:]
    return appended(text, new.markdown)


def _asked(entry: Entry) -> object:
    basis = entry.basis
    return (
        entry.question,
        basis.after,
        basis.scope,
        basis.dated,
        basis.include,
        basis.exclude,
        basis.collections,
    )
