"""The caps of one launch: steps, tokens, time and money."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from notebound.base.config.options import Options
from notebound.context.tokens import estimate_tokens
from notebound.context.view import Context
from notebound.errors import UsageError
from notebound.models.protocol import Model, Traits
from notebound.session.events import ModelReply, StepLimit, Stopped
from notebound.session.masking import masked
from notebound.session.values import Usage

DEFAULT_STEPS = 200
"""For a language model. Keyless models cost nothing, and have no cap unless one is given."""
_MOST_UNDERCOUNT = 3


class Budget:
    """An agent inside another's call is held to its own caps and to those of its `parent`.

    Several may run at once, so a request in flight counts at its worst until it is settled.
    """

    def __init__(self, options: Options, traits: Traits, parent: "Budget | None" = None) -> None:
        self._options = options
        self._traits = traits
        self._max_steps = options.max_steps or (DEFAULT_STEPS if traits.prompted else None)
        self._began = time.monotonic()
        self._in_flight: list[Usage] = []
        self._spent = Usage()
        self._undercount = 1.0
        """The server's tokens for each one of ours, in the last request."""
        self._lineage: list[Budget] = [*(parent._lineage if parent else ()), self]
        self.reached: StepLimit | Stopped | None = None
        """The cap of this budget that has refused a request, if one has."""
        if traits.prompted and not traits.prices and any(b._options.max_cost for b in self._lineage):
            raise UsageError(
                f"--max-cost needs prices, and none are known for {options.model}. "
                "Add them to an entry for it in the settings."
            )

    def refusal(self, context: Context) -> StepLimit | Stopped | None:
        """Why this request may not be made, if it could pass a cap."""
        worst = self._worst(context)
        for budget in self._lineage:
            if over := budget._over(sum(budget._in_flight, budget._spent) + worst):
                budget.reached = over
                return over
        return None

    def nearly_spent(self, context: Context) -> bool:
        worst = self._worst(context)
        return self._traits.prompted and any(budget._nearly_over(worst) for budget in self._lineage)

    @contextmanager
    def reserved(self, context: Context) -> Iterator[None]:
        worst = self._worst(context)
        for budget in self._lineage:
            budget._in_flight.append(worst)
        try:
            yield
        finally:
            for budget in self._lineage:
                budget._in_flight.remove(worst)

    def spend(self, usage: Usage, context: Context) -> Usage:
        """Count what a request used, and return that with its cost."""
        self._undercount = min(max(usage.input_tokens / max(context.estimate, 1), 1), _MOST_UNDERCOUNT)
        priced = self._priced(usage)
        for budget in self._lineage:
            budget._spent += priced
        return priced

    async def ask_aside(self, model: Model, request: Context) -> ModelReply:
        """A request that is no step, such as for a summary or a verdict. Its reply comes with its cost."""
        with self.reserved(request):
            reply = masked(await model.reply(request), ())  # Broken Unicode cannot be counted.
        counted = Usage(0, request.estimate, 0, estimate_tokens(reply.text))
        usage = replace(reply.usage, steps=0) if reply.usage.input_tokens else counted
        return replace(reply, usage=self.spend(usage, request))

    def _nearly_over(self, step: Usage) -> bool:
        """Whether three more steps would pass a cap. A launch of a few steps is taken to be meant so."""
        seconds = self._options.max_seconds
        if seconds and time.monotonic() - self._began > 0.8 * seconds:
            return True
        over = self._over(self._spent + step + step + step)
        return isinstance(over, Stopped) or (over is not None and self._spent.steps >= 6)

    def _worst(self, context: Context) -> Usage:
        if not self._traits.prompted:
            return Usage(steps=1)
        request = int((min(context.tokens, context.limit) - context.reply_tokens) * self._undercount)
        uncached = Usage(1, request, 0, context.reply_tokens)
        both = map(self._priced, (uncached, replace(uncached, cache_write_tokens=request)))
        return max(both, key=lambda usage: usage.cost or 0)

    def _priced(self, usage: Usage) -> Usage:
        """A server's own word on the cost stands."""
        prices = self._traits.prices
        return replace(usage, cost=prices.cost(usage)) if prices and usage.cost is None else usage

    def _over(self, usage: Usage) -> StepLimit | Stopped | None:
        tokens, cost = self._options.max_tokens, self._options.max_cost
        if tokens and (used := usage.input_tokens + usage.output_tokens) > tokens:
            return Stopped(
                "tokens",
                f"Another step could pass the cap of {tokens} tokens (--max-tokens), and reach {used}.",
            )
        if cost and (usage.cost or 0) > cost:
            return Stopped(
                "cost",
                f"Another step could pass the cost cap of {cost:g} (--max-cost), and reach {usage.cost:.2g}.",
            )
        if self._max_steps and usage.steps > self._max_steps:
            return StepLimit(f"The step limit of {self._max_steps} was reached.")
        return None
