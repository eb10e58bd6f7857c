"""The list of conversations, and one of them as a file."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from starlette.responses import Response

from notebound.apps.conversation import catalog
from notebound.apps.report.formats import FORMATS
from notebound.apps.report.report import build_report
from notebound.apps.servers.app import downloads
from notebound.apps.servers.app.answers import Verdict, verdict
from notebound.notes.verify import Verifier
from notebound.session.attachments import MENTION
from notebound.session.follow import is_running
from notebound.session.session import JOURNAL
from notebound.session.transcript import Transcript, read_transcript


class Conversed(Struct):
    id: str
    title: str
    turns: int
    updated: datetime
    verdict: Verdict


class _Read(NamedTuple):
    stamp: tuple[int, int, int]
    row: Conversed
    words: str
    """Its title, and all that was asked and answered."""


class History:
    """A session is read once for each change, and what was read is kept only in memory."""

    def __init__(self) -> None:
        self._read: dict[Path, _Read] = {}

    def listed(self, words: str = "", most: int = 50) -> list[Conversed]:
        """Those whose title, questions or answers hold all the words, the latest first."""
        sessions, wanted = catalog.known_sessions(), words.casefold().split()
        self._read = {folder: self._read[folder] for folder in sessions if folder in self._read}
        found: list[Conversed] = []
        for folder in sessions:
            if len(found) >= most:
                break
            try:
                read = self._current(folder)
            except FileNotFoundError:  # It was deleted meanwhile.
                continue
            if all(word in read.words for word in wanted):
                found.append(_as_it_is_now(read.row, folder))
        return found

    def _current(self, folder: Path) -> _Read:
        journal = (folder / JOURNAL).stat()
        stamp = journal.st_mtime_ns, journal.st_size, folder.stat().st_mtime_ns  # A title changes the last.
        if (read := self._read.get(folder)) and read.stamp == stamp:
            return read
        summary, said = catalog.recorded(folder)
        title = catalog.title(folder) or summary.question.partition(MENTION)[0]
        outcome = verdict(summary.status, summary.sure, "".join(said[-1:]))
        row = Conversed(summary.id, title, summary.turns, summary.updated, outcome)
        self._read[folder] = read = _Read(stamp, row, "\n".join([title, *said]).casefold())
        return read


def _as_it_is_now(row: Conversed, folder: Path) -> Conversed:
    """A run that was killed leaves its journal as it was, so only the lock tells."""
    if row.verdict == "interrupted" and is_running(folder):
        return Conversed(row.id, row.title, row.turns, row.updated, "running")
    return row


def rename(session: str, title: str) -> None:
    catalog.rename(catalog.listed_session(session), title)


def formats(session: str) -> list[str]:
    transcript = read_transcript(catalog.listed_session(session))
    return downloads.report_formats(build_report(transcript, Verifier(transcript), lambda _: ""))


def download(session: str, ending: str, documents: bool = False) -> Response:
    transcript = read_transcript(catalog.listed_session(session))
    verifier = Verifier(transcript)
    return downloads.download(
        downloads.named(_title(transcript), ending, FORMATS),
        lambda locate: FORMATS[ending](build_report(transcript, verifier, locate)),
        verifier.path if documents else None,
    )


def _title(transcript: Transcript) -> str:
    return catalog.title(transcript.folder) or transcript.outcomes[0].question.partition(MENTION)[0]
