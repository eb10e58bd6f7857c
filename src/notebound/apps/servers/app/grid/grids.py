"""The page's calls about grids. A cell is a session, and no grid asks what another has asked."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from starlette.responses import Response

from notebound.apps.batch.rows import Row
from notebound.apps.batch.tables import Table
from notebound.apps.report.links import without_folders
from notebound.apps.servers.app import downloads
from notebound.apps.servers.app.answers import Quote, Shown, Verdict, shown, verdict
from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.grid import saved
from notebound.apps.servers.app.grid.filling import Filling, options_of
from notebound.apps.servers.app.holdings import Holdings
from notebound.apps.servers.app.passages import nearest
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.system.threads import in_thread
from notebound.documents.library import Library
from notebound.documents.library.roots import Roots
from notebound.errors import NoteboundError, UsageError
from notebound.notes.review import NO_SOURCES
from notebound.session.transcript import read_transcript

_FORMATS = (".xlsx", ".csv", ".jsonl")
_CELLS_AT_ONCE, _NEAREST = 2000, 3


class GridCell(Struct):
    source: str
    column: int
    verdict: Verdict
    text: str
    quote: Quote | None


class GridSummary(Struct):
    id: str
    questions: list[str]
    model: str
    folders: tuple[str, ...]
    only: list[str]
    done: int
    total: int
    changed: datetime
    busy: bool


class GridNews(Struct):
    summary: GridSummary
    run: str
    """When it changes, the cells begin again from the first."""
    cells: list[GridCell]
    formats: tuple[str, ...]
    failure: str


class OpenedCell(Struct):
    question: str
    model: str
    cell: GridCell
    answer: Shown | None
    nearest: list[Quote]


class Grids:
    """One grid is filled in at a time, since it takes every core."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._latest: Filling | None = None

    async def start(self, questions: str) -> str:
        """The same questions of the same documents are the same grid. Returns its id."""
        if not (lines := [line.strip() for line in questions.splitlines() if line.strip()]):
            raise UsageError("Write the questions first, one on each line.")
        if not (options := self._desk.arrange()).documents:
            raise UsageError("A grid needs documents. Choose a folder under Documents.")
        asked = saved.Asked(lines, replace(options, notebook=None), sorted(self._desk.ticked()))
        same = (grid for grid in saved.all_saved() if asked.is_like(grid.asked()))
        return self._fill(next(same, None) or saved.Saved(secrets.token_hex(8)), asked)

    async def resume(self, grid: str) -> str:
        return self._fill(found := saved.find(grid), found.asked())

    async def stop(self) -> None:
        if self._latest:
            await self._latest.stop()

    async def delete(self, grid: str) -> None:
        if self._filling(grid):
            await self.stop()
        await in_thread(saved.find(grid).delete)
        if self._filling(grid):
            self._latest = None

    def listed(self) -> list[GridSummary]:
        return [self._summary(grid) for grid in saved.all_saved()]

    def watch(self, grid: str, run: str = "", seen: int = 0) -> GridNews:
        """The cells after those that the page has `seen` of this run."""
        found, filling = saved.find(grid), self._filling(grid)
        summary = self._summary(found)
        done: Sequence[Row] = []
        if filling and filling.table:
            now, done = filling.run, filling.done
        elif (now := str(found.changed)) != run or seen < summary.done:
            done = [row for row in found.table() if row.status != "not_asked"]
        first = seen if run == now else 0
        cells = [_shown(row) for row in done[first : first + _CELLS_AT_ONCE]]
        return GridNews(summary, now, cells, _FORMATS, filling.failure if filling else "")

    def cell(self, grid: str, source: str, column: int) -> OpenedCell:
        """Its whole answer and, where that quotes nothing, the passages that come nearest."""
        rows = (row for row in self._table(grid) if (row.file, row.id) == (source, str(column + 1)))
        if not (row := next(rows, None)):
            raise UsageError("This grid has no such cell.")
        asked, passages = saved.find(grid).asked(), []
        with suppress(NoteboundError):  # The cell itself is worth showing with its folder away.
            passages = [] if row.quotes else nearest(self._fresh(grid), row.question, _NEAREST, [source])
        return OpenedCell(row.question, asked.options.model, _shown(row), _answer(row), passages)

    def holdings(self, grid: str) -> Holdings:
        return Holdings(options_of(saved.find(grid).asked()))

    def download(self, grid: str, ending: str, documents: bool = False) -> Response:
        asked = saved.find(grid).asked()
        name, roots = downloads.named(asked.questions[0], ending, _FORMATS), Roots(asked.options.documents)
        cells = [
            replace(cell, session=None, answer=cell.answer if cell.quotes else without_folders(cell.answer))
            for cell in self._table(grid)
        ]
        paths = {each.source: roots.path(each.source) for cell in cells for each in cell.quotes}
        quoted = {source: path for source, path in paths.items() if path and path.is_file()}
        table = Table(Path(name), wide=True)
        return downloads.download(
            name, lambda locate: table.encoded(cells, locate), quoted.get if documents else None
        )

    def _fresh(self, grid: str) -> Library:
        (library := self.holdings(grid).library).refresh()
        return library

    def _fill(self, grid: saved.Saved, asked: saved.Asked) -> str:
        if not (self._latest and self._latest.busy):
            self._latest = Filling(grid, asked)
        elif self._latest.saved.name != grid.name:
            raise UsageError("Another grid is being filled in. Stop it first, or wait.")
        return grid.name

    def _filling(self, grid: str) -> Filling | None:
        return self._latest if self._latest and self._latest.saved.name == grid else None

    def _table(self, grid: str) -> Sequence[Row]:
        filling = self._filling(grid)
        return filling.table if filling and filling.table else saved.find(grid).table()

    def _summary(self, grid: saved.Saved) -> GridSummary:
        filling = self._filling(grid.name)
        busy, asked = bool(filling and filling.busy), grid.asked()
        counts = (
            (len(filling.done), len(filling.table))
            if filling and filling.table
            else (asked.done, asked.total)
        )
        where = asked.options.model, asked.options.documents, asked.only
        changed = datetime.fromtimestamp(grid.changed, UTC)
        return GridSummary(grid.name, asked.questions, *where, *counts, changed, busy)


def _answer(row: Row) -> Shown | None:
    """With the row's own citations, since a borrowed session may know the document by another name."""
    transcript = read_transcript(Path(row.session)) if row.session else None
    if not (transcript and (result := transcript.state.turn.result)):
        return None
    return shown(transcript.outcomes[0], replace(result, citations=row.sources, scope=[]))


def _shown(row: Row) -> GridCell:
    outcome = verdict(row.status, row.sure, row.answer)
    if outcome == "no_source":
        text = row.answer.removeprefix(NO_SOURCES).strip()
    elif row.status in ("answered", "not_found"):
        text = row.brief
    else:
        text = for_the_page(row.answer.partition("\n")[0])
    quote = Quote.of(row.quotes[0], 0, row.value, row.question) if row.quotes else None
    return GridCell(row.file or "", int(row.id) - 1, outcome, text, quote)
