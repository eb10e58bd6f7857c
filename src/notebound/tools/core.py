"""The tools that every agent has. Their docstrings are short because every request carries them."""

from functools import partial

from notebound.tools import files, notes
from notebound.tools import search as searching
from notebound.tools.functions import function_tool

_core = partial(function_tool, quotable=False)
# The library limits the time that one file may take. A whole folder may honestly take long.
_reading = partial(_core, read_only=True, timeout=None)

list_files = _reading(files.list_files, aliases=("list_dir",))
search = _reading(searching.search)
read_file = _reading(files.read_file, aliases=("read_note",))
add_note = _core(notes.add_note, repeatable=True, timeout=None)
recall = _reading(notes.recall)
write_summary = _core(notes.write_summary, repeatable=True)

CORE = (list_files, search, read_file, add_note, recall, write_summary)
NEED_DOCUMENTS = (list_files, search, read_file)
