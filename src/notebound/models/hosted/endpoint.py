"""From a model's name to the server that runs it: a table of providers, and entries in the settings."""

import os
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from notebound.base.config.options import Amount, Count
from notebound.base.config.settings import Settings
from notebound.errors import UsageError
from notebound.gate.network import is_loopback
from notebound.models.protocol import Prices

ApiName = Literal["chat", "responses", "messages"]


class Provider(Struct, frozen=True):
    base_url: str
    key: str = ""
    """The variable that holds the key."""
    api: ApiName = "chat"


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", "responses"),
    "anthropic": Provider("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "messages"),
    "gemini": Provider("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "hf": Provider("https://router.huggingface.co/v1", "HF_TOKEN"),
    "openrouter": Provider("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "ollama": Provider("http://127.0.0.1:11434/v1"),
    "llamacpp": Provider("http://127.0.0.1:8080/v1", "LLAMA_API_KEY"),
    "vllm": Provider("http://127.0.0.1:8000/v1", "VLLM_API_KEY"),
    "lmstudio": Provider("http://127.0.0.1:1234/v1", "LM_API_TOKEN"),
}
ADDRESS_VARIABLES = {"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL", "ollama": "OLLAMA_HOST"}


class ModelEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """One of the "models" in the settings."""

    model: str
    base_url: str | None = None
    key: str | None = None
    api: ApiName | None = None
    window: Count | None = None
    effort: str | None = None
    prices: Prices | None = None
    tools: Literal["native", "json"] = "native"
    images: bool | None = None
    """Whether it takes images. By default its name tells."""
    timeout: Amount = 300
    retries: Annotated[int, Meta(ge=0)] = 6
    extra: dict[str, Any] = {}


class Endpoint(Struct, frozen=True):
    name: str
    """As the user gave it."""
    provider: str
    """Empty for a server that is known only by its address."""
    model: str
    """As the server knows it."""
    server: Provider
    entry: ModelEntry

    @property
    def remote(self) -> bool:
        return not is_loopback(urlsplit(self.server.base_url).hostname or "")

    @property
    def at_provider(self) -> bool:
        return self.remote and self.server.base_url in _KNOWN_URLS

    @property
    def takes_images(self) -> bool:
        by_name = self.entry.images is None and bool(_SEEING.search(self.model))
        return self.entry.tools == "native" and (by_name or bool(self.entry.images))

    @property
    def needs_key(self) -> bool:
        return bool(self.entry.key) or self.at_provider

    @property
    def through_openrouter(self) -> bool:
        return self.provider == "openrouter" or self.server.base_url == PROVIDERS["openrouter"].base_url


_SEEING = re.compile(
    r"(?i)gpt-(?:4o|4\.1|[5-9])|\bo[34]\b(?<!o3(?=-mini))|claude|gemini|gemma-?[34]|vl\b|vision|llava|pixtral"
)
_KNOWN_URLS = {provider.base_url for provider in PROVIDERS.values()}


def checked_entry(name: str, value: object) -> ModelEntry:
    try:
        return msgspec.convert(value, ModelEntry)
    except msgspec.ValidationError as error:
        raise UsageError(
            f"The model entry {name} for {Settings().path} is wrong: {str(error).replace('$.', '')}. "
            f"Its fields are {', '.join(ModelEntry.__struct_fields__)}."
        ) from error


def find_endpoint(name: str) -> Endpoint:
    entries = Settings().get("models", dict[str, object], {})
    entry = checked_entry(name, entries[name]) if name in entries else ModelEntry(name)
    return endpoint_of(name, entry, entries)


def endpoint_of(name: str, entry: ModelEntry, entries: Iterable[str] = ()) -> Endpoint:
    """`entries` are the names to suggest if the entry names no model."""
    provider, _, model = entry.model.partition(":")
    if provider not in PROVIDERS:
        provider, model = "" if entry.base_url else "openai", entry.model
        if not (entry.base_url or os.environ.get("OPENAI_BASE_URL")):
            raise UsageError(
                f"There is no model called {entry.model!r}. Use {', '.join(['builtin', 'mock', *entries])}, "
                f"or PROVIDER:NAME with one of {', '.join(PROVIDERS)}. A bare name needs OPENAI_BASE_URL."
            )
    if not model.strip():
        raise UsageError(f"{entry.model!r} names no model. Write it as {provider}:NAME.")
    server = _server(provider, entry.base_url)
    server = Provider(_checked(server.base_url), entry.key or server.key, entry.api or server.api)
    if not server.key.isidentifier() and server.key:
        raise UsageError(
            f'"key" in the entry {name} must name a variable, such as MY_API_KEY, not hold a key.'
        )
    return Endpoint(name, provider, model, server, entry)


def _server(provider: str, base_url: str | None) -> Provider:
    """A provider's key goes to that provider's own address, and to no other."""
    own = PROVIDERS.get(provider, Provider(""))
    moved = os.environ.get(ADDRESS_VARIABLES.get(provider, ""), "").strip().rstrip("/")
    if moved and provider == "ollama":
        own = replace(own, base_url=_ollama_url(moved))
    elif moved and provider == "anthropic":  # Its SDKs take the address without the version.
        own = replace(own, base_url=f"{moved.removesuffix('/v1')}/v1")
    elif moved and moved != own.base_url:
        own = Provider(moved, own.key)
    base_url = (base_url or own.base_url).rstrip("/")
    if provider == "anthropic" and not urlsplit(_checked(base_url)).path:
        base_url += "/v1"
    if base_url == own.base_url:
        return own
    claude = provider == "anthropic" or base_url == PROVIDERS["anthropic"].base_url
    return Provider(base_url, api="messages" if claude else "chat")


def _ollama_url(given: str) -> str:
    """As Ollama reads OLLAMA_HOST: the scheme, the host and the port may each be left out."""
    scheme, _, rest = given.strip("\"' ").rpartition("://")
    address, slash, path = rest.partition("/")
    if address.count(":") > 1 and "[" not in address:
        address = f"[{address}]"
    host, port = address.rsplit(":", 1) if ":" in address.rpartition("]")[2] else (address, "")
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(host, host)
    port = port or ("" if scheme else "11434")
    return f"{scheme or 'http'}://{host}{port and ':'}{port}{slash}{path}".removesuffix("/v1") + "/v1"


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if "@" in url or "?" in url:
        raise UsageError('A base URL holds no password or query. Name a variable as "key" in an entry.')
    if not valid:
        raise UsageError(f"{url!r} is not a base URL. Write it like http://127.0.0.1:8080/v1.")
    return url
