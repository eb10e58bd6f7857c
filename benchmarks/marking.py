"""How often the app marks a quote on the right words of a drawn page.

    python benchmarks/marking.py FOLDER... [--each 15]

Sentences and table rows are drawn at random from each PDF. Tesseract then reads the picture under the marks,
so it does not rely on the characters' boxes. A mark is right if what it reads there has 90% of the quote's
letters, and the quote has 90% of its.
"""

import argparse
import io
import random
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from PIL import Image

from notebound.apps.servers.app.source import drawing, marking
from notebound.apps.servers.app.source.leaves import leaves_of
from notebound.documents.library import Library
from notebound.documents.text.sentences import split_sentences


def letters(text: str) -> Counter[str]:
    return Counter(re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold()))


def under(page: Image.Image, boxes: list[marking.Box]) -> Image.Image:
    """What the marks cover, one below the other."""
    crops = [page.crop([round(a * b) for a, b in zip(box, page.size * 2, strict=True)]) for box in boxes]
    crops = [crop.rotate(-90, expand=True) if crop.height > 3 * crop.width > 45 else crop for crop in crops]
    strip = Image.new(
        "L", (max([0, *(c.width for c in crops)]) + 40, sum(c.height + 8 for c in crops) + 40), 255
    )
    top = 20
    for crop in crops:
        strip.paste(crop, (20, top))
        top += crop.height + 8
    return strip


def read(strips: list[Image.Image]) -> list[str]:
    tiff = io.BytesIO()
    strips[0].save(tiff, "TIFF", save_all=True, append_images=strips[1:])
    command = ["env", "OMP_THREAD_LIMIT=1", "tesseract", "stdin", "stdout", "--psm", "6"]
    return (
        subprocess.run(command, input=tiff.getvalue(), capture_output=True, check=True)
        .stdout.decode()
        .split("\f")
    )


def trial(library: Library, name: str, each: int) -> list[bool]:
    text, path, chance = library.document(name).text, str(library.path(name)), random.Random(name)
    leaves = [leaf for leaf in leaves_of(library.document(name)) if leaf.page and leaf.end - leaf.start > 200]
    quotes, strips = [], []
    for leaf in chance.sample(leaves, min(len(leaves), max(each // 3, 1))):
        spans = [(a, b) for a, b in split_sentences(text, leaf.start, leaf.end) if b - a >= 30]
        _, glyphs = drawing.glyphs(path, leaf.page, "OCR" in leaf.label)
        page = Image.open(io.BytesIO(drawing.picture(path, leaf.page))).convert("L")
        for start, end in chance.sample(spans, min(len(spans), 3)):
            quotes.append((leaf.label, text[start:end]))
            boxes = marking.marks(glyphs, text[leaf.start : start], text[start:end], text[end : leaf.end])
            strips.append(under(page, boxes))
    results = []
    for (label, quote), seen in zip(quotes, read(strips) if strips else [], strict=False):
        wanted, found = letters(quote), letters(seen)
        results.append((wanted & found).total() >= 0.9 * max(wanted.total(), found.total()))
        if not results[-1]:
            print(f"{name}, {label}\n  quote  {quote[:200]!r}\n  marked {seen[:200]!r}", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=15, help="quotes from each PDF")
    arguments = parser.parse_args()
    results = []
    for path in sorted(path for folder in arguments.folders for path in folder.rglob("*.pdf")):
        results += trial(Library(path), path.name, arguments.each)
        print(f"{sum(results)} of {len(results)} so far", file=sys.stderr)
    print(f"{sum(results)} of {len(results)} quotes are marked on the right words")


if __name__ == "__main__":
    main()
