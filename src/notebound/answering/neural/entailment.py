"""The small model that judges whether a premise entails a claim."""

import json
from collections.abc import Sequence
from pathlib import Path

from notebound.answering.neural.catalogue import Local
from notebound.base.system.threads import in_thread
from notebound.documents.text.languages import detect_language
from notebound.errors import NoteboundError

_REMEMBERED = 2000
"""An answer is checked again after each repair."""


class LocalEntailment:
    """It is loaded when it is first asked. Ours knows only English."""

    is_small = True

    def __init__(self, model: Local) -> None:
        self.name = Path(model.name).name
        self._model = model
        self._known: dict[tuple[str, str], tuple[float, float]] = {}

    async def chances(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float] | None]:
        return await in_thread(lambda: self.run(pairs))

    def run(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float] | None]:
        known = {pair: self._known[pair] for pair in pairs if pair in self._known}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known and self._can_read(pair)]:
            known |= zip(new, self._run(new), strict=True)
        self._known = known | (self._known if len(self._known) < _REMEMBERED else {})
        return [known.get(pair) for pair in pairs]

    def _can_read(self, pair: tuple[str, str]) -> bool:
        return not self._model.files or all(detect_language(text) == "english" for text in pair)

    def _run(self, pairs: list[tuple[str, str]]) -> list[tuple[float, float]]:
        import numpy as np

        from notebound.answering.neural.encoder import encoder

        model = encoder(self._model.folder)
        labels = json.loads((self._model.folder / "config.json").read_bytes()).get("id2label", {})
        names = [label.lower() for _, label in sorted(labels.items())]
        if "entailment" not in names:
            raise NoteboundError(f'The model {self._model.name} has no label "entailment". Choose another.')
        odds = (np.exp(scores - scores.max()) for _, scores in model.run(pairs))
        chances = (dict(zip(names, map(float, one / one.sum()), strict=True)) for one in odds)
        return [(chance["entailment"], chance.get("contradiction", 0)) for chance in chances]
