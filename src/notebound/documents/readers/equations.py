"""Writes an equation on one line, as people type it: x=(a+1)/2, 10^6, √2."""

import re
from xml.etree.ElementTree import Element

from notebound.documents.readers.scripts import LEVEL, spell_out

_END = "\0"
"""Ends a fraction or a script, which needs a space if a letter or digit follows."""
_END_BEFORE_TERM = re.compile(rf"{_END}[{_END}{LEVEL}]*+(?=\w)")
_ONE_TERM = re.compile(r"[-−]?(?:[\d.]+|[^\W\d]+|\S)|\([^()]*\)")
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065), " ")
_SEPARATORS = {
    **dict.fromkeys(("func", "mr", "mtr", "mlabeledtr", "mmultiscripts"), " "),
    **dict.fromkeys(("m", "eqArr", "mtable"), "; "),
}
_UNSEEN = {"annotation", "annotation-xml", "mphantom", "del", "moveFrom"}


def from_office(equation: Element) -> str:
    """Office Math, as Word and PowerPoint store it."""
    return _finish(_office(equation))


def from_mathml(equation: Element) -> str:
    return _finish(_mathml(equation))


def _office(element: Element) -> str:
    if element.tag in _UNSEEN:
        return ""
    parts = [(child.tag, _office(child)) for child in element if not child.tag.endswith("Pr")]
    named, terms = dict(parts), [text for _, text in parts]
    named.setdefault("sup" if element.tag == "limUpp" else "sub", named.get("lim", ""))
    base, below, above = (named.get(tag, "") for tag in ("e", "sub", "sup"))

    def option(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{name}")
        return default if found is None else found.get("val", "")

    match element.tag:
        case "t":
            return element.text or ""
        case "f":
            return _fraction(named.get("num", ""), named.get("den", ""), bar=option("type", "") != "noBar")
        case "sSub" | "sSup" | "sSubSup" | "limLow" | "limUpp":
            return _scripts(base, below, above)
        case "sPre":
            return _scripts("", below, above) + base
        case "nary":
            return _scripts(option("chr", "∫"), below, above) + base
        case "rad":
            return _root(base, named.get("deg", ""))
        case "d":
            return option("begChr", "(") + option("sepChr", "|").join(terms) + option("endChr", ")")
        case "acc":
            return base + option("chr", "\u0302")
    return _SEPARATORS.get(element.tag, "").join(terms)


def _mathml(element: Element) -> str:
    if element.tag in _UNSEEN:
        return ""
    terms = [_mathml(child) for child in element]
    match element.tag, terms:
        case "mspace", _:
            return " "
        case _, []:
            return (
                (element.text or "").replace("\n", " ")
                if element.tag == "mtext"
                else (element.text or "").strip()
            )
        case "mfrac", [above, below]:
            return _fraction(above, below, bar=not re.fullmatch(r"0[a-z]*", element.get("linethickness", "")))
        case "msup" | "mover", [base, above]:
            return _scripts(base, "", above)
        case "msub" | "munder", [base, below]:
            return _scripts(base, below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return _scripts(base, below, above)
        case "mroot", [base, degree]:
            return _root(base, degree)
        case "msqrt", _:
            return _root("".join(terms), "")
        case "mfenced", _:
            return element.get("open", "(") + ",".join(terms) + element.get("close", ")")
    return _SEPARATORS.get(element.tag, "").join(terms)


def _fraction(above: str, below: str, *, bar: bool) -> str:
    return f"{LEVEL}{_group(above)}{'/' if bar else '; '}{_group(below)}{_END}"


def _scripts(base: str, below: str, above: str) -> str:
    scripts = "".join(sign + _group(text) for sign, text in (("_", below), ("^", above)) if text)
    return (_group(base) if base.endswith(_END) else base) + scripts + _END


def _root(base: str, degree: str) -> str:
    return f"{LEVEL}{_group(base)}^(1/{_group(degree)}){_END}" if degree else f"√{_group(base)}{_END}"


def _group(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _finish(text: str) -> str:
    line = spell_out(_END_BEFORE_TERM.sub(" ", text).replace(_END, "")).translate(_INVISIBLE_OPERATORS)
    return f"{LEVEL}{line}{LEVEL}"
