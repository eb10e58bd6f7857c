"""SubRip, WebVTT and SBV subtitles, as running text that is cited by time.

pysubs2 and webvtt-py each lose words: a cue that is only a number, or what follows a "<".
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_TIME = r"((?:\d{1,3}:)?\d\d?:\d\d?)(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*+{_TIME}(?:[ \t]*+-{{1,2}} ?>[ \t]*+|,(?=\d+:)){_TIME}.*$", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_MARKUP = re.compile(
    r"<rt>[^<]*+|</?(?:[bcisuv]|font|lang|ruby|rt|span)(?:[.\s][^<>]*+)?>|<[\d:.]++>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\N|\[br\]|\n")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_NAMED = re.compile(r"([A-Z][\w.'’-]*+(?: [A-Z(][\w.'’()-]*+){0,3}): (.*)")
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’)\]]*$")
_SHORTEST_SECONDS, _LONGEST_SECONDS, _PAUSE_SECONDS = 20, 60, 5


class _Line(NamedTuple):
    start: int
    end: int
    speaker: str
    text: str


def read(source: Source) -> Document:
    builder = Builder()
    text = source.text()
    if not _TIMING.search(text):
        raise Unreadable("not subtitles: no line gives a time; rename it to .txt to have it read as text")
    for lines in _paragraphs(_lines(text)):
        builder.part(f"{_clock(lines[0].start)} to {_clock(lines[-1].end)}")
        words = " ".join(line.text for line in lines)
        builder.paragraph(f"{lines[0].speaker}: {words}" if lines[0].speaker else words)
    return builder.build()


def _lines(text: str) -> Iterator[_Line]:
    _, *pieces = _TIMING.split(text)
    # Live captions scroll: each cue starts with the last line of the one before.
    scrolls, last = "><c>" in text, ""
    for index in range(0, len(pieces), 3):
        start, end, cue = pieces[index : index + 3]
        if "WEBVTT" in text[:20]:
            # Notes, and the next cue's name, come after an empty line.
            cue = _BLANK_LINE.split(cue.partition("\n\n")[0].lstrip())[0]
        elif index + 3 < len(pieces):
            cue = _without_next_number(cue)
        speaker = ""
        for line in _LINE_BREAK.split(cue):
            speaker = one_line(html.unescape(voice[1])) if (voice := _VOICE.search(line)) else speaker
            words = one_line(html.unescape(_MARKUP.sub("", line)))
            if not speaker and (named := _NAMED.fullmatch(words)):
                speaker, words = named.groups()
            if words and not (scrolls and words == last):
                yield _Line(_seconds(start), _seconds(end), speaker, words)
                last = words


def _without_next_number(cue: str) -> str:
    """The line straight above a cue's times, if it is a number."""
    before, _, last = cue.removesuffix("\n").rpartition("\n")
    return before if last.strip("\ufeff \t").isdecimal() else cue


def _paragraphs(lines: Iterator[_Line]) -> Iterator[list[_Line]]:
    """One ends with its speaker's turn, or with a sentence after a pause or some seconds."""
    run: list[_Line] = []
    for line in lines:
        if run:
            seconds = line.start - run[0].start
            is_due = seconds >= _SHORTEST_SECONDS or line.start - run[-1].end >= _PAUSE_SECONDS
            ended = _SENTENCE_END.search(run[-1].text[-8:])
            new_turn = line.speaker != run[0].speaker and (line.speaker or ended)
            if new_turn or (ended and is_due) or seconds >= _LONGEST_SECONDS:
                yield run
                run = []
        run.append(line)
    if run:
        yield run


def _seconds(time: str) -> int:
    return sum(int(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
