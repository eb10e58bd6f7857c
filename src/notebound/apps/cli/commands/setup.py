"""Fetch and prepare the small models that match a question by its meaning.

They come from the Hugging Face Hub, once, and then run on this machine. Nothing of yours is sent.
"""

import argparse

from notebound.answering.neural.catalogue import FOR_QUESTIONS, ROLES, missing
from notebound.apps.cli.small_models import fetch
from notebound.base.config.home import models_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also the one for other languages")


def run(arguments: argparse.Namespace) -> int:
    fetch(missing(ROLES if arguments.all else FOR_QUESTIONS))
    print(f"The small models are ready in {models_folder()}")
    return 0
