"""Accepting a draft or sending it back, and writing the answer that a launch ends with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from notebound.base.prompts import prompt
from notebound.documents.text.quantities import SCALES
from notebound.documents.text.words import split_words, squeezed
from notebound.evidence.citations import cited_ids, tidied
from notebound.evidence.pieces import Pieces
from notebound.evidence.text import what_was_checked, where_it_looked, whole_text
from notebound.evidence.values import ALL_NOTES, Sum, Unverified
from notebound.notes.judges import BySources
from notebound.notes.lists import claims_to_be_complete, passed_over, with_cases
from notebound.notes.papers import abstracts_only, doubts_about, misread, warning
from notebound.notes.sources import Sources
from notebound.session.events import Finish, Reminder, TurnResult
from notebound.session.state import State
from notebound.session.values import Draft, Status

if TYPE_CHECKING:  # The checks take a while to load, and an answer of quotes alone needs none.
    from notebound.evidence.checks.claims import Check
    from notebound.evidence.checks.support import Entailment

REPAIRS = 2
NO_DOCUMENTS = "There were no documents to search. Check --folder, --include, --exclude and any .gitignore."
NO_SOURCES = "This answer has no sources: nothing in it was checked."
_INDEX = "`notebound index --folder DIR`"


@dataclass(frozen=True)
class Checked:
    pieces: Pieces
    sums: list[Sum]
    checks: list[str]
    unchecked: Sequence[str] = ()


class Reviewer:
    def __init__(
        self, state: State, sources: Sources, session: str, own_checks: Sequence["Check"] = ()
    ) -> None:
        self._state = state
        self._sources = sources
        self._session = session
        self._own_checks = own_checks
        self._last: tuple[object, Checked] | None = None
        self.writes_prose = True
        """False where code writes the answer from the tools' results. Only its sums are then checked."""
        self.entailment: Entailment | None = None
        self.caveat: str | None = None
        """What this machine lacks for a full search, and what a period left out. It ends each answer."""
        self.in_scope: Callable[[], list[str]] = list
        """The documents that the user's options leave."""

    async def review(self, draft: Draft) -> Finish | Reminder:
        if self._state.notes.highest or self._state.researching:
            draft = replace(draft, text=tidied(draft.text))
        turn = self._state.turn
        draft = replace(draft, text=with_cases(draft.text, turn))
        whole = (
            replace(draft, text=f"{draft.text.strip()}\n\n{turn.written}".strip()) if turn.written else draft
        )
        problems = await self._problems(whole, draft.text) if turn.reminded["repair"] < REPAIRS else []
        if self.writes_prose and whole.found and claims_to_be_complete(whole.text, turn):
            problems += passed_over(turn, list(turn.scope) or self.in_scope())
        if not problems:
            return Finish(**asdict(whole))
        listed = [*(f"- {problem}" for problem in problems), *[prompt("sections_kept")] * bool(turn.written)]
        return Reminder("repair", prompt("repair").format(problems="\n".join(listed)))

    async def problems_of_section(self, text: str) -> list[str]:
        return await self._problems(Draft(text), text)

    async def final(self, finish: Finish) -> TurnResult:
        checked, turn = await self._check(finish.text, found=finish.found), self._state.turn
        unsourced = finish.found and self._must_cite(finish.text) and not checked.pieces.citations
        answered = finish.found and not unsourced and bool(finish.text.strip())
        text = whole_text(checked.pieces, checked.sums) or "The model gave no answer."
        if not answered and turn.searched_in_vain:
            return self._result(
                "error", checked, f"Every search failed, so nothing was looked at. {turn.failed_search}"
            )
        status: Status = "answered" if answered else "not_found"
        result = self._result(
            status, checked, NO_SOURCES if unsourced else "", text, "\n".join(checked.unchecked)
        )
        return replace(
            result,
            sure=answered and finish.sure and not (result.unverified or checked.unchecked),
            value=finish.value if answered and _is_grounded(finish.value, checked) else None,
            scope=list(finish.scope or self._state.turn.scope),
        )

    async def partial(self, status: Status, why: str, next_step: str) -> TurnResult:
        """The sections so far, or else the notes. Nobody waits for a model to judge them."""
        written = self._state.turn.written
        checked = await self._check(written or ALL_NOTES, found=True, quickly=True)
        held = whole_text(checked.pieces, checked.sums)
        so_far = f"Partial result. The {'sections' if written else 'notes'} so far:\n{held}"
        held = so_far if held else "Partial result: nothing is noted yet."
        return self._result(status, checked, why, held, next_step)

    def _must_cite(self, text: str) -> bool:
        """Code may write what needs no source, such as the list of the documents. So may the user."""
        notes = [self._state.notes.current.get(note_id) for note_id in cited_ids(text)]
        if notes and all(
            note and (note.remembered or (note.by_user and not self.writes_prose)) for note in notes
        ):
            return False
        return self._state.researching and (self.writes_prose or ALL_NOTES in text or bool(cited_ids(text)))

    async def _problems(self, draft: Draft, new: str) -> list[str]:
        """Only those in the `new` part of the draft: a section's were told when it was written."""
        if not draft.text.strip() and draft.found:
            return ["It is empty."]
        pieces = (await self._check(draft.text, found=draft.found)).pieces
        problems = []
        if draft.found and self._must_cite(draft.text) and not pieces.citations:
            problems.append("It cites no note that has a source. Use add_note, then cite the note like [n3].")
        if self.writes_prose:
            faults = (item for item in pieces.unverified if self._goes_back(item, draft))
            if new != draft.text:
                faults = (
                    one for one in faults if (one.claim and one.claim in new) or one.text in cited_ids(new)
                )
            problems += dict.fromkeys(f"{item.text.rstrip('.')}: {item.reason}." for item in faults)
        return problems

    def _goes_back(self, item: Unverified, draft: Draft) -> bool:
        from notebound.notes.suite import goes_back

        if item.claim:
            return goes_back(item, self._state)
        note = self._state.notes.current.get(item.text)
        return not (note and (note.by_user or note.id not in cited_ids(draft.text)))

    async def _check(self, text: str, *, found: bool, quickly: bool = False) -> Checked:
        """A draft is looked at when it is submitted, accepted and written out. Once will do."""
        state = self._state
        key = text, found, quickly, state.steps, state.prefix_version, state.notes.highest, state.turn.said
        if self._last and self._last[0] == key:
            return self._last[1]
        notes = state.notes.current
        judge = BySources(notes, self._sources, notes if self.writes_prose else state.notes.of_this_turn)
        pieces = Pieces(text, judge)
        checked = Checked(pieces, self._row_sums(pieces), ["quotes"] if pieces.citations else [])
        if self.writes_prose or state.turn.calculates:
            from notebound.notes.suite import run_checks

            results = await run_checks(
                text,
                pieces,
                state,
                self._sources,
                found=found,
                writes_prose=self.writes_prose,
                entailment=None if quickly else self.entailment,
                own=() if quickly else self._own_checks,
            )
            judge.doubts = results.doubts
            checked = Checked(pieces, results.sums, [*checked.checks, *results.names], results.unchecked)
        self._last = key, checked
        return checked

    def _row_sums(self, pieces: Pieces) -> list[Sum]:
        """For an answer that code wrote. A model's figures are held to them by the checks."""
        sums = dict.fromkeys(self._state.turn.looked.row_sums)
        cited = ((each, tuple(c.id for c in pieces.citations if c.source == each.source)) for each in sums)
        return [Sum(each.expression, each.value, notes) for each, notes in cited if notes]

    def _result(self, status: Status, checked: Checked, why: str, *sections: str) -> TurnResult:
        resolved = checked.pieces
        doubts = doubts_about(resolved.citations, self._sources)
        doubts += misread(resolved.citations, self._sources) if self.writes_prose else []
        skipped, pending = self._state.skipped, self._state.progress.pending
        footer = [what_was_checked(checked.checks)] if resolved.citations else []
        if scope := self._state.turn.scope:
            footer.insert(0, where_it_looked(scope))
        turn = self._state.turn
        coverage = turn.looked.coverage(turn.scope or self.in_scope(), (c.source for c in resolved.citations))
        if coverage.documents and turn.finish and claims_to_be_complete(turn.finish.text, turn):
            footer.append(str(coverage))
        caveats = [*abstracts_only(resolved.citations), *filter(None, [self.caveat])]
        notes = self._state.notes
        if (
            deleted := {note.id for note in notes.removed if note.source}
            - notes.current.keys()
            - notes.retired
        ):
            caveats.append(f"Notes that were deleted from notes.md, and not used: {len(deleted)}.")
        if self._state.indexed and not self._state.indexed.documents and not skipped.files:
            caveats.append(NO_DOCUMENTS)
            options = self._state.options
            if status == "not_found" and not (options.web or options.scholar or options.browser):
                status, why, sections = "error", "", ()  # Nothing was searched, as on an empty mount point.
        if count := len(skipped.files):
            caveats.append(f"{_files(count)} left out and not searched. {_INDEX} says why.")
        if count := len(skipped.partly_read):
            caveats.append(f"{_files(count)} read only in part. {_INDEX} names what is missing.")
        return TurnResult(
            status=status,
            text="\n\n".join(filter(None, [why, warning(doubts), *sections, "\n".join([*footer, *caveats])])),
            citations=resolved.citations,
            unverified=[*resolved.unverified, *doubts],
            sums=checked.sums,
            checks=checked.checks,
            skipped=skipped.files,
            question=self._state.turn.task,
            usage=self._state.turn.usage,
            session=self._session,
            coverage=coverage,
            caveats=caveats,
            request=pending[0] if pending and status == "waiting" else None,
        )


def _is_grounded(value: str, checked: Checked) -> bool:
    """Whether the short answer is in a cited quote, its scale aside, or is a figure that was calculated."""
    words = set(split_words(value)) - {*SCALES.values(), "and"}
    if words and any(
        all(word in squeezed(citation.quote) for word in words) for citation in checked.pieces.citations
    ):
        return True
    if not checked.sums or checked.pieces.unverified:
        return False
    from notebound.notes.suite import is_a_result

    return is_a_result(value, checked.sums)


def _files(count: int) -> str:
    return "1 file was" if count == 1 else f"{count} files were"
