"""One run of a fact-check, in a thread. What the models have said is kept, so the next goes on from there."""

import asyncio

from msgspec.structs import asdict, replace

from notebound.answering.process import PROCESS
from notebound.apps.factcheck.results import CheckedClaim, Results
from notebound.apps.factcheck.run import fact_check
from notebound.apps.servers.app.check.saved import SavedCheck, Verdicts
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.system.threads import in_thread_until_cancelled
from notebound.documents.library import Document
from notebound.errors import NoteboundError


class Checking:
    def __init__(self, saved: SavedCheck, document: Document) -> None:
        self.saved, self.document = saved, document
        self.claims: list[CheckedClaim] = []
        self.progress = "Reading", 0, 0
        self.failure = self._fingerprint = ""
        saved.order.write(replace(saved.order.read().renewed(), tally=""))
        self._save(Verdicts(document), "")
        self._task = asyncio.create_task(self._run())

    @property
    def busy(self) -> bool:
        return not self._task.done()

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self) -> None:
        try:
            found = await in_thread_until_cancelled(self._check)
            self._save(
                Verdicts(found.document, list(found.claims), found.judge, list(found.skipped)), found.tally
            )
        except (NoteboundError, OSError) as error:
            self.failure = for_the_page(str(error))
        except asyncio.CancelledError:
            self._save(Verdicts(self.document, list(self.claims)), "")
            raise

    def _check(self) -> Results:
        def tell(doing: str, done: int, total: int) -> None:
            self.progress = doing, done, total

        options = self.saved.order.read().narrowed
        (library := PROCESS.library(options)).refresh(lambda done, total: tell("Reading", done, total))
        self._fingerprint = library.fingerprint()
        given = asdict(options.on([])) | {"folder": options.documents}
        return fact_check(self.saved.draft, progress=tell, on_claim=self.claims.append, **given)

    def _save(self, verdicts: Verdicts, tally: str) -> None:
        self.saved.verdicts.write(verdicts)
        self.saved.order.write(replace(self.saved.order.read(), tally=tally, fingerprint=self._fingerprint))
