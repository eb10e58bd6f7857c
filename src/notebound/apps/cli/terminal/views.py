"""Choosing the view that a stream can show."""

from typing import TextIO

from notebound.apps.cli.terminal.view import View
from notebound.base.system.streams import takes_styles


def view_on(stream: TextIO) -> View:
    if takes_styles(stream):
        from notebound.apps.cli.terminal.styled import StyledView

        return StyledView(stream)
    return View(stream)
