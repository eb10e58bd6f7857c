"""Which reader takes which file."""

from notebound.library.document import Unreadable

HEAD_BYTES = 4096

_PLAIN = {
    "prose": "txt text rst rest",
    "markdown": "md markdown mdx mdown qmd rmd",
    "code": "c cc cfg conf cpp cs css go h hpp ini java js jsx kt log lua php pl py r rb rs scala sh sql "
    "swift tex toml ts tsx yaml yml",
}
_PLAIN_READERS = {ending: reader for reader, endings in _PLAIN.items() for ending in endings.split()}


def choose(name: str, head: bytes) -> str:
    """The reader's module, from a file's name and its first bytes."""
    if not head:
        raise Unreadable("empty: it holds no text")
    return _PLAIN_READERS.get(_ending(name), "code")


def is_plain(name: str) -> bool:
    return _ending(name) in _PLAIN_READERS


def _ending(name: str) -> str:
    _, dot, ending = name.lower().rpartition(".")
    return ending if dot else ""
