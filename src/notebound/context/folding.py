"""When to fold, and how much. A cut lies between whole steps, and never takes the last one."""

from msgspec.structs import replace

from notebound.base.prompts import prompt
from notebound.context.build import foldable
from notebound.context.frame import Frame
from notebound.context.summary import summarise
from notebound.context.view import Context, entry_tokens, total_tokens
from notebound.session.events import Compacted, Reminder, ToolOk
from notebound.session.state import State
from notebound.session.steps import Entry, Step

_CACHE_READ, _CACHE_WRITE = 0.1, 1.25
"""As shares of the price of input."""


def compact(state: State, frame: Frame, context: Context) -> Compacted | None:
    """The fold to make before this context is sent, if any."""
    if context.tokens > frame.limit:
        cut = _forced_cut(state, frame, context)
    elif frame.configured.prompted and state.options.summary == "code":
        cut = _thrifty_cut(state, frame, context)
    else:
        cut = 0  # A keyless model has no bill, and a model's summary costs more than an early fold saves.
    return summarise(state, frame, cut) if cut else None


def fold_warning(state: State, frame: Frame, context: Context) -> Reminder | None:
    """One reminder before unnoted reading is folded away, while a full step still fits."""
    if not frame.configured.prompted or not state.turn.unnoted or _is_warned(state):
        return None
    reminder = Reminder("fold_soon", prompt("fold_soon"))
    free = frame.limit - context.tokens - entry_tokens(reminder, frame.count)
    return reminder if 0 <= free < frame.page(state) + frame.reply_tokens else None


def _is_warned(state: State) -> bool:
    """A model that has heeded the reminder, and then read something new, needs it again."""
    heeded = has_read = False
    for entry in state.turn.recent:
        if isinstance(entry, Reminder) and entry.kind == "fold_soon":
            heeded = has_read = False
        elif isinstance(entry, Step):
            heeded = heeded or any(call.name == "add_note" for call in entry.reply.calls)
            has_read = has_read or (heeded and _unnoted(entry, state))
    return bool(state.turn.reminded["fold_soon"]) and not has_read


def _forced_cut(state: State, frame: Frame, context: Context) -> int:
    """Fold all that can go, but keep the latest unnoted reading if it leaves half of the room free."""
    cut = foldable(state)
    kept = sum(entry_tokens(entry, frame.count) for entry in context.recent[cut:])
    for at in range(cut - 1, 0, -1):
        kept += entry_tokens(context.recent[at], frame.count)
        if kept > frame.room(state) // 2:
            break
        if _unnoted(context.recent[at], state):
            cut = at
    return cut


def _thrifty_cut(state: State, frame: Frame, context: Context) -> int:
    """Reading that is noted and left behind is billed again at every step, so it goes early."""
    reading = [at for at, entry in enumerate(context.recent) if _reads(entry)]
    if not reading:
        return 0
    cut = next((at for at in reading if _unnoted(context.recent[at], state)), reading[-1])
    if cut == reading[0] or cut > foldable(state):
        return 0
    sizes = [entry_tokens(entry, frame.count) for entry in context.recent]
    # What stays behind the cut leaves the provider's cache, and is paid for in full once more.
    spoiled = sum(sizes[cut : foldable(state)])
    stale = sum(sizes[:cut])
    # It has grown step by step, so half of it has been billed at each.
    if _CACHE_READ * cut * stale / 2 < _lost_by_a_fold(frame, context):
        return 0
    return cut if stale >= max(1200, frame.limit // 16, 2 * spoiled) else 0


def _lost_by_a_fold(frame: Frame, context: Context) -> float:
    """Some models cache no short beginning, so each fold pays for it anew. A reply that read nothing tells.

    The cheapest time to fold is then when the stale reading has cost as much.
    """
    missed = any(step.reply.step > 1 and not step.reply.usage.cached_tokens for step in context.steps)
    if not (frame.configured.caches and missed):
        return 0
    return _CACHE_WRITE * total_tokens(replace(context, recent=()), frame.count)


def _reads(entry: Entry) -> bool:
    results = entry.results.values() if isinstance(entry, Step) else ()
    return any(isinstance(result, ToolOk) and (result.read or result.quotable) for result in results)


def _unnoted(entry: Entry, state: State) -> bool:
    return isinstance(entry, Step) and any(key in state.turn.unnoted for key in entry.results)
