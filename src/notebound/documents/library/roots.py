"""The folders and single files that hold the documents, and the rule that names a document.

Under one root, a document's name is its path from there. Under several, the name begins with the root's
own, and with as many of its parents' as tell the roots apart: `2023/reports/a.pdf`, `2024/reports/a.pdf`.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path, PurePosixPath

from notebound.documents.library.folder import source_name


@dataclass(frozen=True)
class Root:
    path: Path
    folder: Path
    """The root itself, or the folder of a single file."""
    prefix: str
    """What stands for `folder` in a name. It is empty, or ends in "/"."""

    @property
    def origin(self) -> Path:
        """The folder from which this root's names are paths."""
        return self.folder.parents[self.prefix.count("/") - 1] if self.prefix else self.folder

    def name(self, path: Path) -> str:
        return str(PurePosixPath(self.prefix, source_name(path.relative_to(self.folder).as_posix())))


class Roots:
    def __init__(self, paths: Iterable[str | Path]) -> None:
        """The paths are resolved ones."""
        labels = _labels(list(dict.fromkeys(map(Path, paths))))
        self._roots = [_root(path, label) for path, label in labels.items()]

    def __iter__(self) -> Iterator[Root]:
        return iter(self._roots)

    def __len__(self) -> int:
        return len(self._roots)

    def holding(self, path: Path) -> Root | None:
        """Where one root lies inside another, the inner one."""
        around = (root for root in self if path.is_relative_to(root.path))
        return max(around, key=lambda root: len(root.path.parts), default=None)

    def name(self, path: Path) -> str | None:
        root = self.holding(path)
        return root.name(path) if root else None

    def path(self, name: str) -> Path | None:
        """Where a name leads, whether or not a document is there. A full path stands for itself."""
        if os.path.isabs(name) and self._roots:  # noqa: PTH117 - no Path for each name
            return Path(name)
        name = name.removeprefix("./")
        places = [
            (root, root.folder / name[len(root.prefix) :])
            for root in sorted(self, key=lambda root: -len(root.prefix))
            if f"{name}/".startswith(root.prefix)
        ]
        inside = (place for root, place in places if place.is_relative_to(root.path))
        return next(inside, places[0][1] if len(self) == 1 else None)


def _labels(paths: list[Path]) -> dict[Path, tuple[str, ...]]:
    """The shortest endings of the paths of which none begins another."""
    labels = {path: path.parts[1:][-1:] if len(paths) > 1 else () for path in paths}
    while clashing := {
        path
        for one, other in permutations(paths, 2)
        if labels[other][: len(labels[one])] == labels[one]
        for path in (one, other)
        if len(labels[path]) < len(path.parts) - 1
    }:
        labels |= {path: path.parts[-len(labels[path]) - 1 :] for path in clashing}
    return labels


def _root(path: Path, label: tuple[str, ...]) -> Root:
    folder, parts = (path.parent, label[:-1]) if path.is_file() else (path, label)
    return Root(path, folder, "".join(f"{source_name(part)}/" for part in parts))
