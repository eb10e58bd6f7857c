"""What Anthropic's documents say of the Messages API: what it refuses, how it signs thinking, what it caches.

A token is four characters of a block's JSON.
"""

import hashlib
import json
import re

LOOKBACK, MOST_MARKS = 20, 4
FIELDS = {"model", "messages", "max_tokens", "system", "tools", "stream", "thinking", "output_config"}
FIELDS |= {"cache_control"}
THOUGHTS = ("thinking", "redacted_thinking")
BOUND = "Invalid `signature` in `thinking` block. The block is bound to a different conversation."


def listed(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def blocks_of(body):
    """Each block with its role, in the order of the cache's prefix. A router's chat messages count too."""
    found = [("tool", tool) for tool in body.get("tools", [])]
    found += [("system", block) for block in listed(body.get("system"))]
    for message in body["messages"]:
        parts = [*listed(message.get("content") or None), *message.get("tool_calls", [])]
        found += [(message["role"], block) for block in parts]
    return found


def _written(role, block):
    plain = {name: value for name, value in block.items() if name != "cache_control"}
    return role, json.dumps(plain, sort_keys=True, separators=(",", ":"))


def _size(block):
    """Of a text block only its text counts, so that the same words cost the same in any number of blocks."""
    text = json.dumps(block["text"])[1:-1] if block.get("type") == "text" else _written("", block)[1]
    return len(text) / 4


def signature(blocks):
    """It covers all that came before, apart from earlier thinking."""
    before = [_written(role, block) for role, block in blocks if block.get("type") not in THOUGHTS]
    return hashlib.sha256(repr(before).encode()).hexdigest()


class Cache:
    """An entry is written only at a mark, and found at a mark or among the 20 blocks that end there."""

    def __init__(self, least=1024):
        self.least = least
        self._entries = set()

    def usage(self, body):
        digest, total, prefixes, marks = hashlib.sha256(), 0, [], []
        for at, (role, block) in enumerate(blocks_of(body)):
            digest.update(repr(_written(role, block)).encode())
            prefixes.append((digest.digest(), round(total := total + _size(block))))
            marks += [at] * ("cache_control" in block)
        near = [prefix for mark in marks for prefix in prefixes[max(mark - LOOKBACK + 1, 0) : mark + 1]]
        read = max((size for key, size in near if key in self._entries), default=0)
        stored = [prefixes[mark] for mark in marks if prefixes[mark][1] >= max(self.least, read)]
        self._entries |= {key for key, _ in stored}
        written = max((size - read for _, size in stored), default=0)
        plain = round(total) - read - written
        return {
            "input_tokens": plain,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
        }


def fault(body, headers):
    """Why the API would refuse this request, if it would."""
    blocks = blocks_of(body)
    schemas = [tool["input_schema"] for tool in body.get("tools", [])]
    inner = [part for _, block in blocks if "tool_use_id" in block for part in listed(block["content"])]
    texts = [block["text"] for block in [*(block for _, block in blocks), *inner] if "text" in block]
    ids = [block["id"] for _, block in blocks if block.get("type") == "tool_use"]
    budget = body.get("thinking", {}).get("budget_tokens", 1024)
    checks = {
        "anthropic-version: header is required": "anthropic-version" not in headers,
        "max_tokens: Field required": "max_tokens" not in body,
        f"{body.keys() - FIELDS}: Extra inputs are not permitted": body.keys() - FIELDS,
        "Unexpected role": any(message["role"] not in ("user", "assistant") for message in body["messages"]),
        "This model does not support assistant message prefill.": body["messages"][-1]["role"] != "user",
        "all messages must have non-empty content": not all(m["content"] for m in body["messages"]),
        "text content blocks must contain non-whitespace text": not all(map(str.strip, texts)),
        "A maximum of 4 blocks with cache_control may be provided.": (
            sum("cache_control" in block for _, block in blocks) > MOST_MARKS
        ),
        "input_schema must be an object, with no oneOf, allOf, or anyOf at the top level": any(
            schema.get("type") != "object" or schema.keys() & {"anyOf", "oneOf", "allOf"}
            for schema in schemas
        ),
        "`tool_use` ids must be unique": len(set(ids)) < len(ids)
        or not re.fullmatch(r"[\w-]*", "".join(ids)),
        "`max_tokens` must be greater than `thinking.budget_tokens`, which is at least 1024": (
            "budget_tokens" in body.get("thinking", {}) and not 1024 <= budget < body["max_tokens"]
        ),
    }
    return next((why for why, broken in checks.items() if broken), None) or _history_fault(body, blocks)


def _history_fault(body, blocks):
    binding = body.get("thinking", {}).get("type") != "enabled"  # The older models bind nothing.
    waiting = set()
    for at, (role, block) in enumerate(blocks):
        kind = block.get("type")
        if kind == "tool_result":
            if block["tool_use_id"] not in waiting:
                return "unexpected `tool_use_id` found in `tool_result` blocks"
            waiting.remove(block["tool_use_id"])
        elif waiting and (role == "user" or blocks[at - 1][0] == "user"):
            break
        elif kind == "tool_use":
            if not isinstance(block["input"], dict):
                return "tool_use.input: Input should be a valid dictionary"
            waiting.add(block["id"])
        elif kind == "thinking" and binding and block["signature"] != signature(blocks[:at]):
            return BOUND
    return "`tool_use` ids were found without `tool_result` blocks immediately after" if waiting else None


def as_chat(body):
    """The messages in the form of Chat Completions."""
    messages = [{"role": "system", "content": "".join(part["text"] for part in listed(body.get("system")))}]
    for message in body["messages"]:
        blocks = listed(message["content"])
        results = [block for block in blocks if block["type"] == "tool_result"]
        messages += [
            {"role": "tool", "tool_call_id": result["tool_use_id"], "content": _text(result["content"])}
            for result in results
        ]
        if not results:
            messages.append({"role": message["role"], "content": _text(blocks)})
        for use in (block for block in blocks if block["type"] == "tool_use"):
            function = {"name": use["name"], "arguments": json.dumps(use["input"])}
            messages[-1].setdefault("tool_calls", []).append({"id": use["id"], "function": function})
    return messages


def _text(content):
    return "".join(block.get("text", "") for block in listed(content))


def stream_of(content, stop_reason, usage):
    """The events of a reply. The arguments of a `tool_use` block are given as a string."""
    opening = {"type": "message", "content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": opening}, {"type": "ping"}]
    for index, block in enumerate(content):
        streamed = [name for name in ("text", "thinking", "signature", "input") if name in block]
        empty = block | {name: {} if name == "input" else "" for name in streamed}
        events.append({"type": "content_block_start", "index": index, "content_block": empty})
        for name in streamed:
            kind, field = ("input_json", "partial_json") if name == "input" else (name, name)
            half = len(block[name]) // 2
            for piece in (block[name][:half], block[name][half:]):
                delta = {"type": f"{kind}_delta", field: piece}
                events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    counts = {"input_tokens": None, "output_tokens": usage.get("output_tokens")}
    ending = {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": counts}
    return [*events, ending, {"type": "message_stop"}]
