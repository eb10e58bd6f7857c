"""The literature as a tool meets it: with the session's keys, and a warning for each service that fails."""

from contextlib import suppress

from notebound.errors import Unreadable
from notebound.outside.scholar.identifiers import known, names, names_in
from notebound.outside.scholar.literature import Found, Literature, open_services
from notebound.outside.scholar.works import Work
from notebound.outside.web.client import Client
from notebound.session.events import Stopped
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Postponed, ToolFailure


class Catalogue:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._literature: Literature | None = None
        self._warned: set[str] = set()

    def literature(self, run_context: RunContext) -> Literature:
        self._literature = self._literature or Literature(open_services(self.client, run_context.get_secret))
        return self._literature

    async def find(self, run_context: RunContext, name: str) -> tuple[Work, Found]:
        found = await self.literature(run_context).find(name)
        self.report(run_context, found)
        if not found.works:
            raise ToolFailure(f"No service knows {name}. Check it, or search by its title. {left_out(found)}")
        return found.works[0], found

    def report(self, run_context: RunContext, found: Found) -> None:
        """Warns once for each service. That all of them failed is an error, since nothing was searched."""
        if not found.works and len(found.failures) == len(self.literature(run_context).services):
            reasons = (f"{service}: {why}" for service, why in found.failures.items())
            said = "\n".join(["None of the literature's services answered.", *reasons])
            if run_context.resources.traits.prompted:
                raise ToolFailure(said)
            raise Postponed(Stopped("error", said))
        for service, why in found.failures.items():
            if service not in self._warned:
                self._warned.add(service)
                run_context.resources.session.warn(f"{service} is left out. {why}")


def left_out(found: Found) -> str:
    return f"No answer from: {', '.join(found.failures)}." if found.failures else ""


def name_of(run_context: RunContext, paper: str) -> str:
    """`paper` is an identifier, or a source whose own identifier is known."""
    with suppress(Unreadable):
        reference = run_context.resources.sources.open(paper.strip())[1].reference
        if reference and (ids := known(doi=reference.doi, arxiv=reference.arxiv)):
            return names(ids)[0]
    if named := names_in(paper):
        return named[0]
    raise ToolFailure(
        f"{paper[:100]!r} has no known DOI, arXiv id or PMID. Find it with scholar_search, and give its id."
    )
