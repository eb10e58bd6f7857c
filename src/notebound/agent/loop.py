"""The loop. It knows no disk, screen or provider: it reads the state and yields events.

Each event is journalled and applied to the state before the loop goes on. The loop keeps nothing of its
own from one round to the next, so resuming is only running it again.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from notebound.base.prompts import prompt
from notebound.context.view import Context, reply_tokens
from notebound.context.window import Window
from notebound.models.budget import Budget
from notebound.models.protocol import DRAFTS, Model, Overflow
from notebound.session.events import Event, Finish, ModelReply, Reminder, Stopped
from notebound.session.masking import masked
from notebound.session.repeats import STOP_AT, WARN_AT
from notebound.session.state import State
from notebound.session.values import Draft


@dataclass(frozen=True)
class Loop:
    state: State
    model: Model
    window: Window
    budget: Budget
    run_calls: Callable[[], Awaitable[None]]
    """Gives each open call its one result, through the gate."""
    catch_up: Callable[[], Awaitable[None]]
    """Journals what changed outside: messages from the user, edits to the notes, new tools."""
    review: Callable[[Draft], Awaitable[Finish | Reminder]]
    show_draft: Callable[[str], None] | None
    """Given the answer so far, while the model writes it."""

    async def events(self) -> AsyncGenerator[Event, None]:
        turn = self.state.turn
        while not turn.finish:
            await self.run_calls()
            await self.catch_up()
            if turn.draft:
                yield await self.review(turn.draft)
                continue
            context = self.window.build()
            if stop := self._stuck() or self.budget.refusal(context):
                yield stop
                return
            # A reminder or a fold changes the context, so the next round builds it again.
            change = self._reminder(context) or await self.window.make_room(context)
            yield change or await self._ask(context)

    async def _ask(self, context: Context) -> Event:
        before = DRAFTS.set(self.show_draft)
        try:
            with self.budget.reserved(context):
                reply = await self.model.reply(context)
        except Overflow as overflow:
            return self.window.shrink(context, str(overflow), overflow.window)
        finally:
            DRAFTS.reset(before)
        return self._stamped(reply, context)

    def _stamped(self, reply: ModelReply, context: Context) -> ModelReply:
        """The reply with our own call ids, and with our count where the server reported no usage."""
        reply = masked(reply, ())  # Broken Unicode cannot be counted.
        usage = replace(reply.usage, steps=1)
        if context.instructions and not usage.input_tokens:
            written = reply_tokens(reply, self.window.frame.count)
            usage = replace(usage, input_tokens=context.estimate, output_tokens=written)
        numbered = enumerate(reply.calls, self.state.calls + 1)
        return replace(
            reply,
            calls=tuple(replace(call, id=f"c{number}") for number, call in numbered),
            usage=self.budget.spend(usage, context),
            model=reply.model or self.model.name,
            step=self.state.steps + 1,
            context_tokens=context.tokens,
            token_limit=context.limit,
            estimate=context.estimate,
        )

    def _stuck(self) -> Stopped | None:
        if self.state.turn.repeats.score >= STOP_AT:
            return Stopped("repeating", "The model kept repeating the same call.")
        return None

    def _reminder(self, context: Context) -> Reminder | None:
        turn = self.state.turn
        if turn.repeats.score >= WARN_AT and not turn.reminded["repeating"]:
            return Reminder("repeating", prompt("repeating"))
        if not turn.reminded["near_cap"] and self.budget.nearly_spent(context):
            return Reminder("near_cap", prompt("near_cap"))
        return None
