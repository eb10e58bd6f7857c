"""What a long run costs in billed tokens, CPU and memory, beside LangChain's summarising agent.

    python benchmarks/long_run.py --peers PYTHON

A loopback server plays a fixed script: read each document whole, note it, and answer at the end. The model
is scripted, so this says nothing about the quality of answers. PYTHON has langchain 1.7.1 and
langchain-openai 1.8.11. It exits with 1 if a request is over the limit, a document did not reach the server
whole, or recall misses a note.

A document has 6,000 characters and its note 160. The peer is `create_agent` with `SummarizationMiddleware`,
triggered at the same limit and keeping two messages; its summary requests are billed. A token is four
characters of the request's JSON. The bill takes 90% off the longest prefix shared with any earlier request,
if that is 1,024 tokens or more. The floor pays for each token of the transcript once.

CPU is counted from the first reply, with the index built beforehand. Only notebound journals each step and
checks each quote, and that is in its CPU. `recall` is asked at the end for every note of the short run and a
sample of the long one; those requests are not billed. A model that took no notes would get no early folds,
and would fill the limit.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from long_run_server import Script, serving, write_documents

import notebound

HERE = Path(__file__).parent
LIMIT = 16_000


def measure(agent, python, count, variables=None, *, resume=False):
    """The server's tally and the agent's own figures, for a run over `count` documents."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "documents")
        script = Script(write_documents(folder, count), recalls=resume)
        with serving(script) as url:
            ours = {"NOTEBOUND_HOME": f"{scratch}/home", "TIKTOKEN_CACHE_DIR": f"{scratch}/none"}
            peers = {"LANGSMITH_TRACING": "false", "OPENAI_API_KEY": "no-key", "NO_PROXY": "127.0.0.1"}
            environment = os.environ | (variables or {}) | ours | peers | {"OPENAI_BASE_URL": url}

            def run(*words):
                return subprocess.run([python, *words], env=environment, check=True, stdout=subprocess.PIPE)

            def launch(mode):
                return json.loads(run(HERE / "long_run_agents.py", mode, folder, str(LIMIT)).stdout)

            if agent == "langchain":
                return script, launch("langchain")
            run("-m", "notebound", "index", "--folder", folder, "--meaning", "off")
            return script, launch("notebound") | (launch("resume") | launch("openai") if resume else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--documents", type=int, default=200)
    parser.add_argument("--long", type=int, default=5000, help="documents in the long run")
    parser.add_argument("--peers", required=True, help="a Python that has LangChain installed")
    arguments = parser.parse_args()
    # pip compiled the peer. A checkout under PYTHONDONTWRITEBYTECODE would be compiled at every start.
    compileall.compile_dir(Path(notebound.__file__).parent, quiet=1)
    runs = {
        f"LangChain, N={arguments.documents}": measure("langchain", arguments.peers, arguments.documents),
        f"notebound, N={arguments.documents}": measure(
            "notebound", sys.executable, arguments.documents, resume=True
        ),
        f"notebound, N={arguments.long}": measure("notebound", sys.executable, arguments.long, resume=True),
    }
    print(
        "| Run | Billed | Floor | Peak request | CPU ms a step | Peak memory MB |\n|---|---|---|---|---|---|"
    )
    for name, (tally, own) in runs.items():
        tokens = " | ".join(
            f"{value / 1000:,.1f}k" for value in (tally.billed, tally.floor, max(tally.sizes))
        )
        print(f"| {name} | {tokens} | {own['cpu_ms']:.1f} | {own['memory_mb']:.0f} |")

    (theirs, _), (short, ours), (long, ours_long) = runs.values()
    over = sum(size > LIMIT for size in short.sizes + long.sizes)
    unseen = len(short.unseen) + len(long.unseen) + len(theirs.unseen)
    lost = len(short.unrecalled) + len(long.unrecalled)
    rows = {
        "Billed tokens against LangChain's": f"{short.billed / theirs.billed:.2f}×",
        "Billed tokens against the floor": f"{short.billed / short.floor:.2f}×",
        "CPU a step, long run against short": f"{ours_long['cpu_ms'] / ours['cpu_ms']:.2f}×",
        "Memory, long run against short": f"{ours_long['memory_mb'] / ours['memory_mb']:.2f}×",
        f"Resuming after {2 * arguments.long:,} steps, with imports, against `import openai`": (
            f"{ours_long['resume_s'] / ours_long['openai_s']:.2f}× ({ours_long['resume_s']:.2f} s)"
        ),
        "Requests over the limit": over,
        "Documents that did not reach the server whole": unseen,
        "Notes that `recall` did not find": f"{lost} of {len(short.sought) + len(long.sought)} sought",
    }
    print(
        "\n| Measure | Result |\n|---|---|",
        *(f"| {name} | {value} |" for name, value in rows.items()),
        sep="\n",
    )
    return bool(over or unseen or lost)


if __name__ == "__main__":
    sys.exit(main())
