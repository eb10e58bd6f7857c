"""Writes a report or a table. Only a file that is still exactly as we wrote it is ever replaced."""

import hashlib
import io
import os
import zipfile
from pathlib import Path

from notebound.base.config import home
from notebound.documents.library.records import make_private_folder
from notebound.errors import UsageError, cannot_write
from notebound.gate import Gate

_ADVICE = "If it is open in another program, close it. Then run the same command again."


def check_replaceable(path: Path, content: bytes) -> Path | None:
    """Raises `UsageError` if `content` would replace work of the user's. Gives the present file's receipt."""
    try:
        present = path.read_bytes() if path.is_file() or path.is_dir() else b""
    except OSError as error:
        raise cannot_write(path, error, _ADVICE) from error
    if not present or present == content:
        return None
    if not (receipt := _receipt(path, present)).exists() and _parts(present) != _parts(content):
        raise UsageError(
            f"{path} was edited, or notebound did not write it, so it stays as it is. "
            "Rename it and run the same command again. No answer is lost."
        )
    return receipt


def write_unless_edited(path: Path, content: bytes) -> None:
    """The receipt comes first, so that no kill leaves a file of ours without one."""
    outdated, receipt = check_replaceable(path, content), _receipt(path, content)
    try:
        make_private_folder(receipt.parent)
        receipt.touch(0o600)
        Gate(write=[path]).replace(path, content)
        if outdated:
            outdated.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error, _ADVICE) from error


def _parts(content: bytes) -> object:
    """What a workbook or a Word file holds, apart from the time of writing."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {
                each.filename: each.CRC for each in archive.filelist if each.filename != "docProps/core.xml"
            }
    except zipfile.BadZipFile:
        return content


def _receipt(path: Path, content: bytes) -> Path:
    """An empty file. It goes by the name and not by the folder, which may be moved."""
    digest = hashlib.sha256(os.fsencode(path.name) + b"/" + content).hexdigest()
    return home.sessions_folder().with_name("written") / digest
