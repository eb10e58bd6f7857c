"""Times each feature through each interface, on a small input and one ten times as large.

    python benchmarks/speed [ROW ...] [--against CHECKOUT] [--peers PYTHON] [--pdf FILE]

A row is FEATURE/INTERFACE, and either word alone selects all of its rows. `--list` names them.

Every figure is CPU time, that of worker processes included and that of the client left out. A command is
timed from its start to its end. The chat, Python, the app and MCP are timed after one question, as someone
who keeps them open meets them. Checkouts and peers take turns, and the median of `--runs` is shown. Memory is
the peak of the largest process. Needs Linux, python3.11-doc and `notebound setup`.

The peers need a Python of their own:

    pip install bm25s PyStemmer pypdfium2 sentence-transformers langchain==1.7.1 langchain-openai==1.8.11
"""

import argparse
import compileall
import sys
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "benchmarks"), str(ROOT / "tests")]

from cases import Checkout, Cost, Failed  # noqa: E402
from features import FEATURES  # noqa: E402
from interfaces import INTERFACES  # noqa: E402
from peers import PEERS  # noqa: E402

ROWS = [
    f"{name}/{interface}"
    for name in FEATURES
    for interface, kind in INTERFACES.items()
    if hasattr(kind, name)
]


def measure(row, checkout, scale, options, peer=None):
    name, interface = row.split("/")
    feature = FEATURES[name]
    with checkout.case(scale, feature.meaning, options) as case:
        feature.prepare(case)
        if peer:
            return peer(options.peers, case)
        with INTERFACES[interface](case) as user:
            return user.cost(name, feature.turns)


def measure_other(row, checkout, scale, options):
    """An older checkout may lack the feature."""
    try:
        return measure(row, checkout, scale, options)
    except Failed as failure:
        print(f"{row} failed in {checkout.root}: {str(failure)[-300:].strip()}", file=sys.stderr)
        return None


def typical(costs):
    if None in costs:
        return None
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def compare(row, ours, other, scale, options):
    """Our cost, the other checkout's and the peer's."""
    peer = options.peers and PEERS.get(row)
    turns = [
        (
            measure(row, ours, scale, options),
            other and measure_other(row, other, scale, options),
            measure(row, ours, scale, options, peer) if peer else None,
        )
        for _ in range(options.runs)
    ]
    return [typical(costs) for costs in zip(*turns, strict=True)]


def line(row, sizes):
    def ratios(against):
        return ", ".join(f"{size[0].seconds / size[against].seconds:.2f}" for size in sizes if size[against])

    ours = [size[0] for size in sizes]
    cells = [
        row,
        FEATURES[row.split("/")[0]].size,
        ", ".join(f"{cost.seconds:#.3g}" for cost in ours),
        f"{ours[-1].seconds / ours[0].seconds:.1f}" if len(ours) > 1 else "",
        f"{ours[-1].megabytes:.0f}",
        ratios(1),
        f"{PEERS[row].__name__.replace('_', '-')}: {ratios(2)}" if ratios(2) else "",
    ]
    return f"| {' | '.join(cells)} |"


def parse():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("rows", metavar="ROW", nargs="*", help="such as ask/command, grid or app (default: all)")
    add("--list", action="store_true", help="name the rows")
    add("--against", metavar="CHECKOUT", type=Path, help="another checkout, such as a release's worktree")
    add("--against-models", metavar="DIR", type=Path, help="its NOTEBOUND_MODELS, if it prepares other ones")
    add("--peers", metavar="PYTHON", help="a Python that has the peers")
    add("--pdf", metavar="FILE", type=Path, help="a long PDF; without one, the row pdf is left out")
    add("--size", choices=["small", "large"], help="only this one")
    add("--runs", type=int, default=3)
    options = parser.parse_args()
    for word in options.rows:
        if not any(word in (row, *row.split("/")) for row in ROWS):
            parser.error(f"There is no row {word}. --list names them.")
    return options


def main():
    options = parse()
    rows = [row for row in ROWS if not options.rows or {row, *row.split("/")} & set(options.rows)]
    if options.list:
        print(*(f"{row:<20}{FEATURES[row.split('/')[0]].about}" for row in rows), sep="\n")
        return
    scales = {"small": [1], "large": [10], None: [1, 10]}[options.size]
    with tempfile.TemporaryDirectory() as scratch:
        ours = Checkout(ROOT, Path(scratch, "ours"))
        other = options.against and Checkout(options.against, Path(scratch, "other"), options.against_models)
        for checkout in filter(None, (ours, other)):
            # pip compiles what it installs. Under PYTHONDONTWRITEBYTECODE a checkout never would be.
            compileall.compile_dir(checkout.root / "src", quiet=1)
        print(
            "| Row | Small input | CPU s: small, large | Growth | MB | Against the other | Against a peer |"
        )
        print("|---" * 7 + "|")
        for row in rows:
            if options.pdf or not row.startswith("pdf/"):
                print(line(row, [compare(row, ours, other, scale, options) for scale in scales]), flush=True)


main()
