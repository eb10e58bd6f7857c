"""What can be done to a run from outside it, from any thread."""

import asyncio
import contextlib
from collections import deque
from dataclasses import dataclass, field


@dataclass
class Controls:
    """Messages, a pause and a fold take effect before the next step. A stop takes effect at once."""

    messages: deque[tuple[str, tuple[str, ...]]] = field(default_factory=deque)
    """Each a text, with the paths of the files that it attaches."""
    paused: bool = False
    fold_requested: bool = False
    stop_requested: bool = False
    parent: "Controls | None" = None
    """A sub-agent pauses with its parent."""
    _running: tuple[asyncio.AbstractEventLoop, asyncio.Timeout] | None = None

    def watch(self, clock: asyncio.Timeout) -> None:
        """A stop ends the launch by running out its clock."""
        self._running = asyncio.get_running_loop(), clock
        if self.stop_requested:
            self.stop()

    def release(self) -> None:
        self._running, self.stop_requested = None, False

    def stop(self) -> None:
        self.stop_requested = True
        if self._running:
            loop, clock = self._running

            def expire() -> None:
                with contextlib.suppress(RuntimeError):  # The launch has ended in the meantime.
                    clock.reschedule(loop.time())

            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(expire)

    async def while_paused(self) -> None:
        await asyncio.sleep(0)  # Lets a Ctrl-C or a stop through, even if no step ever waits.
        while self.paused or (self.parent and self.parent.paused):
            await asyncio.sleep(0.05)
