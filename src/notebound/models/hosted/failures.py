"""What a server's refusal means. Each server words it in its own way, so the words are matched here."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import msgspec

_QUOTA = re.compile(
    r"insufficient.(?:quota|credits|balance)|credit.balance.(?:is too low|exhausted)|billing_hard_limit", re.I
)
_SPEND_LIMIT = re.compile(
    r"(?:spend|usage)_limit_(?:reached|exceeded)|reached your specified (?:workspace )?API usage limits", re.I
)
"""Anthropic's cap and OpenAI's limits are a 429, and a limit that the user set at Anthropic is a 400."""
_RATE = re.compile(
    r"rate.?limit|too many requests|per.min|\bTPM\b|throttl|resource.exhausted|overloaded|please wait", re.I
)
_TOO_LONG = re.compile(
    r"context.(?:length|size|window|limit)|(?:prompt|input|request) (?:is )?too (?:long|large)"
    r"|maximum (?:model|prompt) length|input token count|too many tokens|reduce the length|token limit"
    r"|max_new_tokens",
    re.I,
)
_REPLY_TOO_LONG = re.compile(r"in the (?:completion|output)|max_(?:new_|completion_|output_)?tokens", re.I)
_WINDOW = re.compile(
    r'(?:"n_ctx":|context (?:length|size|window)(?: is| of)?(?: only)?'
    r"|maximum (?:model|prompt) length (?:is|of)|tokens allowed|tokens >|must be <="
    r"|context limit: \d+ \+ \d+ >) ?\(?(\d[\d,]{2,})",
    re.I,
)
_GARBLED = re.compile(r"failed to parse input at pos|error parsing tool call|tool_use_failed", re.I)
_TRY_AGAIN = re.compile(r"(?:try again|retry) in (\d+(?:\.\d+)?) ?(ms|s)", re.I)
_BAD_REQUEST = re.compile(
    r'invalid.(?:request|argument|prompt)|bad.?request|"code":"(?:\w*image\w*|data_residency\w*)"', re.I
)
_POLICY = re.compile(r'"(?:code|type)":"(?:\w*policy\w*|content_filter|invalid_prompt)"|\Apolicy_stop\Z')
_OVER_ALLOWANCE = re.compile(r"request too large\b.{0,300}?\bLimit:? (\d+)", re.I)
_AFFORD = re.compile(r"can only afford (\d+)")
_BAD_SIGNATURE = re.compile(
    r"(?:corrupted|invalid)\W+(?:thought.)?signature|thought.signature is (?:not |in)valid"
    r"|blocks .{0,40}cannot be modified|invalid_encrypted_content",
    re.I,
)
_STATUS_OF_TYPE = {"authentication_error": 401, "billing_error": 402, "permission_error": 403}
"""Anthropic's errors have no code when they come in mid-stream."""


class Failure(Exception):
    """A request gave no whole reply. `status` is 0 when the server gave none, as when a stream broke."""

    def __init__(self, message: str, status: int = 0, detail: str = "", wait: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.detail = detail
        """All that the server said, codes included."""
        self.wait = wait
        """The seconds after which the server asks to be tried again."""

    @property
    def garbled_call(self) -> bool:
        """The model wrote a call that the server could not parse. The same request would get the same."""
        return bool(_GARBLED.search(self.detail))

    @property
    def out_of_credit(self) -> bool:
        return self.status == 402 or self.at_spend_limit or bool(_QUOTA.search(self.detail))

    @property
    def at_spend_limit(self) -> bool:
        return bool(_SPEND_LIMIT.search(self.detail))

    @property
    def bad_key(self) -> bool:
        return self.status == 401 or "API key" in self.detail

    @property
    def affordable_reply(self) -> int | None:
        """OpenRouter sets credit aside for the longest possible reply, and says how much there is."""
        found = _AFFORD.search(self.detail)
        return int(found[1]) if found else None

    @property
    def against_policy(self) -> bool:
        return bool(_POLICY.search(self.detail))

    @property
    def bad_signature(self) -> bool:
        """It refuses reasoning that was sent back, as when a router has changed its upstream."""
        return bool(_BAD_SIGNATURE.search(self.detail))

    @property
    def allowance(self) -> int | None:
        """The account's tokens a minute, when this one request is over them and no wait can help."""
        found = _OVER_ALLOWANCE.search(self.detail)
        return int(found[1]) if found else None

    @property
    def throttled(self) -> bool:
        """Checked before `too_long`: "too many tokens, please wait" is no overflow."""
        return not self.allowance and (self.status == 429 or bool(_RATE.search(self.detail)))

    @property
    def too_long(self) -> bool:
        return self.status == 413 or (not self.throttled and bool(_TOO_LONG.search(self.detail)))

    @property
    def blames_reply_size(self) -> bool:
        too_large = self.too_long or re.search(r"too large|at most|less than|maximum|range", self.detail)
        return not self.throttled and bool(too_large and _REPLY_TOO_LONG.search(self.detail))

    @property
    def window(self) -> int | None:
        found = _WINDOW.search(self.detail)
        return int(found[1].replace(",", "")) if found else self.allowance

    @property
    def passing(self) -> bool:
        """Whether the same request may succeed later."""
        if self.out_of_credit or self.against_policy or self.status in (401, 403, 404):
            return False
        return self.throttled or self.status in (0, 408, 409) or self.status >= 500


class Unreachable(Failure):
    """No connection could be made."""

    def __init__(self, message: str, remedy: str | None, *, lasting: bool) -> None:
        super().__init__(message, 403 if lasting else 0)
        self.remedy = remedy
        """Where a proxy or a certificate is at fault."""


def refusal(body: Any, status: int = 0, headers: Mapping[str, str] | None = None) -> Failure:
    """The failure that an error's body describes. Inside a 200, the status is the body's own code."""
    detail = body if isinstance(body, str) else msgspec.json.encode(body).decode()
    error = body[0] if isinstance(body, list) and body else body  # Gemini wraps its errors in a list.
    while isinstance(error, dict) and error.get("error"):
        error = error["error"]
    message = error
    if isinstance(error, dict):
        message = error.get("message") or error.get("detail") or detail
        if isinstance(metadata := error.get("metadata"), dict) and metadata.get("raw"):
            message = f"{message}: {_upstream(metadata['raw'])}"
        status = status or _STATUS_OF_TYPE.get(str(error.get("type")), 0)
        code = str(error.get("code"))
        status = status or (int(code) if re.fullmatch(r"[45]\d\d", code) else 0)
    status = status or (400 if _BAD_REQUEST.search(detail) else 0)
    return Failure(" ".join(str(message).split())[:500], status, detail, _wait(headers or {}, detail))


def error_in(event: Any) -> Failure | None:
    """The error that a body or an event of a successful response holds, if any."""
    if not isinstance(event, dict):
        return refusal(event)
    return (
        refusal(event) if event.get("error") or "error" in (event.get("type"), event.get("object")) else None
    )


def _upstream(raw: Any) -> Failure:
    """OpenRouter says only "Provider returned error", and keeps that provider's own body beside it."""
    with suppress(TypeError, ValueError, RecursionError):
        raw = msgspec.json.decode(raw)
    return refusal(raw)


def _wait(headers: Mapping[str, str], detail: str) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(?:\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    except ValueError:
        found = _TRY_AGAIN.search(detail)
        return float(found[1]) * (0.001 if found[2] == "ms" else 1) if found else None
