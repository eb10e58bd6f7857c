"""The plan, replacing a note, and answers written by section."""

import random
import re

import pytest
from support.scripts import note, reads
from support.server import Server
from support.sessions import FACTS, events, note_lines, results, write_folder

from notebound import Agent, ScriptedModel, call, describe, research
from notebound.models.protocol import Model
from notebound.models.scripted import as_reply

DONE = call("write_summary", text="The crane lifts 62 tonnes [n1].")
WORDS = ["crane", "pilot", "channel", "ferry", "winter", "harbour", "tide", "cargo", "night", "pier"]


def plan(*done):
    return call("plan", items=[{"text": f"Part {n}", "done": is_done} for n, is_done in enumerate(done)])


def section(title, text):
    return call("write_section", title=title, text=text)


def test_the_latest_plan_is_in_every_context_and_the_user_sees_it_ticked_off(docs, out):
    chatter = [call("add_note", text=f"Berth {n} is called name{n}x. " * 3) for n in range(40)]
    model = ScriptedModel([plan(False, False), note(), plan(True, False), *chatter, *reads(2, 3, 4), DONE])
    agent, shown = Agent(docs, output=out, model=model, token_limit=4000), []
    agent.subscribe(lambda record: shown.extend(line.strip() for line in describe(record)))

    agent.run("Look.")

    assert len(events(out, "compacted")) >= 3
    ticked = ("[x] Part 0\n[ ] Part 1", '{"text":"Part 0","done":true}')
    assert all(any(form in str(context) for form in ticked) for context in model.contexts[3:])
    assert "[ ] Part 0" not in str(model.contexts[-1])
    assert [line for line in shown if "Part" in line] == [
        "[ ] Part 0",
        "[ ] Part 1",
        "[x] Part 0",
        "[ ] Part 1",
    ]


def test_a_plan_that_could_not_always_be_shown_is_refused(docs, out):
    model = ScriptedModel([call("plan", items=["Read it"]), plan(*[False] * 60), note(), DONE])

    research("Look.", docs, out, model, token_limit=4000)

    assert "Send fewer or shorter items" in results(out)[1]["text"]
    assert events(out, "planned") == [{"items": [{"text": "Read it", "done": False}]}]


def test_a_note_can_be_replaced_or_withdrawn_but_never_the_users_own(docs, out):
    out.mkdir()
    (out / "notes.md").write_text("Mine.\n")
    script = [
        call("add_note", text="To do: the crane."),
        call("add_note", text="To do: the pier.", replaces="[n2]"),
        note(),
        note(2),
        call("add_note", text="", replaces="n5"),
        call("add_note", text="Not yours.", replaces="n1"),
        call("write_summary", text="The crane lifts 62 tonnes [n4]."),
    ]
    model = ScriptedModel(script)

    answer = research("Look.", docs, out, model)

    assert [line[:17] for line in note_lines(out)] == ["Mine.", "To do: the pier. ", "file_1.txt: A fac"]
    assert "the crane" not in model.contexts[-1].opening[1]
    assert "the user's line" in results(out)[5]["text"]
    assert not answer.unverified
    assert "deleted" not in answer.text


def test_a_section_is_checked_at_once_and_a_repair_touches_only_that_one(docs, out):
    script = [
        [note(), note(4)],
        section("Crane", "It lifts 63 tonnes [n1]."),
        section("Storage", "Cold storage holds 900 pallets [n2]."),
        section("crane", "## Crane\nIt lifts 62 tonnes [n1]."),
        call("recall", query="s2"),
        call("write_summary", text="In short:"),
    ]
    model = ScriptedModel(script)

    answer = research("Report.", docs, out, model)

    assert "failed checks" in results(out)[2]["text"]
    assert "63 tonnes" in str(model.contexts[2])
    assert "Cold storage holds 900" not in str(model.contexts[4])
    assert "Cold storage holds 900" in str(model.contexts[5])
    assert not answer.unverified
    assert answer.text.startswith(
        "In short:\n\n## crane\n\nIt lifts 62 tonnes [n1].\n\n## Storage\n\nCold storage holds 900"
    )


def test_a_section_that_is_not_repaired_is_marked_and_does_not_send_the_answer_back(docs, out):
    model = ScriptedModel([note(), section("Crane", "It lifts 63 tonnes [n1]. So it is [n7]."), DONE])

    answer = research("Report.", docs, out, model)

    assert (answer.status, answer.sure) == ("answered", False)
    assert "63 tonnes [n1]. [unverified]" in answer.text
    assert "[n7: unverified]" in answer.text


def test_withdrawing_a_cited_note_names_its_sections_and_a_stopped_run_shows_them(docs, out):
    script = [note(), section("Crane", "It lifts 62 tonnes [n1]."), call("add_note", text="", replaces="n1")]

    answer = research("Report.", docs, out, ScriptedModel(script), max_steps=3)

    assert 'cite it: "Crane"' in results(out)[-1]["text"]
    assert "The sections so far:\n## Crane\n\nIt lifts 62 tonnes [n1: unverified]" in answer.text


@pytest.mark.parametrize(("limit", "offered"), [(2000, set()), (4000, {"plan", "write_section"})])
def test_the_instructions_give_the_date_and_the_folder_where_there_is_room(docs, out, limit, offered):
    model = ScriptedModel([note(), DONE])

    research("Look.", docs, out, model, token_limit=limit)

    first = model.contexts[0]
    assert {tool.name for tool in first.tools} & {"plan", "write_section"} == offered
    said = re.search(
        r"Today is \d{4}-\d\d-\d\d\. Documents: 6 \(6 txt\); about 2,\d00 words", first.instructions
    )
    assert bool(said) == bool(offered)


class Killed(BaseException):
    pass


class Reporter(Model):
    """It knows only its context, so it goes on after a kill as a language model would."""

    name = "reporter"

    def __init__(self, chapters):
        self.chapters, self.largest = chapters, 0

    async def reply(self, context):
        self.largest = max(self.largest, context.tokens)
        seen = str(context)
        done = max(map(int, re.findall(r"(?:Kept as |[:;] )s(\d+)", seen)), default=0)
        if done == len(self.chapters):
            return as_reply(call("write_summary", text="Chapter by chapter:"))
        if not re.search(rf"(?:^|as )\[n{done + 1}\]", seen, re.MULTILINE):
            return as_reply(call("add_note", text="", source=f"{done}.txt", quote=self.chapters[done][0]))
        sentences = (f"{sentence[:-1]} [n{done + 1}]." for sentence in self.chapters[done])
        return as_reply(section(f"Chapter {done + 1}", " ".join(sentences)))


@pytest.mark.slow
def test_a_report_of_ten_thousand_words_at_a_limit_of_4000_is_the_same_after_kills(tmp_path):
    chance = random.Random(1)
    chapters = [[f"The {' '.join(chance.choices(WORDS, k=24))}." for _ in range(9)] for _ in range(45)]
    docs = write_folder(tmp_path / "docs", {f"{n}.txt": " ".join(one) for n, one in enumerate(chapters)})
    model = Reporter(chapters)

    def report(out, kill_rate):
        def kill(record):
            if record.event != "turn_result" and chance.random() < kill_rate:
                raise Killed

        kills = 0
        while True:
            agent = Agent(docs, output=out, model=model, token_limit=4000)
            agent.subscribe(kill)
            try:
                return agent.run("Report on the harbour."), kills
            except Killed:
                kills += 1

    (calm, _), (broken, kills) = report(tmp_path / "calm", 0), report(tmp_path / "broken", 0.06)

    assert (calm.status, calm.unverified) == ("answered", [])
    assert len(calm.text.partition("Sources:")[0].split()) > 10_000
    assert len(calm.citations) == 45
    assert model.largest <= 4000
    assert kills > 10
    assert broken.text == calm.text


def test_a_server_with_a_window_of_4000_takes_every_request_of_a_report(docs, out, monkeypatch):
    text = " ".join([f"{FACTS[0][:-1]} [n1]."] * 22)
    with Server([note(), *(section(f"Part {n}", text) for n in range(25)), DONE], window=4000) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        answer = research("Report.", docs, out, "openai:test", token_limit=4000)

    assert (answer.text.count("## Part"), server.refused) == (25, [])
