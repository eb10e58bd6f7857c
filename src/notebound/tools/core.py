"""The tools that every agent has. Their docstrings are short because every request carries them.

Their few plain parameters are checked with msgspec, so that a run with no tools of the user's own does
not wait for pydantic to load.
"""

import inspect
from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin

import msgspec

from notebound.base.system.threads import in_thread
from notebound.session.values import PlanItem
from notebound.tools.arguments import Faults, validator
from notebound.tools.builtin import across, answer, files, navigation, notes
from notebound.tools.builtin import search as searching
from notebound.tools.builtin.sweeps import cases, rows
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Arguments, Tool

_DATES = ("after", "before")


def _core(function: Callable[..., Any], **traits: Any) -> Tool:
    """The function takes the run context first. It has no time limit: the library has its own.

    Keyword-only parameters are accepted and not offered, so they cost a language model no tokens.
    """
    name = function.__name__
    parameters = list(inspect.signature(function).parameters.values())[1:]
    required = [p.name for p in parameters if p.default is p.empty]
    fields = [
        (p.name, p.annotation, msgspec.NODEFAULT if p.name in required else p.default) for p in parameters
    ]
    shape = msgspec.defstruct(name, fields, forbid_unknown_fields=True)
    properties = {p.name: _schema(p.annotation) for p in parameters if p.kind != p.KEYWORD_ONLY}
    schema = {"type": "object", "properties": properties} | ({"required": required} if required else {})
    dates = {
        p.name: {"type": "string", "format": "date"}
        for p in parameters
        if p.name in _DATES and p.name not in properties
    }

    def convert(arguments: Arguments) -> Arguments:
        try:
            return msgspec.structs.asdict(msgspec.convert(arguments, shape, strict=False))
        except msgspec.ValidationError as error:
            raise Faults([((), f"{error}.")]) from error

    async def run(arguments: Arguments, run_context: RunContext) -> object:
        if inspect.iscoroutinefunction(function):
            return await function(run_context, **arguments)
        return await in_thread(lambda: function(run_context, **arguments))

    description, validate = inspect.getdoc(function) or "", validator(name, schema, convert)
    return Tool(
        name,
        description,
        schema,
        run,
        validate,
        timeout=None,
        quotable=False,
        builtin=True,
        for_dates=dates,
        **traits,
    )


def _schema(annotation: Any) -> dict[str, Any]:
    """Of a choice, one form is offered, which takes fewer tokens. Both are accepted."""
    if annotation == list[PlanItem | str]:
        item = {"type": "object", "properties": {"text": {"type": "string"}, "done": {"type": "boolean"}}}
        return {"type": "array", "items": item}
    if annotation == tuple[str, ...]:
        return {"type": "array", "items": {"type": "string"}}
    if get_origin(annotation) is Literal:
        return {"type": "string", "enum": list(get_args(annotation))}
    return msgspec.json.schema(str if annotation == int | str else annotation)


list_files = _core(files.list_files, read_only=True, aliases=("list_dir",))
search = _core(searching.search, read_only=True)
read_file = _core(files.read_file, read_only=True, aliases=("read_note",))
add_note = _core(notes.add_note, repeatable=True)
recall = _core(notes.recall, read_only=True)
write_summary = _core(answer.write_summary, repeatable=True)
calculate = _core(answer.calculate, read_only=True, extra=True)
grep = _core(navigation.grep, read_only=True, extra=True)
view_page = _core(navigation.view_page, read_only=True, extra=True)
outline = _core(navigation.outline, read_only=True, extra=True)
search_each = _core(across.search_each, read_only=True, extra=True)
find_all = _core(cases.find_all, repeatable=True, extra=True)
tally_rows = _core(rows.tally_rows, read_only=True, extra=True, is_of_use=rows.has_lists)
compare = _core(across.compare, read_only=True, extra=True)
plan = _core(answer.plan, repeatable=True, extra=True)
write_section = _core(answer.write_section, repeatable=True, extra=True)

_EXTRAS = (
    write_section,
    plan,
    grep,
    calculate,
    find_all,
    tally_rows,
    outline,
    search_each,
    compare,
    view_page,
)
CORE = (list_files, search, read_file, add_note, recall, write_summary, *_EXTRAS)
NEED_DOCUMENTS = (
    list_files,
    search,
    read_file,
    grep,
    find_all,
    tally_rows,
    outline,
    search_each,
    compare,
    view_page,
)
