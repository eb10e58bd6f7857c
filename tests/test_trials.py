"""The scripts in benchmarks/faults still run, and find nothing, at a small size."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        ("hosted.py --kills 15 --sessions 3", 3),
        ("commands.py --rounds 1", 7),
        ("fuzz.py --seconds 0.2", 30),
        ("growth.py --small", 18),
    ],
)
def test_a_short_trial_finds_no_fault(command, rows):
    folder = Path(__file__).parents[1] / "benchmarks" / "faults"

    done = subprocess.run([sys.executable, *command.split()], cwd=folder, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert len(done.stdout.splitlines()) >= 2 + rows
