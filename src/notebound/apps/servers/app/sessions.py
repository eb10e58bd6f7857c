"""The list of conversations, and one of them as a file."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from starlette.responses import Response

from notebound.apps.conversation import catalog
from notebound.apps.report.markdown import as_markdown
from notebound.apps.report.page import as_html
from notebound.apps.report.report import Report, build_report
from notebound.apps.report.word import as_docx
from notebound.apps.servers.app import downloads
from notebound.apps.servers.app.answers import verdict
from notebound.errors import StorageError, UsageError
from notebound.notes.verify import Verifier
from notebound.session import events as e
from notebound.session.follow import is_running
from notebound.session.journal import JournalReader
from notebound.session.session import JOURNAL
from notebound.session.transcript import read_transcript

FORMATS: dict[str, Callable[[Report], str | bytes]] = {".docx": as_docx, ".html": as_html, ".md": as_markdown}


def listed(words: str = "", most: int = 50) -> list[dict[str, Any]]:
    """Those whose title, questions or answers hold all the words, the latest first."""
    found: list[dict[str, Any]] = []
    for folder in catalog.known_sessions():
        row, said = _read(folder, (folder / JOURNAL).stat().st_mtime_ns, is_running(folder))
        title = catalog.title(folder)
        if all(word in said or word in title.casefold() for word in words.casefold().split()):
            found.append(row | {"title": title or row["title"]})
        if len(found) >= most:
            break
    return found


def rename(session: str, title: str) -> None:
    catalog.rename(catalog.listed_session(session), title)


def download(session: str, ending: str, documents: bool = False) -> Response:
    if ending not in FORMATS:
        raise UsageError(f"There is no format {ending}. There are: {', '.join(FORMATS)}.")
    transcript = read_transcript(catalog.listed_session(session))
    verifier = Verifier(transcript)
    sources = (each.source for outcome in transcript.outcomes for each in verifier.check(outcome))
    return downloads.download(
        f"answer{ending}",
        lambda locate: FORMATS[ending](build_report(transcript, verifier, locate)),
        {source: path for source in sources if (path := verifier.path(source))} if documents else None,
    )


@lru_cache(maxsize=2000)
def _read(folder: Path, _changed: int, _running: bool) -> tuple[dict[str, Any], str]:
    """A session's row in the list, and all that was asked and answered in it."""
    summary = catalog.summarise(folder)
    said = []
    with suppress(StorageError, OSError):
        for record in JournalReader(folder / JOURNAL):
            if isinstance(event := record.data, e.Start | e.TurnStart):
                said.append(event.question)
            elif isinstance(event, e.TurnResult):
                said.append(event.text)
    row = {"id": summary.id, "title": summary.question, "turns": summary.turns, "updated": summary.updated}
    return row | {"verdict": verdict(summary)}, "\n".join(said).casefold()
