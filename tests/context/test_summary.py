"""A fold tells the truth: what its summary says is held against the journal."""

import random
import re

import pytest
from support.sessions import events, journal, padded, write_folder

from notebound import Agent, ScriptedModel, call, research

GIVE_UP = call("write_summary", text="No more.", found=False)
PARTS = {1: "1-40", 2: "41-80"}


def fact(file, part):
    return f"Berth {file} holds cargo{file}x{part} until spring."


def berths(folder, count, filler="The quay was swept as on every other day of the week."):
    halves = ([[fact(n, part), *[filler] * 39] for part in PARTS] for n in range(count))
    texts = ("\n".join(first + second) for first, second in halves)
    return write_folder(folder, {f"b{n}.txt": text for n, text in enumerate(texts)})


def read(file, part):
    return call("read_file", path=f"b{file}.txt", line=PARTS[part])


def note(file, part):
    return call("add_note", text=f"Cargo {part}.", source=f"b{file}.txt", quote=fact(file, part))


def lists_in(summary):
    """Each list's names, and how many items it claims in all."""
    for title, _, rest in (line.partition(": ") for line in summary.split("\n")[1:]):
        *names, last = rest.split("; ")
        more = re.fullmatch(r"(\d+) (?:more|in all)", last)
        yield title, (set(names) if more else {*names, last}, len(names) + (int(more[1]) if more else 1))


def truth_at_each_fold(session):
    """Worked out from the raw records alone."""
    reads, listed, opened, notes, steps = {}, set(), set(), {}, 0
    for record in journal(session):
        data = record["data"]
        match record["event"], data.get("tool"):
            case "model_reply", _:
                steps += 1
            case "tool_ok", "list_files":
                listed.update(data["leads"])
            case "tool_ok", "read_file":
                opened.update(data["read"])
                reads.setdefault(tuple(data["shown"][0].values()), steps)
            case "note_added", _:
                notes[data["note"]["id"]] = data["note"]["source"], data["note"]["place"]["line"]
            case "note_retired", _:
                del notes[data["id"]]
            case "compacted", _:
                truth = {"Read and noted": set(), "Read, nothing noted": set()}
                for (source, first, last, label), step in reads.items():
                    noted = any(name == source and first <= line <= last for name, line in notes.values())
                    if step <= int(data["summary"].split()[0]):
                        truth["Read and noted" if noted else "Read, nothing noted"].add(f"{source} {label}")
                yield data["summary"], truth | {"Listed, not yet read": listed - opened}


@pytest.mark.parametrize("seed", range(8))
def test_every_summary_agrees_with_the_journal_and_recall_finds_every_folded_result(tmp_path, out, seed):
    chance = random.Random(seed)
    docs = berths(tmp_path / "docs", 22, filler="Swept.")

    def any_call():
        place = chance.randrange(22), chance.choice([1, 2])
        others = [
            call("list_files"),
            call("grep", pattern=f"cargo{place[0]}x"),
            call("read_file", path="none"),
        ]
        retire = call("add_note", text="", replaces=f"n{chance.randint(1, 9)}")
        return chance.choice([read(*place)] * 4 + [note(*place)] * 3 + [*others, retire])

    work = [[any_call() for _ in range(chance.randint(1, 3))] for _ in range(45)]
    made = sum(map(len, work))
    recalls = [call("recall", query=f"c{number}") for number in range(1, made + 1)]
    places = {
        (c.arguments["path"], c.arguments["line"]) for step in work for c in step if "line" in c.arguments
    }
    by_word = {f"cargo{path[1:-4]}x{1 if lines == PARTS[1] else 2}" for path, lines in places}
    recalls += [call("recall", query=word) for word in sorted(by_word)]
    model = ScriptedModel([*work, *recalls, GIVE_UP])

    research("Go.", docs, out, model, token_limit=chance.choice([2500, 4000, 6000]), max_steps=999)

    folds = list(truth_at_each_fold(out))
    assert len(folds) >= 3
    for summary, truth in folds:
        said = dict(lists_in(summary))
        for title, so in truth.items():
            names, count = said.get(title, (set(), 0))
            assert (names - so, count) == (set(), len(so)), summary
    texts = {result["id"]: result["text"] for result in events(out, "tool_ok", "tool_error")}
    for number, recall in enumerate(recalls, made + 1):
        query = recall.arguments["query"]
        assert texts.get(query, query) in texts[f"c{number}"]


def test_a_file_that_a_search_only_hit_is_still_unread_and_recall_gives_the_whole_lists(tmp_path, out):
    def fold(context):
        agent.compact()
        return call("recall", query="steps")

    script = [call("list_files"), call("grep", pattern="x1 "), read(3, 1), fold, GIVE_UP]
    agent = Agent(berths(tmp_path / "docs", 50), output=out, model=ScriptedModel(script))
    agent.run("Go.")

    assert dict(lists_in(events(out, "compacted")[0]["summary"]))["Listed, not yet read"][1] == 49
    assert len(set(re.findall(r"b\d+\.txt", events(out, "tool_ok")[-2]["text"]))) == 50


def test_a_result_is_not_folded_early_because_another_of_its_step_was_noted(tmp_path, out):
    later = [step(file, 1) for file in range(1, 5) for step in (read, note)]
    model = ScriptedModel([[read(0, 1), read(0, 2)], note(0, 1), *later, GIVE_UP])

    research("Go.", berths(tmp_path / "docs", 5), out, model, token_limit=16_000)

    assert fact(0, 2) in str(model.contexts[-1])


def test_reading_after_a_heeded_reminder_is_not_folded_without_another(tmp_path, out):
    def reply(context):
        last = context.recent[-1] if context.recent else None
        is_warned = getattr(last, "kind", "") == "fold_soon"
        if is_warned and len(warned := events(out, "reminder")) == 1:
            return [note(n, 1) for n in range(len(model.contexts) - len(warned))]
        return read(len(model.contexts) - 1, 1)

    model = ScriptedModel([reply] * 12 + [GIVE_UP])
    research("Go.", berths(tmp_path / "docs", 12), out, model, token_limit=8000)

    order = [record["event"] for record in journal(out) if record["event"] in ("reminder", "note_added")]
    notes = order.count("note_added")
    assert order[: notes + 2] == ["reminder", *["note_added"] * notes, "reminder"]


def test_a_quote_that_was_widened_over_an_omission_leaves_room_for_the_other_notes(tmp_path, out):
    texts = {
        f"{n}.txt": f"Clause {n} begins here. {padded('So.', n, 900)} Clause {n} ends here." for n in range(9)
    }
    quotes = {name: f"Clause {name[0]} begins here … Clause {name[0]} ends here" for name in texts}
    notes = [call("add_note", text="A clause.", source=name, quote=quotes[name]) for name in texts]

    def fold(context):
        agent.compact()
        return call("list_files")

    model = ScriptedModel([notes, fold, GIVE_UP])
    agent = Agent(write_folder(tmp_path / "docs", texts), output=out, model=model, token_limit=16_000)
    agent.run("Go.")

    block = model.contexts[-1].opening[1]
    assert all(f'"Clause {n} begins' in block and f'Clause {n} ends here"' in block for n in range(9))
