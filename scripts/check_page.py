"""Lints the app's JavaScript and styles, and checks the JavaScript's types against the server's own.

    .ci/install-page-checks
    python scripts/check_page.py [--fix]

The types of the calls are written anew from the Python functions, so the two sides cannot drift apart.
"""

import inspect
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import get_type_hints

from msgspec import inspect as kinds

from notebound.apps.servers.app.app import App
from notebound.base.config.options import Options

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "src/notebound/apps/servers/app/static"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PROGRAMS = CACHE / "notebound-tests/page-checks/node_modules/.bin"
COMPILER = {"strict": True, "checkJs": True, "noEmit": True, "target": "es2024", "module": "preserve"}
PLAIN = {
    kinds.StrType: "string",
    kinds.DateTimeType: "string",
    kinds.IntType: "number",
    kinds.FloatType: "number",
    kinds.BoolType: "boolean",
    kinds.NoneType: "null",
    kinds.AnyType: "unknown",
}


class Declarations:
    def __init__(self):
        self.classes, self.interfaces = {}, []

    def parameters(self, function):
        hints = get_type_hints(function, include_extras=True)
        fields = (
            f"{name}{'?' * (given.default is not given.empty)}: {self.of(kinds.type_info(hints[name]), True)}"
            for name, given in inspect.signature(function).parameters.items()
        )
        return f"{{ {'; '.join(fields) or '[none: string]: never'} }}"

    def result(self, function):
        return self.of(kinds.type_info(get_type_hints(function)["return"]), False)

    def of(self, kind, is_sent):
        """What the page sends may leave out a field that has a default."""
        match kind:
            case kinds.UnionType(types):
                return f"({' | '.join(self.of(each, is_sent) for each in types)})"
            case kinds.LiteralType(values):
                return f"({' | '.join(map(json.dumps, values))})"
            case kinds.CollectionType(item_type=item):
                return f"{self.of(item, is_sent)}[]"
            case kinds.TupleType(items):
                return f"[{', '.join(self.of(item, is_sent) for item in items)}]"
            case kinds.NamedTupleType(fields=fields):
                return f"[{', '.join(self.of(field.type, is_sent) for field in fields)}]"
            case kinds.DictType(value_type=value):
                return f"Record<string, {self.of(value, is_sent)}>"
            case kinds.StructType():
                return self.struct(kind, is_sent)
        return PLAIN[type(kind)]

    def struct(self, kind, is_sent):
        name = kind.cls.__name__
        if name not in self.classes:
            self.classes[name] = kind.cls
            may_lack = is_sent or kind.cls.__struct_config__.omit_defaults
            fields = [f"{kind.tag_field}: {json.dumps(kind.tag)}"] if kind.tag else []
            for field in kind.fields:
                mark = "?" * (may_lack and not field.required)
                fields.append(f"{field.encode_name}{mark}: {self.of(field.type, is_sent)}")
            self.interfaces.append(f"interface {name} {{ {'; '.join(fields)} }}")
        if self.classes[name] is not kind.cls:
            sys.exit(f"Two classes that the page sees are called {name}. Rename one.")
        return name


def declarations():
    calls, types = App(Options()).calls(), Declarations()
    takes = [f'"{name}": {types.parameters(function)};' for name, function in calls.items()]
    gives = [f'"{name}": {types.result(function)};' for name, function in calls.items()]
    lines = ["interface Takes {", *takes, "}", "interface Gives {", *gives, "}", *types.interfaces]
    return "\n".join(["declare namespace Api {", *lines, "}"])


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NOTEBOUND_HOME"] = scratch
        Path(scratch, "api.d.ts").write_text(declarations(), "utf-8")
        project = {"compilerOptions": COMPILER, "include": ["api.d.ts", f"{PAGE}/**/*"]}
        Path(scratch, "tsconfig.json").write_text(json.dumps(project))
        lint = ["check", "--error-on-warnings", f"--config-path={ROOT / '.ci/biome.json'}"]
        commands = [
            [PROGRAMS / "biome", *lint, *["--write"] * ("--fix" in sys.argv), PAGE],
            [PROGRAMS / "tsc", "--project", scratch],
        ]
        return max(abs(subprocess.run(command).returncode) for command in commands)


if __name__ == "__main__":
    sys.exit(main())
