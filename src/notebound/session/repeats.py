"""Noticing that a model goes round in circles."""

from collections import deque

from notebound.session.steps import Step

WARN_AT = 2
STOP_AT = 5


class Repeats:
    """`score` grows with each step in a row that makes the same calls as a recent one."""

    def __init__(self) -> None:
        self.score = 0.0
        self._recent: deque[tuple[int, int]] = deque(maxlen=8)

    def see(self, step: Step) -> None:
        calls = hash(repr([(call.name, call.arguments) for call in step.reply.calls]))
        results = hash(tuple(result.text for _, result in step.pairs()))
        if (calls, results) in self._recent:
            self.score += 1
        elif any(calls == earlier for earlier, _ in self._recent):
            self.score += 0.125  # The result changed: this may be honest polling or paging.
        else:
            self.score = 0
        self._recent.append((calls, results))
