"""A company's network, as the usual variables describe it: a proxy, and a private certificate authority."""

import os
import ssl
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx2

from notebound.errors import UsageError
from notebound.gate.network import is_loopback

_AUTHORITIES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_SCHEMES = ("http", "https", "socks5", "socks5h")


@dataclass(frozen=True)
class Proxy:
    url: str
    variable: str

    def __str__(self) -> str:
        """Without the password that its URL may hold."""
        return f"the proxy {urlsplit(self.url).netloc.rpartition('@')[2]} in {self.variable}"


def proxy_for(url: str) -> Proxy | None:
    """None for a direct connection, which loopback always gets. Raises `UsageError` for a wrong variable."""
    parts, proxies = urlsplit(url), urllib.request.getproxies()
    kind = parts.scheme if proxies.get(parts.scheme) else "all"
    given, host = proxies.get(kind, "").strip(), parts.hostname or ""
    if not given or is_loopback(host) or _exempt(host, parts.port, proxies.get("no", "")):
        return None
    names = (f"{kind}_proxy", f"{kind.upper()}_PROXY")
    variable = next((name for name in names if os.environ.get(name)), "the system's settings")
    address = given.replace("socks://", "socks5://") if "://" in given else f"http://{given}"
    with suppress(ValueError, httpx2.InvalidURL):
        if (
            httpx2.URL(address).scheme in _SCHEMES
            and urlsplit(address).hostname
            and urlsplit(address).port != 0
        ):
            return Proxy(address, variable)
    raise UsageError(
        f"{variable} holds no proxy's address. Write it like http://HOST:PORT or socks5://HOST:PORT."
    )


def tls_context() -> ssl.SSLContext:
    """Trusts what SSL_CERT_FILE or else the system does, and what the other variables name as well."""
    return _context(tuple(_authorities().items()))


def transport_for(url: str, *, direct: bool = False) -> httpx2.AsyncHTTPTransport:
    """The way to this URL's origin, and to no other."""
    return httpx2.AsyncHTTPTransport(**transport_options(url, direct=direct))


def transport_options(url: str, *, direct: bool = False) -> dict[str, Any]:
    # Loading the authorities takes longer than a request to a local server.
    verify = tls_context() if url.lower().startswith("https:") else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if direct or not (proxy := proxy_for(url)):
        return {"verify": verify}
    to_proxy = tls_context() if proxy.url.startswith("https:") else None
    return {"verify": verify, "proxy": httpx2.Proxy(proxy.url, ssl_context=to_proxy)}


def untrusted(error: BaseException) -> ssl.SSLCertVerificationError | None:
    """The refusal of a certificate, if that is what lies behind the error."""
    return next((cause for cause in _causes(error) if isinstance(cause, ssl.SSLCertVerificationError)), None)


def remedy(error: BaseException, url: str) -> str | None:
    """Which variable to correct, where a certificate or a proxy kept a connection from being made."""
    if refused := untrusted(error):
        if "issuer" not in str(refused) and "self" not in str(refused):
            return "Its certificate is out of date or for another name. Check the address and the clock."
        named = [
            f"{name} does not hold it"
            if _loads(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), path)
            else _empty(name)
            for name, path in _authorities().items()
        ]
        return (
            "Its certificate comes from an authority that is not trusted. If that is your company's, "
            f"name its PEM file in SSL_CERT_FILE{': ' * bool(named)}{'; '.join(named)}."
        )
    kinds = httpx2.ProxyError | httpx2.ConnectError | httpx2.ConnectTimeout
    if any(isinstance(cause, kinds) for cause in _causes(error)) and (proxy := proxy_for(url)):
        return f"Check {proxy}, with its user and password if it needs them, or list the host in NO_PROXY."
    return None


def _exempt(host: str, port: int | None, listed: str) -> bool:
    """NO_PROXY holds names, which cover their subdomains, and addresses or blocks of them."""
    if not listed:
        return bool(urllib.request.proxy_bypass(host))  # The system's own list, on macOS and Windows.
    for entry in listed.lower().replace(",", " ").split():
        name = entry.removesuffix(f":{port}").lstrip("*.").strip("[]")
        if entry == "*" or f".{host}".endswith(f".{name}"):
            return True
        with suppress(ValueError):
            if ip_address(host) in ip_network(name, strict=False):
                return True
    return False


def _authorities() -> dict[str, str]:
    return {name: os.environ[name] for name in _AUTHORITIES if os.environ.get(name)}


@lru_cache(maxsize=1)
def _context(authorities: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    paths = dict(authorities)
    try:
        context = httpx2.create_ssl_context()
    except OSError:
        raise UsageError(f"{_empty('SSL_CERT_FILE')}. Name a PEM file in it, or unset it.") from None
    for path in set(paths.values()) - {paths.get("SSL_CERT_FILE")}:
        _loads(context, path)  # A stale one, set for another program, is named only if a certificate fails.
    return context


def _loads(context: ssl.SSLContext, path: str) -> bool:
    try:
        context.load_verify_locations(*((None, path) if Path(path).is_dir() else (path, None)))
    except OSError:
        return False
    return True


def _empty(name: str) -> str:
    return f"{name} names {os.environ.get(name)}, from which no certificate can be read"


def _causes(error: BaseException | None) -> list[BaseException]:
    found: list[BaseException] = []
    while error and error not in found:
        found.append(error)
        inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = inner or error.__cause__ or error.__context__
    return found
