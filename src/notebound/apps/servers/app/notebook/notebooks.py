"""The page's calls about the notebook. Its file is the only record, so any editor may change it too."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from starlette.responses import Response

from notebound.apps.notebook.api import Notebook
from notebound.apps.notebook.memo import memo
from notebound.apps.report.formats import FORMATS
from notebound.apps.servers.app import downloads
from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.holdings import Holdings
from notebound.apps.servers.app.notebook.books import Books
from notebound.apps.servers.app.notebook.entries import NotebookEntry, as_shown
from notebound.apps.servers.app.notebook.refreshing import Newer, Refreshing, newer
from notebound.apps.servers.app.source.viewer import Sought, Viewer
from notebound.apps.servers.app.stored import choices
from notebound.apps.servers.app.talk.talks import Talks
from notebound.base.config.settings import Secrets
from notebound.documents.library.records import short_hash
from notebound.documents.library.roots import Roots
from notebound.errors import UsageError
from notebound.notes.notebook.entries import Basis, entries_of, entry_of
from notebound.notes.notebook.keeping import passage_entry
from notebound.notes.notebook.standing import name_now
from notebound.session.masking import masked


class OtherNotebook(Struct):
    id: str
    folders: list[str]


class NotebookNews(Struct):
    version: str
    entries: list[NotebookEntry] | None
    """None where the page has this version."""
    path: str
    folders: list[str]
    others: list[OtherNotebook]
    busy: bool
    outcome: str
    failure: str


class Doubtful(Struct):
    reasons: list[str]
    now: Newer | None


class Notebooks:
    def __init__(self, desk: Desk, talks: Talks, viewer: Viewer, holdings: Callable[[str], Holdings]) -> None:
        self._desk, self._talks, self._viewer, self._holdings = desk, talks, viewer, holdings
        self._books = Books(desk)
        self._refreshing: Refreshing | None = None

    def watch(self, notebook: str = "", version: str = "") -> NotebookNews:
        book = self._books.find(notebook)
        opened = book.opened()
        text, entries = opened.file.read(), None
        now = short_hash(ascii((text, book.id, self._desk.version, choices().read().newer)))
        if now != version:
            named = cache(partial(name_now, Roots(opened.options.documents)))
            entries = [as_shown(entry, named) for entry in entries_of(text)]
        others = [OtherNotebook(one.id, one.folders) for one in self._books.known() if one.id != book.id]
        run = self._refreshing if self._refreshing and self._refreshing.book.id == book.id else None
        state = (run.busy, run.outcome, run.failure) if run else (False, "", "")
        return NotebookNews(now, entries, str(book.path), book.folders, others, *state)

    def outdated(self, notebook: str = "") -> dict[str, Doubtful]:
        """By the entries' ids. It reads the documents, so the page shows the entries first."""
        opened = self._whole(notebook)
        doubts = {one.entry.id: Doubtful(one.reasons, None) for one in opened.outdated()}
        sessions = choices().read().newer
        for entry in opened.entries():
            if entry.id in sessions and (found := newer(sessions[entry.id], self._talks)):
                doubts[entry.id] = Doubtful(*found)
        return doubts

    def keep(self, session: str, turn: int, notebook: str | None = None) -> str:
        """In the conversation's own notebook, unless one is named. Returns its id."""
        story = self._talks.find(session).story
        results, options = story.results(), story.state.options
        if not (-len(results) <= turn < len(results) and (answer := results[turn])):
            raise UsageError("Only a finished answer can be kept.")
        book = self._books.of(options) if notebook is None else self._books.find(notebook)
        present = [folder for folder in options.documents if Path(folder).exists()]
        Notebook(present or None, book.path).keep(answer)
        with choices().changing() as chosen:
            chosen.newer = {entry: other for entry, other in chosen.newer.items() if other != session}
        return book.remember()

    def keep_passage(self, sought: Sought, leaf: int, before: str, selection: str) -> str:
        citation, holdings = (
            self._viewer.selected(sought, leaf, before, selection),
            self._holdings(sought.within),
        )
        kind, _, name = sought.within.partition(":")
        book = self._books.find(name) if kind == "notebook" else self._books.of(holdings.options)
        opened = book.opened()
        file = holdings.file(sought.source)
        if source := file and Roots(opened.options.documents).name(file):
            opened.keep_passage(source, citation.quote, citation.line)
        else:  # A web page, or a file from elsewhere, which the notebook cannot look at again.
            opened.file.append(passage_entry(masked(citation, Secrets().known), ""))
        return book.remember()

    def add(self, text: str, notebook: str = "") -> None:
        (book := self._books.find(notebook)).opened().add(text)
        book.remember()

    def edit(self, entry: str, markdown: str, notebook: str = "") -> None:
        """What a kept entry rests on stays with it, as long as it stays a block quote."""
        opened = self._books.find(notebook).opened()
        old = next((one for one in opened.entries() if one.id == entry), None)
        new = entry_of(markdown := markdown.strip())
        if old and old.basis != Basis() and markdown.rpartition("\n")[2].startswith(">"):
            basis = old.basis
            if [one.words for one in new.quotes] != [one.words for one in old.quotes]:
                # With no digest to go by, each quote is looked for again.
                basis = replace(
                    basis,
                    documents="",
                    sources={name: was and "edited" for name, was in basis.sources.items()},
                )
            markdown = new.resting_on(basis)
        opened.edit(entry, markdown)

    def move(self, entry: str, before: str | None = None, notebook: str = "") -> None:
        self._books.find(notebook).opened().move(entry, before)

    def remove(self, entry: str, notebook: str = "") -> None:
        self._books.find(notebook).opened().remove(entry)

    async def refresh(self, notebook: str = "") -> None:
        if self._refreshing and self._refreshing.busy:
            raise UsageError("A notebook is being refreshed already. Stop that, or wait.")
        self._whole(notebook)
        self._refreshing = Refreshing(self._books.find(notebook), self._desk.options, self._talks)

    async def stop(self) -> None:
        if self._refreshing:
            await self._refreshing.stop()

    def holdings(self, notebook: str) -> Holdings:
        return Holdings(self._books.find(notebook).opened().options.updated(ocr=self._desk.options.ocr))

    def formats(self, notebook: str = "") -> list[str]:
        opened = self._whole(notebook)
        return downloads.report_formats(memo(opened.entries(), opened.options, (), lambda _: "", None))

    def download(self, ending: str, notebook: str = "", documents: bool = False) -> Response:
        opened = self._whole(notebook)
        entries, holdings = opened.entries(), self.holdings(notebook)
        title = next((one.words for one in entries[:1] if one.markdown.startswith("# ")), "Notebook")
        return downloads.download(
            downloads.named(title, ending, FORMATS),
            lambda locate: FORMATS[ending](memo(entries, opened.options, (), locate, None)),
            holdings.file if documents else None,
        )

    def _whole(self, notebook: str) -> Notebook:
        """With a folder away, every quote from it would seem to be gone."""
        book = self._books.find(notebook)
        if book.lost:
            raise UsageError(f"{book.lost[0]} cannot be found, so the quotes cannot be checked. Put it back.")
        return book.opened()
