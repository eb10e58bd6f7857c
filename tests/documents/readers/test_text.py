import json
from pathlib import Path

import pytest

from notebound.documents.readers import is_plain, read_bytes

MARKDOWN = """\
---
title: "Pump manual"
---
# Setup #

```sh
# not a heading
```

Parts in C#
-----------

| Part | Price |
|:-----|------:|
| Seal | 4.50  |

After the table.
"""
RST = """\
======
Manual
======

.. _setup:

Setup
=====
Wiring
------

A paragraph before a transition.

----

=====  =====
Wire   Volts
=====  =====

Care
====
"""


def outline(document):
    return [(heading.level, heading.text) for heading in document.headings]


def test_markdown_keeps_its_lines_and_its_structure_is_marked():
    document = read_bytes(MARKDOWN.encode(), "a.MD")
    assert (document.typed.split("\n")[3:], document.title) == (MARKDOWN.split("\n")[3:], "Pump manual")
    assert outline(document) == [(1, "Setup"), (2, "Parts in C#")]
    place = document.place(document.text.index("Seal"))
    assert (str(place), place.heading, place.headers) == ("line 15", "Parts in C#", "Part | Price")
    assert document.place(document.text.index("After")).headers == ""


@pytest.mark.parametrize("name", ["a.rst", "a.rst.txt"])
def test_underlined_headings_take_their_level_from_the_order_of_their_styles(name):
    document = read_bytes(RST.encode(), name)
    assert (document.text, document.title) == (RST, "Manual")
    assert outline(document) == [(1, "Manual"), (2, "Setup"), (3, "Wiring"), (2, "Care")]


def test_a_comment_in_source_code_is_no_heading():
    assert read_bytes(b"# Setup\nx = 1\n", "a.py").headings == ()


def test_text_with_an_unknown_ending_is_read():
    assert read_bytes(b"all: build\n", "Makefile").text == "all: build\n"


def test_only_files_that_need_no_parser_are_plain():
    names = ["a.TXT", "a.md", "a.py", "a.pdf", "a.docx", "a.html", "download"]
    assert [name for name in names if is_plain(Path(name))] == ["a.TXT", "a.md", "a.py"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_json_reads_the_same_however_it_was_written(indent, ensure_ascii):
    data = json.dumps(
        {"city": "Zürich 🙂", "note": 'a\n"b" c:\\new'}, indent=indent, ensure_ascii=ensure_ascii
    )
    expected = '{\n  "city": "Zürich 🙂",\n  "note": "a "b" c:\\new"\n}'
    assert read_bytes(data.encode(), "a.json").text.strip() == expected


def test_json_keeps_the_spelling_of_its_numbers():
    assert "1.50" in read_bytes(b'{"price":1.50}', "a.json").text


def test_json_lines_keep_their_line_numbers_even_when_one_is_broken():
    document = read_bytes(b'{"a": "x\\ny \\ud800"}\n{broken\n{"a": "caf\\u00e9"}\n', "a.jsonl")
    assert document.place(document.text.index("café")).line == 3
    assert "\ud800" not in document.text


def test_a_notebook_gives_cells_and_printed_output_but_no_pictures():
    outputs = [{"text": ["\x1b[1m42\x1b[0m\n"]}, {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Yield\n", "Notes."]},
        {"cell_type": "code", "source": "# sum\nprint(6 * 7)", "outputs": outputs},
    ]
    document = read_bytes(json.dumps({"cells": cells}).encode(), "a.ipynb")
    assert document.text == "# Yield\nNotes.\n\n# sum\nprint(6 * 7)\n\n42\n\n<Figure>\n"
    assert outline(document) == [(1, "Yield")]
    assert document.place(document.text.index("42")).part == "cell 2"


def test_a_definition_in_a_software_manual_heads_its_description():
    document = read_bytes(b".. class:: Pump(size)\n\n   .. py:method:: start()\n\n      Begins.\n", "a.rst")
    assert (document.title, outline(document)) == ("", [(20, "Pump(size)"), (23, "start()")])
