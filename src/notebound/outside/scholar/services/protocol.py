"""What a catalogue of scholarly works can be asked."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Protocol

from msgspec import Struct

from notebound.outside.scholar.endpoint import Endpoint
from notebound.outside.scholar.identifiers import Ids
from notebound.outside.scholar.works import Work

PAGE_SIZE = 10
Direction = Literal["cited_by", "references"]


class Page(Struct, frozen=True):
    works: list[Work] = []
    more: bool = False


class Terms(Struct, frozen=True):
    """Where a service is, and what it asks of a client."""

    name: str
    setting: str
    """The setting that replaces `url`."""
    url: str
    pause: float = 0
    key_name: str = ""
    key_header: tuple[str, str] = ("", "")
    """The header's name, and what stands before the key in it."""
    knows_retractions: tuple[str, ...] = ()
    """Of the works that go by these kinds of identifier."""


class Service(Protocol):
    """Pages count from 1. A service that fails raises `WebError`; one that knows nothing gives nothing."""

    terms: ClassVar[Terms]
    endpoint: Endpoint

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    async def search(self, words: Sequence[str], page: int) -> Page:
        """The most relevant first. The words are those of `query.words_of`."""

    async def find(self, ids: Ids) -> Work | None: ...

    async def linked(self, ids: Ids, direction: Direction, page: int) -> Page:
        """The works that cite this one, or that it cites."""
