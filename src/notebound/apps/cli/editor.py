"""Opening a file in the user's editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from notebound.errors import NoteboundError, UsageError


def edit_file(path: Path) -> None:
    windows = os.name == "nt"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    try:
        program, *words = (word.strip('"') for word in shlex.split(editor, posix=not windows))
        # Windows would look for an .exe alone, and an editor such as `code` is a .cmd.
        status = subprocess.call([shutil.which(program) or program, *words, str(path)])
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot start the editor {editor!r}. Set EDITOR, or open {path} yourself."
        ) from error
    if status:
        raise NoteboundError(f"The editor {editor!r} ended with status {status}. The file is {path}.")
