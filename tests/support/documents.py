"""Makes real documents for tests. Each function writes `path` and returns it."""

import io
import textwrap
import zipfile
import zlib

_HELVETICA = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"


def make_pdf(path, pages):
    """One page for each string, in Helvetica (Western characters). Long lines wrap at spaces."""
    return write_pdf(path, [text_stream(page) for page in pages])


def make_scanned_pdf(path, pages, scanned):
    """Like `make_pdf`, but the pages whose numbers are in `scanned` are only pictures of their text."""
    import pypdfium2

    streams = [text_stream(page) for page in pages]
    with pypdfium2.PdfDocument(make_pdf(path, pages).read_bytes()) as pdf:
        for number in scanned:
            bitmap = pdf[number - 1].render(scale=3, grayscale=True)
            pixels = zlib.compress(bytes(bitmap.buffer)).hex().encode()
            streams[number - 1] = (
                b"q 612 0 0 792 0 0 cm BI /W %d /H %d /BPC 8 /CS /G /F [/AHx /Fl] ID %s> EI Q"
                % (bitmap.stride, bitmap.height, pixels)
            )
    return write_pdf(path, streams)


def lock_pdf(path, password):
    """Encrypts a PDF in place. With an empty password it still opens."""
    import pypdf

    writer = pypdf.PdfWriter(clone_from=io.BytesIO(path.read_bytes()))
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(path)
    return path


def make_docx(path, blocks):
    """A string is a paragraph, or a heading if it starts with "# ". A list of rows is a table."""
    import docx

    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(0, len(block[0]))
            for row in block:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        elif block.startswith("# "):
            document.add_heading(block[2:])
        else:
            document.add_paragraph(block)
    document.save(path)
    return path


def make_pptx(path, slides):
    """Each slide is (title, body, speaker notes)."""
    import pptx

    deck = pptx.Presentation()
    for title, body, notes in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
        if notes:
            slide.notes_slide.notes_text_frame.text = notes
    deck.save(path)
    return path


def make_xlsx(path, sheets):
    """`sheets` maps each sheet's name to its rows."""
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def make_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def text_stream(page):
    lines = [
        part for line in page.split("\n") for part in textwrap.wrap(line, 95, break_on_hyphens=False) or [""]
    ]
    shown = b" ".join(b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in lines)
    return b"BT /F1 10 Tf %.2f TL 50 750 Td %s ET" % (min(13, 700 / len(lines)), shown)


def write_pdf(path, streams, font=_HELVETICA):
    """One page for each content stream, which may use `font` as /F1."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(streams)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(streams), kids),
        font,
    ]
    for stream in streams:
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R"
            b" /Resources << /Font << /F1 3 0 R >> >> >>" % (len(objects) + 2)
        )
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(data))
    path.write_bytes(data + b"xref\n0 %d\n" % size + table + trailer)
    return path
