"""A review grid: a row for each document, and a column for each question."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from notebound.apps.batch.questions import Question, read_questions
from notebound.apps.batch.rows import Row
from notebound.apps.batch.run import Batch, Watcher, leaving_out
from notebound.apps.batch.tables import Table
from notebound.base.config import home
from notebound.base.config.options import Options
from notebound.base.config.paths import resolved
from notebound.documents.library.records import short_hash
from notebound.errors import UsageError
from notebound.session.attachments import Paths

Questions = str | Path | Mapping[str, str] | Iterable[str | Question]


@dataclass(frozen=True)
class Grid:
    questions: list[Question]
    cells: list[Row]
    """By document, and then by question. `file` is a cell's document."""
    folders: tuple[str, ...]

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(cell.file or "" for cell in self.cells))

    def cell(self, document: str, question: str) -> Row:
        """`question` may be its heading."""
        for cell in self.cells:
            if cell.file == document and question in (cell.question, cell.heading):
                return cell
        raise KeyError((document, question))

    def save(self, path: str | Path) -> None:
        """As .xlsx, .csv or .jsonl."""
        Table(resolved(path), self.folders, wide=True).write(self.cells)


def grid(
    questions: Questions,
    folder: Paths,
    output: str | Path | None = None,
    *,
    on_cell: Callable[[Row, int, int], object] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    budget: float | None = None,
    **options: Any,
) -> Grid:
    """Ask each question of each document. `questions` is a file, a list, or a mapping from headings.

    The same call again asks only the cells that are unfinished, or whose document or question has changed.
    `on_cell(cell, done, total)` is called for every cell, first for those that were finished before. An
    exception from it ends the work, and loses only the cells under way. `options` are those of `Agent`.
    """
    settled = Options().updated(folder=folder, **options)
    if not settled.folder:
        raise UsageError("A grid needs documents. Give a folder.")
    if isinstance(questions, str | Path):
        asked, settled = read_questions(questions), leaving_out(settled, resolved(questions))
    else:
        asked = _listed(questions)
    told = 0

    def tell(done: Sequence[Row], table: Sequence[Row]) -> None:
        nonlocal told
        while on_cell and told < len(done):
            told += 1
            on_cell(done[told - 1], told, len(table))

    batch = replace(grid_batch(asked, settled, output), jobs=jobs, cluster=cluster, budget=budget)
    return Grid(asked, batch.run(Watcher(None, lambda _: None, tell)), settled.documents)


def grid_batch(questions: Sequence[Question], options: Options, output: str | Path | None = None) -> Batch:
    """With no `output`, only the sessions are kept, in the user's data folder."""
    unnamed = home.grids_folder() / f"{short_hash(ascii(options.documents))}.jsonl"
    table = resolved(output) if output else unnamed
    return Batch(questions, options, table, per_file=True, wide=True, writes=bool(output))


def _listed(given: Mapping[str, str] | Iterable[str | Question]) -> list[Question]:
    headed = given.items() if isinstance(given, Mapping) else (("", each) for each in given)
    questions = [
        each if isinstance(each, Question) else Question(str(number), each, heading)
        for number, (heading, each) in enumerate(headed, 1)
    ]
    if not questions or not all(isinstance(each.text, str) and each.text.strip() for each in questions):
        raise UsageError("A grid needs questions, each a text that is not empty.")
    return questions
