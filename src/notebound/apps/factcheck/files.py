"""Writes a fact-check to a file, in the form that its ending names."""

import json
from pathlib import Path

from notebound.apps.factcheck.results import Results
from notebound.apps.factcheck.text import as_markdown
from notebound.apps.report.files import write_unless_edited
from notebound.errors import UsageError

ENDINGS = (".docx", ".html", ".md", ".json")


def check_target(draft: Path, path: Path) -> None:
    """It is called before the work too, so that a slip costs nothing."""
    if path.suffix.lower() not in ENDINGS:
        raise UsageError(f"{path.name} must end in {', '.join(ENDINGS[:-1])} or {ENDINGS[-1]}.")
    if path.exists() and draft.exists() and path.samefile(draft):
        raise UsageError(f"{path} is the draft itself, which is never changed. Give the copy another name.")


class FactCheck(Results):
    def save(self, path: str | Path) -> None:
        """As .docx, .html, .md or .json. A file that someone has edited is never replaced."""
        path = Path(path).expanduser()
        check_target(self.draft, path)
        write_unless_edited(path, rendered(self, path.suffix.lower(), path.absolute().parent))


def rendered(checked: Results, ending: str, folder: Path | None = None) -> bytes:
    """A page links to its sources from `folder`, where it will lie. With none, it has no links."""
    if ending == ".docx":
        from notebound.apps.factcheck.word import as_docx

        return as_docx(checked)
    if ending == ".html":
        from notebound.apps.factcheck.page import as_html

        return as_html(checked, folder).encode(errors="replace")
    text = as_markdown(checked) if ending == ".md" else json.dumps(checked.as_json(), indent=2) + "\n"
    return text.encode(errors="replace")
