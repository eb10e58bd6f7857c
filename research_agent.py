"""Ask a question of the documents in workspace/. With no question, survey them.

This assembles the agent from the files beside it: gate.py, tools.py, notes.py, context_manager.py and
model2.py. Edit those to change it.
"""

import bootstrap

if __name__ == "__main__":
    bootstrap.ensure()

import argparse
import sys
from pathlib import Path

import context_manager
import gate
import make_docs
import model2
import notes
import tools
from notebound import (
    Agent,
    Answer,
    ContextPolicy,
    NoteboundError,
    Parts,
    command_line,
    decline,
    describe,
    fetch_small_models,
    guarded,
    printable,
)

LOG_PATH = gate.OUTPUT / "journal.jsonl"
"""Where the journal is. To move it, change `OUTPUT` in gate.py."""
TOKEN_LIMIT = 2000
"""Small, so that folding shows on six documents. A hosted model gets the limit that suits its window."""
SURVEY = "What do the documents say?"


def build_agent(
    folder: Path | list[Path], max_steps: int | None, token_limit: int | None = None, meaning: str = "auto"
) -> Agent:
    model = model2.pick_model()
    policy = ContextPolicy(
        count=context_manager.estimate_tokens,
        total=context_manager.total_tokens,
        compact=context_manager.compact,
        build=context_manager.build_context,
    )
    folders = folder if isinstance(folder, list) else [folder]
    parts = Parts(tools.TOOLS, gate.CheckoutGate(read=folders), notes.CheckoutNotes(), policy)
    if token_limit is None and model in ("builtin", "mock"):
        token_limit = TOKEN_LIMIT
    return Agent(
        folder,
        output=gate.OUTPUT,
        model=model,
        max_steps=max_steps,
        token_limit=token_limit,
        meaning=meaning,
        ask=decline,
        parts=parts,
    )


def run(task: str, max_steps: int = 40) -> str:
    """Work on the task, or resume it, and say in one line how that ended."""
    try:
        return outcome(build_agent(gate.WORKSPACE, max_steps).run(task))
    except NoteboundError as error:
        return f"ERROR: {error}"


def outcome(answer: Answer) -> str:
    reason = answer.text.partition("\n")[0]
    match answer.status:
        case "answered":
            return "Answer written to output/answer.txt"
        case "not_found":
            return "NOT FOUND: the documents do not answer this. See output/answer.txt"
        case "error":
            return f"ERROR: {reason}"
    return f"STOPPED: {reason} The notes so far are in output/answer.txt. Run the same again to continue."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("question", nargs="*")
    parser.add_argument("--folder", type=Path, action="append", metavar="DIR", help="in place of workspace/")
    parser.add_argument("--max-steps", type=int, metavar="N", help="stop after this many steps")
    parser.add_argument("--token-limit", type=int, metavar="N", help="the most tokens in the context")
    parser.add_argument("--fresh", action="store_true", help="start again, even if the last run could resume")
    parser.add_argument(
        "--meaning", choices=["auto", "on", "off"], default="auto", help="use the small models"
    )
    arguments = parser.parse_args()

    if arguments.folder is None and not any(gate.WORKSPACE.glob("[!.]*")):
        make_docs.main()
        print("workspace/ was empty, so six sample documents were written there.", file=sys.stderr)
    folders = [folder.expanduser() for folder in arguments.folder or [gate.WORKSPACE]]
    agent = build_agent(folders, arguments.max_steps, arguments.token_limit, arguments.meaning)
    if arguments.question and agent.options.model != "mock" and agent.options.meaning == "auto":
        fetch_small_models()
    agent.subscribe(lambda record: sys.stderr.writelines(f"{line}\n" for line in describe(record)))
    agent.resume_command = command_line("python", *(word for word in sys.argv if word != "--fresh"))
    answer = agent.run(" ".join(arguments.question) or SURVEY, fresh=arguments.fresh)
    ending = outcome(answer)
    print(printable(ending if answer.text in ending else f"{answer.text}\n\n{ending}"))
    return 0 if answer.status == "answered" else 1


if __name__ == "__main__":
    sys.exit(guarded(main))
