"""What a scripted server says about the harbour's documents."""

from support.sessions import FACTS, events

from notebound import call


def read(number=1):
    return call("read_file", path=f"file_{number}.txt")


def note(number=1):
    return call("add_note", text="A fact.", source=f"file_{number}.txt", quote=FACTS[number - 1])


def reads(*numbers):
    return [read(number) for number in numbers]


ANSWER = "The crane lifts 62 tonnes [n1]."
FINISH = [note(), ANSWER]
SURVEY = [*(step(number) for number in range(1, 7) for step in (read, note)), ANSWER]


def notices(session):
    return " ".join(notice["text"] for notice in events(session, "notice"))
