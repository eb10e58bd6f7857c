"""What a question means for the session in a folder: a start, a resumption or a follow-up."""

from msgspec.structs import asdict

from notebound.base.config.options import Options
from notebound.errors import UsageError
from notebound.session import events as e
from notebound.session.attachments import with_files
from notebound.session.session import Session
from notebound.session.store import can_take_over, resumes
from notebound.session.values import Answer


def begin_turn(
    session: Session, question: str | None, files: tuple[str, ...], options: Options, *, follow_up: bool
) -> Answer | None:
    """Journal how this launch begins. Returns the answer instead when there is nothing left to do."""
    state = session.state
    if question is None:
        if state.turn.result and state.turn.done:
            return Answer(**asdict(state.turn.result))
        if not state.turn.task:
            raise UsageError(f"The session in {session.folder} never began. Give a question.")
        if not can_take_over(state, options):
            raise UsageError(
                f"{options.model} cannot go on with the work of {state.options.model}. Ask anew."
            )
        session.record(e.Resumed(options))
        return None
    task, named = with_files(question, files, options.documents, state.attached)
    if resumes(state, session.without_secrets(task), options):
        session.record(e.Resumed(options))
    elif follow_up and state.turn.task:
        _abandon_calls(session)
        if options != state.options:
            session.record(e.Resumed(options))
        session.record(e.TurnStart(task, named))
    else:
        session.set_aside()
        task, named = with_files(question, files, options.documents, {})
        session.record(e.Start(e.FORMAT, task, options, named))
    return None


def _abandon_calls(session: Session) -> None:
    """A new question ends the last one's open calls, each with a result."""
    progress = session.state.progress
    for request in progress.pending:
        session.record(
            e.Decision(False, reason="The user asked something else.", request_id=request.request_id)
        )
    inner = [call for call in progress.inner_calls.values() if call.id not in progress.inner_results]
    for call in (*inner, *session.state.turn.open_calls):
        outcome = "its outcome is unknown" if call.id in progress.started else "it was not run"
        session.record(e.ToolError(call.id, call.name, f"The user asked something else, and {outcome}."))
