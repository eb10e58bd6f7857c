"""The agent's menu. To add a tool, write a function with type hints and a docstring, and list it:

    def add(a: float, b: float) -> float:
        '''Add two numbers.'''
        return a + b

A language model can then call it (see model2.py). docs/tools.md has the other forms that a tool can take.
"""

import gate
from notebound import (
    ToolTable,
    add_note,
    calculate,
    find_all,
    grep,
    list_files,
    outline,
    plan,
    read_file,
    recall,
    search,
    tally_rows,
    view_page,
    write_section,
    write_summary,
)

TOOLS: list[object] = [list_files, search, read_file, add_note, recall, write_summary]
TOOLS += [plan, write_section, grep, find_all, outline, calculate, tally_rows, view_page]

# Still a list. In a loop of your own, `dict(TOOLS)` gives them by name.
TOOLS = ToolTable(TOOLS, gate.WORKSPACE, gate.check_write)
