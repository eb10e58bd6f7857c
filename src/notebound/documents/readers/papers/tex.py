"""A BibTeX field's value, with TeX's accents and braces written as they print."""

import logging
import re
from functools import cache, lru_cache

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

_AS_TYPED = {"url", "doi", "file", "eprint"}
_TEX = re.compile(r"[\\{}$~]|--|``|''")
# Reference managers often leave these unescaped. To TeX, the first would hide the rest of the line.
_BARE_SIGN = re.compile(r"(?<!\\)[%&#]")
_DOLLAR = re.compile(r"(?<!\\)\$")
_PRICE = re.compile(r"(?<![\\\S])\$(?=\d[\d.,]*+(?:[\s;)a-zA-Z]|$))")
_RAISED = re.compile(r"\\textsuperscript(?=\{\d)")
_UNPRINTED = re.compile(r"\\(?:href|noopsort)\s*\{[^{}]*\}")
"""A link's address, and what only BibTeX sorts by."""
_MARKUP = re.compile(r"\\(?:begin|end)\{\w*\}|\\[A-Za-z]+|[{}]")
_SPELT = {"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_"}
_SPELT |= {"textquotedbl": '"', "textbraceleft": "{", "textbraceright": "}"}
_SPELT |= {logo: logo for logo in ("TeX", "LaTeX", "BibTeX")}
_FONTS = ("mbox", "textmd", "textsf", "texttt", "textup")

for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def with_signs_escaped(key: str, value: str) -> str:
    return value if key.lower() in _AS_TYPED else _BARE_SIGN.sub(r"\\\g<0>", value)


def as_printed(key: str, value: str) -> str:
    value = " ".join(value.split())
    return value if key.lower() in _AS_TYPED or not _TEX.search(value) else _printed(value)


@lru_cache(maxsize=1024)
def _printed(value: str) -> str:
    value = _RAISED.sub("^", with_signs_escaped("", _UNPRINTED.sub("", value)))
    escaped = _PRICE.sub(r"\\$", value)
    if len(_DOLLAR.findall(escaped)) % 2:
        escaped = value if len(_DOLLAR.findall(value)) % 2 == 0 else _DOLLAR.sub(r"\\$", value)
    try:
        printed = _printer().latex_to_text(escaped)
    except Exception:  # pylatexenc has no error of its own for a macro that lacks an argument.
        printed = _MARKUP.sub("", value)
    return " ".join(printed.split())


@cache
def _printer() -> LatexNodes2Text:
    """It also knows the signs and fonts that pylatexenc would drop, words and all."""
    macros = [MacroTextSpec(name, printed) for name, printed in _SPELT.items()]
    macros += [MacroTextSpec(name, discard=False) for name in _FONTS]
    context = get_default_latex_context_db()
    context.add_context_category("bibliographies", macros=macros, prepend=True)
    return LatexNodes2Text(context)
