"""A file for the browser to save. It may land anywhere, so it links only to documents that go with it."""

import tempfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.responses import Response, StreamingResponse

from notebound.apps.report.links import Locate


def download(
    name: str, write: Callable[[Locate], str | bytes], documents: Mapping[str, Path] | None
) -> Response:
    """With `documents`, it is a zip archive of the file and them."""
    places = {source: f"documents/{source}" for source in documents or ()}
    content = write(lambda source: places.get(source, ""))
    if documents is None:
        return Response(content, 200, _saved_as(name), "application/octet-stream")
    file = tempfile.TemporaryFile()  # noqa: SIM115 - it is closed once it is sent
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(name, content)
        for source, path in documents.items():
            archive.write(path, places[source])
    file.seek(0)
    chunks, headers = iter(lambda: file.read(2**20), b""), _saved_as(f"{Path(name).stem}.zip")
    return StreamingResponse(chunks, 200, headers, "application/zip", BackgroundTask(file.close))


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
