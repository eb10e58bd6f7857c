"""What is said to language models, one text file each."""

from functools import cache
from pathlib import Path


@cache
def prompt(name: str) -> str:
    return Path(__file__).with_name(f"{name}.txt").read_text("utf-8").strip()
