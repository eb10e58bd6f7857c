"""A language model behind Anthropic's API or any OpenAI-compatible server."""

import asyncio
import random
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec.structs import replace

from notebound.base.config.options import Options
from notebound.base.config.settings import Secrets
from notebound.context.tokens import estimate_tokens
from notebound.context.view import Context, as_json, without_images
from notebound.errors import UsageError
from notebound.models.hosted.advice import advice
from notebound.models.hosted.apis import chat, messages, responses
from notebound.models.hosted.apis.cache_marks import add_marks
from notebound.models.hosted.apis.drafts import DraftWatch
from notebound.models.hosted.apis.endings import MALFORMED
from notebound.models.hosted.endpoint import Endpoint, find_endpoint
from notebound.models.hosted.failures import Failure, Unreachable
from notebound.models.hosted.json_calls import as_text, call_schema
from notebound.models.hosted.mending import mended
from notebound.models.hosted.prices import prices_of
from notebound.models.hosted.quirks import (
    NEEDS_CAP,
    NO_IMAGES,
    NO_MARKS,
    NO_TOOLS,
    THINKING_BUDGET,
    Quirks,
    without,
)
from notebound.models.hosted.reasoning import Reasoning
from notebound.models.hosted.windows import CutWatch, ask_window, how_to_raise, ollama_window
from notebound.models.hosted.wire import Api, Json, RawReply
from notebound.models.protocol import Model, ModelAccountError, ModelError, Overflow, Traits
from notebound.session.events import ModelReply
from notebound.session.masking import MASK
from notebound.session.steps import Step

if TYPE_CHECKING:
    from notebound.models.hosted.connection import Connection

_LONGEST_WAIT = 300
_SMALLEST_REPLY = 128
_MOST_CUTS = 3
_APIS: dict[str, Api] = {"chat": chat, "responses": responses, "messages": messages}


class HostedModel(Model):
    """It is open for one launch at a time, whose sub-agents may ask it at once."""

    connection: "Connection"

    def __init__(self, options: Options) -> None:
        """Nothing is imported or sent until it is opened. A wrong name or a missing key is a usage error."""
        self.name = options.model
        self.endpoint = find_endpoint(self.name)
        self._key = _key(self.endpoint)
        self.adjust(options)
        self._largest_reply: int | None = None
        """Known once the server has refused a larger one."""
        self._cuts = 0
        self._names_endings = False
        self._reasoning = Reasoning(self.name)
        self._watch = CutWatch()
        self._notify: Callable[[str], None] = lambda text: None
        self._open = False

    def adjust(self, options: Options) -> None:
        """The effort, and whether replies are capped, from the next request on."""
        self._effort = options.effort or self.endpoint.entry.effort
        self.quirks = Quirks(self.endpoint, self._effort)
        self._capped = bool(options.max_tokens or options.max_cost)

    @property
    def api(self) -> Api:
        return _APIS[self.quirks.api]

    @property
    def _is_claude(self) -> bool:
        routed = self.endpoint.through_openrouter and "anthropic/" in self.endpoint.model
        return self.api is messages or (routed and self.api is chat)

    async def open(self, notify: Callable[[str], None]) -> Traits:
        from notebound.models.hosted.connection import Connection

        self.connection, self._open, self._cuts = Connection(self.endpoint, self._key), True, 0
        self._notify = notify
        if self.quirks:
            notify(f"Adapting to {self.name} as before: {'; '.join(sorted(self.quirks))}.")
        window = self.endpoint.entry.window or await ask_window(self.connection, self.endpoint)
        secrets = (self._key,) if _is_secret(self._key) else ()
        images = self.endpoint.takes_images and NO_IMAGES not in self.quirks
        return Traits(
            window=window,
            remote=self.endpoint.remote,
            prices=prices_of(self.endpoint),
            secrets=secrets,
            images=images,
            caches=self._is_claude and NO_MARKS not in self.quirks,
        )

    async def close(self) -> None:
        if self._open:
            self._open = False
            await self.connection.close()

    async def reply(self, context: Context) -> ModelReply:
        if self._cuts >= _MOST_CUTS:
            raise ModelError(
                f"{self._cuts} replies in a row were cut off before their end. "
                f"Raise --token-limit, or lower --effort. {how_to_raise(self.endpoint)}"
            )
        raw = await self._insist(context)
        self.quirks.save()
        await self._require_whole_request(context, raw.usage.input_tokens)
        self._cuts = self._cuts + 1 if raw.cut else 0
        text, calls = mended(raw, context.tools)
        if self.endpoint.through_openrouter and not self.endpoint.entry.prices:
            raw.usage = replace(raw.usage, cost=raw.charged)
        if raw.cut or raw.fault or not raw.opaque:
            return ModelReply(text, calls, raw.usage)
        # An encrypted thought is far longer than the tokens that it stands for.
        size = min(
            raw.reasoning_tokens or estimate_tokens(as_json(raw.opaque)), raw.usage.output_tokens or 10**9
        )
        opaque = self._reasoning.stamped(raw.opaque, context) if self._is_claude else raw.opaque
        return ModelReply(text, calls, raw.usage, opaque, size)

    async def _insist(self, context: Context) -> RawReply:
        """Adapt to what the server refuses, and wait out what passes."""
        retries = 0
        while True:
            body = self._body(context)
            try:
                return await self._ask(body)
            except Failure as failure:
                said = str(failure).rstrip(".")
                said = said.replace(self._key, MASK) if _is_secret(self._key) else said
                if failure.garbled_call:
                    return RawReply(fault=f"{MALFORMED} {said[:200]}")
                if self._adapt(failure, body, context, said):
                    continue
                if failure.too_long:
                    remedy = "" if failure.allowance else f" {how_to_raise(self.endpoint)}"
                    reason = f"The server found the request too long: {said}.{remedy}"
                    raise Overflow(reason, failure.window) from None
                wait = self._wait(failure, retries)
                if wait is None:
                    self.quirks.drop_unproven()
                    kind = ModelAccountError if failure.out_of_credit or failure.bad_key else ModelError
                    raise kind(advice(self.endpoint, failure, said)) from None
            retries += 1
            self._notify(f"{self.name} gave no reply ({said}). Trying again in {wait:.1f} s.")
            await asyncio.sleep(wait)

    async def _ask(self, body: Json) -> RawReply:
        """One request, in whichever API."""
        api = self.api
        with closing(DraftWatch()) as watch:
            raw = api.read(await self.connection.events(api.PATH, body, watch.take))
        if self._names_endings and not (raw.ending or raw.fault):
            raise Failure("its reply broke off")
        self._names_endings |= bool(raw.ending)
        return raw

    def _body(self, context: Context) -> Json:
        native = self.endpoint.entry.tools == "native" and NO_TOOLS not in self.quirks
        schema = call_schema(context.tools) if context.tools and not native else None
        # The models that need a budget for thinking are older than the binding, and want it all back.
        bound = self._is_claude and THINKING_BUDGET not in self.quirks
        shown = self._reasoning.sendable(context, bound=bound)
        if NO_IMAGES in self.quirks or not (native and self.endpoint.takes_images):
            shown = _without_images(shown)
        shown = shown if native and context.tools else as_text(shown)
        cap = self._cap(context)
        options = self.api.options(self._effort, cap, schema, self.quirks)
        body = self.api.request(shown, self.quirks) | self.endpoint.entry.extra
        if self._is_claude and NO_MARKS not in self.quirks and "cache_control" not in body:
            add_marks(body, context)
        if cap is None and "max_tokens" in body:  # The entry's own, in place of an API's default.
            options.pop("max_tokens", None)
        body |= {name: value for name, value in options.items() if value}
        sent = {name: value for name, value in body.items() if without(name) not in self.quirks}
        return {"model": self.endpoint.model, **sent}

    def _cap(self, context: Context) -> int | None:
        """A reply's length is limited only where it must be: a reasoning model thinks within that limit."""
        if self._capped or self._largest_reply or NEEDS_CAP in self.quirks:
            return min(context.reply_tokens, self._largest_reply or context.reply_tokens)
        return None

    def _adapt(self, failure: Failure, body: Json, context: Context, said: str) -> bool:
        asked = self._cap(context)
        if failure.bad_signature:
            return self._reasoning.give_up(context)
        if (afforded := failure.affordable_reply) and _SMALLEST_REPLY <= afforded < (asked or afforded + 1):
            self._largest_reply = afforded
            self._notify(f"The account at {self.name} is low on credit, so replies are kept shorter.")
            return True
        if failure.blames_reply_size and asked is None:
            self._largest_reply = context.reply_tokens  # In place of the server's own default.
            return True
        # Where our own size overflows the window, a fold is the cure: a lower limit has less room for both.
        if failure.blames_reply_size and not failure.too_long and asked and asked > _SMALLEST_REPLY:
            self._largest_reply = asked // 2
            return True
        if failure.too_long or not (quirk := self.quirks.learn(failure, body)):
            return False
        self._notify(f"Adapting to {self.name}: {quirk}. It said: {said}")
        return True

    def _wait(self, failure: Failure, retries: int) -> float | None:
        """How long to wait before the next try, or None to give up."""
        most = self.endpoint.entry.retries
        if isinstance(failure, Unreachable) and not self.endpoint.remote:
            most = min(most, 2)
        if not failure.passing or retries >= most or (failure.wait or 0) > _LONGEST_WAIT:
            return None
        if failure.wait is not None:
            return failure.wait
        first = 2 if failure.throttled else 0.5
        return min(first * 2.0 ** min(retries, 8), 60) * random.uniform(0.75, 1)

    async def _require_whole_request(self, context: Context, reported: int) -> None:
        guess = self._watch.window_if_cut(context, reported)
        if guess is None or self.endpoint.entry.window:
            return
        told = None if self.endpoint.remote else await ollama_window(self.connection, self.endpoint)
        if told is None or context.estimate > told:
            raise Overflow(
                f"The server read only {reported} tokens of about {context.estimate}, and cut the rest "
                f"without saying so. {how_to_raise(self.endpoint)}",
                told or guess,
            )


def _without_images(context: Context) -> Context:
    def blind(step: Step) -> Step:
        return Step(
            step.reply, {key: without_images(r, "this model takes none") for key, r in step.results.items()}
        )

    return replace(context, recent=tuple(blind(e) if isinstance(e, Step) else e for e in context.recent))


def _key(endpoint: Endpoint) -> str:
    variable = endpoint.server.key
    key = ((Secrets().get(variable) if variable else None) or "").strip()
    if not key and endpoint.needs_key:
        raise UsageError(
            f"{endpoint.name} needs a key. Put it in {variable}, or run `notebound set --secret {variable}`."
        )
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{variable} holds characters that no key has. Copy the key again.")
    return key


def _is_secret(key: str) -> bool:
    """Local servers are given dummy keys such as "ollama", which are ordinary words too."""
    return len(key) >= 10 or (len(key) >= 4 and not key.isalpha())
