"""A fraction that is set with one figure above the other, which PDFium gives as two numbers."""

import re
from collections.abc import Iterator

import pypdfium2 as pdfium

from notebound.documents.readers.pdf.lines import Box, Lines
from notebound.documents.readers.pdf.strikes import thin_strokes

_TWO_LINES = re.compile(r"(?<![.,\d])(\d{1,4}|(?<!\w)\w)(\r\n)(?=(\d{1,4}(?![.,]?\d)|\w\b))")


def fraction_mends(page: pdfium.PdfPage, lines: Lines) -> Iterator[tuple[int, str]]:
    """Gives "1 3/4". A sum in a table has a rule too, but a wider one, and no words level with that."""
    bars = None
    for found in _TWO_LINES.finditer(lines.text):
        whole = found.start()
        # The whole number of "1 3/4" may come with no space after it.
        splits = (lines.box(start, found.end(1)) for start in range(whole, found.end(1)))
        below = lines.box(*found.span(3))
        above = next((box for box in splits if _is_over(box, below)), None)
        if not above:
            continue
        bars = list(thin_strokes(page)) if bars is None else bars
        width = max(above.right - above.left, below.right - below.left)
        if not any(
            below.bottom + below.height / 2 < level < above.bottom + above.height / 2
            and abs((left + right) / 2 - below.middle) < 1.5
            and width - 1 < right - left < width + below.height
            for level, left, right, _ in bars
        ):
            continue
        before = len(lines.text[: above.start].rstrip())
        after = len(lines.text) - len(lines.text[below.end :].lstrip())
        left = lines.box(before - 1, before) if before else None
        right = lines.box(after, after + 1) if after < len(lines.text) else None
        is_left = left is not None and _is_beside(left, above, below)
        is_right = right is not None and _is_beside(right, above, below)
        if is_left or is_right:
            yield from ((found.start(2), "/"), (found.start(2) + 1, ""))
        if is_left:
            yield from ((gap, "") for gap in range(before, above.start))
            yield above.start, " " + lines.text[above.start]
        if is_right and "\n" in lines.text[below.end : after]:
            yield from ((gap, "") for gap in range(below.end + 1, after))
            yield below.end, " " * lines.text[after].isalnum()


def _is_over(above: Box, below: Box) -> bool:
    return (
        abs(above.middle - below.middle) < 1 and 0.5 < (above.bottom - below.bottom) / (below.height or 1) < 2
    )


def _is_beside(sign: Box, above: Box, below: Box) -> bool:
    """On the line that runs between the two."""
    is_between = below.bottom + 1 < sign.bottom + sign.height / 5 and sign.bottom < above.bottom - 1
    return (
        is_between
        and abs(sign.bottom - below.bottom) > 0.5
        and abs(sign.middle - below.middle) < 4 * sign.height
    )
