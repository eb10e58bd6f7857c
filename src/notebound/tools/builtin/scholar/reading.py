"""Fetching a paper into the session once, and reading it from its snapshot from then on."""

from dataclasses import dataclass
from datetime import UTC, datetime

from msgspec import Struct

from notebound.base.system.threads import in_thread
from notebound.context.tokens import fit
from notebound.errors import Unreadable
from notebound.notes.sources import Snapshot, keep_paper
from notebound.outside.scholar.identifiers import names, names_in
from notebound.outside.scholar.texts import get_text
from notebound.tools.builtin.files import read_file
from notebound.tools.builtin.scholar.catalogue import Catalogue, name_of
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_UNCHECKED = "it could not be checked whether this paper is retracted, as {} did not answer"


class Fetched(Struct, frozen=True):
    source: str


@dataclass(frozen=True)
class Reader:
    catalogue: Catalogue

    async def scholar_read(
        self, run_context: RunContext, paper: str, offset: int = 0, page: int = 0, section: str = ""
    ) -> Output:
        """Read a paper's open-access full text, or else its abstract. paper: an id, a DOI or an arXiv id."""
        snapshot = kept_paper(run_context, paper) or await self._fetch(
            run_context, name_of(run_context, paper)
        )
        heading = fit(about(snapshot), run_context.allowance // 2, run_context.count)
        if not run_context.resources.traits.prompted:  # It reads through `scholar_passages`.
            return Output(heading, Fetched(snapshot.url))
        run_context.allowance -= run_context.count(heading) + 1
        shown = await in_thread(
            lambda: read_file(run_context, snapshot.url, offset, page=page, section=section)
        )
        return Output(f"{heading}\n{shown.text}", shown.data, read=shown.read, shown=shown.shown)

    async def _fetch(self, run_context: RunContext, name: str) -> Snapshot:
        session = run_context.resources.session
        work, found = await self.catalogue.find(run_context, name)
        if kept := next(filter(None, (kept_paper(run_context, each) for each in names(work.ids))), None):
            return kept
        services = {one.terms.name: one for one in self.catalogue.literature(run_context).services}
        endpoints = {service: one.endpoint for service, one in services.items()}
        try:
            text = await get_text(work, self.catalogue.client, endpoints, ocr=session.state.options.ocr)
        except Unreadable as reason:
            retracted = " It is RETRACTED." * work.reference.retracted
            raise ToolFailure(f"{name} cannot be read: {reason}.{retracted}") from reason
        if text.failures and text.document.reference and text.document.reference.abstract_only:
            session.warn(f"Only the abstract of {work.reference.label} was read. {'; '.join(text.failures)}.")
        for warning in text.document.warnings:
            session.warn(f"{work.reference.label} was read in part: {warning}.")
        # A journal's retraction is known to some services, and a preprint's withdrawal to arXiv alone.
        kind = work.name.partition(":")[0]
        judges = [service for service, one in services.items() if kind in one.terms.knows_retractions]
        silent = [service for service in judges if service in found.failures]
        is_checked = work.reference.retracted or not silent or not set(judges).isdisjoint(work.services)
        doubt = "" if is_checked else _UNCHECKED.format(" and ".join(silent))
        now = datetime.now(UTC).isoformat(timespec="seconds")
        snapshot = Snapshot(text.url, now, text.document, doubt=doubt)
        return keep_paper(session, snapshot, text.body, text.ending, name, work.name)


def kept_paper(run_context: RunContext, paper: str) -> Snapshot | None:
    """By the source that it is cited as, or by an identifier."""
    sources = run_context.resources.sources
    snapshots = (sources.snapshot(name) for name in (paper.strip(), *names_in(paper)))
    return next((one for one in snapshots if one and one.is_paper), None)


def about(snapshot: Snapshot) -> str:
    """The warnings come first, so that they are the last to be cut."""
    reference = snapshot.document.reference
    assert reference
    notice = f"{reference.notice.upper()}: do not rely on it. " * bool(reference.notice)
    read = "Only the abstract" if reference.abstract_only else "The full text"
    return f"{notice}{read} of {reference.label}." + f" Note: {snapshot.doubt}." * bool(snapshot.doubt)
