"""Finding what in a model's prose passes for evidence: quotations, links and the names of files."""

import re

_QUOTATION = re.compile(r'"([^"\n]+)"|“([^“”\n]+)”|„([^„“\n]+)“|«([^«»\n]+)»')
_ELLIPSIS = re.compile(r"\[[^\]]*\]|…|\.\.\.")
_URL = r"(?:https?://|\bwww\.)[^\s<>\"')\]`]*[^\s<>\"')\]`.,;:!?]"
_ENDINGS = "pdf|docx?|pptx?|xlsx?|od[st]|txt|md|rst|html?|csv|tsv|epub|eml|rtf"
_FILE = rf"[^()\[\]\n]{{0,200}}\w\.(?i:{_ENDINGS})\b[^()\[\]\n]{{0,60}}"
_FOOTNOTE = r"(?<![\w\]])\[\^?\d{1,3}\](?!\()"
POINTER = rf"(?P<url>{_URL})|(?P<pointer>{_FOOTNOTE}|\[(?!https?:){_FILE}\](?!\()|\((?!https?:){_FILE}\))"
"""A link, or something in brackets that looks like a citation and is not one of ours."""


def quotations(claim: str) -> list[tuple[str, list[str]]]:
    """Each quotation of three words or more, with its stretches between omissions."""
    found = [next(filter(None, match.groups())).strip() for match in _QUOTATION.finditer(claim)]
    return [
        (text, [part.strip(" .,;:!?") for part in _ELLIPSIS.split(text) if part.strip(" .,;:!?")])
        for text in found
        if len(text.split()) >= 3
    ]
