"""Takes out of Markdown what its readers never see: HTML tags, comments and the targets of links.

Every line stays where it is, so that a line number leads to the right place in the file.
"""

import html
import re

from notebound.documents.readers import scripts
from notebound.documents.text.document import STRUCK_OUT

_BLOCK_TAGS = (
    "address|article|aside|blockquote|br|caption|center|dd|details|div|dl|dt|figcaption|figure|footer|h[1-6]"
    "|header|hr|li|nav|ol|p|pre|section|summary|table|tbody|td|tfoot|th|thead|tr|ul"
)
_INLINE_TAGS = (
    "a|abbr|b|big|cite|code|col|colgroup|del|em|font|i|iframe|img|ins|kbd|mark|picture|q|s|samp|small|source"
    "|span|strike|strong|sub|sup|time|tt|u|var|video|wbr"
)
"""Anything else in angle brackets is more likely a placeholder, such as <name>."""
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+\)"
_WORDS = r"(?:[^\[\]]|\[[^\[\]]{0,200}+\]){0,500}+"
_MARKUP = re.compile(
    r"(?=[`~\n\\<!\[&])(?:"
    r"(?P<code>(?<![`~])(?P<fence>```++|~~~++)[^`\n]*+\n(?s:.*?)(?:\n[ \t>]*+(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?!\n)){1,1000}?(?P=ticks)"
    r"|\n\n(?: {4}|\t)<.*+(?:\n(?: {4}|\t).*+)*+|\\[\[<~&])"
    r"|<!--(?s:(?!<!--).)*?-->"
    r"|<(?P<unseen>script|style)\b(?s:(?!<script|<style).)*?</(?P=unseen)>"
    rf"|!?\[(?P<words>{_WORDS})\](?:{_TARGET}|\[(?P<label>[^\[\]\n]{{0,200}}+)\])"
    r"|\n {0,3}\[(?!\^)[^\]\n]{1,200}+\]: +<?[\w.]*+[:/#]\S*+(?: +[\"'(].*+)?(?![^\n])"
    r"|<(?P<address>https?://[^\s<>]++)>"
    rf"|<(?P<closes>/)?(?i:(?P<block>{_BLOCK_TAGS})|(?P<inline>{_INLINE_TAGS}))"
    r"(?:\s++(?:[\w:-]++=(?:\"[^\"]{0,2000}+\"|'[^']{0,2000}+'|[^\s<>]++)"
    r"|open|controls|autoplay|loop|muted|nowrap|allowfullscreen|markdown))*+\s*+/?>"
    r"|~~(?P<struck>[^\s~](?:[^\n~]|\n(?!\n)){0,2000}+)~~"
    r"|(?P<entity>&#?\w{2,10};))"
)


def as_shown(text: str) -> str:
    labels = {label.casefold() for label in re.findall(r"\n {0,3}\[([^\]\n]{1,200}+)\]:", text)}

    def shown(found: re.Match[str]) -> str:
        is_index = found["label"] is not None and (found["label"] or found["words"]).casefold() not in labels
        if found["code"] or is_index:
            return found[0]
        if found["words"] is not None:
            return _MARKUP.sub(shown, found["words"])
        if found["struck"]:
            return f"{STRUCK_OUT}{_MARKUP.sub(shown, found['struck'])}]"
        if found["entity"]:
            return html.unescape(found[0]).replace("\n", " ")
        return (found["address"] or _tag(found)) + "\n" * found[0].count("\n")

    return scripts.spell_out(_MARKUP.sub(shown, text))


def _tag(found: re.Match[str]) -> str:
    name = (found["block"] or found["inline"] or "").lower()
    if name in ("del", "s", "strike"):
        return "]" if found["closes"] else STRUCK_OUT
    if name in scripts.SHIFTS:
        return scripts.LEVEL if found["closes"] else scripts.SHIFTS[name]
    if name in ("td", "th") and found["closes"]:
        return " |"
    if found["closes"] or not found["block"]:
        return ""
    if found.string[found.start() - 1 : found.start()].strip():
        return " "
    return f"{'#' * int(name[1])} " if name[1:].isdigit() else ""
