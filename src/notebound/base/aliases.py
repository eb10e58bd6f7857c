"""The names that the programs in docs/coming-from.md have for our arguments and settings."""

ARGUMENTS: dict[str, dict[str, str]] = {
    "exec_cmd": {"args": "argv"},
    "hf_search": {"resource_type": "kind"},
    "json_parse": {"json_string": "source"},
}
"""Of the built-in tools, in a model's code."""
SETTINGS: dict[str, tuple[str, dict[str, object]]] = {
    "approvals.ask": ("always_ask", {"programs": True, "sensitive": False}),
    "session.agents": ("agents", {"on": True, "off": False}),
    "session.environment": ("workspace", {}),
}
"""Our key, and our values for theirs."""


def our_setting(key: str, value: object = None) -> tuple[str, object]:
    ours, values = SETTINGS.get(key, (key, {}))
    return ours, values.get(value, value) if isinstance(value, str) else value
