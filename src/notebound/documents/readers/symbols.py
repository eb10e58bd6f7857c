"""Fonts that draw signs in the places of letters: in Symbol, "m" is the μ of "5 μg"."""

import re

UNKNOWN = "\ufffd"

_PRIVATE = 0xF000
"""Office stores a sign either at its place in the font or this far above."""
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
_WINGDINGS = {0x6C: "●", 0x6E: "■☐☐☐☐", 0x78: "☒", 0xA7: "▪☐", 0xD8: "➢", 0xDF: "←→↑↓", 0xFB: "✗✓☒☑"}
_WINGDINGS_2 = {0x4F: "✗✓☒☑☒☒", 0xA3: "☐"}
_FONTS = {
    font: {start + step: sign for start, signs in rows.items() for step, sign in enumerate(signs)}
    for font, rows in {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}.items()
}
_PRIVATE_SIGN = re.compile("[\uf020-\uf0ff]")


def sign(code: int, font: str) -> str:
    """One that is not known leaves a trace, so that "5 ?g" is never read as "5 g"."""
    if 0xFF < code < 0xD800:
        return chr(code)
    return _FONTS.get(font.lower(), {}).get(code % _PRIVATE, UNKNOWN)


def either(code: int) -> str:
    """Where the font may be Symbol or Wingdings. If both have a sign there, it is not known."""
    known = {sign(code, font) for font in ("symbol", "wingdings")} - {UNKNOWN}
    return known.pop() if len(known) == 1 else UNKNOWN


def tick(bullet: str, font: str = "") -> str:
    """A list's bullet, if it says yes or no. Any other says nothing."""
    shown = as_shown(bullet.strip(), font.strip("'\""))
    return shown if len(shown) == 1 and shown in "☐☑☒✓✔✗✘✅❌" else ""


def as_shown(text: str, font: str) -> str:
    if not (signs := _FONTS.get(font.lower())):
        return text
    return private_as_shown(text.translate(signs), font)


def private_as_shown(text: str, font: str) -> str:
    return _PRIVATE_SIGN.sub(lambda found: sign(ord(found[0]), font), text)
