"""A file for the browser to save. It may land anywhere, so it links only to documents that go with it."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Collection
from pathlib import Path
from urllib.parse import quote

from starlette.background import BackgroundTask
from starlette.responses import Response, StreamingResponse

from notebound.apps.report.formats import FORMATS
from notebound.apps.report.links import Locate
from notebound.apps.report.report import Report
from notebound.errors import UsageError

_LONGEST_NAME = 60


def named(title: str, ending: str, endings: Collection[str]) -> str:
    """A name that every system takes, from the first words of a question or a title."""
    if ending not in endings:
        raise UsageError(f"There is no format {ending}. There are: {', '.join(endings)}.")
    words = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", title).split())
    if len(words) > _LONGEST_NAME:
        words = words[: _LONGEST_NAME + 1].rpartition(" ")[0] or words[:_LONGEST_NAME]
    return (words.strip(" .,") or "notebound") + ending


def report_formats(report: Report) -> list[str]:
    """BibTeX only where a paper is cited."""
    return [ending for ending in FORMATS if report.works.by_key or ending != ".bib"]


def download(
    name: str, write: Callable[[Locate], str | bytes], path_of: Callable[[str], Path | None] | None
) -> Response:
    """With `path_of`, it is a zip archive of the file and the documents that it links to."""
    documents: dict[str, Path] = {}

    def locate(source: str) -> str:
        if not (path := path_of and path_of(source)):
            return ""
        documents[place := f"documents/{source}"] = path
        return place

    content = write(locate)
    if path_of is None:
        return Response(content, 200, _saved_as(name), "application/octet-stream")
    file = tempfile.TemporaryFile()  # noqa: SIM115 - it is closed once it is sent
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(name, content)
        for place, path in documents.items():
            archive.write(path, place)
    file.seek(0)
    chunks, headers = iter(lambda: file.read(2**20), b""), _saved_as(f"{Path(name).stem}.zip")
    return StreamingResponse(chunks, 200, headers, "application/zip", BackgroundTask(file.close))


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
