"""The notebook, or parts of it, as a report: the person's words in their order, with footnotes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from notebound.apps.report.bibliography import DEFAULT_STYLE
from notebound.apps.report.links import Locate, relative_to
from notebound.apps.report.report import Footnote, Report, Section, footnote_of, report_of
from notebound.base.config.options import Options
from notebound.errors import UsageError
from notebound.evidence.pieces import Cited, Code, Own, Piece, Verbatim
from notebound.notes.notebook.entries import LISTED, QUOTE, Entry, Quote, without_comments
from notebound.notes.notebook.standing import Documents, Shelves
from notebound.session.transcript import Outcome
from notebound.session.values import Usage

_ESCAPE_OR_NUMBER = re.compile(r"\\([!-/:-@\[-`{-~])|\[(\d+)\]")
_FENCED = re.compile(r"(^[ \t]*```.*?^[ \t]*```[ \t]*$)", re.MULTILINE | re.DOTALL)


def memo(
    entries: list[Entry], options: Options, only: Sequence[str], beside: Path | Locate, style: str | None
) -> Report:
    """Questions that found nothing and answers that were superseded are left out.

    Links lead from the folder `beside`, or to wherever it says.
    """
    entries = [entry for entry in entries if entry.found and not entry.superseded and entry.words]
    title = entries.pop(0).words if entries and entries[0].markdown.startswith("# ") else ""
    entries = _chosen(entries, only) if only else entries
    if not entries:
        raise UsageError("The notebook holds nothing for a memo. Keep an answer, or add a line of your own.")
    writer = _Writer(Shelves(options), beside)
    lines: list[list[Piece]] = []
    for before, entry in zip([None, *entries], entries, strict=False):
        is_same_list = before and _is_item(before) and _is_item(entry)
        lines += [[]] * bool(before and not is_same_list) + list(writer.lines(entry))
    title = title or " and ".join(Path(path).name for path in options.documents) or "Notebook"
    outcome = Outcome(title, "answered", "", "", [], [], {}, Usage(), [], sure=True)
    return report_of([], [Section(outcome, lines, writer.footnotes, is_memo=True)], style or DEFAULT_STYLE)


def _chosen(entries: list[Entry], only: Sequence[str]) -> list[Entry]:
    """A heading brings all that stands under it."""
    wanted = {" ".join(name.casefold().split()): name for name in only}
    unmet, chosen, depth = dict(wanted), [], 0
    for entry in entries:
        level = len(entry.markdown) - len(entry.markdown.lstrip("#")) if entry.kind == "heading" else 0
        depth = 0 if 0 < level <= depth else depth
        names = {entry.id, (entry.words if level else entry.question).casefold()} & wanted.keys()
        if names or depth:
            chosen.append(entry)
            depth = depth or level
            unmet = {key: name for key, name in unmet.items() if key not in names}
    if unmet:
        raise UsageError(f'The notebook has no heading or answered question "{next(iter(unmet.values()))}".')
    return chosen


def _is_item(entry: Entry) -> bool:
    return bool(re.match(r"[-*+] |\d+[.)] ", entry.markdown))


class _Writer:
    def __init__(self, shelves: Shelves, beside: Path | Locate) -> None:
        self._shelves = shelves
        self._beside = beside
        self.footnotes: dict[str, Footnote] = {}

    def lines(self, entry: Entry) -> Iterator[list[Piece]]:
        if entry.kind in ("heading", "text"):
            yield [Own(without_comments(entry.markdown).strip("\n"))]
            return
        documents = self._shelves.of(entry.basis)
        if entry.kind == "answer":
            yield ["**", Verbatim(entry.question), "** ", Verbatim(entry.value)]
            standing = documents.standing(entry)
            warnings = ["Not sure."] * (not entry.sure) + ["May be out of date."] * bool(standing.reasons)
            newer = ", ".join(one.source for one in standing.bearing)
            since = f"New or changed since {entry.date}: {newer}." * bool(newer)
            if warnings:
                yield []
                yield [f"**{' '.join(warnings)}** ", Verbatim(since)]
            yield []
        yield from self._body(entry, documents)

    def _body(self, entry: Entry, documents: Documents) -> Iterator[list[Piece]]:
        matches = (QUOTE.fullmatch(line) for line in entry.body.split("\n"))
        found = dict(zip((one[0] for one in matches if one), entry.quotes, strict=True))
        cited = {line: self._cite(documents, entry, quote) for line, quote in found.items()}
        numbered = {listed[1]: one for line, one in cited.items() if (listed := LISTED.match(line))}
        for at, block in enumerate(_FENCED.split(entry.body)):
            if at % 2:
                yield [Code(block)]
                continue
            lines = [line for line in block.split("\n") if not (line in cited and LISTED.match(line))]
            for line in "\n".join(lines).strip("\n").split("\n"):
                if line in cited:
                    lead = line.partition("“")[0] or "> " * (entry.kind == "passage")
                    yield [*_pieces(lead, {}), Cited(cited[line].citation, alone=True)]
                else:  # The person's headings give the structure, so an answer's own stand below them.
                    yield list(_pieces(re.sub(r"^#{1,3} ", "#### ", line), numbered))

    def _cite(self, documents: Documents, entry: Entry, quote: Quote) -> Cited:
        verdict = documents.verdict(quote, entry.basis, key := f"n{len(self.footnotes) + 1}")
        beside = self._beside
        locate = relative_to(beside, documents.checker.path) if isinstance(beside, Path) else beside
        self.footnotes[key] = footnote_of(len(self.footnotes) + 1, verdict, documents.checker, locate)
        return Cited(verdict.citation, alone=False)


def _pieces(markdown: str, numbered: dict[str, Cited]) -> Iterator[Piece]:
    written = 0
    for found in _ESCAPE_OR_NUMBER.finditer(markdown):
        yield markdown[written : found.start()]
        yield Verbatim(found[1]) if found[1] else numbered.get(found[2], Verbatim(found[0]))
        written = found.end()
    yield markdown[written:]
