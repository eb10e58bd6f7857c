"""One question of a batch, as a worker runs it. Its session is its record, so running it twice is safe."""

import re
from functools import lru_cache
from pathlib import Path

from filelock import FileLock
from msgspec import Struct
from msgspec.structs import asdict, replace

from notebound.agent.parts import Parts
from notebound.answering.process import PROCESS
from notebound.apps.batch.rows import Row
from notebound.apps.batch.view import OneDocument
from notebound.apps.conversation.opening import unattended_agent
from notebound.base.config.options import KEYLESS, NO_NOTEBOOK, Options
from notebound.documents.library import Library
from notebound.errors import StorageError, UsageError, cannot_write
from notebound.evidence.citations import CITE
from notebound.evidence.pieces import Pieces
from notebound.evidence.text import body_text
from notebound.evidence.values import Citation
from notebound.notes.judges import ByRecord
from notebound.session.events import Record, Stopped, ToolError
from notebound.session.transcript import Transcript, read_transcript

_LONGEST_VALUE = 120


class Job(Struct, frozen=True):
    row: Row
    """As yet unanswered."""
    options: Options
    session: str
    fingerprint: str
    """Of all the documents."""
    digest: str
    """Of the row's own document, if it has one."""


def run_job(job: Job) -> Row:
    session = Path(job.session)
    if not session.parent.is_dir():
        raise UsageError(f"A worker cannot see {session.parent}. Every worker needs it at that path.")
    try:
        session.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot_write(session, error, "Check --output.") from error
    # A cluster may hand out a job again while a worker that it gave up on is still at it.
    with FileLock(session / ".job.lock"):
        if row := finished(job):
            return row
        if gone := [path for path in job.options.documents if not Path(path).exists()]:
            return job.row.failed(f"{gone[0]} is gone. Put it back, and run the same command again.")
        library, options = _library(job.options, session.parent, job.fingerprint), job.options
        if file := job.row.file:
            if not library.path(file).exists():
                return job.row.failed(f"{file} is gone.")
            library, options = OneDocument(library, file, job.digest), replace(options, scope=(file,))
        agent = unattended_agent(options, output=session, parts=Parts(library=library), notebook=NO_NOTEBOOK)
        agent.subscribe(_end_if_refused)
        answer = agent.run(job.row.question)
        return _recorded(job, answer.status) or job.row.failed(answer.text)


def _end_if_refused(record: Record) -> None:
    event = record.data
    if isinstance(event, Stopped | ToolError) and event.account:
        why = event.reason if isinstance(event, Stopped) else event.text.removeprefix("Error: ")
        raise UsageError(f"{why} The batch is stopped. The same command goes on with it.")


def finished(job: Job) -> Row | None:
    """The row, if the session has ended. One that a cap stopped goes on only when the caps are changed."""
    row = _recorded(job, "answered", "not_found", "stopped")
    return row if row and row.status != "error" else None


def _recorded(job: Job, *statuses: str) -> Row | None:
    try:
        transcript = read_transcript(Path(job.session))
    except StorageError:
        return None  # Running it reports the damage.
    outcome = transcript.outcomes[0]
    if outcome.status not in statuses:
        return None
    if outcome.status == "stopped" and _caps(transcript.state.options) != _caps(job.options):
        return None
    if outcome.status == "not_found" and (failure := _failed_search(transcript)):
        return job.row.failed(failure)
    # The document had another name if it was asked among other folders, or by the first release.
    own_names = (Path(job.row.file or "").name, *transcript.state.options.scope)
    sources = [
        replace(citation, source=job.row.file) if job.row.file and citation.source in own_names else citation
        for citation in outcome.citations
    ]
    body = body_text(Pieces(outcome.draft, ByRecord(outcome)), places=False)
    is_prose = outcome.status == "answered" and job.options.model not in KEYLESS
    prose = (
        re.sub(r"(?<! ) ++(?=[.,;:]|$)", "", CITE.sub("", body).replace("**", "")).strip() if is_prose else ""
    )
    return replace(
        job.row,
        status=outcome.status,
        answer=f"{outcome.remark}\n\n{body}".strip(),
        sources=sources,
        unverified=outcome.unverified,
        usage=outcome.usage,
        session=job.session,
        sure=outcome.sure,
        value=outcome.value or _quoted(prose, sources),
        scope=[job.row.file] if job.row.file else list(outcome.scope),
        coverage=outcome.coverage,
        brief=prose or outcome.value or "",
    )


def _failed_search(transcript: Transcript) -> str:
    """Why no search worked, if none did. A model may call that "not found" all the same."""
    pairs = (pair for moment in transcript.moments for pair in moment.step.pairs())
    results = [result for made, result in pairs if made.name == "search"]
    return results[-1].text if results and all(isinstance(each, ToolError) for each in results) else ""


def _quoted(answer: str, sources: list[Citation]) -> str | None:
    """A language model's answer is a value if it is a few words of one of its quotes."""
    words = " ".join(answer.split()).rstrip(".")
    whole = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)", re.IGNORECASE)
    is_quoted = any(whole.search(" ".join(each.quote.split())) for each in sources)
    return words if 0 < len(words) <= _LONGEST_VALUE and is_quoted else None


def without_caps(options: Options) -> Options:
    return replace(options, **dict.fromkeys(_caps(options)))


def _caps(options: Options) -> dict[str, object]:
    return {name: value for name, value in asdict(options).items() if name.startswith("max_")}


@lru_cache(maxsize=4)
def _library(options: Options, sessions: Path, fingerprint: str) -> Library:
    """A worker opens the index once. One that outlives a batch opens it again when the documents change."""
    library = PROCESS.library(options, sessions)
    library.refresh()
    return library
