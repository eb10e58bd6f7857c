from contextlib import ExitStack

import pytest
from support.server import Server

from notebound import research
from notebound.base.config.settings import Settings


@pytest.fixture
def serve():
    """Starts a server, and makes it the model "test". `entry` holds more of that model's settings."""
    with ExitStack() as stack:

        def start(script=(), entry=None, **options):
            server = stack.enter_context(Server(script, **options))
            Settings().set("models", {"test": {"model": "m", "base_url": server.url, **(entry or {})}})
            return server

        yield start


@pytest.fixture
def ask(docs, out):
    """Asks the model "test" about the harbour. Asking again resumes."""
    return lambda model="test", **options: research(
        "What is known of the harbour?", docs, out, model, **options
    )
