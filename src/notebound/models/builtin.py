"""`builtin`: a researcher with no language model. It searches, notes what answers, and quotes it."""

from notebound.context.view import Context
from notebound.models.keyless import KeylessModel, data_of
from notebound.models.scripted import Reply, call
from notebound.models.survey import Surveyor
from notebound.tools.notes import Noted
from notebound.tools.search import Hits


class Researcher(KeylessModel):
    name = "builtin"

    def choose(self, context: Context) -> Reply:
        if not any(tool.name == "search" for tool in context.tools):
            return _decline(
                "The built-in researcher only quotes documents. Give it a --folder, or a --model."
            )
        if not context.steps:
            return call("search", query=context.task)
        pairs = list(context.steps[-1].pairs())
        made, result = pairs[0]
        if made.name == "search":
            hits = data_of(result, Hits)
            if hits and hits.survey:
                return call("list_files", unnoted=True)
            if not hits or not hits.found:
                return _decline("The documents do not seem to answer this.")
            return [
                call("add_note", text=hit.quote, source=hit.source, quote=hit.quote) for hit in hits.evidence
            ]
        surveying = context.leads or any(
            earlier.name in ("list_files", "read_note")
            for step in context.steps
            for earlier, _ in step.pairs()
        )
        if surveying:
            return Surveyor().choose(context)
        ids = [
            noted.id
            for made, result in pairs
            if made.name == "add_note" and (noted := data_of(result, Noted))
        ]
        if not ids:
            return _decline("No quote could be confirmed in its source.")
        lines = "\n".join(f"- [{note_id}]" for note_id in ids)
        return call("write_summary", text=f"Quoted from the documents, best first:\n\n{lines}")


def _decline(why: str) -> Reply:
    return call("write_summary", text=why, found=False)
