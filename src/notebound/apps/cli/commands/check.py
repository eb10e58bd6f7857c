"""Test a model's connection, window and tool calling, and say what to change."""

import argparse
import sys

from notebound.apps.cli.terminal.lines import printable
from notebound.base.config.options import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="NAME", required=True, help="PROVIDER:NAME, or an entry in the settings"
    )
    parser.add_argument("--effort", metavar="LEVEL", help="reasoning effort, such as low, medium or high")


def run(arguments: argparse.Namespace) -> int:
    from notebound.base.system.threads import run_sync
    from notebound.models import load_model
    from notebound.models.hosted.checkup import examine
    from notebound.models.hosted.model import HostedModel

    model = load_model(Options().updated(model=arguments.model, effort=arguments.effort))
    if not isinstance(model, HostedModel):
        print(f"{model.name} needs no server and no key, so there is nothing to test.")
        return 0

    async def report(model: HostedModel) -> bool:
        failed = False
        async for finding in examine(model, lambda text: print(printable(text), file=sys.stderr)):
            print(f"{finding.subject:<14}{finding.verdict:<8}{printable(finding.text)}", flush=True)
            failed |= finding.verdict == "failed"
        return failed

    return int(run_sync(report(model)))
