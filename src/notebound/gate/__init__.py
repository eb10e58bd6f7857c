"""The gate decides what may be read, written, run and fetched. No decision means no."""

from notebound.gate.paths import Denied, Gate

__all__ = ["Denied", "Gate"]
