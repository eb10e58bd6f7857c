"""Folders and question files for batches, and a model for a loopback server that answers them."""

import json
import re

from support.sessions import write_folder

from notebound import call


def fleet(tmp_path, count):
    """`count` documents, and a file with one question about each."""
    write_folder(tmp_path / "docs", {f"ship{n}.md": fact(n) for n in range(count)})
    (tmp_path / "q.txt").write_text("".join(f"What does the vessel Tern{n} carry?\n" for n in range(count)))
    return [tmp_path / "q.txt", "--folder", tmp_path / "docs"]


def fact(number):
    return f"The vessel Tern{number} carries {100 + number} crates."


def ship(request):
    return int(re.search(r"Tern(\d+)", request.text)[1])


def clerk(request):
    """Notes the fact about the ship in the question, and then answers."""
    number = ship(request)
    if "Noted as" in request.last:
        return f"{100 + number} crates [n1]"
    return call("add_note", text="Cargo", source=f"ship{number}.md", quote=fact(number))


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
