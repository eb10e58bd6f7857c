"""The notebook's Markdown, cut into entries.

What was kept is one block quote, so it moves as a paragraph does. The rest is the person's own.

    > **What is the rent?**
    > *Answered by notebound on 2025-03-01:* $450 per month
    >
    > - “The rent is $450 per month.” — `lease.md`, line 3
    > <!-- notebound {"seen": …} -->

The words are read as they now stand, and prove nothing. The comment only says what to look at again.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from notebound.documents.library.records import short_hash

BLOCK = re.compile(
    r"\A---\n(?s:.*?)\n---$"
    r"|^(```+|~~~+)(?s:.*?)\n\1[ \t]*$"
    r"|^#{1,6}[ \t].*"
    r"|^>.*(?:(?<!} -->)\n>.*)*"
    r"|^[ \t]*\S.*(?:\n(?![ \t]*$|>|#{1,6}[ \t]|[-*+] |\d+[.)] |```).*)*",
    re.MULTILINE,
)
QUOTE = re.compile(
    r"(?P<lead>[^“]*)“(?P<words>.+)”\s—\s(?P<ticks>`+) ?(?P<source>.+?) ?(?P=ticks),\s(?P<place>.*?)"
    r"(?: \(columns: (?P<headers>.*)\))?"
)
LISTED = re.compile(r"[-*+] \[(\d+)\] ")
"""How the line of a quote begins, where the text above cites it by that number."""
ASSISTANTS = "(From an assistant)"
"""Before a line that a program added, so that it is never cited as the person's."""
_COMMENT = re.compile(r"^> ?<!-- notebound (\{.*\}) -->[ \t]*$", re.MULTILINE)
_OPENING = re.compile(
    r"\*\*(?P<question>.+)\*\*\s+"
    r"[*_](?P<found>Answered|Not found) by notebound on (?P<date>[\d-]+)(?P<unsure>, not sure)?[:.][*_]"
    r" ?(?P<value>.*)"
    r"(?P<superseded>\s+[*_]Superseded on [\d-]+ by a later answer\.[*_])?\s*"
)
_MARKUP = re.compile(r"[\\`*\[\]<]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|=(?==)|%(?=%)|&(?=#?\w+;)")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


class Basis(Struct, frozen=True, omit_defaults=True):
    """What an entry rested on when it was kept, or last found to stand."""

    seen: str = ""
    """When the documents were looked over."""
    documents: str = ""
    """Their fingerprint then."""
    sources: dict[str, str] = {}
    """The digest of each one that is quoted. A web page, an attached file or a tool's result has none."""
    lines: tuple[int, ...] = ()
    """Of the quotes, since the same words may stand in several places."""
    model: str = ""
    session: str = ""
    after: str = ""
    """For a follow-up, a hash of the questions before it. Their words stay in the session."""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()
    dated: tuple[str | None, str | None] = (None, None)
    """The options `after` and `before`."""

    @property
    def comment(self) -> str:
        inert = msgspec.json.encode(self).decode().replace(">", r"\u003e").replace("\u2028", r"\u2028")
        return f"> <!-- notebound {inert} -->"


class Quote(Struct, frozen=True):
    words: str
    source: str
    place: str
    headers: str = ""
    line: int = 1


class Entry(Struct, frozen=True):
    id: str
    """It changes with the entry's text, so an edit that was made from an outdated view is refused."""
    kind: Literal["heading", "text", "passage", "answer"]
    markdown: str
    question: str = ""
    date: str = ""
    value: str = ""
    found: bool = True
    sure: bool = False
    superseded: bool = False
    body: str = ""
    """Of a passage or an answer: its lines, without the opening and the comment."""
    quotes: tuple[Quote, ...] = ()
    basis: Basis = Basis()

    @property
    def words(self) -> str:
        """The person's own, on one line and without a bullet or their comments."""
        return " ".join(
            re.sub(r"^(?:#+|[-*+]|\d+[.)]) |^> ?", "", without_comments(self.markdown), flags=re.M).split()
        )

    def resting_on(self, basis: Basis) -> str:
        """Its Markdown, with only our comment changed."""
        return f"{shown(self.markdown)}\n{basis.comment}"


def spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each entry's id, start and end."""
    seen: Counter[str] = Counter()
    for block in BLOCK.finditer(text):
        seen[key := short_hash(block[0])[:10]] += 1
        yield key if seen[key] == 1 else f"{key}-{seen[key]}", *block.span()


def entries_of(text: str) -> list[Entry]:
    return [entry_of(text[start:end], key) for key, start, end in spans(text)]


def entry_of(markdown: str, key: str = "") -> Entry:
    if not markdown.startswith(">"):
        return Entry(key, "heading" if re.match(r"#{1,6}[ \t]", markdown) else "text", markdown)
    basis = Basis()
    if comment := _COMMENT.search(markdown):
        with suppress(msgspec.DecodeError):
            basis = msgspec.json.decode(comment[1], type=Basis)
    inside = re.sub(r"^> ?|[ \t]+$", "", _COMMENT.sub("", markdown), flags=re.MULTILINE).strip()
    opening = _OPENING.match(inside)
    body = inside[opening.end() :] if opening else inside
    found = [quote for line in body.split("\n") if (quote := QUOTE.fullmatch(line))]
    lines = basis.lines if len(basis.lines) == len(found) else [1] * len(found)
    quotes = tuple(
        Quote(plain(one["words"]), one["source"], plain(one["place"]), plain(one["headers"] or ""), line)
        for one, line in zip(found, lines, strict=True)
    )
    if not opening:
        return Entry(key, "passage" if quotes else "text", markdown, body=body, quotes=quotes, basis=basis)
    return Entry(
        key,
        "answer",
        markdown,
        question=plain(opening["question"]),
        date=opening["date"],
        value=plain(opening["value"]),
        found=opening["found"] == "Answered",
        sure=opening["found"] == "Answered" and not opening["unsure"],
        superseded=bool(opening["superseded"]),
        body=body,
        quotes=quotes,
        basis=basis,
    )


def shown(markdown: str) -> str:
    """Without our comments."""
    return re.sub(rf"\n?(?m:{_COMMENT.pattern})", "", markdown).rstrip()


def escaped(text: str) -> str:
    """On one line, and with nothing that an editor would show as a link, an image or a tag."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def plain(markdown: str) -> str:
    return _ESCAPED.sub(r"\1", markdown)


def without_comments(markdown: str) -> str:
    """What a reader is shown: no front matter, and no comment of HTML's or of Obsidian's."""
    return re.sub(r"\A---\n.*\n---\Z|<!--.*?-->|%%.*?%%", "", markdown, flags=re.DOTALL)
