"""An answer's Markdown, parsed with a token in the place of each piece, which no text can imitate."""

import re
import secrets

from markdown_it import MarkdownIt

from notebound.evidence.pieces import Cited, Code, Doubt, Piece, Verbatim

Held = Verbatim | Cited | Doubt
MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(
    ["link", "image", "autolink", "reference", "entity"]
)


class Prose:
    def __init__(self, lines: list[list[Piece]]) -> None:
        self._token = secrets.token_hex(8)
        self._held: list[Held] = []
        self.tokens = MARKDOWN.parse("\n".join("".join(map(self._hold, line)) for line in lines))

    def split(self, text: str) -> list[str | Held]:
        """Some of the parsed text, with the pieces back in their places."""
        parts = re.split(rf"{self._token}(\d+)x", text)
        return [self._held[int(part)] if at % 2 else part for at, part in enumerate(parts) if part]

    def _hold(self, piece: Piece) -> str:
        if isinstance(piece, str | Code):
            return piece if isinstance(piece, str) else piece.text
        self._held.append(piece)
        return f"{self._token}{len(self._held) - 1}x"
