"""One day of a channel in a Slack export, with people's names, and each thread's replies under its start."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.exports.days import spelt
from notebound.documents.readers.plain import json
from notebound.documents.readers.plain.markdown_marks import plain
from notebound.documents.readers.scripts import struck
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.documents.text.periods import stated_date

_LISTS = ("users.json", "org_users.json", "channels.json", "groups.json")
_REFERENCE = re.compile(r"<([@#!]|(?=\w+:))([^<>|]++)(?:\|([^<>]*+))?>")
_STRUCK = re.compile(r"(?<![\w~])~(?=\S)([^~\n]++)(?<=\S)~(?![\w~])")
_ID = re.compile(r"[UWB][A-Z\d]{2,}")
_EARLIER_WORDING = ("message_changed", "message_deleted")
_PAUSE_SECONDS = 1800


class _Profile(Struct):
    real_name: str | None = None
    display_name: str | None = None
    name: str | None = None


class _Named(_Profile):
    """A person or a channel."""

    id: str = ""
    profile: _Profile | None = None


class _Reaction(Struct):
    name: str
    users: list[str] = []


class _Message(Struct):
    type: str
    ts: float
    text: str | None = None
    subtype: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    bot_profile: _Profile | None = None
    thread_ts: float | None = None
    parent_user_id: str | None = None
    reactions: list[_Reaction] = []
    files: list[dict[str, Any]] = []
    attachments: list[dict[str, Any]] = []
    blocks: list[Any] | None = None


def read(source: Source) -> Document:
    """Other JSON that only begins like Slack's is read as JSON."""
    try:
        messages = msgspec.json.decode(source.text(), type=list[_Message], strict=False)
    except (msgspec.DecodeError, RecursionError):
        messages = []
    if not messages or any(message.type != "message" for message in messages):
        return json.read(source)
    return _Day(messages, source).read()


class _Day:
    def __init__(self, messages: list[_Message], source: Source) -> None:
        self._messages = sorted(messages, key=lambda message: message.ts)
        self._source = source
        self._names = [_names(source.above(name)) for name in _LISTS]
        self._names.append({m.user: _name(m.user_profile) for m in messages if m.user and m.user_profile})
        self._builder = Builder()

    def read(self) -> Document:
        """The file's name gives the day in the workspace's own time zone."""
        builder, named = self._builder, stated_date(self._source.name.rpartition("/")[2])
        day = date.fromisoformat(named) if len(named) == 10 else _moment(self._messages[0].ts).date()
        builder.heading(
            1, ", ".join(filter(None, [self._source.folder and f"#{self._source.folder}", spelt(day)]))
        )
        threads: defaultdict[float, list[_Message]] = defaultdict(list)
        for message in self._messages:
            if message.subtype not in _EARLIER_WORDING:
                threads[message.thread_ts or message.ts].append(message)
        last = 0.0
        for start, thread in sorted(threads.items(), key=lambda item: item[1][0].ts):
            is_thread = len(thread) > 1 or thread[0].ts != start
            if is_thread or start - last > _PAUSE_SECONDS:
                builder.part(
                    f"{'thread' if is_thread else 'messages'} from {_moment(thread[0].ts):%H:%M} UTC"
                )
            last = 0 if is_thread else start
            for message in thread:
                builder.paragraph(f"{self._speaker(message, thread[0], start)}: {self._said(message)}")
        return builder.build(date=day.isoformat(), as_found=True)

    def _speaker(self, message: _Message, first: _Message, start: float) -> str:
        if message.ts == start:
            return f"{self._author(message)} wrote"
        if first.ts == start:
            return f"{self._author(message)} replied to {self._author(first)}"
        whose = f"{self._person(message.parent_user_id)}'s" if message.parent_user_id else "a"
        return f"{self._author(message)} replied in {whose} thread of {spelt(_moment(start).date())}"

    def _author(self, message: _Message) -> str:
        stated = message.username or _name(message.bot_profile)
        return stated or (self._person(message.user) if message.user else "A program")

    def _person(self, key: str, label: str = "") -> str:
        if name := self._known(key) or label or "Slackbot" * (key == "USLACKBOT"):
            return name
        if _ID.fullmatch(key):
            self._builder.doubt(key, "it has a Slack id in place of a name")
            self._builder.warn("some people have no name; keep the export's users.json beside its channels")
        return key

    def _known(self, key: str) -> str:
        return next((names[key] for names in self._names if names.get(key)), "")

    def _said(self, message: _Message) -> str:
        # A person's blocks repeat the text. A program's hold what its text only announces.
        blocks = [b for b in message.blocks or () if not message.text or "rich_text" not in _kind(b)]
        texts = dict.fromkeys([message.text or "", *_texts(blocks), *_texts(message.attachments)])
        lines = [self._shown(text) for text in texts]
        lines += [
            f"[file: {name}]" for file in message.files if (name := file.get("title") or file.get("name"))
        ]
        lines += [f"[:{r.name}: from {', '.join(map(self._person, r.users))}]" for r in message.reactions]
        return "\n".join(filter(None, lines))

    def _shown(self, text: str) -> str:
        def named(found: re.Match[str]) -> str:
            kind, key, label = found.groups("")
            if kind == "@":
                return self._person(key, label)
            return f"#{self._known(key) or label or key}" if kind == "#" else label or "@" * bool(kind) + key

        return html.unescape(plain(_STRUCK.sub(lambda words: struck(words[1]), _REFERENCE.sub(named, text))))


def _kind(block: object) -> str:
    return str(block.get("type")) if isinstance(block, dict) else ""


def _texts(value: object) -> Iterator[str]:
    """The words of blocks and attachments, at any depth."""
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        if isinstance(value.get("title"), str) and isinstance(value.get("value"), str):
            yield f"{value['title']}: {value['value']}"
            return
        for key in ("pretext", "title", "text", "fields", "elements", "blocks"):
            yield from [inner] if isinstance(inner := value.get(key), str) else _texts(inner)


@lru_cache(maxsize=len(_LISTS))
def _names(listing: bytes) -> dict[str, str]:
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        listed = msgspec.json.decode(Source(listing, "").text(), type=list[_Named])
        return {one.id: one.real_name or _name(one.profile) or _name(one) for one in listed}
    return {}


def _name(profile: _Profile | None) -> str:
    return (profile and (profile.real_name or profile.display_name or profile.name)) or ""


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
