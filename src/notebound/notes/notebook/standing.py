"""Whether what was kept still stands, as far as can be told without asking again."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from notebound.answering.process import PROCESS
from notebound.base.config import home
from notebound.base.config.options import Options
from notebound.documents.library import Library
from notebound.documents.library.roots import Roots
from notebound.evidence.values import Citation
from notebound.gate import Gate
from notebound.notes.arrivals import Arrivals, Bearing
from notebound.notes.notebook.entries import Basis, Entry, Quote
from notebound.notes.sources import Sources
from notebound.notes.verify import QuoteChecker, Verdict

NOT_CHECKED = "it is not among the documents, so it was not looked at again"


@dataclass(frozen=True)
class Standing:
    entry: Entry
    folder_changed: bool = False
    fallen: list[Verdict] = field(default_factory=list)
    """Of the quotes that are no longer in their source."""
    new: list[str] = field(default_factory=list)
    """The documents that came or changed since."""
    bearing: list[Bearing] = field(default_factory=list)

    @property
    def reasons(self) -> list[str]:
        """Why it may be out of date. Empty if there is no sign of that."""
        fallen = [f"{verdict.citation.source}: {verdict.detail}" for verdict in self.fallen]
        return [*fallen, *(f'{one.source} is new or changed: "{one.sentence}"' for one in self.bearing)]


def name_now(roots: Roots, name: str) -> str:
    """A document's name gains its folder's when a second folder is added, and loses it again."""
    longer = (root.prefix + name for root in roots)
    shorter = (name.removeprefix(f"{root.path.name}/") for root in roots)
    present = (each for each in (name, *longer, *shorter) if (path := roots.path(each)) and path.is_file())
    return next(present, name)


class Documents:
    """The documents as they are now, under the patterns that an entry was kept with."""

    def __init__(self, options: Options, library: Library | None = None) -> None:
        self.options = options
        self.library = library or PROCESS.library(options, home.notebooks_folder())
        self.sources = Sources(self.library, Gate(options.documents), home.notebooks_folder())
        self.checker = QuoteChecker(self.library, self.sources)
        self._arrivals = Arrivals(self.library)

    @cached_property
    def digests(self) -> dict[str, str]:
        return self.library.digests()

    def standing(self, entry: Entry) -> Standing:
        basis = entry.basis
        if basis.documents == self.library.fingerprint():
            return Standing(entry)
        changed = [q for q in entry.quotes if self.digests.get(q.source) != basis.sources.get(q.source, "?")]
        fallen = [verdict for quote in changed if not (verdict := self.verdict(quote, basis)).stands]
        if entry.kind != "answer":
            return Standing(entry, bool(changed), fallen)
        new = self._arrivals.since(basis.seen)
        bearing = self._arrivals.bearing(new, entry.question, (quote.words for quote in entry.quotes))
        return Standing(entry, True, fallen, new, bearing)

    def verdict(self, quote: Quote, basis: Basis, key: str = "") -> Verdict:
        """The notebook names a place for people, so a quote that is found holds, wherever it is now."""
        citation = Citation(quote.source, quote.words, None, quote.line, quote.place, quote.headers, key)
        if basis.sources.get(quote.source) == "":
            return Verdict(citation, "holds", quote.source, quote.place, None, NOT_CHECKED)
        citation = replace(citation, source=name_now(self.library.roots, quote.source))
        verdict = self.checker.verdict(citation, basis.sources.get(quote.source, ""))
        return replace(verdict, status="holds", detail="") if verdict.stands else verdict


class Shelves:
    """One `Documents` for each choice of patterns among the entries."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._opened: dict[object, Documents] = {}

    def of(self, basis: Basis) -> Documents:
        key = basis.include, basis.exclude, basis.collections
        if key not in self._opened:
            options = replace(self._options, include=key[0], exclude=key[1], collections=key[2])
            self._opened[key] = Documents(options)
        return self._opened[key]

    def standings(self, entries: list[Entry]) -> list[Standing]:
        kept = (entry for entry in entries if entry.kind in ("answer", "passage") and not entry.superseded)
        return [self.of(entry.basis).standing(entry) for entry in kept]
