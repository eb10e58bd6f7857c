"""List the folders whose text is in the cache, or clear it.

Listing first removes the text of deleted files, and what has expired. Clearing is always safe: the next
question reads the documents again.
"""

import argparse
from datetime import datetime

from notebound.apps.cli.terminal.lines import one_line
from notebound.base.config import home
from notebound.base.config.paths import resolved
from notebound.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["list", "clear"], help="what to do (default: list)")
    parser.add_argument("folder", metavar="FOLDER", nargs="?", help="clear only what is kept of this folder")


def run(arguments: argparse.Namespace) -> int:
    from notebound.documents.library import cache

    if arguments.action != "clear" and arguments.folder is not None:
        raise UsageError("A folder goes with clear: notebound cache clear FOLDER")
    cache.sweep()
    if arguments.action == "clear":
        folder = None if arguments.folder is None else resolved(arguments.folder)
        done = "Cleared the cache" if cache.clear(folder) else "There is nothing in the cache"
        print(one_line(f"{done} of {folder}." if folder else f"{done}."))
        return 0
    for cached in sorted(cache.indexes(), key=lambda cached: -cached.last_used()):
        if files := len(cached.files()):
            used = datetime.fromtimestamp(cached.last_used()).astimezone()
            folders = ", ".join(map(str, cached.folders())) or "attached files"
            print(one_line(f"{used:%Y-%m-%d}  {files:>7,} file{' ' if files == 1 else 's'}  {folders}"))
    size = sum(path.lstat().st_size for path in home.cache_folder().rglob("*"))
    print(f"{size / 1e6:,.1f} MB in {home.cache_folder()}. What is unused for {cache.DAYS_KEPT} days goes.")
    return 0
