"""A comparison as plain text, for people and for models."""

from collections import Counter
from collections.abc import Iterator

from notebound.documents.versions.changes import Change, Comparison, Side

_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
_AROUND = 160
"""The characters that are shown on each side of a change."""


def as_text(comparison: Comparison) -> str:
    blocks = [
        f"{title(change)}\n{''.join(text for _, text in marked(change))}" for change in comparison.changes
    ]
    return "\n\n".join([tally(comparison), *blocks])


def tally(comparison: Comparison) -> str:
    kinds = Counter(change.kind for change in comparison.changes)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
    unread = "".join(f"\nNot compared: {warning}" for warning in comparison.warnings)
    return f"{comparison.old} -> {comparison.new}: {counts or 'no change in the wording'}.{unread}"


def title(change: Change) -> str:
    kind = "Moved and changed" if change.moved and change.kind == "changed" else change.kind.capitalize()
    flags = f" ({', '.join(change.flags)})" if change.flags else ""
    places = [f"{name} {_where(side)}" for name, side in (("old", change.old), ("new", change.new)) if side]
    return f"{kind}{flags}: {' -> '.join(places)}"


def marked(change: Change) -> Iterator[tuple[str, str]]:
    """Each piece's kind and its text, in [-these-] or {+these+} marks. Long unchanged stretches are cut."""
    for index, piece in enumerate(change.pieces):
        text = piece.text
        if piece.kind == "same" and len(text) > 2 * _AROUND:
            is_last = index == len(change.pieces) - 1
            head = text[:_AROUND].rsplit(" ", 1)[0] + " " if index or is_last else ""
            text = f"{head}…" if is_last else f"{head}… {text[-_AROUND:].split(' ', 1)[-1]}"
        yield piece.kind, _MARKS[piece.kind].format(text)


def _where(side: Side) -> str:
    return f"{side.section[:60]} ({side.place})" if side.section else side.place
