"""The program's arguments as the user typed them, which on Windows is not always how they arrive."""

import json
import re
import sys

_JSON = re.compile(r"""(?<=\s)['"]?([{\[].*[}\]])['"]?(?!\S)""", re.DOTALL)


def typed_arguments() -> list[str]:
    if sys.platform == "win32":
        import ctypes

        line = ctypes.WINFUNCTYPE(ctypes.c_wchar_p)(("GetCommandLineW", ctypes.windll.kernel32))
        return with_json_whole(sys.argv[1:], line())
    return sys.argv[1:]


def with_json_whole(words: list[str], line: str) -> list[str]:
    """cmd.exe knows no single quotes, and Windows PowerShell escapes no double ones.

    So `'{"a": "b c"}'` arrives in pieces and without its quotes, while the command line still has it whole.
    """
    opening = [at for at, word in enumerate(words) if word.lstrip("'").startswith(("{", "["))]
    closing = [at for at, word in enumerate(words) if word.rstrip("'").endswith(("}", "]"))]
    if not (opening and closing and (typed := _JSON.search(line))):
        return words
    try:
        json.loads(typed[1])
    except ValueError:
        return words
    return [*words[: opening[0]], typed[1], *words[closing[-1] + 1 :]]
