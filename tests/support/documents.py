"""Makes real documents for tests. Each function writes `path` and returns it."""

import textwrap


def make_pdf(path, pages):
    """One page for each string, in Helvetica (Western characters). Long lines wrap at spaces."""
    return _write_pdf(path, [_text_stream(page) for page in pages])


def _text_stream(page):
    lines = [
        part for line in page.split("\n") for part in textwrap.wrap(line, 95, break_on_hyphens=False) or [""]
    ]
    shown = b" ".join(b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in lines)
    return b"BT /F1 10 Tf %.2f TL 50 750 Td %s ET" % (min(13, 700 / len(lines)), shown)


def _write_pdf(path, streams):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(streams)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(streams), kids),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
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
