"""Who judges whether quotes support claims: the small model if it is there, or a language model if named."""

import asyncio
import re
import threading
from collections.abc import Sequence
from typing import Protocol

from msgspec.structs import replace

from notebound.answering.decide.outcome import CERTAIN
from notebound.answering.neural.catalogue import Local, chosen
from notebound.answering.neural.entailment import LocalEntailment
from notebound.answering.neural.runtime import no_runtime
from notebound.base.config.options import KEYLESS, Options
from notebound.base.config.settings import Secrets
from notebound.base.prompts import prompt
from notebound.context.tokens import estimate_tokens
from notebound.context.view import Context, as_json
from notebound.errors import NoteboundError, UsageError
from notebound.evidence.checks.support import Entailment
from notebound.models import load_model
from notebound.models.budget import Budget
from notebound.models.protocol import ModelError, Traits
from notebound.session.events import Notice, Spent
from notebound.session.masking import masked
from notebound.session.session import Session

_REPLY_TOKENS = 2000
_LARGEST_REQUEST = 8000
_VERDICT = re.compile(r"^\W*(\d+)\W+(yes|no|opposite)\b", re.IGNORECASE | re.MULTILINE)
_FAILED = "The judge"
_ASKED = {"judge": "claim", "judge_answers": "question"}
Pair = tuple[str, str]


class Ledger(Protocol):
    """Where a judge's costs and failures go, and what hides secrets from it. A session is one."""

    @property
    def secrets(self) -> Secrets: ...

    def record(self, event: Notice | Spent, /) -> object: ...

    def without_secrets(self, text: str, /) -> str: ...


class _NoSession:
    """With no answer to say it in, a judge's failure is an error."""

    def __init__(self) -> None:
        self.secrets = Secrets()

    def record(self, event: Notice | Spent) -> None:
        if isinstance(event, Notice) and event.text.startswith(_FAILED):
            raise NoteboundError(f"{event.text} The same command takes up from here.")

    def without_secrets(self, text: str) -> str:
        return masked(text, self.secrets.known)


def judge_of_a_draft(options: Options) -> Entailment | None:
    return choose_judge(options, Budget(options, Traits(prompted=False)), _NoSession())


def choose_judge(options: Options, budget: Budget, session: Ledger) -> Entailment | None:
    if options.judge:
        return HostedJudge(options, budget, session)
    model = None if options.meaning == "off" else chosen("entailment")
    if isinstance(model, Local) and model.folder.is_dir() and not no_runtime():
        return LocalEntailment(model)
    return None


class HostedJudge:
    """Its requests count against the caps. Where it fails, the answer says that claims were not judged."""

    is_small = False

    def __init__(self, options: Options, budget: Budget, session: Ledger, task: str = "judge") -> None:
        """`task` names the prompt."""
        self._task = task
        if options.judge in KEYLESS:
            raise UsageError(f"{options.judge} cannot judge claims. Give --judge a language model.")
        self.name = options.judge or ""
        self._options = replace(options, model=self.name, effort=None, code=False)
        self._model = load_model(self._options)
        self._parent, self._session = budget, session
        self._known: dict[Pair, tuple[float, float]] = {}

    async def chances(self, pairs: Sequence[Pair]) -> list[tuple[float, float] | None]:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]:
            try:
                await self._ask_all(new, await self._model.open(self._notify))
            except ModelError as error:
                self._notify(f"{_FAILED} {self.name} did not answer. {error}")
            finally:
                await self._model.close()
        return [self._known.get(pair) for pair in pairs]

    async def _ask_all(self, pairs: list[Pair], traits: Traits) -> None:
        for secret in traits.secrets:
            self._session.secrets.hide(secret)
        budget = Budget(self._options, traits, self._parent)
        limit = min(self._options.token_limit or _LARGEST_REQUEST, traits.window or _LARGEST_REQUEST)
        while pairs:
            count = 1
            while count < len(pairs) and self._request(pairs[: count + 1], limit).tokens <= limit:
                count += 1
            batch, pairs = pairs[:count], pairs[count:]
            if (request := self._request(batch, limit)).tokens <= limit:
                await self._ask(batch, request, budget)

    async def _ask(self, pairs: list[Pair], request: Context, budget: Budget) -> None:
        if refusal := budget.refusal(request):
            raise ModelError(refusal.reason)
        reply = await budget.ask_aside(self._model, request)
        self._session.record(Spent(reply.usage))
        verdicts = {int(number): word.lower() for number, word in _VERDICT.findall(reply.text)}
        self._known |= {
            pair: (verdicts[at] == "yes", verdicts[at] == "opposite")
            for at, pair in enumerate(pairs, 1)
            if at in verdicts
        }

    def _request(self, pairs: list[Pair], limit: int) -> Context:
        cases = (
            as_json({"number": at, "quotes": p, _ASKED[self._task]: c}) for at, (p, c) in enumerate(pairs, 1)
        )
        instructions, text = prompt(self._task), self._session.without_secrets("\n".join(cases))
        size, room = estimate_tokens(instructions + text) + 30, min(_REPLY_TOKENS, limit // 4)
        return Context(instructions, (), (text,), (), "", (), (), limit, room, size, size + room)

    def _notify(self, text: str) -> None:
        self._session.record(Notice(text))


class AnswerJudge:
    """Asks the language model whether passages answer a question. A search calls it from a tool's thread."""

    at_once = 5

    def __init__(self, options: Options, budget: Budget, session: Session) -> None:
        self._judge = HostedJudge(options, budget, session, "judge_answers")
        self._loop, self._lock = asyncio.get_running_loop(), threading.Lock()

    def opinions(self, cases: Sequence[tuple[str, str, str]]) -> list[float]:
        """Where it gives no opinion, nothing is sure."""
        asking = self._judge.chances([(text, question) for question, text, _ in cases])
        with self._lock:
            verdicts = asyncio.run_coroutine_threadsafe(asking, self._loop).result()
        return [0 if each is None else CERTAIN if each[0] else -CERTAIN for each in verdicts]
