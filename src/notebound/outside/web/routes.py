"""The way to a host that the gate allows: straight to an address that it judged, or through a proxy."""

from notebound.base.config.network import Proxy, proxy_for
from notebound.base.system.threads import in_thread
from notebound.gate.network import NetworkGate, Url, is_loopback


async def route(gate: NetworkGate, url: Url) -> Proxy | list[str]:
    """Raises `Denied`, or `OSError` for an unknown name."""
    return await in_thread(lambda: _route(gate, url))


def _route(gate: NetworkGate, url: Url) -> Proxy | list[str]:
    proxy = proxy_for(f"{url.scheme}://{url.authority}")
    try:
        addresses = gate.addresses(url.host, url.port)
    except OSError:
        if proxy is None:
            raise
        gate.check_unresolved(url.host, url.port)  # On many such networks only the proxy knows outside names.
        return proxy
    return addresses if proxy is None or any(map(is_loopback, addresses)) else proxy
