"""Finding URLs in running text."""

import re
from contextlib import suppress

from notebound.gate import Denied
from notebound.gate.network import Url

_URL = re.compile(r"https?://[^\s<>\"`“”，。；！？）」]+", re.IGNORECASE)


def urls_in(text: str) -> list[str]:
    """Each in the gate's spelling, without the punctuation of the sentence around it."""
    found: dict[str, None] = {}
    for written in _URL.findall(text):
        with suppress(Denied):
            found[str(Url.parse(trimmed(written)))] = None
    return list(found)


def without_urls(text: str) -> str:
    return " ".join(_URL.sub(" ", text).split())


def trimmed(url: str) -> str:
    """A closing bracket stays where the URL opened it, as in ".../Mercury_(planet)"."""
    depth = 0
    for index, character in enumerate(url):
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            url = url[:index]
            break
    return url.rstrip(".,;:!?'*")
