import io
import zipfile
from email.message import EmailMessage

import compressed_rtf
import pypdf
import pytest
from support.documents import lock_pdf, make_pdf
from support.outlook import compound_file, properties

from notebound.documents.readers import limits, read_bytes
from notebound.errors import Unreadable


def message(subject, body):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "office@example.org"
    mail.set_content(body, charset="iso-8859-1", cte="quoted-printable")
    return mail


def test_an_email_gives_its_headers_and_one_version_of_its_body():
    mail = message("Grüße ☂", "View this online.")
    mail.add_alternative("<p>The café <b>opens</b> in May.</p>", subtype="html")
    document = read_bytes(mail.as_bytes(), "a.eml")
    assert document.text == "Subject: Grüße ☂\nFrom: office@example.org\n\nThe café opens in May.\n"
    assert document.title == "Grüße ☂"


def test_raw_bytes_in_a_header_are_decoded():
    assert read_bytes("Subject: Grüße\n\nHello".encode("cp1252"), "a.eml").title == "Grüße"


def test_attachments_are_read_and_placed_or_else_reported(tmp_path):
    pdf = make_pdf(tmp_path / "a.pdf", ["Cover", "The rent is 900."])
    mail = message("Lease", "See the café lease.")
    mail.add_attachment(pdf.read_bytes(), "application", "pdf", filename="lease.pdf")
    mail.add_attachment(lock_pdf(pdf, "x").read_bytes(), "application", "pdf", filename="pay.pdf")
    mail.add_attachment(message("Earlier", "The old rent was 800."))
    document = read_bytes(mail.as_bytes(), "a.eml")
    assert "See the café lease." in document.text
    assert str(document.place(document.text.index("900"))) == "attachment lease.pdf, page 2"
    assert document.place(document.text.index("800")).part == "attachment message.eml, message"
    (warning,) = document.warnings
    assert warning.startswith("attachment pay.pdf not read: password-protected")


def test_a_page_saved_as_mhtml_is_read_without_its_resources():
    page = EmailMessage()
    page.set_content("<p>The dam is full.</p>", subtype="html")
    page.add_related("p { color: red }", subtype="css")
    assert read_bytes(page.as_bytes(), "a.mhtml").text == "The dam is full.\n"


def part_of(document, words):
    return document.place(document.text.index(words)).part


def multipart(kind, *parts):
    body = "".join(f"--B\nContent-Type: {part}\n" for part in parts)
    return read_bytes(f"Content-Type: multipart/{kind}; boundary=B\n\n{body}--B--\n".encode(), "a.eml")


PAGE = "text/html\nContent-ID: <page>\n\n<p>The hall costs 60."
LOGO = "image/png; name=logo.png\nContent-ID: <logo>\n\nxx"


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        ('related; start="<page>"', [LOGO, "text/html\n\n<p>A frame.", PAGE]),
        ("related", [LOGO, PAGE]),
        ("alternative", ["text/plain\n\nView this online.", PAGE, "text/x-amp-html\n\n<p>Loading"]),
        ("alternative", ["text/plain\n\nThe hall costs 60.", "text/html\n\n"]),
    ],
)
def test_the_body_is_found_wherever_a_program_puts_it(kind, parts):
    document = multipart(kind, *parts)
    assert (document.text, document.warnings) == ("The hall costs 60.\n", ())


def test_a_file_or_an_invitation_beside_the_body_is_an_attachment():
    related = multipart("related", PAGE, "text/csv; name=keys.csv\n\nroom,keys\nloft,2")
    assert part_of(related, "loft | 2") == "attachment keys.csv"
    invited = multipart("alternative", PAGE, "text/calendar\n\nLOCATION:The loft")
    assert [part_of(invited, words) for words in ("60", "loft")] == ["message", "attachment text/calendar"]


def test_an_email_is_dated_and_signed_by_its_headers():
    document = read_bytes(b'From: "Lee, Ann" <a@example.org>\nDate: 3 Mar 2024 23:30 -0800\n\nHello', "a.eml")
    assert (document.date, document.authors) == ("2024-03-03", ("Lee, Ann",))


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_is_cited_by_message(name, line_end):
    mails = [
        message("One", "The café shuts.\n\nFrom now on, at 10:30\n>From May."),
        message("Two", "It opens."),
    ]
    data = b"".join(b"From - Mon Jan  1 09:00:00 2024\n" + mail.as_bytes() + b"\n" for mail in mails)
    document = read_bytes(data.replace(b"\n", line_end), name)
    assert "The café shuts.\n\nFrom now on, at 10:30\nFrom May." in document.text
    assert [part_of(document, words) for words in ("From May", "It opens")] == ["message 1", "message 2"]


@pytest.mark.parametrize(
    ("body", "encoding"),
    [
        ({0x1000: "Мост открыт.\r\n"}, None),
        ({0x1000: "Мост открыт.\r\n", 0x3FFD: 1251}, "cp1251"),
        ({0x1013: "<p>Мост <b>открыт</b>.".encode("koi8-r"), 0x3FDE: 20866}, None),
        ({0x1009: compressed_rtf.compress("{\\rtf1\\ansicpg1251 Мост открыт.}".encode("cp1251"))}, None),
    ],
)
def test_an_outlook_message_reads_the_same_however_its_body_is_stored(body, encoding):
    header = {0x0037: "Мост", 0x0C1A: "Office", 0x0C1F: "/O=CORP", 0x0039: 133_500_000_000_000_000}
    recipient = properties({0x3001: "Ann", 0x3003: "ann@example.org", 0x0C15: 2}, 8)
    document = read_bytes(compound_file(properties(header | body, 32, encoding, recip0=recipient)), "a.msg")
    assert document.text == (
        "Subject: Мост\nFrom: Office\nCc: Ann <ann@example.org>\nDate: Wed, 17 Jan 2024 21:20:00 +0000\n\n"
        "Мост открыт.\n"
    )
    assert (document.title, document.date, document.authors) == ("Мост", "2024-01-17", ("Office",))


def test_an_outlook_messages_files_and_forwarded_messages_are_read_but_not_its_logo():
    earlier = properties({0x1000: "The toll was 4."}, 24, attach0=properties({0x3707: "map.url"}, 8))
    folder = properties(
        {0x1013: b'<p>See these.<img src="cid:logo">'},
        attach0=properties({0x3707: "tolls.csv", 0x3701: b"car,5\nvan,9"}, 8),
        attach1=properties({0x3001: "Earlier", 0x3701: earlier}, 8),
        attach2=properties({0x3707: "logo.png", 0x3701: b"xx", 0x3712: "logo"}, 8),
    )
    document = read_bytes(compound_file(folder), "a.msg")
    assert part_of(document, "van | 9") == "attachment tolls.csv"
    assert part_of(document, "was 4") == "attachment Earlier, message"
    (warning,) = document.warnings
    assert warning.startswith("attachment Earlier, attachment map.url not read")


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_zip_files_members_are_cited_by_path_and_its_clutter_is_left_out(tmp_path):
    members = {
        "2024\\lease.pdf": make_pdf(tmp_path / "a.pdf", ["Cover", "The rent is 900."]).read_bytes(),
        "a.md": "# Pets\nNone.",
        "old.zip": zipped({"b.txt": "The rent was 800."}),
        "film.mov": bytes(range(256)) * 9,
        "__MACOSX/._a.md": b"\0\5",
        "empty/": "",
    }
    document = read_bytes(zipped(members), "a.zip")
    assert part_of(document, "900") == "2024/lease.pdf, page 2"
    place = document.place(document.text.index("800"))
    assert (place.part, place.heading) == ("old.zip, b.txt", "b.txt")
    assert [warning.partition(":")[0] for warning in document.warnings] == ["film.mov not read"]


def test_a_name_that_macos_wrote_is_read_as_utf8():
    data = zipped({"cafxxx.txt": "Open."}).replace(b"cafxxx", "cafe\u0301".encode())
    assert part_of(read_bytes(data, "a.zip"), "Open") == "café.txt"


def test_a_damaged_member_costs_no_other():
    data = bytearray(zipped({"a.txt": "Lost words. " * 9, "b.txt": "Kept."}))
    data[40] ^= 0xFF
    document = read_bytes(bytes(data), "a.zip")
    assert "Kept." in document.text
    assert document.warnings[0].startswith("a.txt not read: damaged")


def test_files_within_files_are_counted_at_every_depth(monkeypatch):
    monkeypatch.setattr(limits, "MEMBERS", 50)
    data = zipped({"a.txt": "Words."})
    for _ in range(9):
        data = zipped({"a.zip": data, "b.zip": data})
    with pytest.raises(Unreadable, match="limit of 50 files within one file"):
        read_bytes(data, "a.zip")


def test_the_members_of_a_pdf_portfolio_are_read(tmp_path):
    portfolio = pypdf.PdfWriter(clone_from=make_pdf(tmp_path / "a.pdf", ["Open this in a viewer."]))
    portfolio.add_attachment("bid.pdf", make_pdf(tmp_path / "b.pdf", ["Cover", "We bid 310."]).read_bytes())
    portfolio.write(file := io.BytesIO())
    assert part_of(read_bytes(file.getvalue(), "a.pdf"), "310") == "attachment bid.pdf, page 2"
