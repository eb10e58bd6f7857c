"""Spares a short-lived program the work of freeing what lives as long as it does."""

import atexit
import gc
import sys


def free_less(package: str) -> None:
    """What is loaded now, and all that `package` holds at the end, is left for the system to take back.

    So call it before any code of the user's is loaded, whose files Python must still close.
    """
    gc.freeze()
    gc.set_threshold(20_000)
    atexit.register(_keep, package)


def _keep(package: str) -> None:
    if kept := [dict(vars(each)) for name, each in list(sys.modules.items()) if name.startswith(package)]:
        import ctypes

        ctypes.pythonapi.Py_IncRef(ctypes.py_object(kept))
