"""Ways in which a server differs, learnt from its refusals and remembered for a day."""

import contextlib
import hashlib
import re
import time
from pathlib import Path

from notebound.base.config import home
from notebound.models.hosted.endpoint import Endpoint
from notebound.models.hosted.failures import Failure
from notebound.models.hosted.wire import Json

NO_TOOLS = "no tool calling"
ALTERNATE = "roles must alternate"
NO_SYSTEM = "no system message"
NEW_CAP_NAME = "max_completion_tokens for max_tokens"
NEEDS_CAP = "max_tokens is required"
NO_REASONING = "no reasoning sent back"
ALWAYS_REASONING = "reasoning on every call"
NO_IMAGES = "no images"
NO_MARKS = "no cache marks"
THINKING_BUDGET = "thinking has a budget"
ALWAYS_THINKS = "thinking cannot be turned off"
BETWEEN_TOOLS = "thinking is turned off as between_tools"
USE_RESPONSES = "the Responses API"
ONLY_CHAT = "only the Chat Completions API"

_SIGNS = {
    BETWEEN_TOOLS: r"send\W+thinking\W+type\W+between_tools",
    ALWAYS_THINKS: r"thinking\.type\.(?:disabled|between_tools)\W+is not supported",
    THINKING_BUDGET: r"adaptive\W+(?:thinking )?is not supported|tag\W+adaptive",
    NO_MARKS: r"cache_control",
    NO_TOOLS: r"not support (?:tool|function)|(?:tools?|function)(?: calling| use)?\W+(?:is |are )?"
    r"(?:not |un)(?:supported|enabled)|enable-auto-tool-choice|requires --jinja|that support tool use"
    r"|(?:unsupported|unknown|unrecognized) (?:param|request arg|field)\w*(?: supplied)?\W+tools\b",
    ALTERNATE: r"must alternate|unexpected role\W+user\W+after|(?:successive|consecutive) user",
    NO_SYSTEM: r"system (?:role|messages?) (?:is |are )?not supported|developer instruction is not enabled"
    r"|does not support\W+system",
    NEEDS_CAP: r"max_tokens\W+(?:field |is )?required",
    ALWAYS_REASONING: r"missing\W+(?:a )?(?:reasoning_content|thought_signature)|must be passed back",
    NO_REASONING: r"reasoning_content|reasoning_details|extra_content|encrypted.content|\.reasoning\b",
}
_ESSENTIAL = {"model", "messages", "input", "instructions", "system", "tools", "store"}
_REJECTED = re.compile(
    r"support|unknown|unrecognized|unexpected|invalid|not (?:allowed|permitted|available)|extra|deprecated",
    re.I,
)
_OF_IMAGES = re.compile(r"image|(?<![a-z])vision|multimodal", re.I)
_DAY = 24 * 3600


def without(parameter: str) -> str:
    return f"no {parameter}"


class Quirks(set[str]):
    def __init__(self, endpoint: Endpoint, effort: str | None) -> None:
        self._endpoint = endpoint
        about = repr((endpoint.server, endpoint.model, endpoint.entry.extra, effort))
        self._path: Path = home.cache_folder() / "quirks" / hashlib.sha256(about.encode()).hexdigest()[:16]
        with contextlib.suppress(OSError, ValueError):
            if time.time() - self._path.stat().st_mtime < _DAY:
                self.update(self._path.read_text("utf-8").splitlines())
        self._saved = set(self)

    @property
    def api(self) -> str:
        if ONLY_CHAT in self:
            return "chat"
        return "responses" if USE_RESPONSES in self else self._endpoint.server.api

    @property
    def _may_lack_api(self) -> bool:
        """A gateway may offer Claude, or a model that asks for Responses, by Chat Completions alone."""
        return self.api != "chat" and not self._endpoint.entry.api and not self._endpoint.at_provider

    def learn(self, failure: Failure, body: Json) -> str | None:
        """The new quirk that explains why this body was refused, if there is one."""
        is_about_the_account = failure.throttled or failure.out_of_credit or failure.status in (401, 403)
        if is_about_the_account or failure.against_policy:
            return None
        found = [quirk for quirk, sign in _SIGNS.items() if re.search(sign, failure.detail, re.I)]
        if self.api == "chat" and re.search("v1/responses|use the Responses API", failure.detail, re.I):
            found.insert(0, USE_RESPONSES)
        if failure.status in (404, 405) and self._may_lack_api and "not_found_error" not in failure.detail:
            found.append(ONLY_CHAT)
        if 400 <= failure.status <= 500 and _OF_IMAGES.search(failure.detail):
            found.insert(0, NO_IMAGES)
        if "max_tokens" in body and "max_completion_tokens" in failure.detail:
            found.append(NEW_CAP_NAME)
        if 400 <= failure.status < 500 and _REJECTED.search(failure.detail):
            found += map(without, _named(body, failure.detail))
        quirk = next((quirk for quirk in found if quirk not in self), None)
        self.update([quirk] if quirk else [])
        return quirk

    def save(self) -> None:
        """Called after a reply, so that only what proved to work is kept."""
        if self != self._saved:
            self._saved = set(self)
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_text("\n".join(sorted(self)), "utf-8")

    def drop_unproven(self) -> None:
        self.intersection_update(self._saved)

    def forget(self) -> None:
        self.clear()
        self.save()


def _named(body: Json, detail: str) -> list[str]:
    # Ollama refuses an effort with "does not support thinking".
    said = detail.replace("support thinking", "reasoning_effort reasoning")
    said = said.replace("the effort parameter", "output_config")  # Anthropic's words.
    optional = sorted(body.keys() - _ESSENTIAL, key=len, reverse=True)
    return [name for name in optional if re.search(rf"\b{re.escape(name)}\b", said)]
