"""The numbers in the margin of a manuscript, a bill or a pleading, which are no part of its sentences."""

import re
from itertools import pairwise

from notebound.documents.readers.pdf.lines import Lines

_AT_THE_START = re.compile(r"\d{1,4}(?!\S)")
_AT_THE_END = re.compile(r"(?<!\S)\d{1,4}$")
_FEWEST = 4
_MOST_ACROSS_THE_MARGIN = 3
"""A running head or a footer may be wider than the text."""


def without_line_numbers(lines: Lines) -> str:
    """The page's text, with spaces in their place."""
    text = lines.text
    for pattern, side in ((_AT_THE_START, 0), (_AT_THE_END, -1)):
        if sum(line.words[side].isdigit() for line in lines.all) < _FEWEST:
            continue
        found = (
            pattern.match(text, line.start)
            if side == 0
            else pattern.search(text, max(line.end - 5, 0), line.end)
            for line in lines.all
            if line.words[side].isdigit()
        )
        numbers = _counting(list(filter(None, found)), len(lines.all))
        if numbers and _stand_in_the_margin(numbers, lines):
            starts = [*(number.start() for number in numbers), len(text)]
            kept = (" " * len(n[0]) + text[n.end() : end] for n, end in zip(numbers, starts[1:], strict=True))
            return text[: starts[0]] + "".join(kept)
    return text


def _counting(numbers: list[re.Match[str]], lines: int) -> list[re.Match[str]]:
    """Those that count most of the page's lines, each one or every fifth."""
    for step in (1, 5):
        runs: dict[int, list[re.Match[str]]] = {}
        for number in numbers if len(numbers) * step > 0.4 * lines else ():
            value = int(number[0])
            run = runs.pop(value - step, [])
            run.append(number)
            runs[value] = max(run, runs.get(value, []), key=len)
        longest = max(runs.values(), key=len, default=[])
        if len(longest) >= _FEWEST and len(longest) * step > 0.4 * lines:
            return longest
    return []


def _stand_in_the_margin(numbers: list[re.Match[str]], lines: Lines) -> bool:
    """A table or a list counts its lines too, but there no sentence runs on from one to the next."""
    boxes = [lines.box(*number.span()) for number in numbers]
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    if right - left > 3 * boxes[0].height:
        return False
    spans = {(box.start, box.end) for box in boxes}
    edges = {edge for span in spans for edge in span}
    others = [line for line in lines.all if line.start not in edges and line.end not in edges]
    if sum(line.left < right and left < line.right for line in others) > _MOST_ACROSS_THE_MARGIN:
        return False
    texts = list(filter(None, (line.words.strip("0123456789 ") for line in lines.all)))
    run_on = sum(
        len(above) > 35 and above[-1] != "." and words[0].islower() for above, words in pairwise(texts)
    )
    is_a_pleading = len(spans) > 20 and spans <= {(line.start, line.end) for line in lines.all}
    return run_on > len(texts) / 8 or is_a_pleading
