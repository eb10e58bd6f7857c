"""What one call of a sandboxed tool, or one step of code, may use."""

from msgspec import Struct

from notebound.base.config.settings import Settings
from notebound.errors import NoteboundError, UsageError

MEGABYTE = 2**20
PROCESSES = 256


class SandboxError(NoteboundError):
    """A build or a call failed, or was stopped at a limit."""


class Limits(Struct, frozen=True):
    seconds: float = 60
    memory_mb: int = 1024
    output: int = 1_000_000

    @property
    def memory(self) -> int:
        return self.memory_mb * MEGABYTE

    @property
    def out_of_time(self) -> str:
        return f"It was stopped at its time limit of {self.seconds:g} s."

    @property
    def flooded(self) -> str:
        return f"It was stopped for printing more than {self.output:,} bytes."


BUILD = Limits(seconds=1800, memory_mb=4096, output=50 * MEGABYTE)


def users_limits() -> Limits:
    settings, default = Settings(), Limits()
    seconds = settings.get("sandbox_seconds", float, default.seconds)
    memory_mb = settings.get("sandbox_memory_mb", int, default.memory_mb)
    for key, value, most in (("sandbox_seconds", seconds, 86_400), ("sandbox_memory_mb", memory_mb, 2**20)):
        if not 0 < value <= most:
            raise UsageError(f'The setting "{key}" in {settings.path} must be above 0 and at most {most}.')
    return Limits(seconds, memory_mb)
