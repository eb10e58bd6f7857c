import subprocess
import sys
from pathlib import Path


def test_the_command_reference_matches_the_parser():
    script = Path(__file__).parents[3] / "scripts" / "command_reference.py"
    done = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
