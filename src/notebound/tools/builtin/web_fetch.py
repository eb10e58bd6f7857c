"""Fetching a page once, and reading it from its snapshot from then on."""

from dataclasses import dataclass
from datetime import UTC, datetime

from notebound.base.system.threads import in_thread
from notebound.context.tokens import fit
from notebound.documents.library import Unreadable
from notebound.gate.network import Url
from notebound.notes.sources import Snapshot, keep_snapshot
from notebound.outside.web.browser import Browser, Rendered
from notebound.outside.web.client import Client, Response
from notebound.outside.web.pages import is_html, read_page
from notebound.tools.builtin.files import read_file
from notebound.tools.builtin.hits import as_hits, pipeline_for
from notebound.tools.builtin.web_origins import was_supplied
from notebound.tools.run_context import RunContext, approve
from notebound.tools.tool import Arguments, Output, ToolFailure

_FOOTER_TOKENS = 20


@dataclass(frozen=True)
class Fetcher:
    client: Client
    browser: Browser | None

    async def permit(self, arguments: Arguments, run_context: RunContext) -> None:
        """A URL that the model made up can carry whatever it has read, so the user must see it first."""
        gate, resources = self.client.gate, run_context.resources
        url = gate.check_url(arguments["url"])
        if gate.hosts or resources.sources.snapshot(str(url)):
            return
        if await in_thread(lambda: was_supplied(str(url), resources)):
            return
        await approve(
            run_context,
            f"Fetch {url}\nThis URL did not come from you, a search result or a fetched page.",
            scope=f"web_fetch {url.authority}",
        )

    async def web_fetch(
        self,
        run_context: RunContext,
        url: str,
        query: str = "",
        offset: int = 0,
        page: int = 0,
        links: bool = False,
    ) -> Output:
        """Read a web page or PDF. query: only the sentences that best match. links: list its links."""
        url = str(Url.parse(url))
        remarks: list[str] = []
        snapshot = run_context.resources.sources.snapshot(url)
        if snapshot is None:
            snapshot, remarks = await self._fetch(url, run_context)
        if snapshot.url != url:
            remarks.append("Redirected.")
        heading = " ".join([f"Fetched {snapshot.fetched[:10]}.", *remarks])
        heading = fit(heading, run_context.allowance // 4, run_context.count) + "\n"
        run_context.allowance -= run_context.count(heading)

        def show() -> Output:
            if links:
                return _links(run_context, snapshot, max(offset, 0))
            if query.strip():
                return _excerpts(run_context, snapshot, query)
            return read_file(run_context, snapshot.url, offset=offset, page=page)

        shown = await in_thread(show)
        return Output(heading + shown.text, shown.data, read=(snapshot.url,))

    async def _fetch(self, url: str, run_context: RunContext) -> tuple[Snapshot, list[str]]:
        session = run_context.resources.session
        got = await self.browser.get(url) if self.browser else Rendered(await self.client.get(url))
        remarks = [f"The gate refused its requests to {', '.join(got.refused)}."] if got.refused else []
        try:
            page = await read_page(got.response, ocr=session.state.options.ocr)
        except Unreadable as reason:
            if _may_need_scripts(got.response) and not self.browser:
                remarks.append("If scripts write its text, the user can give --workspace browser.")
            raise ToolFailure(" ".join([f"{url} cannot be read: {reason}.", *remarks])) from reason
        now = datetime.now(UTC).isoformat(timespec="seconds")
        snapshot = keep_snapshot(
            session, Snapshot(str(got.response.url), now, page.document, page.links, page.json), url
        )
        return snapshot, [*remarks, *(f"Read in part: {warning}." for warning in page.document.warnings)]


def _may_need_scripts(response: Response) -> bool:
    is_page = response.status == 200 and is_html(response.headers.get("content-type", ""))
    return is_page and b"<script" in response.body.lower()


def _excerpts(run_context: RunContext, snapshot: Snapshot, query: str) -> Output:
    return as_hits(
        run_context, pipeline_for(run_context).answer_on_page(query, snapshot.url, snapshot.document)
    )


def _links(run_context: RunContext, snapshot: Snapshot, offset: int) -> Output:
    lines = [f"{snapshot.url} has {len(snapshot.links)} links:"]
    room = run_context.allowance - run_context.count(lines[0]) - _FOOTER_TOKENS
    for number, (url, text) in enumerate(list(snapshot.links.items())[offset:], offset):
        line = f"{url} {text}".rstrip()
        room -= run_context.count(line) + 1
        if room < 0 and number > offset:
            lines.append(f"[More: offset={number}]")
            break
        lines.append(line)
    return Output("\n".join(lines))
