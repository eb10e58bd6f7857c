"""A report as Markdown with footnotes. Nothing that a document or a model wrote becomes a link or a tag."""

import re
from collections.abc import Iterator

from notebound.apps.report.bibliography import Run
from notebound.apps.report.report import Footnote, Report, Section
from notebound.apps.report.works import Works
from notebound.evidence.pieces import Cited, Code, Doubt, Own, Piece, Verbatim

_AT_SIGN = r"(?<![^\W_])@(?=[\w{*])"
"""To pandoc, it begins a citation."""
_ANY_MARKUP = re.compile(rf"{_AT_SIGN}|[\\`*_\[\]<>#|~$]|&(?=#?\w+;)|^[-+=]")
_ACTIVE_MARKUP = re.compile(
    r"(?<![`\w])`(?P<code>(?=[^`]*[\\\[\]<@])[^`\s][^`]*)`(?!`)|[\\\[\]<]|`(?=``)|(?<=``)`|~(?=~~)"
    rf"|{_AT_SIGN}"
)
"""The model's emphasis, lists and tables stay. An open fence does not: it would hide the footnotes."""
_PLAIN_KEY = re.compile(r"\w+(?:[:./-]\w+)*")


def as_markdown(report: Report, *, pandoc: bool = False) -> str:
    """For `pandoc`, a paper is cited as [@key, p. 4] in place of a footnote, and pandoc lists the works."""
    works = report.works if pandoc else None
    blocks = [block for section in report.sections for block in _section(section, works)]
    for heading, files in report.unread.items():
        lines = [f"- {_text(file.source)}: {_text(file.reason)}" for file in files]
        blocks += [f"## {heading}", "\n".join(lines)]
    if report.notes:
        blocks += ["## Notes", "\n".join(f"- {_text(line)}" for line in report.notes)]
    footnotes = [footnote for section in report.sections for footnote in section.footnotes.values()]
    about = f"Written by notebound {_text(report.origin)}."
    checked = f" The sources were looked at again on {report.checked}." if footnotes else ""
    listed = [] if pandoc else ["".join(map(_run, entry)) for entry in report.bibliography]
    noted = [_footnote(footnote) for footnote in footnotes if not (pandoc and footnote.reference)]
    blocks += ["---", about + checked, *noted, "## References" * bool(report.works.by_key), *listed]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section, works: Works | None) -> Iterator[str]:
    outcome = section.outcome
    yield f"# {_text(outcome.question)}"
    yield from (f"The user added: {_text(said)}" for said in outcome.steering)
    if not outcome.sure:
        yield f"**{section.status}.** {_text(outcome.remark)}".rstrip()
    yield "\n".join(_line(line, section, works) for line in section.lines)
    for written, footnotes in section.sums:
        yield f"Calculated: {_text(written)}{_marks(footnotes, works)}"
    yield _text(section.checked)
    if outcome.unverified:
        yield "## Unverified"
        yield "\n".join(f"- {_text(item.text)}: {_text(item.reason)}" for item in outcome.unverified)


def _line(line: list[Piece], section: Section, works: Works | None) -> str:
    text = ""
    cited: list[Footnote] = []
    for piece in [*filter(None, line), ""]:
        if isinstance(piece, Cited):
            text += f"“{_text(piece.citation.quote)}”" * (piece.alone and bool(piece.citation.quote))
            cited.append(section.footnotes[piece.citation.id])
            continue
        marks = _marks(cited, works)
        text = (text.rstrip(" ") if marks.startswith(" ") else text) + marks + _piece(piece)
        cited = []
    return text


def _marks(footnotes: list[Footnote], works: Works | None) -> str:
    """Citations that stand together. Those for pandoc share one pair of brackets, as it requires."""
    marks = ""
    keys: list[str] = []
    warnings: list[str] = []
    for footnote in footnotes:
        fallen = [] if footnote.verdict.stands else [f"source {footnote.verdict.status}"]
        if works and (reference := footnote.reference):
            key = works.key(reference)
            key = f"@{key}" if _PLAIN_KEY.fullmatch(key) else f"@{{{key}}}"
            keys.append(", ".join(filter(None, [key, reference.locator(footnote.verdict.page)])))
            warnings += [*fallen, *reference.caveats]
        else:
            marks += f"[^{footnote.number}]" + "".join(f" **({warning})**" for warning in fallen)
    brackets = f" [{'; '.join(dict.fromkeys(keys))}]" * bool(keys)
    return marks + brackets + "".join(f" **({warning})**" for warning in dict.fromkeys(warnings))


def _piece(piece: str | Code | Verbatim | Doubt) -> str:
    if isinstance(piece, Own):
        return piece
    if isinstance(piece, Code):
        return _fenced(piece.text.partition("\n")[2].rpartition("\n")[0])
    if isinstance(piece, Verbatim):
        return re.sub(r"\S(?:.*\S)?", lambda words: _text(words[0]), piece.text).replace("!", "\\!")
    if isinstance(piece, Doubt):
        return f"{_text(piece.text)} **(unverified)**".lstrip()
    # After a footnote's mark, "(" would make it a link and ":" a definition. Before it, "!" an image.
    return re.sub(r"^[(:]|!$", r"\\\g<0>", _ACTIVE_MARKUP.sub(_inert, piece))


def _inert(markup: re.Match[str]) -> str:
    """A backslash would show in inline code, so such code becomes plain text."""
    return _text(markup["code"]) if markup["code"] else f"\\{markup[0]}"


def _fenced(code: str) -> str:
    """In a fence of our own, which is longer than any that the code could close it with."""
    fence = "`" + max(["``", *re.findall("`+", code)], key=len)
    return f"\n{fence}\n{code}\n{fence}\n"


def _footnote(footnote: Footnote) -> str:
    verdict, citation = footnote.verdict, footnote.verdict.citation
    where = _text(f"{verdict.source}, {verdict.place}{citation.dated}")
    where = f"[{where}]({footnote.link})" if footnote.link else where
    where = f"{_text(footnote.work)}; {where}" if footnote.work else where
    headers = f" (columns: {_text(citation.headers)})" if citation.headers else ""
    remark = f" **{verdict.status.capitalize()}:** {_text(verdict.detail)}." if verdict.detail else ""
    quote = f" “{_text(citation.quote)}”" if citation.quote else ""
    return f"[^{footnote.number}]: {where}:{quote}{headers}{remark}"


def _run(run: Run) -> str:
    stars = "*" * (run.italic + 2 * run.bold)
    return re.sub(r"\S(?:.*\S)?", lambda words: f"{stars}{_text(words[0])}{stars}", run.text)


def _text(text: str) -> str:
    escaped = _ANY_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)(?=[.)] )", r"\1\\", escaped)
