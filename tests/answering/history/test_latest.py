import pytest
from support.folders import write_files

from notebound import Agent, research

LEASE = (
    "LEASE AGREEMENT\n\nThis Lease Agreement is made on 1 March 2021 "
    "between Harrow Estates Ltd and {} Ltd.\n\n"
    "1. Rent\n\nThe Tenant shall pay rent of {} per month.\n\n2. Deposit\n\nThe deposit is £3,000.\n\n"
    "3. Pets\n\nNo animals may be kept on the premises.\n"
)
AMENDMENT = "LEASE AMENDMENT\n\nThis Amendment is made{} between Harrow Estates and Alder.\n\n{}\n"
LEASES = {
    "Alder lease.txt": LEASE.format("Alder", "£1,500"),
    "Birch lease.txt": LEASE.format("Birch", "£2,100"),
    "scan 7.txt": AMENDMENT.format(" on 5 May 2022", '1. In clause 1, "£1,500" is replaced by "£1,650".'),
}
NOTES = {
    "2025-01-06.md": "The plot fee is 20 crowns. The warden is Gus Ferreira.\n",
    "2025-02-03.md": "The plot fee is 25 crowns. The gate code is 4417.\n",
    "2025-03-03.md": "The plot fee is 30 crowns.\n",
    "2025-04-07.md": "We changed the gate code after the break-in.\n",
}


def mail(day, subject, body):
    return f"From: a@example.org\nDate: {day} Mar 2025 09:00:00 +0000\nSubject: {subject}\n\n{body}\n"


def handbook(line, days):
    return f"# Staff handbook\n\n{line}\n\n## Holiday\n\nThe holiday allowance is {days} days.\n"


@pytest.fixture
def ask(tmp_path):
    return lambda files, question: research(question, write_files(tmp_path / "folder", files))


def sources(answer):
    return [each.source for each in answer.citations]


def test_the_newest_record_leads_and_the_others_are_shown_as_earlier(ask):
    answer = ask(NOTES, "What is the plot fee?")

    assert [each.date for each in answer.citations] == ["2025-03-03", "2025-02-03", "2025-01-06"]
    assert answer.value == "30 crowns" and answer.text.index("30 crowns.") < answer.text.index("Earlier:")


def test_the_newest_of_many_records_is_found(ask):
    days = {
        f"2024-{m:02}-{d:02}.md": f"The plot fee is {m * 100 + d} crowns.\n"
        for m in (1, 2, 3)
        for d in range(1, 29)
    }

    assert ask(days, "What is the plot fee now?").value == "328 crowns"


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("What was the original plot fee?", "2025-01-06.md"),
        ("What was the plot fee on 3 February?", "2025-02-03.md"),
        ("What is the plot fee as of 20 February 2025?", "2025-02-03.md"),
        ("When was the gate code first mentioned?", "2025-02-03.md"),
        ("What is the latest on the gate code?", "2025-04-07.md"),
    ],
)
def test_a_question_picks_its_time(ask, question, source):
    assert sources(ask(NOTES, question))[0] == source


def test_a_follow_up_moves_the_question_to_another_time(tmp_path):
    agent = Agent(write_files(tmp_path / "folder", NOTES))
    agent.run("What was the plot fee in January?")

    assert [agent.run(each).value for each in ("And in February?", "And now?")] == ["25 crowns", "30 crowns"]


def test_another_days_record_is_no_sure_answer_and_a_meeting_that_was_not_held_is_not_found(ask):
    assert not ask(NOTES, "What was the gate code on 6 January 2025?").sure
    assert ask(NOTES, "What was the plot fee at the May 2024 meeting?").status == "not_found"


def test_a_later_word_of_a_change_leads_though_it_gives_no_value(ask):
    answer = ask(NOTES, "What is the gate code?")

    assert (sources(answer), answer.sure, answer.value) == (["2025-04-07.md", "2025-02-03.md"], False, None)


def test_a_record_can_overturn_the_rules(ask):
    rules = {"rules.txt": "Date: 1 May 2020\n\nThe hose deposit is 5 crowns.\n"}
    assert ask(rules | NOTES, "What is the hose deposit?").sure

    answer = ask({"2025-05-05.md": "We raised the hose deposit.\n"}, "What is the hose deposit?")
    assert (sources(answer), answer.sure) == (["2025-05-05.md", "rules.txt"], False)


@pytest.mark.parametrize(
    ("reply", "leads", "sure"),
    [
        ("Hi Tom,\n\nIt has to be 22 crowns.\n\nIlse", True, False),
        ("The hall wants double.", False, False),
        ("Thanks, see you there!", False, True),
    ],
)
@pytest.mark.parametrize("is_quoted", [True, False])
def test_a_reply_that_says_something_puts_the_mail_in_doubt(ask, reply, leads, sure, is_quoted):
    said = "The workshop fee is 15 crowns."
    files = {
        "b.eml": mail(
            13, "Re: Spring", f"{reply}\n\nOn 10 March 2025, Tom wrote:\n> {said}" if is_quoted else reply
        )
    }
    answer = ask(
        files | ({} if is_quoted else {"a.eml": mail(10, "Spring", said)}), "What is the workshop fee?"
    )

    assert (answer.sure, "22 crowns" in answer.citations[0].quote) == (sure, leads)
    assert len(answer.citations) == 2 - sure and any(said in each.quote for each in answer.citations)


def test_an_amendment_comes_before_its_clause_and_touches_nothing_else(ask):
    answer = ask(LEASES, "What is the rent in the Alder lease?")

    assert (sources(answer), answer.sure) == (["scan 7.txt", "Alder lease.txt"], False)
    assert ask(LEASES, "What is the rent in the Birch lease?").sure
    assert sources(ask(LEASES, "What is the deposit in the Alder lease?")) == ["Alder lease.txt"]


def test_an_amendment_of_another_clause_needs_more_than_a_shared_word(ask):
    change = AMENDMENT.format(" on 5 May 2022", "1. Clause 1 is replaced by: The Tenant shall keep a key.")
    answer = ask(LEASES | {"scan 7.txt": change}, "May animals be kept under the Alder lease?")

    assert sources(answer)[0] == "Alder lease.txt"


def test_amendments_come_in_their_order_or_as_of_no_known_order(ask):
    change = "1. The sum in Section 1 is increased to £1,800."
    later = ask(
        LEASES | {"scan 2.txt": AMENDMENT.format(" on 9 June 2024", change)},
        "What is the Alder lease's rent?",
    )
    undated = ask({"scan 2.txt": AMENDMENT.format("", change)}, "What is the Alder lease's rent?")

    assert sources(later) == ["scan 2.txt", "scan 7.txt", "Alder lease.txt"]
    assert "not clear which is the latest" in undated.text and set(sources(undated)) == set(sources(later))


def test_an_amendment_after_the_period_does_not_count(tmp_path):
    answer = research(
        "What is the rent in the Alder lease?", write_files(tmp_path / "a", LEASES), before="2022"
    )

    assert (answer.value, answer.sure) == ("£1,500 per month", True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("handbook v9.md", ""), ("handbook v10.md", "")),
        (("handbook 2022.md", ""), ("handbook 2024.md", "")),
        (("archive/handbook.md", ""), ("handbook.md", "")),
        (("handbook copy.md", "Effective 1 May 2022"), ("handbook.md", "Effective 1 May 2024")),
    ],
)
def test_a_later_version_comes_with_the_one_that_it_replaces(ask, old, new):
    answer = ask(
        {old[0]: handbook(old[1], 22), new[0]: handbook(new[1], 25)}, "What is the holiday allowance?"
    )

    assert (sources(answer), answer.value, answer.sure) == ([new[0], old[0]], "25 days", True)


def test_what_only_an_old_version_says_is_not_sure_unless_that_version_is_named(ask):
    files = {"handbook v1.md": handbook("The bicycle grant is £200.", 22), "handbook v2.md": handbook("", 25)}

    assert not ask(files, "What is the bicycle grant?").sure
    assert ask(files, "What is the holiday allowance in the handbook v1?").value == "22 days"


def test_namesakes_in_other_folders_are_no_versions(ask):
    files = {"north/handbook 2022.md": handbook("", 22), "south/handbook 2024.md": handbook("", 25)}
    answer = ask(files, "What is the holiday allowance?")

    assert not answer.sure and "they differ" in answer.text


@pytest.mark.parametrize("day", ["3 April 2025", "April 3rd, 2025", "2025-04-03"])
def test_a_day_matches_however_it_is_spelt(ask, day):
    rain = "Date,Rainfall\n2025-03-04,12\n2025-04-03,31\n2025-04-04,7\n"

    assert ask({"rain.csv": rain}, f"What was the rainfall on {day}?").value == "31"


@pytest.mark.slow
def test_the_small_models_follow_a_change_of_office(ask, small_models):
    later = {"2025-05-05.md": "Lena Okoye was elected warden.\n", "2025-06-02.md": "We thanked the warden.\n"}
    answer = ask(NOTES | later, "Who is the warden now?")

    assert sources(answer)[0] == "2025-05-05.md" and "2025-01-06.md" in sources(answer)
