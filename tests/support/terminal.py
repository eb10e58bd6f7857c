"""Driving the real `notebound` program: in a pipe, on a pseudo-terminal, and over RPC."""

import json
import os
import queue
import subprocess
import sys
import threading
import time

import pytest

PROGRAM = [sys.executable, "-m", "notebound"]
PATIENCE = 60


def piped(*words, **options):
    """Runs to its end with no terminal."""
    options = {"input": "", "capture_output": True, "encoding": "utf-8", "timeout": PATIENCE, **options}
    return subprocess.run([*PROGRAM, *map(str, words)], **options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.01)


class Terminal:
    """A terminal of 80 columns. `text` is what a person would see on it, and `raw` what was sent to it."""

    def __init__(self, *words, cwd=None, rows=200, **env):
        if sys.platform == "win32":
            pytest.skip("needs a pseudo-terminal")
        import pexpect
        import pyte

        inherited = {name: value for name, value in os.environ.items() if name not in _LOOK}
        self.child = pexpect.spawn(
            PROGRAM[0],
            [*PROGRAM[1:], *map(str, words)],
            cwd=cwd,
            env={**inherited, "TERM": "xterm-256color", "PYTHONUTF8": "1", **env},
            dimensions=(rows, 80),
            encoding="utf-8",
        )
        self.screen = pyte.Screen(80, rows)
        self.screen.write_process_input = self.child.send
        self._stream = pyte.Stream(self.screen)
        self.raw = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def expect(self, words, times=1):
        self._read_until(lambda: self.text.count(words) >= times, words)

    def prompted(self, prompt):
        """Waits until the cursor stands just after this prompt."""

        def there():
            cursor = self.screen.cursor
            return self.screen.display[cursor.y][: cursor.x] == prompt

        self._read_until(there, prompt)

    def type(self, line):
        self.child.send(line + "\r")

    def ctrl_c(self):
        self.child.sendintr()

    def status(self):
        self._read_until(lambda: self.child.flag_eof, "the end")
        self.child.wait()
        return self.child.exitstatus

    def _read_until(self, condition, what):
        import pexpect

        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and not self.child.flag_eof, f"No {what!r} in:\n{self.text}"
            try:
                while True:
                    self.raw += (data := self.child.read_nonblocking(65536, 0.03))
                    self._stream.feed(data)
            except (pexpect.TIMEOUT, pexpect.EOF):
                pass


_LOOK = ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "COLORTERM")


class Rpc:
    """`seen` holds every line read so far. Any line that is not JSON fails the test."""

    def __init__(self, *words):
        command = [*PROGRAM, "rpc", *map(str, words)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.seen = []
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self._reader.join()
        self.process.__exit__(None, None, None)

    def send(self, kind, **fields):
        self.write(json.dumps({"type": kind, **fields}).encode())

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def until(self, kind):
        """The next line of this type, or the data of the next record of this event."""
        while (raw := self._lines.get(timeout=PATIENCE)) is not None:
            self.seen.append(line := json.loads(raw))
            if line["type"] == kind:
                return line
            if line["type"] == "record" and line["record"]["event"] == kind:
                return line["record"]["data"]
        assert kind is None, f"It ended with no {kind}: {self.seen[-3:]}"
        return None

    def close(self):
        self.process.stdin.close()
        return self.status()

    def status(self):
        self.until(None)
        return self.process.wait(PATIENCE)

    @property
    def records(self):
        return [line["record"] for line in self.seen if line["type"] == "record"]

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)
