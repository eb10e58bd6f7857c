r"""Makes `re.sub` mean in Monty what it means in Python.

Monty takes `\1_` for a group named "1_", which gives nothing, and leaves `\n` as two characters. So each
replacement goes through a function that spells those out.
"""

import ast

HELPER = r"""
def _template(text):
    if not isinstance(text, str):
        return text
    parts = []
    for part in text.split("\\\\"):
        pieces = part.split("\\")
        part = pieces[0]
        for piece in pieces[1:]:
            digits = len(piece[:2]) - len(piece[:2].lstrip("0123456789"))
            if digits:
                part += "\\g<" + piece[:digits] + ">" + piece[digits:]
            else:
                part += {"n": "\n", "t": "\t", "r": "\r"}.get(piece[:1], "\\" + piece[:1]) + piece[1:]
        parts.append(part)
    return "\\\\".join(parts)
"""


def mended(code: str) -> str:
    """Every line stays where it is."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code  # The interpreter reports it.
    modules = {"re", *(node.asname for node in nodes if isinstance(node, ast.alias) and node.name == "re")}
    insertions = []
    for template in filter(None, (_replacement(node, modules) for node in nodes)):
        insertions.append((template.lineno, template.col_offset, b"_template("))
        insertions.append((template.end_lineno or 0, template.end_col_offset or 0, b")"))
    lines = code.encode().splitlines(keepends=True)
    for line, column, text in sorted(insertions, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + text + lines[line - 1][column:]
    return b"".join(lines).decode()


def _replacement(node: ast.AST, modules: set[str | None]) -> ast.expr | None:
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr="sub" | "subn")):
            position = int(isinstance(owner, ast.Name) and owner.id in modules)
        case ast.Call(func=ast.Name("sub" | "subn"), args=[_, _, _, *_]):
            position = 1
        case _:
            return None
    given = [*(word.value for word in node.keywords if word.arg == "repl"), *node.args[position:]]
    return given[0] if given and not isinstance(given[0], ast.Starred) else None
