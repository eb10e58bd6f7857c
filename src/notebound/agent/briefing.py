"""What a model is told and offered at a given token limit."""

from collections import Counter
from datetime import datetime
from pathlib import PurePosixPath

from notebound.base.prompts import prompt
from notebound.context.encodings import load_counter
from notebound.context.frame import Frame
from notebound.documents.dating.period import between
from notebound.documents.library import Library
from notebound.models.protocol import Traits
from notebound.session.events import Configured
from notebound.session.state import State
from notebound.tools.core import view_page, write_section
from notebound.tools.tool import Tool

ROOM_FOR_EXTRAS = 1_000
"""Where they would leave fewer tokens for the steps, the extra tools and the advice are left out."""
_KINDS_NAMED = 3


def configured(
    state: State, library: Library, traits: Traits, counter: str, limit: int, tools: list[Tool]
) -> Configured:
    """The fullest that leaves room for work, also under a limit that the server has forced since."""
    tools = [tool for tool in tools if traits.images or tool is not view_page]
    tools = [tool for tool in tools if not traits.prompted or tool.is_of_use(library)]
    in_force = min(limit, state.lowered_limit or limit)
    advice = _advice(state, library) if traits.prompted else ""
    is_dated = bool(advice) and state.has_documents and len(_dates(library)) > 1

    def offering(without: list[Tool], advice: str) -> Configured:
        chosen = [tool for tool in tools if tool not in without]
        told = [prompt("research" if state.researching else "conversation"), advice, traits.instructions]
        told += dict.fromkeys(tool.instructions for tool in chosen)
        if write_section in chosen:
            told.append(prompt("sections").format(words=_words_in_a_reply(in_force)))
        specs = tuple(
            tool.dated_spec if is_dated and not without else tool.spec for tool in chosen if tool.offered
        )
        if state.options.code:
            from notebound.tools.code_mode.run import code_instructions

            users = {tool.name for tool in chosen if not tool.builtin}
            told, specs = [*told, code_instructions(specs, users)], ()
        instructions = "\n".join(filter(None, told)) if traits.prompted else ""
        return Configured(limit, instructions, specs, traits.prompted, counter, traits.caches)

    extras = [tool for tool in tools if tool.extra]
    for kept in range(len(extras), -1, -1):
        offer = offering(extras[kept:], advice)
        room = Frame(offer, in_force, load_counter(counter)).room(state)
        if room >= ROOM_FOR_EXTRAS or not traits.prompted:
            return offer
    return offering(extras, "")


def _advice(state: State, library: Library) -> str:
    today = f"Today is {datetime.now().astimezone():%Y-%m-%d}."
    overview = _overview(state, library) if state.has_documents else ""
    return f"{prompt('thorough')}\n{today} {overview}".strip() if state.researching else today


def _overview(state: State, library: Library) -> str:
    """Figures alone: a file's name is its author's text, and has no place among instructions."""
    lengths = {source: entry.length for source, entry in library.entries().items() if not entry.reason}
    if not lengths:
        return "There is no document that can be read."
    endings = Counter(source.rpartition(".")[2].lower() for source in lengths if "." in source[-6:])
    kinds = ", ".join(f"{n} {ending}" for ending, n in endings.most_common(_KINDS_NAMED) if ending.isalnum())
    folders = len({PurePosixPath(source).parts[0] for source in lengths if "/" in source})
    facts = [
        f"Documents: {len(lengths)}" + f" ({kinds})" * bool(kinds) + f" in {folders} folders" * (folders > 1),
        f"about {float(f'{sum(lengths.values()) / 6:.2g}'):,.0f} words in all",
    ]
    if len(dates := _dates(library)) > 1:
        facts.append(f"dated {min(dates)} to {max(dates)}")
    if period := between(state.options.after, state.options.before):
        facts.append(f"the user has chosen those dated {period}")
    if unread := len(state.skipped.files):
        facts.append(f"{unread} more cannot be read")
    if state.options.scope:
        facts.append("the user has chosen some, which list_files names")
    return f"{'; '.join(facts)}."


def _dates(library: Library) -> set[str]:
    return {date for entry in library.entries().values() for date in entry.dates if date}


def _words_in_a_reply(limit: int) -> int:
    """With its citations and the call around it, a word takes about two tokens."""
    return Frame.reply_share(limit) // 20 * 10
