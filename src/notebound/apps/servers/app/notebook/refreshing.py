"""Asking the kept questions again. A changed answer is a session, which waits until the user keeps it."""

import asyncio
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from notebound.apps.notebook.refresh import changes
from notebound.apps.servers.app.answers import Shown
from notebound.apps.servers.app.notebook.books import Book
from notebound.apps.servers.app.stored import choices
from notebound.apps.servers.app.talk.talks import Talks
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.config.options import Options
from notebound.base.system.threads import in_thread_until_cancelled
from notebound.errors import NoteboundError
from notebound.session.store import session_name

_GIVEN = (
    "meaning",
    "ocr",
    "effort",
    "judge",
    "token_limit",
    "max_steps",
    "max_tokens",
    "max_seconds",
    "max_cost",
)


class Newer(Struct):
    session: str
    answer: Shown


class Refreshing:
    def __init__(self, book: Book, options: Options, talks: Talks) -> None:
        self.book = book
        self.outcome = self.failure = ""
        self._talks = talks
        self._task = asyncio.create_task(self._run(options))

    @property
    def busy(self) -> bool:
        return not self._task.done()

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self, options: Options) -> None:
        try:
            count = await in_thread_until_cancelled(lambda: self._ask(options))
            self.outcome = (
                f"Kept answers that have changed: {count}." if count else "No kept answer has changed."
            )
        except (NoteboundError, OSError) as error:
            self.failure = for_the_page(str(error))

    def _ask(self, options: Options) -> int:
        notebook, count = self.book.opened(), 0
        given = {name: getattr(options, name) for name in _GIVEN}
        for change in changes(notebook.file, notebook.options, options.model, given):
            count, session = count + 1, session_name(Path(change.now.session or ""))
            with self._talks.find(session).unsent.changing() as unsent:
                unsent.reasons = change.reasons  # They quote documents, so they go when the session does.
            with choices().changing() as chosen:
                chosen.newer[change.entry.id] = session
        return count


def newer(session: str, talks: Talks) -> tuple[list[str], Newer] | None:
    """Why it differs from what was kept, and the answer. None once the session is deleted."""
    with suppress(NoteboundError):
        talk = talks.find(session)
        if answer := talk.story.since(0).turns[-1].answer:
            return talk.unsent.read().reasons, Newer(session, answer)
    return None
