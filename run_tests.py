"""Runs the tests, installing what they need on first use. Arguments go to pytest."""

import os
import sys

import bootstrap

if __name__ == "__main__":
    bootstrap.ensure("test")
    import pytest

    os.chdir(bootstrap.ROOT)
    # The processes that tests start must find this checkout's package, installed or not.
    paths = [str(bootstrap.ROOT / "src"), os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    sys.exit(pytest.main(["-n", "auto", "--maxprocesses", "4", *sys.argv[1:]]))
