"""Adds a file that lies inside another, such as an attachment, to the outer file's document."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from notebound.documents.readers import limits, read_source
from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable


class TooMuchInside(Unreadable):
    """Refuses the outermost file, since a warning for each member would have no end."""


class Member(NamedTuple):
    label: str
    """Goes before its places."""
    name: str
    data: bytes


def with_members(document: Document, outer: Source, members: Iterable[Member]) -> Document:
    """The members follow the document, which keeps its own title, date and names."""
    builder = None
    for label, name, data in members:
        if builder is None:
            (builder := Builder()).include(document)
        add_part(builder, label, partial(read_source, inside(outer, name, data)))
    return document if builder is None else followed(document, builder)


def followed(document: Document, builder: Builder) -> Document:
    """`builder` holds the document, and what follows it."""
    whole = builder.build(date=document.date, authors=document.authors)
    return replace(whole, title=document.title, parties=document.parties, reference=document.reference)


def add_part(builder: Builder, label: str, read: Callable[[], Document]) -> None:
    """What cannot be read costs a warning, and nothing else."""
    label = one_line(label)
    limits.restart_clock()
    try:
        member = read()
    except TooMuchInside:
        raise
    except Unreadable as reason:
        builder.warn(f"{label} not read: {reason}")
        return
    # Under a heading of its own, a member's text is not taken for the last section of the one before.
    builder.part(label)
    with builder.furniture():
        builder.heading(1, label)
    headings = tuple(replace(heading, level=heading.level + 1) for heading in member.headings)
    clauses = tuple(replace(clause, level=clause.level + 1) for clause in member.clauses)
    try:
        builder.include(replace(member, headings=headings, clauses=clauses), label)
    except Unreadable as reason:
        raise TooMuchInside(str(reason)) from None


def inside(outer: Source, name: str, data: bytes, charset: str | None = None) -> Source:
    """Counts the member against the limits of the outermost file."""
    outer.unpacked.files += 1
    outer.unpacked.size += len(data)
    try:
        limits.check_count(outer.depth + 1, limits.MEMBER_DEPTH, "levels of files within files")
        limits.check_count(outer.unpacked.files, limits.MEMBERS, "files within one file")
        limits.check_size(outer.unpacked.size, limits.MEMBER_BYTES, "the size of the files within it")
    except Unreadable as reason:
        raise TooMuchInside(str(reason)) from None
    return Source(data, name, outer.ocr, charset, outer.depth + 1, outer.unpacked)
