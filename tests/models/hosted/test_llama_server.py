"""A real llama-server with a real, tiny model, as `.ci/install-llama` installs them.

The model cannot do research. It tests the protocol: it is asked to copy a call, or held to a schema.
"""

import socket
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from support.sessions import events, results

from notebound import Agent
from notebound.agent.parts import Parts
from notebound.base.config.settings import Settings

pytestmark = pytest.mark.slow
LLAMA = Path(__file__).parents[3] / ".test_cache" / "llama"
WINDOW = 1536
TASK = 'Write <tool_call>\n{"name": "weather", "arguments": {"city": "Paris"}}\n</tool_call>'


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if not (LLAMA / "model.gguf").exists():
        pytest.skip("llama-server and its model are not installed: run .ci/install-llama")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [LLAMA / "env/bin/llama-server", "-m", LLAMA / "model.gguf", "--jinja", "-np", "1", "-t", "1"]
    command += ["--host", "127.0.0.1", "--port", str(port), "-c", str(WINDOW)]
    log = tmp_path_factory.mktemp("llama") / "log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not healthy(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def healthy(port):
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False


def configure(url, **entry):
    extra = {"temperature": 0, "max_tokens": 80}
    Settings().set(
        "models", {"smol": {"model": "llamacpp:smol", "base_url": url, "extra": extra, "retries": 0, **entry}}
    )


def agent(out, report="Sunny.", **options):
    def weather(city: str) -> str:
        """The weather in a city."""
        return report

    return Agent(output=out, model="smol", parts=Parts(menu=[weather]), **options)


def test_a_call_its_result_a_real_overflow_a_fold_and_a_resume(url, out):
    configure(url, window=8000)  # More than the server has.
    report = "It is sunny and the wind is low. " * 50 + TASK

    first = agent(out, report, max_steps=2).run(TASK)
    second = agent(out, report, max_steps=6).run(TASK)  # It botches a call or two, by the processor.

    assert (first.status, second.status, second.usage.steps) == ("stopped", "stopped", 8)
    assert [result["text"] for result in results(out)].count(report) >= 3
    assert events(out, "limit_lowered")[0]["token_limit"] == WINDOW
    assert events(out, "compacted")
    counts = [reply["usage"]["input_tokens"] for reply in events(out, "model_reply")]
    assert counts[1] - counts[0] > 450
    assert second.usage.cached_tokens > 0


def test_the_window_is_asked_and_a_json_schema_stands_in_for_tool_calling(url, out):
    configure(url, tools="json")

    agent(out, max_steps=2).run(TASK)

    assert events(out, "configured")[0]["token_limit"] == WINDOW
    assert [result["text"] for result in results(out)] == ["Sunny."] * 2


def test_the_responses_api_gives_an_answer(url, out):
    configure(url, api="responses", extra={"temperature": 0, "max_output_tokens": 80})

    answer = Agent(output=out, model="smol", parts=Parts(menu=[])).run("What is the capital of France?")

    assert "Paris" in answer.text
