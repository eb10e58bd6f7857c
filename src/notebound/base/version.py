"""The version, apart from `__init__.py` so that no module imports the package's top."""

__version__ = "0.1.0"
