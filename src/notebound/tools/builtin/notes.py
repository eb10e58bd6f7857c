"""Taking notes, and finding them again."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from notebound.base.system.threads import in_thread
from notebound.context.paging import more_line
from notebound.context.summary import STEPS
from notebound.context.tokens import fit, shortened
from notebound.documents.library import Document, Unreadable
from notebound.documents.text.document import Place
from notebound.documents.text.stretches import NoSuchStretch, page_span
from notebound.evidence.citations import cited_ids, places
from notebound.evidence.quotes import QuoteNotFound, locate_as_meant
from notebound.evidence.values import Note
from notebound.notes.notebook.memory import NOTEBOOK
from notebound.notes.sources import digest
from notebound.session.masking import MASK
from notebound.tools.builtin.memory import memories, remembered
from notebound.tools.run_context import Resources, RunContext
from notebound.tools.tool import Output, ToolFailure

_KEY = re.compile(rf"[cms]\d+(?:\.\d+)*|{STEPS}")
_ONLY_IDS = re.compile(r"(?:\W*n\d+)+\W*")
_REMEMBERED = 30
_PLACE = re.compile(
    r"(?:, |: ?| \(|#)(?:from )?(?:pages?|pp?\.|lines?|slides?|rows?|sheet|chapter|under)[ =\d]"
)


class Noted(Struct, frozen=True):
    id: str
    new: bool = True


async def add_note(
    run_context: RunContext, text: str, source: str = "", quote: str = "", line: int = 0, replaces: str = ""
) -> Output:
    """Keep a fact, with its source (path, URL or tool) and exact quote. replaces: an outdated note's id."""
    resources = run_context.resources
    old = _to_retire(resources, replaces)
    if old and not (text + quote).strip():
        return Output(_retired(resources, old), Noted("", new=False))
    seen = _seen(resources, text, source) if source.strip() and text.strip() and not quote.strip() else None
    if bool(source.strip()) != bool(quote.strip()) and not seen:
        raise ToolFailure(
            "Give source and quote together, or neither. The quote is the source's exact words."
        )
    if quote.strip() and not any(map(str.isalnum, quote)):
        raise ToolFailure("The quote holds no word or figure. Give the source's exact words.")
    if not (text.strip() or quote.strip()):
        raise ToolFailure("The note is empty. Give its text.")
    note = seen or Note("", " ".join(text.split()))
    if source.strip(' "').casefold() == NOTEBOOK:
        note = _own_line(resources, quote)
    elif quote.strip():
        note = await in_thread(lambda: _checked(resources, note.text, source, quote, line or None))
    note = resources.notes.add(note)
    is_new = note.id in resources.session.state.notes.unconfirmed
    gone = f" {_retired(resources, old)}" if old and old != note.id else ""
    return Output(f"Noted {'' if is_new else 'already, '}as [{note.id}].{gone}", Noted(note.id, is_new))


def recall(run_context: RunContext, query: str, offset: int = 0) -> str:
    """Search notes, earlier work and folded steps, or get one by id. "steps" lists those."""
    session, count = run_context.resources.session, run_context.count
    if _KEY.fullmatch(query.strip()):
        return _page(run_context, query.strip(), max(offset, 0))
    found = memories(session, query)
    if not _ONLY_IDS.fullmatch(query):
        noted = {(note.source, " ".join(note.quote.split())) for note in session.state.notes.current.values()}
        earlier = run_context.resources.memory.find(query, _REMEMBERED)
        # The session's own notes come first, and what it merely read last.
        at = next((at for at, line in enumerate(found) if not line.startswith("[n")), len(found))
        found[at:at] = (str(one) for one in earlier if (one.source, one.words) not in noted)
    lines: list[str] = []
    room = min(run_context.allowance, 2000) - 20
    for memory in found[max(offset, 0) :]:
        line = memory if lines else shortened(memory, room - 1, count)
        room -= count(line) + 1
        if room < 0:
            lines.append(f"[More: offset={max(offset, 0) + len(lines)}]")
            break
        lines.append(line)
    return "\n".join(lines) or "Nothing in the notes or the earlier steps matches. Try other words."


def _own_line(resources: Resources, quote: str) -> Note:
    if (line := resources.memory.own_line(quote)) is None:
        raise ToolFailure(
            "Not noted: the user wrote no such line in the notebook. For a quote that is kept there, "
            "give its document as the source."
        )
    return Note("", line, by_user=True, remembered=True)


def _to_retire(resources: Resources, given: str) -> str:
    shelf, note_id = resources.session.state.notes, given.strip("[] ").lower()
    if note_id and note_id not in shelf.retired:
        if note_id not in shelf.current:
            raise ToolFailure(f"Not noted: there is no note {given} to replace. Give one id, like n3.")
        if shelf.current[note_id].by_user:
            raise ToolFailure(f"Not noted: [{note_id}] is the user's line, which only they can change.")
    return note_id


def _retired(resources: Resources, note_id: str) -> str:
    resources.notes.retire(note_id)
    sections = resources.session.state.turn.sections.values()
    citing = ", ".join(f'"{one.title}"' for one in sections if note_id in cited_ids(one.text))
    return f"[{note_id}] is withdrawn." + f" Write again the sections that cite it: {citing}." * bool(citing)


def _checked(resources: Resources, text: str, name: str, quote: str, near: int | None) -> Note:
    """The note with the source's own words, at the place where code found them."""
    nearest = ""
    try:
        candidates, place = _candidates(resources, name)
        for source, document in candidates:
            shown = (s for s in reversed(tuple(resources.session.state.turn.shown)) if s.source == source)
            read = [*_lines_at(document, place), *(range(s.first, s.last + 1) for s in shown)]
            seen = resources.session.without_secrets(document) if MASK in quote else document
            try:
                span = locate_as_meant(seen, quote, near, () if near else read)
            except QuoteNotFound as miss:
                nearest = nearest or miss.nearest
                continue
            words = seen.text[span.start : span.end]
            claim = words if not text or text.split() == quote.split() else text
            return Note("", claim, source, words, seen.place(span.start), digest(document))
    except Unreadable as reason:
        raise ToolFailure(f"Not noted. {name} is not a source that can be read: {reason}.") from reason
    hint = f'The nearest passage is: "{nearest}"' if nearest else "Copy the words exactly."
    raise ToolFailure(f"Not noted: that quote is not in {name}. {hint}")


def _seen(resources: Resources, text: str, name: str) -> Note | None:
    """A note of what an image showed, if the model was given one of that source and page."""
    place = _PLACE.search(name)
    pages = [int(one.partition(" ")[2]) for one in places(name[place.start() :])] if place else []
    name = name[: place.start()] if place else name.strip()
    for source, page in reversed(resources.session.state.turn.viewed):
        if name in (source, *source.split("#")) and (not pages or page in pages):
            where = Place(1, page, f"page {page}" if page else "its image")
            return Note("", " ".join(text.split()), source, "", where, image=True)
    return None


def _candidates(resources: Resources, name: str) -> tuple[Iterator[tuple[str, Document]], str]:
    """A source may be given with its place, as results show it: "a.pdf, page 36"."""
    try:
        return resources.sources.candidates(name), ""
    except Unreadable:
        if not (place := _PLACE.search(name)):
            raise
    return resources.sources.candidates(name[: place.start()]), name[place.start() :]


def _lines_at(document: Document, place: str) -> Iterator[range]:
    for kind, _, number in (one.partition(" ") for one in places(place)):
        if kind == "line":
            yield range(int(number), int(number) + 1)
        elif kind in ("page", "slide"):
            with suppress(NoSuchStretch):
                start, end = page_span(document, number)
                yield range(document.place(start).line, document.place(end - 1).line + 1)


def _page(run_context: RunContext, key: str, offset: int) -> str:
    text = remembered(run_context.resources.session, key)
    if text is None:
        raise ToolFailure(f"There is no result, message or section {key}.")
    if offset >= len(text):
        raise ToolFailure(f"That is past the end: {key} has {len(text)} characters.")
    room = run_context.allowance - run_context.count(more_line(key, len(text))) - 2
    page = fit(text, room, run_context.count, offset)
    end = offset + len(page)
    return page + (more_line(key, end) if end < len(text) else "")
