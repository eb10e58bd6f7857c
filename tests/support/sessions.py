"""Making folders of documents, and looking into sessions."""

import json
import random

FACTS = [
    "The harbour crane lifts 62 tonnes at full reach.",
    "Pilots board inbound ships two miles off the eastern breakwater.",
    "Dredging of the main channel finished in October 2019.",
    "Cold storage on pier seven holds 900 pallets of fish.",
    "Night ferries to the islands leave only on Fridays.",
    "Customs inspects one container in every twenty-five.",
]
_FILLER = [
    "General matters were considered in the ordinary way.",
    "This section repeats what the office has circulated before.",
    "Nobody raised anything further under this heading.",
    "The same arrangements continue until further notice.",
]


def write_folder(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return folder


def padded(fact, seed=0, size=2500):
    """The fact somewhere in about `size` characters of filler."""
    chance = random.Random(seed)
    sentences = [chance.choice(_FILLER) for _ in range(size // 56)]
    sentences.insert(chance.choice([0, len(sentences), chance.randrange(len(sentences))]), fact)
    return "\n".join(" ".join(sentences[at : at + 4]) for at in range(0, len(sentences), 4)) + "\n"


def harbour(folder):
    """Six padded documents, `file_1.txt` to `file_6.txt`, each with one of `FACTS`."""
    return write_folder(folder, {f"file_{n}.txt": padded(fact, n) for n, fact in enumerate(FACTS, 1)})


def journal(session):
    return [json.loads(line) for line in (session / "journal.jsonl").read_bytes().splitlines()]


def events(session, *names):
    """The data of the session's events with these names."""
    return [record["data"] for record in journal(session) if record["event"] in names]


def results(session):
    return events(session, "tool_ok", "tool_error", "blocked")


def note_lines(session):
    return (session / "notes.md").read_text("utf-8").splitlines()
