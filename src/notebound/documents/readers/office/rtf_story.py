"""Collects one flow of an RTF file's text: the body, a note or a header."""


class Story:
    def __init__(self) -> None:
        self._blocks: list[str | list[str]] = []
        self._pieces: list[str] = []
        self._cells: list[str] = []
        self._above: list[str] = []
        self._inner: list[str] = []
        self._column = 0
        self._merged: set[int] = set()

    def write(self, text: str) -> None:
        self._pieces.append(text)

    def end_paragraph(self) -> None:
        self._blocks.append(self._take())

    def shape_table(self, word: str, *, is_nested: bool) -> None:
        """A table inside a cell follows what the outer row holds so far, with rows of its own."""
        match word:
            case "nestcell":
                words = self._take()
                if not self._inner:
                    before, _, words = words.rpartition("\n")
                    if before.strip() or self._cells:
                        self._blocks += [[*self._cells, before], ""]
                        self._cells = []
                self._inner.append(words)
            case "nestrow":
                self._blocks.append(self._inner)
                self._inner = []
            case _ if is_nested:
                pass
            case "trowd":
                self._column, self._merged = 0, set()
            case "clvmrg":
                self._merged.add(self._column)
            case "cellx":
                self._column += 1
            case "cell":
                self._cells.append(self._take())
            case "row":
                # A cell that is merged downwards is repeated, so that every row stands by itself.
                for column in self._merged.intersection(range(min(len(self._cells), len(self._above)))):
                    self._cells[column] = self._cells[column].strip() or self._above[column]
                self._blocks.append(self._cells)
                self._above, self._cells = self._cells, []

    def blocks(self) -> list[str | list[str]]:
        """A paragraph is a string, and a table's row is a list."""
        return [*self._blocks, *self._cells, *self._inner, _joined(self._pieces)]

    def flat_text(self) -> str:
        texts = (block if isinstance(block, str) else " ".join(block) for block in self.blocks())
        return " ".join(texts).replace("\n", " ")

    def _take(self) -> str:
        text, self._pieces = _joined(self._pieces), []
        return text


def _joined(pieces: list[str]) -> str:
    """RTF writes a character outside the basic plane as two halves."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
