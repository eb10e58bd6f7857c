"""Slack, calendars, Notion, Confluence and signed mail, as those programs write them."""

import base64
import json

import pytest
from asn1crypto import cms
from support.documents import make_pdf, make_zip
from support.folders import write_files
from support.reports import notebound

from notebound import ScriptedModel, call, research
from notebound.documents.library import Library
from notebound.documents.readers import limits, read_bytes, read_document
from notebound.errors import Unreadable

NOON = 1741608000
USERS = [{"id": "U1AA", "name": "ida", "profile": {"real_name": "Ida Brandt"}}, {"id": "U2BB", "name": "tom"}]


def said(user, text, after, **more):
    return {"user": user, "type": "message", "ts": f"{NOON + after}.000100", "text": text, **more}


DAY = [
    said("U1AA", "Who takes the *van* to <#C9|>? <!here>", 0, thread_ts=f"{NOON}.000100"),
    said("U2BB", "Lunch is at ~1~ 2 &amp; <https://example.org|here>.", 5, files=[{"name": "menu.pdf"}]),
    said(
        "U2BB", "<@U1AA> does.", 9, thread_ts=f"{NOON}.000100", reactions=[{"name": "+1", "users": ["U1AA"]}]
    ),
    said("U2BB", "Paid.", 20, thread_ts=f"{NOON - 86400}.000100", parent_user_id="U1AA"),
    said("U2BB", "Lunch is off.", 30, subtype="message_deleted"),
    said(None, "", 40, username="Builds", attachments=[{"fields": [{"title": "State", "value": "failed"}]}]),
]
EXPORT = {"users.json": USERS, "channels.json": [{"id": "C9", "name": "depot"}], "crew/2025-03-10.json": DAY}
READ = """#crew, Monday 10 March 2025

Ida Brandt wrote: Who takes the van to #depot? @here

tom replied to Ida Brandt: Ida Brandt does.
[:+1: from Ida Brandt]

tom wrote: Lunch is at [struck out: 1] 2 & here.
[file: menu.pdf]

tom replied in Ida Brandt's thread of Sunday 9 March 2025: Paid.

Builds wrote: State: failed
"""


@pytest.mark.parametrize(("indent", "encoding"), [(4, "utf-8"), (None, "utf-8-sig"), (2, "utf-16")])
def test_a_day_in_slack_has_names_and_whole_threads_in_a_folder_or_a_zip(tmp_path, indent, encoding):
    files = {name: json.dumps(value, indent=indent).encode(encoding) for name, value in EXPORT.items()}
    (tmp_path / "crew").mkdir()
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    make_zip(tmp_path / "export.zip", {f"Firm/{name}": data for name, data in files.items()})

    day = read_document(tmp_path / "crew/2025-03-10.json")

    assert (day.text, day.date, day.warnings) == (READ, "2025-03-10", ())
    assert day.place(day.text.index("does")).part == "thread from 12:00 UTC"
    assert READ in read_document(tmp_path / "export.zip").text


def test_an_id_with_no_name_is_doubtful_and_other_json_stays_json():
    day = read_bytes(json.dumps(DAY).encode(), "2025-03-10.json")
    assert {day.text[start:end] for start, end, _ in day.doubtful} == {"U1AA", "U2BB"}
    assert "users.json" in day.warnings[0]
    assert '"type": "message"' in read_bytes(b'[{"type": "message", "level": 3}]', "log.json").text


def calendar(*entries, head=""):
    events = "".join(f"BEGIN:VEVENT\n{entry}\nEND:VEVENT\n" for entry in entries)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{events}END:VCALENDAR\n"


REVIEW = """SUMMARY:Design review
DTSTART;TZID=W. Europe Standard Time:20250407T140000
DTEND;TZID=W. Europe Standard Time:20250407T153000
RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=1MO;UNTIL=20251231T000000Z
EXDATE:20250804T140000
LOCATION:Room 4\\, Café
ORGANIZER;CN="Brandt, Ida":mailto:ida@example.org
ATTENDEE;PARTSTAT=DECLINED:mailto:tom@example.org
DESCRIPTION:<p>Bring the <b>plans</b>.</p>
BEGIN:VALARM
DESCRIPTION:Reminder
END:VALARM"""


def test_a_calendar_entry_reads_the_same_however_it_is_folded_and_saved():
    typed = calendar(REVIEW)
    folded = b"\r\n".join(
        b"\r\n ".join(line[at : at + 3] for at in range(0, len(line), 3))
        for line in typed.encode().split(b"\n")
    )
    for data in (
        typed.replace("\n", " \n").encode(),
        folded,
        typed.replace("Room", "Ro\n\tom").encode("utf-16"),
    ):
        document = read_bytes(data, "Review.ICS")
        assert document.date == "2025-04-07"
        assert document.text.split("\n\n")[1:] == [
            "Design review first takes place on Monday 7 April 2025, from 14:00 to 15:30 "
            "(W. Europe Standard Time).",
            "Repeats: every 2 months on the first Monday, until Wednesday 31 December 2025\n"
            "Not on: Monday 4 August 2025 at 14:00\nWhere: Room 4, Café\nOrganiser: Brandt, Ida\n"
            "Invited: tom@example.org (declined)",
            "Bring the plans.\n",
        ]


def test_whole_days_end_on_their_last_and_a_cancelled_or_malformed_entry_is_doubtful(monkeypatch):
    typed = calendar(
        "SUMMARY:Fair\nDTSTART;VALUE=DATE:20250501\nDTEND;VALUE=DATE:20250503",
        "SUMMARY:Audit\nDTSTART:20250601T080000Z\nSTATUS:CANCELLED",
        "SUMMARY:Party\nDTSTART:soon",
    )
    document = read_bytes(typed.encode(), "a.ics")

    assert "Fair is from Thursday 1 May 2025 to Friday 2 May 2025." in document.text
    assert "Audit is cancelled, and was to be on Sunday 1 June 2025 at 08:00 (UTC)." in document.text
    doubts = [document.doubt(at := document.text.index(word), at + 1) for word in ("Fair", "Audit", "Party")]
    assert (list(map(bool, doubts)), document.date, len(document.warnings)) == ([False, True, True], "", 1)
    monkeypatch.setattr(limits, "CALENDAR_ENTRIES", 2)
    with pytest.raises(Unreadable, match="2 entries in a calendar"):
        read_bytes(typed.encode(), "a.ics")


@pytest.mark.parametrize(
    "typed",
    [
        "<style>.to-do-children-checked {text-decoration: line-through}</style><ul>"
        '<li><div class="checkbox checkbox-on"></div> <span class="to-do-children-checked">Pay</span></li>'
        '<li><div class="checkbox checkbox-off"></div> <span>Sign</span></li></ul>',
        '<ul class="inline-task-list"><li class="checked"><span>Pay</span></li><li>Sign</li></ul>',
        '<ul><li data-checked="true"><p>Pay</p></li><li data-checked="false"><p>Sign</p></li></ul>',
        '<p><span role="checkbox" aria-checked="true"></span>Pay</p><p><b><input type=checkbox></b>Sign',
    ],
)
def test_a_task_says_whether_it_is_done(typed):
    assert read_bytes(typed.encode(), "a.html").text == "☒ Pay\n\n☐ Sign\n"


@pytest.mark.parametrize(
    ("yes", "no", "row"),
    [
        ('<img class="emoticon" alt="(tick)">', '<img class="emoticon" alt="(error)">', "✓ | ✗"),
        ('<i class="fas fa-check-circle"></i>', '<span class="aui-icon aui-iconfont-cross"></span>', "✓ | ✗"),
        ('<img src="i/green_tick_16.png">', '<img src="i/cross.gif">', "✓ | ✗"),
        (
            "<svg><title>Included</title></svg>",
            '<img alt="Not included" src="check.png">',
            "Included | Not included",
        ),
        ('<div class="checkbox checkbox-on"></div>', '<div class="checkbox checkbox-off"></div>', "☒ | ☐"),
    ],
)
def test_a_cell_that_holds_only_an_icon_says_yes_or_no(yes, no, row):
    typed = f"<table><tr><th>Plan<th>Mail<th>Phone<tr><td>Basic<td>{yes}<td>{no}</table>"
    assert read_bytes(typed.encode(), "a.html").text == f"Plan | Mail | Phone\nBasic | {row}\n"


def signed(content):
    data = {"version": "v1", "digest_algorithms": [], "signer_infos": []}
    data["encap_content_info"] = {"content_type": "data", "content": content}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_signed_mail_is_read_in_whatever_encoding_it_was_saved(encoding):
    body = base64.encodebytes(signed(b"Content-Type: text/html\r\n\r\n<p>It is 85 euros.</p>")).decode()
    head = "Subject: Gebühr\nContent-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64"

    document = read_bytes(f"{head}\n\n{body}".encode(encoding), "a.eml")

    assert (document.text, document.warnings) == ("Subject: Gebühr\n\nIt is 85 euros.\n", ())


def test_a_file_inside_its_signature_is_read(tmp_path):
    make_pdf(tmp_path / "a.pdf", ["It is 85 euros."])
    assert read_bytes(signed((tmp_path / "a.pdf").read_bytes()), "a.pdf.p7m").text == "It is 85 euros.\n"
    with pytest.raises(Unreadable, match="only a signature"):
        read_bytes(signed(None), "a.p7m")


def test_what_only_stands_for_a_file_in_the_cloud_is_named_with_what_to_do(tmp_path):
    stubs = {
        ".Lease.pdf.icloud": "bplist00",
        "old/.Draft.pdf.icloud": "bplist00",
        "Budget.gsheet": '{"url": "x"}',
    }
    write_files(tmp_path, stubs | {"Big.pdf": "version https://git-lfs.example/spec/v1\n", "a.txt": "Here."})

    library = Library(tmp_path, exclude=["Draft.pdf"])

    skipped = {file.source: file.reason for file in library.skipped()}
    assert (library.files(), list(skipped)) == (["a.txt"], ["Big.pdf", "Budget.gsheet", "Lease.pdf"])
    assert "download it" in skipped["Lease.pdf"] and "Google Drive" in skipped["Budget.gsheet"]


def test_no_model_is_sure_of_a_doubtful_quote_and_a_report_does_not_call_its_file_left_out(tmp_path):
    write_files(tmp_path / "export", {"crew/2025-03-10.json": json.dumps(DAY)})
    note = call("add_note", text="U1AA does.", source="crew/2025-03-10.json", quote="U1AA does.")

    answer = research("Who?", tmp_path / "export", tmp_path / "out", ScriptedModel([note, "U1AA does [n1]."]))
    notebound("report", tmp_path / "out", "--output", tmp_path / "a.md")

    assert not answer.sure and "may be misread, as it has a Slack id" in answer.text
    report = (tmp_path / "a.md").read_text("utf-8")
    assert "Files read in part" in report and "left out" not in report
