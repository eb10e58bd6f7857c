"""Walks an RTF file with striprtf's tables of control words and code pages.

striprtf's own walk keeps deleted text, and drops text boxes, notes, positions and symbols.
"""

import re
from collections import defaultdict
from copy import copy
from dataclasses import dataclass

from striprtf.striprtf import charset_map, destinations, rtf_to_text, specialchars

from notebound.documents.readers import limits, symbols
from notebound.documents.readers.office.rtf_story import Story
from notebound.documents.readers.scripts import LOWERED, RAISED, shifted, struck

_TOKEN = re.compile(
    r"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2})++)|(?P<brace>[{}])"
    r"|(?P<optional>\\\*\s*+(?=\\))?\\(?:(?P<word>[a-zA-Z]++)(?P<number>-?\d{1,10})? ?|(?P<sign>.))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\'(..)|[\r\n]")
_FORMATTING = r"(?:\\[a-z]++\d*+|[\s{])*+"
_SYMBOL_FIELD = re.compile(_FORMATTING + r'SYMBOL (\d{1,5}) \\\\f "([^"]{1,40})"')
_CHECK_BOX = re.compile(rf"{_FORMATTING}FORMCHECKBOX.{{0,3000}}?\\formfield({_FORMATTING})", re.DOTALL)
_WORD_ART = re.compile(r"\s*+\{\\sn gtextUNICODE\}\s*+\{\\sv ([^{}]*+)\}")
_MARGINS = {kind + side for kind in ("header", "footer") for side in ("", "l", "r", "f")}
_NOTES = {"footnote": "footnote", "annotation": "comment"}
_SHAPES = {"shp", "shpgrp", "shpinst", "shptxt", "do", "dptxbxtext", "nesttableprops"}
_BREAKS = {"par", "sect", "page", "shptxt", "dptxbxtext", "\n", "\r"}
_TABLE_WORDS = {"trowd", "clvmrg", "cellx", "cell", "row", "nestcell", "nestrow"}
_SHIFTS = {"super": RAISED, "up": RAISED, "sub": LOWERED, "dn": LOWERED}
_CHARACTERS = {**specialchars, "_": "-"}


@dataclass
class _Group:
    """What holds until the closing brace. Without a story, its text is not shown."""

    story: Story | None
    in_font_table: bool = False
    in_table: bool = False
    in_nested_row: bool = False
    deleted: bool = False
    hidden: bool = False
    is_struck: bool = False
    shift: str = ""
    font: int | None = None
    stand_ins: int = 1
    """How many characters follow each Unicode character, for programs that know no Unicode."""

    def format(self, word: str, number: int) -> None:
        match word:
            case "f":
                self.font = number
            case "uc":
                self.stand_ins = max(number, 0)
            case "deleted":
                self.deleted = bool(number)
            case "strike" | "striked":
                self.is_struck = bool(number)
            case "v":
                self.hidden = bool(number)
            case "super" | "up" | "sub" | "dn" | "nosupersub":
                self.shift = _SHIFTS.get(word, "") if number else ""
            case "plain":
                self.deleted, self.hidden, self.shift, self.font = False, False, "", None
                self.is_struck = False
            case "intbl" | "pard":
                self.in_table = word == "intbl"


class Parser:
    def __init__(self, data: bytes) -> None:
        self.body = Story()
        self.notes: dict[str, list[Story]] = {kind: [] for kind in _NOTES.values()}
        self.margins: list[Story] = []
        self._rtf = data.decode("latin-1")
        self._position = self._to_skip = 0
        self._group = _Group(self.body)
        self._encoding = "cp1252"
        self._default_font: int | None = None
        self._font_names: defaultdict[int | None, str] = defaultdict(str)
        self._font_encodings: dict[int | None, str] = {}
        self._walk()

    def _walk(self) -> None:
        outer: list[_Group] = []
        while token := _TOKEN.match(self._rtf, self._position):
            self._position = token.end()
            to_skip, self._to_skip = self._to_skip, 0
            if token["brace"] == "{":
                outer.append(self._group)
                limits.check_depth(len(outer))
                self._group = copy(self._group)
            elif token["brace"]:
                if len(outer) <= 1:
                    return
                self._group = outer.pop()
            elif token["word"] == "bin":
                self._position += max(int(token["number"] or 0), 0)
            elif self._group.story is None:
                continue
            elif token["text"]:
                self._text(_ESCAPE.sub(lambda e: chr(int(e[1], 16)) if e[1] else "", token["text"])[to_skip:])
            elif not self._enter(word := token["word"] or token["sign"], optional=bool(token["optional"])):
                self._obey(word, int(token["number"] or 1), self._group.story)

    def _enter(self, word: str, *, optional: bool) -> bool:
        """Sends the group's text where it belongs, if the word names a destination."""
        group = self._group
        group.in_nested_row |= word == "nesttableprops"
        if word in _NOTES and not (group.deleted or group.hidden):
            notes = self.notes[_NOTES[word]]
            notes.append(Story())
            self._write(f"[{len(notes)}]" if word == "footnote" else "")
            self._group = _Group(notes[-1], stand_ins=group.stand_ins)
        elif word in _MARGINS:
            self.margins.append(Story())
            group.story = self.margins[-1]
        elif word == "nonesttables":
            group.story = None
        elif word == "fonttbl":
            group.in_font_table = True
        elif (optional or word in destinations) and word not in _SHAPES:
            self._write(self._stand_in(word))
            group.story = None
        else:
            return False
        return True

    def _stand_in(self, destination: str) -> str:
        """What a person sees of a destination whose text is not read."""
        if destination == "fldinst" and (field := _SYMBOL_FIELD.match(self._rtf, self._position)):
            return symbols.sign(int(field[1]), field[2])
        if destination == "fldinst" and (field := _CHECK_BOX.match(self._rtf, self._position)):
            words = set(re.findall(r"\w+", field[1]))
            ticked = "ffres1" in words or ("ffdefres1" in words and "ffres0" not in words)
            return "☒" if ticked else "☐"
        if destination == "sp" and (art := _WORD_ART.match(self._rtf, self._position)):
            words = rtf_to_text(f"{{{art[1]}}}", errors="replace")  # type: ignore[no-untyped-call]
            return f"\n{words}\n"
        return "[equation]" if destination == "mmath" else ""

    def _obey(self, word: str, number: int, story: Story) -> None:
        group = self._group
        match word:
            case "ansicpg":
                self._encoding = f"cp{number}"
            case "deff":
                self._default_font = number
            case "fcharset" if number in charset_map:
                self._font_encodings[group.font] = charset_map[number]
            case "u":
                self._write(symbols.as_shown(chr(number % 0x10000), self._font_names[group.font]))
                self._to_skip = group.stand_ins
            case _ if word in _TABLE_WORDS:
                story.shape_table(word, is_nested=group.in_nested_row)
            case _ if word in _BREAKS and not group.in_table:
                story.end_paragraph()
            case _ if word in _BREAKS or word in _CHARACTERS:
                self._write(_CHARACTERS.get(word, "\n"))
            case _:
                group.format(word, number)

    def _text(self, text: str) -> None:
        font = self._default_font if self._group.font is None else self._group.font
        if self._group.in_font_table:
            self._font_names[font] += text.strip("; ")
        elif (shown := symbols.as_shown(text, self._font_names[font])) != text:
            self._write(shown)
        else:
            self._write(_decode(text.encode("latin-1"), self._font_encodings.get(font, self._encoding)))

    def _write(self, text: str) -> None:
        group = self._group
        if group.story and not (group.deleted or group.hidden or group.in_font_table):
            text = shifted(text, group.shift)
            group.story.write(struck(text) if group.is_struck else text)


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding, "replace")
    except LookupError:
        return data.decode("mac_roman" if encoding == "cp10000" else "utf-8", "replace")
