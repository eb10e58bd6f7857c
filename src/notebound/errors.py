"""The errors that users see. Each message names the cause and the next step."""


class NoteboundError(Exception):
    """Something went wrong that the user can act on."""


class UsageError(NoteboundError, ValueError):
    """An argument, option or setting is wrong. Nothing was run."""


class StorageError(NoteboundError):
    """The session could not be read or written. It ends the run, where a tool's error would not."""
