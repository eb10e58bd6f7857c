"""The page's calls about fact-checks."""

import dataclasses
import secrets
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from starlette.responses import Response

from notebound.apps.factcheck.files import rendered
from notebound.apps.factcheck.results import CheckedClaim
from notebound.apps.report.links import Locate
from notebound.apps.servers.app import downloads, dropped
from notebound.apps.servers.app.answers import Quote
from notebound.apps.servers.app.check import saved
from notebound.apps.servers.app.check.checking import Checking
from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.holdings import Holdings
from notebound.apps.servers.app.source.leaves import Prose, Sheet, blocks_of, leaves_of
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.system.threads import in_thread
from notebound.documents.library import Document, Library, SkippedFile, Unreadable
from notebound.errors import UsageError
from notebound.evidence.quotes import Span
from notebound.evidence.verdicts.values import Verdict

_FORMATS = (".docx", ".html", ".md")


class CheckSummary(Struct):
    id: str
    name: str
    folders: tuple[str, ...]
    only: list[str]
    tally: str
    changed: datetime
    busy: bool


class Claimed(Struct):
    text: str
    verdict: Verdict
    reason: str
    quotes: list[Quote]
    deciding: int
    """How many of the quotes the verdict rests on. The rest are only the closest passages."""


class MarkedDraft(Struct):
    blocks: list[Prose | Sheet]
    """Each mark is the number of its claim."""
    claims: list[Claimed]
    caveats: list[str]
    skipped: list[SkippedFile]
    formats: tuple[str, ...]


class CheckNews(Struct):
    summary: CheckSummary
    version: str
    draft: MarkedDraft | None
    """None where the page has this version."""
    progress: tuple[str, int, int] | None
    failure: str


class Checks:
    """One draft is checked at a time."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._latest: Checking | None = None

    async def take(self, name: str, content: AsyncIterator[bytes], check: str = "") -> str:
        """Checks a draft against the chosen documents, or a new version of `check`. Returns its id."""
        target = saved.find(check) if check else saved.SavedCheck(secrets.token_hex(8))
        order = target.order.read() if check else self._order()
        async with dropped.received(name, content) as draft:
            document = await in_thread(lambda: _read(draft, order.options.ocr))
            await self._make_way(target)
            order.name = draft.name
            target.take(draft, order)
        self._latest = Checking(target, document)
        return target.id

    async def again(self, check: str) -> None:
        document = (found := saved.find(check)).verdicts.read().document
        await self._make_way(found)
        self._latest = Checking(found, document)

    async def stop(self) -> None:
        if self._latest:
            await self._latest.stop()

    async def delete(self, check: str) -> None:
        if self._checking(check):
            await self.stop()
            self._latest = None
        await in_thread(saved.find(check).delete)

    def listed(self) -> list[CheckSummary]:
        return [self._summary(check) for check in saved.all_saved()]

    def watch(self, check: str, version: str = "") -> CheckNews:
        found, run = saved.find(check), self._checking(check)
        summary = self._summary(found)
        now = f"{found.order.path.stat().st_mtime_ns} {len(run.claims) if run and summary.busy else ''}"
        draft = self._marked(found) if now != version else None
        return CheckNews(
            summary, now, draft, run.progress if run and run.busy else None, run.failure if run else ""
        )

    def is_outdated(self, check: str) -> bool:
        """Whether the documents have changed since. It reads them, so the page shows the verdicts first."""
        order = saved.find(check).order.read()
        (library := Holdings(order.renewed().narrowed).library).refresh()
        return library.fingerprint() != order.fingerprint

    def claim(self, check: str, number: int) -> Claimed:
        claims = self._so_far(saved.find(check))[1]
        if not 0 <= number < len(claims):
            raise UsageError("That sentence has no verdict now. Choose it again.")
        return _claimed(claims[number])

    def holdings(self, check: str) -> Holdings:
        return Holdings(saved.find(check).order.read().narrowed)

    def download(self, check: str, ending: str, documents: bool = False) -> Response:
        found = saved.find(check)
        if not found.order.read().tally:
            raise UsageError("The check has not ended. Go on with it first.")
        result, beside = found.result(), Path(found.folder.anchor)
        name = downloads.named(f"{result.draft.stem}, checked", ending, _FORMATS)

        def write(locate: Locate) -> bytes:
            sources = {citation.source for claim in result for citation in claim.citations}
            paths = {source: beside / place for source in sources if (place := locate(source))}
            return rendered(dataclasses.replace(result, paths=paths), ending, beside)

        return downloads.download(name, write, self.holdings(check).file if documents else None)

    def _order(self) -> saved.Order:
        if not (options := self._desk.arrange()).documents:
            raise UsageError("There are no documents to check it against. Choose a folder under Documents.")
        return saved.Order("", options, sorted(self._desk.ticked()))

    async def _make_way(self, check: saved.SavedCheck) -> None:
        if self._latest and self._latest.busy and not self._checking(check.id):
            raise UsageError("Another draft is being checked. Stop that first, or wait.")
        await self.stop()

    def _checking(self, check: str) -> Checking | None:
        return self._latest if self._latest and self._latest.saved.id == check else None

    def _so_far(self, check: saved.SavedCheck) -> tuple[Document, Sequence[CheckedClaim]]:
        if (run := self._checking(check.id)) and run.busy:
            return run.document, list(run.claims)
        return (found := check.verdicts.read()).document, found.claims

    def _marked(self, check: saved.SavedCheck) -> MarkedDraft:
        document, claims = self._so_far(check)
        spans = [Span(claim.start, claim.end) for claim in claims]
        blocks = [block for leaf in leaves_of(document) for block in blocks_of(document, leaf, spans)]
        result = check.result() if check.order.read().tally else None
        caveats = [for_the_page(caveat) for caveat in result.caveats] if result else []
        skipped = list(result.skipped) if result else []
        return MarkedDraft(blocks, list(map(_claimed, claims)), caveats, skipped, _FORMATS)

    def _summary(self, check: saved.SavedCheck) -> CheckSummary:
        run = self._checking(check.id)
        busy, order = bool(run and run.busy), check.order.read()
        changed = datetime.fromtimestamp(check.changed, UTC)
        return CheckSummary(
            check.id, order.name, order.options.documents, order.only, order.tally, changed, busy
        )


def _claimed(claim: CheckedClaim) -> Claimed:
    quotes = [Quote.of(citation, asked=claim.text) for citation in claim.citations]
    return Claimed(claim.text, claim.verdict, claim.reason, quotes, claim.deciding)


def _read(draft: Path, ocr: bool) -> Document:
    (library := Library(None, ocr=ocr)).attach(draft, "draft")
    try:
        return library.document("draft")
    except Unreadable as reason:
        raise UsageError(f"{draft.name} cannot be read: {reason}.") from reason
