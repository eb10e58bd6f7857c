import subprocess
import sys

LOGS = "log = open(__name__ + '.txt', 'w')\ndef tool(): log.write('Called.')"
PROGRAM = """
from notebound.base.system.memory import free_less
free_less("ours")
import ours, theirs
ours.tool(), theirs.tool()
"""


def test_only_the_named_package_is_not_taken_apart(tmp_path):
    for name in ("ours", "theirs"):
        (tmp_path / f"{name}.py").write_text(LOGS)

    subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, check=True)

    assert [(tmp_path / f"{name}.txt").read_text() for name in ("ours", "theirs")] == ["", "Called."]
