"""Sessions to report on and verify, and the command line run in this process."""

import contextlib
import io

from support.documents import make_pdf
from support.sessions import write_folder

from notebound import ScriptedModel, call, research
from notebound.apps.cli.main import main

CRANE = "The crane lifts 62 tonnes."
CULVERT = "The culvert collapsed in March."
HOSTILE = (
    "<script>document.title='run'</script> <img src=x onerror=alert(1)> [go](javascript:alert(1)) "
    "![pixel](http://127.0.0.1:9/pixel.png) </style></blockquote> {{ 7 * 7 }} <javascript:alert(1)>"
)
HOSTILE_NAME = "javascript:alert(1) <b>[x](y)#.txt"


def notebound(*words):
    """The exit status, stdout and stderr."""
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = main([str(word) for word in words])
    return status, out.getvalue(), err.getvalue()


def note(source, quote, text=""):
    return call("add_note", text=text or quote, source=source, quote=quote)


def scripted(folder, session, notes, draft, question="What happened?"):
    """The draft is sent three times, so that it stands whatever is wrong with it."""
    return research(question, folder, session, ScriptedModel([notes, *[draft] * 3]))


def two_sources(tmp_path, draft="It lifts 62 tonnes [n1]. A culvert fell [n2]."):
    folder = write_folder(
        tmp_path / "docs", {"crane.txt": f"Before it.\n{CRANE}\nAfter it.\n", "void.txt": ""}
    )
    make_pdf(folder / "survey 1.pdf", ["Nothing happened.", CULVERT])
    scripted(folder, tmp_path / "out", [note("crane.txt", CRANE), note("survey 1.pdf", CULVERT)], draft)
    return folder, tmp_path / "out"


def hostile(tmp_path):
    """Markup in every place where a document, a model or a user can put text."""
    files = {HOSTILE_NAME: f"{HOSTILE} Before.\n\n{HOSTILE}\n", "<img src=x>.txt": ""}
    draft = f"{HOSTILE} See![n1](javascript:alert(1))\n\n[n1]: {HOSTILE}\n\n[n1]\n\n```[n1]\n{HOSTILE}"
    notes = [note(HOSTILE_NAME, HOSTILE, f"Claim {HOSTILE}"), call(HOSTILE, text=HOSTILE)]
    answer = scripted(write_folder(tmp_path / "docs", files), tmp_path / "out", notes, draft, HOSTILE)
    assert answer.citations
    return tmp_path / "out"
