"""Score a model on question sets with gold evidence.

A set is a folder with questions.jsonl, and corpus.jsonl, documents/ or pdfs/. The exit status is 1 if a
question ended in an error.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from notebound.apps.cli.arguments import add_meaning_option, count, session_options
from notebound.apps.cli.batches import add_batch_options, run_with_progress
from notebound.apps.cli.terminal.lines import printable
from notebound.base.config import home
from notebound.base.config.paths import resolved
from notebound.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sets", metavar="SET", nargs="+", help="a question set's folder")
    parser.add_argument("--limit", metavar="N", type=count, help="ask only each set's first N questions")
    parser.add_argument(
        "--output", metavar="DIR", help="keep the rows and sessions here, and resume from them"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each set")
    add_meaning_option(parser)
    add_batch_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from notebound.apps.batch.questions import Question
    from notebound.apps.batch.run import Batch
    from notebound.apps.evaluation.display import as_json, as_table
    from notebound.apps.evaluation.scores import score
    from notebound.apps.evaluation.sets import load_set
    from notebound.documents.library.records import short_hash

    kept = resolved(arguments.output) if arguments.output else None
    if arguments.cluster and not kept:
        raise UsageError("--cluster needs --output: a folder that every worker can see.")
    options = session_options(arguments)
    paths = [resolved(name) for name in arguments.sets]
    sets = [load_set(path, kept or home.cache_folder() / "sets", arguments.limit) for path in paths]
    errors = False
    with TemporaryDirectory(prefix="notebound-eval-", ignore_cleanup_errors=True) as scratch:
        for question_set in sets:
            numbered = enumerate(question_set.cases, 1)
            questions = [Question(str(n if c.id is None else c.id), c.question.strip()) for n, c in numbered]
            asked = options.updated(folder=question_set.folder)
            # Runs that differ only in a cap are compared with each other, so they must share no session.
            output = (kept or Path(scratch)) / f"{question_set.name}-{short_hash(repr(asked))[:8]}.jsonl"
            batch = Batch(questions, asked, output, False, arguments.seeds, arguments.jobs, arguments.cluster)
            rows = run_with_progress(batch)
            errors |= any(row.status == "error" for row in rows)
            figures = score(question_set, ((at // arguments.seeds, row) for at, row in enumerate(rows)))
            print(printable((as_json if arguments.json else as_table)(question_set, figures)), flush=True)
    return int(errors)
