"""What is on the screen, as its programs describe it over AT-SPI."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from notebound.errors import ToolFailure
from notebound.outside.screen.display import Environment

Node = tuple[str, str]
"""A connection's name on the bus, and an object's path there."""

MOST_NODES = 3000
_ROOT = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_STATES = {4: "checked", 7: "editable", 12: "focused", 23: "selected"}
_SHOWING = 25
_MOST_CHARACTERS = 200_000


@dataclass(frozen=True)
class Element:
    program: str
    pid: int
    role: str
    name: str
    text: str
    states: tuple[str, ...]
    centre: tuple[int, int]


def read_tree(environment: Environment, only: Collection[str]) -> tuple[list[Element], bool]:
    """The elements that are showing, and whether that is all. With `only`, those of the programs named."""
    try:
        with open_dbus_connection(environment["DBUS_SESSION_BUS_ADDRESS"]) as session:
            address = _ask(session, ("org.a11y.Bus", "/org/a11y/bus"), "org.a11y.Bus.GetAddress")
        with open_dbus_connection(address) as bus:
            found = list(islice(_elements(bus, {name.lower() for name in only}), MOST_NODES))
    except (DBusErrorResponse, OSError) as error:
        raise ToolFailure(
            f"The screen cannot be read: {error}. It needs the package at-spi2-core."
        ) from error
    return [element for element in found if element], len(found) < MOST_NODES


def _elements(bus: DBusConnection, only: set[str]) -> Iterator[Element | None]:
    """One item for each node that is looked at."""
    for app in _ask(bus, _ROOT, "Accessible.GetChildren"):
        with suppress(DBusErrorResponse, TimeoutError):  # A program that has gone, or hangs.
            program = _name(bus, app)
            if only and program.lower() not in only:
                continue
            broker = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
            pid = _ask(bus, broker, "org.freedesktop.DBus.GetConnectionUnixProcessID", "s", app[0])
            waiting = _ask(bus, app, "Accessible.GetChildren")[::-1]
            while waiting:
                node, element = waiting.pop(), None
                with suppress(DBusErrorResponse):
                    if (states := _ask(bus, node, "Accessible.GetState")[0]) >> _SHOWING & 1:
                        waiting += _ask(bus, node, "Accessible.GetChildren")[::-1]
                        element = _element(bus, node, program, pid, states)
                yield element


def _element(bus: DBusConnection, node: Node, program: str, pid: int, states: int) -> Element | None:
    """None for one that only holds others."""
    name, text = _name(bus, node), ""
    if "org.a11y.atspi.Text" in _ask(bus, node, "Accessible.GetInterfaces"):
        text = _ask(bus, node, "Text.GetText", "ii", 0, -1)[:_MOST_CHARACTERS]
    named = tuple(state for bit, state in _STATES.items() if states >> bit & 1)
    if not (name or text or "editable" in named):
        return None
    x, y, width, height = _ask(bus, node, "Component.GetExtents", "u", 0)
    role = _ask(bus, node, "Accessible.GetRoleName")
    return Element(
        program, pid, role, "" if name == text else name, text, named, (x + width // 2, y + height // 2)
    )


def _name(bus: DBusConnection, node: Node) -> str:
    _, name = _ask(
        bus, node, "org.freedesktop.DBus.Properties.Get", "ss", "org.a11y.atspi.Accessible", "Name"
    )
    return str(name)


def _ask(bus: DBusConnection, node: Node, method: str, signature: str | None = None, *body: object) -> Any:
    interface, _, member = (method if method.startswith("org.") else f"org.a11y.atspi.{method}").rpartition(
        "."
    )
    message = new_method_call(DBusAddress(node[1], node[0], interface), member, signature, body)
    return unwrap_msg(bus.send_and_get_reply(message, timeout=15))[0]
