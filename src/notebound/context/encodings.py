"""Counting with tiktoken where that costs no wait.

tiktoken downloads an encoding on first use, with no time-out and no way to say no. So it is called here
only for an encoding that is whole in its cache, and a download happens in a process that can be ended.
"""

import contextlib
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from notebound.base.config import home
from notebound.context.tokens import Count, estimate_tokens

ESTIMATE = "estimate"
DOWNLOAD_SECONDS = 5
_URL = "https://openaipublic.blob.core.windows.net/encodings/{}.tiktoken"
_SHA256 = {
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
}
_CHUNK = 2000
"""The tokenizer takes quadratic time on a long run of letters. Counting in pieces only adds tokens."""


def choose_counter(*, may_download: bool) -> str:
    """The name of a cached encoding, or `ESTIMATE`."""
    if may_download and not any(map(_cached, _SHA256)):
        _download("o200k_base")
    return next(filter(_cached, _SHA256), ESTIMATE)


def load_counter(name: str) -> Count:
    if name not in _SHA256 or not _cached(name):
        return estimate_tokens
    import tiktoken

    encode = tiktoken.get_encoding(name).encode_ordinary
    return lambda text: sum(len(encode(text[at : at + _CHUNK])) for at in range(0, len(text), _CHUNK))


def cache_path(name: str) -> Path | None:
    """Where tiktoken keeps an encoding, or None when its cache is switched off."""
    default = os.environ.get("DATA_GYM_CACHE_DIR", str(Path(tempfile.gettempdir(), "data-gym-cache")))
    folder = os.environ.get("TIKTOKEN_CACHE_DIR", default)
    return Path(folder, hashlib.sha1(_URL.format(name).encode()).hexdigest()) if folder else None


def _cached(name: str) -> bool:
    path = cache_path(name)
    try:
        return path is not None and hashlib.sha256(path.read_bytes()).hexdigest() == _SHA256[name]
    except OSError:
        return False


def _download(name: str) -> None:
    """Tried once a day at most, so that a machine with no route does not wait at every launch."""
    tried = home.cache_folder() / "tokenizer-tried"
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        if tried.exists() and time.time() - tried.stat().st_mtime < 24 * 3600:
            return
        tried.parent.mkdir(parents=True, exist_ok=True)
        tried.touch()
        command = [sys.executable, "-P", "-c", f"import tiktoken; tiktoken.get_encoding({name!r})"]
        subprocess.run(command, capture_output=True, timeout=DOWNLOAD_SECONDS, check=False)
