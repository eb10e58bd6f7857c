"""A fact-check from start to end."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from notebound.answering.checker import Checker
from notebound.answering.process import PROCESS
from notebound.apps.factcheck.claims import Drafted, notes_of, split_claims
from notebound.apps.factcheck.files import FactCheck
from notebound.apps.factcheck.memo import Memo
from notebound.apps.factcheck.results import CheckedClaim
from notebound.apps.factcheck.rulings import ruling_on
from notebound.apps.factcheck.subjects import Subjects
from notebound.base.config.options import Options
from notebound.base.system.threads import run_sync
from notebound.documents.library import Document, Library, SkippedFile, Unreadable
from notebound.documents.readers import read_bytes
from notebound.errors import NoteboundError, UsageError
from notebound.evidence.checks.support import Chances, Entailment, Pair
from notebound.evidence.verdicts.values import Opinions, Ruling
from notebound.models.judge import judge_of_a_draft

Progress = Callable[[str, int, int], None]
"""Is told "Reading", "Embedding" or "Checking", with the files or sentences done, and those in all."""

MOST_CLAIMS = 5000
_THE_DRAFT = "it is the draft, or a version of it, so it is no evidence"
_LINK = re.compile(r"(?<!!)\[([^\[\]\n]{2,200})\]\(<?([^()<>#\n]+\.[a-zA-Z]{2,5})(?:#[^()\n]*)?>?\)")
_SAMPLED = 8


def fact_check(
    draft: str | Path,
    folder: str | Path | Sequence[str | Path],
    *,
    progress: Progress | None = None,
    on_claim: Callable[[CheckedClaim], None] | None = None,
    **options: Any,
) -> FactCheck:
    """Whether the documents bear out each claim of a draft, which may be in any format that can be read.

    `options` are those of `research` that choose the documents, `meaning`, and `judge` with its caps.
    `on_claim` gets each claim as soon as it has its verdict. An exception from it or from `progress` stops
    the check, and the next one takes up what the models have said so far.
    """
    chosen, path = Options().updated(folder=folder, **options), Path(draft).expanduser()
    document = _read(path, chosen)
    typed = path.read_text("utf-8", "replace") if path.suffix.lower() in (".md", ".markdown") else ""
    return _check(path, document, typed, chosen, progress or (lambda *_: None), on_claim)


def check_text(text: str, options: Options, progress: Progress) -> FactCheck:
    """For a draft, in Markdown, that is in no file."""
    try:
        document = read_bytes(text.encode(errors="replace"), "draft.md")
    except Unreadable as reason:
        raise UsageError(f"Cannot check the draft: {reason}.") from reason
    return _check(Path("draft"), document, text, options, progress, None)


def _check(
    path: Path,
    document: Document,
    typed: str,
    chosen: Options,
    tell: Progress,
    on_claim: Callable[[CheckedClaim], None] | None,
) -> FactCheck:
    drafted = split_claims(document)
    if len(drafted) > MOST_CLAIMS:
        raise UsageError(
            f"{path} has {len(drafted):,} sentences, and {MOST_CLAIMS:,} is the most. Check it in parts."
        )
    meaning, judge = PROCESS.meaning(chosen.meaning), judge_of_a_draft(chosen)
    library = PROCESS.library(chosen)
    library.refresh(lambda done, total: tell("Reading", done, total))
    own = _versions(library, path, document, drafted)
    if len(own) == len(library.files()):
        raise NoteboundError(
            "There are no documents to check the draft against. Check --folder, --include and --exclude."
        )
    among = tuple(source for source in library.files() if source not in own) if own else ()
    memo = Memo(library.cache_folder)
    checker = Checker(
        library,
        meaning and memo.around(meaning),
        _opinions(judge, memo) if judge else None,
        among,
        lambda done, total: tell("Embedding", done, total),
    )
    subjects = Subjects(library, among, notes_of(document), _links(typed))
    claims: list[CheckedClaim] = []
    for each in drafted:
        tell("Checking", len(claims), len(drafted))
        claims.append(_checked(document, each, ruling_on(each, subjects, checker)))
        if on_claim:
            on_claim(claims[-1])
    tell("Checking", len(claims), len(drafted))
    skipped = [*(SkippedFile(source, _THE_DRAFT) for source in sorted(own)), *library.skipped()]
    paths = {
        citation.source: library.path(citation.source) for claim in claims for citation in claim.citations
    }
    return FactCheck(path, document, claims, judge.name if judge else "", skipped, paths)


def _checked(draft: Document, drafted: Drafted, ruling: Ruling) -> CheckedClaim:
    start, end, place = drafted.start, drafted.end, draft.place(drafted.start)
    citations = [msgspec.structs.replace(offer.quoted.citation, id="") for offer in ruling.offers]
    return CheckedClaim(
        draft.text[start:end],
        ruling.verdict,
        ruling.reason,
        citations,
        start,
        end,
        place.line,
        place.page,
        ruling.deciding,
    )


def _read(path: Path, options: Options) -> Document:
    library = Library(None, ocr=options.ocr)
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name the draft's file, and give its sources as --folder.")
    library.attach(path, "draft")
    try:
        return library.document("draft")
    except Unreadable as reason:
        raise UsageError(f"Cannot check {path}: {reason}.") from reason


def _versions(library: Library, path: Path, draft: Document, drafted: list[Drafted]) -> set[str]:
    """The draft itself, and any document that is mostly the same sentences, such as an export of it."""
    said = [" ".join(draft.text[each.start : each.end].split()) for each in drafted]
    sampled = sorted(said, key=len)[-_SAMPLED:]
    likely = {passage.source for sentence in sampled for passage in library.search(sentence, _SAMPLED)}
    own = {library.roots.name(path.resolve()) or ""} & set(library.files())

    def shared() -> Iterator[str]:
        for source in (source for source in likely if library.entries()[source].length < 3 * len(draft.text)):
            text = " ".join(library.document(source).text.split())
            common = sum(len(sentence) for sentence in said if sentence in text)
            if len(said) > 2 and common > max(sum(map(len, said)), 0.8 * len(text)) / 2:
                yield source

    digest = {library.digests()[source] for source in own}
    return {*own, *shared(), *(source for source, other in library.digests().items() if other in digest)}


def _links(typed: str) -> dict[str, str]:
    """Of a Markdown draft: the file that each link's words lead to."""
    return {
        words: unquote(target).rpartition("/")[2]
        for words, target in _LINK.findall(typed)
        if "://" not in target
    }


def _opinions(judge: Entailment, memo: Memo) -> Opinions:
    def chances(pairs: Sequence[Pair]) -> list[Chances | None]:
        said = memo.recall(judge.name, pairs, lambda new: run_sync(judge.chances(new)))
        return [each and (each[0], each[1]) for each in said]

    return Opinions(chances, judge.is_small)
