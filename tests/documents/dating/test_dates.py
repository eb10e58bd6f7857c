import os

import pytest

from notebound.documents.dating.cells import Days
from notebound.documents.dating.dates import Dates
from notebound.documents.dating.file_names import date_in_name
from notebound.documents.dating.period import Period, between
from notebound.documents.library import Library
from notebound.documents.readers import read_bytes
from notebound.errors import UsageError


def dates(name, text):
    return Dates(name, read_bytes(text.encode(), name))


def date_of(words, name, text):
    found = dates(name, text)
    return found.at(found.document.text.index(words))


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("Journal/2025-06-09.md", "2025-06-09"),
        ("minutes_2025_06_09_final.docx", "2025-06-09"),
        ("20250609 site visit.txt", "2025-06-09"),
        ("scan20250609.pdf", "2025-06-09"),
        ("2025.6.9 call.md", "2025-06-09"),
        ("notes/2025/06/09.md", "2025-06-09"),
        ("Minutes 9 June 2025.docx", "2025-06-09"),
        ("minutes-9-june-2025.pdf", "2025-06-09"),
        ("minutes-june-19-2025.pdf", "2025-06-19"),
        ("Board 9Jun2025.pdf", "2025-06-09"),
        ("June 9th, 2025.md", "2025-06-09"),
        ("minutes 19.06.2025.pdf", "2025-06-19"),
        ("minutes 06-19-2025.pdf", "2025-06-19"),
        ("newsletter june_2025.pdf", "2025-06"),
        ("2025-06 newsletter.pdf", "2025-06"),
        ("2025/06/newsletter.pdf", "2025-06"),
        ("2025/June/newsletter.pdf", "2025-06"),
        ("ACME_2019_10K.pdf", "2019"),
        ("2021/Handbook 2023.pdf", "2023"),
        ("Budget FY2023.xlsx", "2023"),
        ("minutes 03-04-2025.pdf", "2025"),
        ("Plan 2020 to 2024.pdf", ""),
        ("IMG_2019.png", ""),
        ("invoice-2021.pdf", ""),
        ("a2019f.md", ""),
        ("order 120250609.txt", ""),
        ("20251345.txt", ""),
        ("lease.pdf", ""),
    ],
)
def test_a_name_gives_its_date_however_it_is_spelt(name, date):
    assert date_in_name(name) == date


@pytest.mark.parametrize(
    ("opening", "date"),
    [
        ("Travel policy\n\nVersion 2. Effective 1 June 2025.", "2025-06-01"),
        ("Amendment 1 to the lease\n\nThis Amendment is made on 8 April 2024 between us.", "2024-04-08"),
        (
            "Allotment society\n\nMinutes of the meeting held in the hall on Tuesday 4 March 2025",
            "2025-03-04",
        ),
        ("Allotment society\n\nTuesday, 4th March 2025, 19:30", "2025-03-04"),
        ("Committee meeting, 4 March 2025", "2025-03-04"),
        ("Pond survey\n\nThe pond was dug on 4 March 1998 by the first tenants.", ""),
        ("Pond survey\n\nThe fair will be held on 4 March 2031.", ""),
    ],
)
def test_a_text_gives_its_own_date_and_not_one_that_it_mentions(opening, date):
    assert dates("a.txt", f"{opening}\n\nThe gate is to be kept shut.\n").own == date


def test_the_text_outranks_the_name_and_either_finds_the_document():
    letter = dates("scanned 2024-05-01.txt", "Date: 3 March 2019\n\nThe gate is to be kept shut.\n")

    assert letter.all == ("2019-03-03", "2024-05-01")
    assert letter.is_in(Period.of("2024-05"), 30) and not letter.is_in(Period.of("2020"), 30)


def test_the_time_on_disk_is_no_date(tmp_path):
    (tmp_path / "a.txt").write_text("The gate is to be kept shut.")
    os.utime(tmp_path / "a.txt", (1e9, 1e9))

    assert Library(tmp_path).entries()["a.txt"].dates == ()


def test_each_message_of_a_mailbox_and_the_mail_that_it_quotes_have_their_own_dates():
    box = (
        "From a@example.org Mon Mar 10 09:00:00 2025\nFrom: a@example.org\nSubject: Gate\n"
        "Date: Mon, 10 Mar 2025 09:00:00 +0000\n\nIt is green.\n\n"
        "From b@example.org Thu Mar 13 09:00:00 2025\nFrom: b@example.org\nSubject: Re: Gate\n"
        "Date: Thu, 13 Mar 2025 09:00:00 +0000\n\nOn 11 March 2025, A wrote:\n> It is blue.\n\nIt is red.\n\n"
        "-----Original Message-----\nFrom: C\n"
        "Sent: Friday, March 7, 2025 2:10 PM\nSubject: Gate\n\nIt is bare.\n"
    )

    found = [date_of(colour, "a.mbox", box) for colour in ("green", "blue", "red", "bare")]
    assert found == ["2025-03-10", "2025-03-11", "2025-03-13", "2025-03-07"]


def test_each_day_of_a_log_has_its_date_but_a_plan_has_the_day_it_was_made():
    days = "".join(f"{day} June 2025: We dig bed {day}.\n" for day in (2, 9, 16))

    assert date_of("bed 9", "log.txt", days) == "2025-06-09"
    assert date_of("bed 9", "plan.txt", f"Date: 1 May 2025\n\n{days}") == "2025-05-01"
    assert date_of("Dug", "a.md", "## 9 June 2025\n\nSowed.\n\n## 2 June 2025\n\nDug.\n") == "2025-06-02"


def test_a_row_has_the_day_on_which_it_happened_and_not_a_birthday():
    rows = "{},Name\n03/04/2025,Ada\n25/04/2025,Bo\n"

    assert date_of("Ada", "a.csv", rows.format("Date")) == "2025-04-03"
    assert date_of("Ada", "a.csv", rows.format("Date of birth")) == ""


def test_a_column_tells_whether_the_day_or_the_month_comes_first():
    assert Days(["3/4/25", "4/25/25"]).of["3/4/25"] == "2025-03-04"
    assert Days(["03.04.2025", "06-Jan-25"]).of == {"03.04.2025": "2025-04-03", "06-Jan-25": "2025-01-06"}
    assert Days(["03/04/2025", "05/06/2025"]).unclear == "03/04/2025"


def test_a_period_runs_from_the_start_of_one_date_up_to_the_start_of_the_other():
    period = between("march 2024", "2025")

    assert period == Period("2024-03-01", "2024-12-31")
    assert [period.holds(date) for date in ("2024", "2024-02", "2024-03-01", "2025", "")] == [1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("after", "before", "cause"),
    [
        ("soon", None, "is no date"),
        ("2024-02-30", None, "is no date"),
        ("not before May 2024", None, "is no date"),
        ("03/04/2024", None, "two ways"),
        ("2025", "2024", "Swap them"),
    ],
)
def test_what_is_no_period_is_refused_with_its_cause(after, before, cause):
    with pytest.raises(UsageError, match=cause):
        between(after, before)
