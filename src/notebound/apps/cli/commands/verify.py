"""Check a session's citations against their sources as they are now.

Each one holds, has moved, has changed or is missing. The exit status is 1 if any has changed or is missing.
A document that came later and bears on an answer is named too.
"""

import argparse
import json
import sys
from collections import Counter
from typing import TYPE_CHECKING

from notebound.apps.cli.arguments import add_session_argument
from notebound.apps.cli.terminal.lines import one_line

if TYPE_CHECKING:
    from notebound.notes.verify import Verdict, Verifier
    from notebound.session.transcript import Transcript


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_session_argument(parser)
    add_moved_folder(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object for each citation")


def add_moved_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--folder", metavar="DIR", action="append", help="where the documents have moved to")


def open_session(name: str | None, folders: list[str] | None) -> "tuple[Transcript, Verifier]":
    from notebound.apps.conversation.catalog import chosen_session
    from notebound.notes.verify import Verifier
    from notebound.session.transcript import read_transcript

    transcript = read_transcript(chosen_session(name))
    verifier = Verifier(transcript, folders)
    if verifier.gone:
        print(one_line(f"{verifier.gone} is gone. Say where it is now with --folder."), file=sys.stderr)
    return transcript, verifier


def run(arguments: argparse.Namespace) -> int:
    transcript, verifier = open_session(arguments.session, arguments.folder)
    verdicts, news = [], set()
    for turn, outcome in enumerate(transcript.outcomes, 1):
        if len(transcript.outcomes) > 1 and not arguments.json:
            print(one_line(f"Question {turn}: {outcome.question}"))
        for verdict in verifier.check(outcome):
            verdicts.append(verdict)
            print(_as_json(turn, verdict) if arguments.json else _as_line(verdict))
        for one in verifier.news(outcome):
            news.add(one.source)
            line = one_line(f'{"new":<8} {one.source} may bear on the answer: "{one.sentence}"')
            print(line, file=sys.stderr if arguments.json else sys.stdout)
    counts = ", ".join(f"{count} {status}" for status, count in Counter(v.status for v in verdicts).items())
    summary = f"Citations: {counts.replace('holds', 'still in place')}." if counts else "Nothing is cited."
    if doubts := sum(len(outcome.unverified) for outcome in transcript.outcomes):
        summary += f" Marked as unverified from the start: {doubts}."
    if news:
        summary += f" New or changed documents on the same subject: {len(news)}. Ask again."
    print(summary, file=sys.stderr if arguments.json else sys.stdout)
    return 0 if all(verdict.stands for verdict in verdicts) else 1


def _as_line(verdict: "Verdict") -> str:
    cited = verdict.citation
    line = f"{verdict.status:<8} [{cited.id}] {cited.source}, {cited.place}"
    quote = "" if verdict.stands else f'. It read "{" ".join(cited.quote.split())}"'
    return one_line(f"{line}: {verdict.detail}{quote}" if verdict.detail else line)


def _as_json(turn: int, verdict: "Verdict") -> str:
    from msgspec import to_builtins

    now = {"source": verdict.source, "place": verdict.place, "page": verdict.page} if verdict.stands else None
    found = {"status": verdict.status, "detail": verdict.detail, "now": now}
    return json.dumps({"turn": turn, **found, "citation": to_builtins(verdict.citation)})
