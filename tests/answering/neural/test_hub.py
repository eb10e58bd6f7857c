"""Fetching the small models from a Hub on loopback: behind a company's network, and when it fails."""

import hashlib
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from support.network import private_authority, proxy
from support.web import Reply, serving

from notebound.answering.neural.catalogue import ROLES, missing
from notebound.base.config.settings import Settings

pytestmark = pytest.mark.slow
HEADERS = {"X-Repo-Commit": "0" * 40, "ETag": '"1"', "Content-Length": "2"}
MISSING = Reply(status=404, headers={"X-Error-Code": "EntryNotFound"})
FILES = {"config.json": None, "tokenizer.json": None, "onnx/model.onnx": None, "model.safetensors": MISSING}
FILES["1_Pooling/config.json"] = MISSING
WEIGHTS = "/acme/tiny/resolve/main/onnx/model.onnx"
LACKS = "Questions are matched by their words alone."


def pages():
    return {
        f"/acme/tiny/resolve/main/{name}": page or Reply("{}", headers=HEADERS)
        for name, page in FILES.items()
    }


@pytest.fixture(autouse=True)
def _a_new_user_of_tiny_models(home):
    Settings().set("small_models", dict.fromkeys(ROLES, "acme/tiny"))
    for mark in (home / "models").iterdir():
        mark.unlink()


@pytest.fixture
def hub(tmp_path):
    """The proxy, the authority's file, and a function that runs `setup`."""
    authority, tls = private_authority(tmp_path, "hub.test", "127.0.0.1")
    with serving(pages(), tls) as site, proxy(site.port) as way:

        def setup(host, **variables):
            own = {"HF_HOME": str(tmp_path / "hf"), "NOTEBOUND_MODELS": str(tmp_path / "models")}
            network = {"HF_ENDPOINT": f"https://{host}:{site.port}", "HTTPS_PROXY": f"http://{way.address}"}
            command = [sys.executable, "-m", "notebound", "setup"]
            return subprocess.run(
                command, env=os.environ | own | network | variables, capture_output=True, text=True
            )

        yield way, authority, setup


@pytest.mark.parametrize(
    ("host", "trust", "asked"),
    [("hub.test", "SSL_CERT_FILE", {"hub.test"}), ("127.0.0.1", "REQUESTS_CA_BUNDLE", set())],
)
def test_models_come_through_the_proxy_unless_the_hub_is_on_loopback(hub, tmp_path, host, trust, asked):
    way, authority, setup = hub

    done = setup(host, **{trust: authority})

    assert done.returncode == 0, done.stderr
    assert set(way.asked) == asked
    assert list(tmp_path.glob("models/tiny-*/model.onnx"))


def test_an_authority_that_is_not_trusted_is_named(hub):
    done = hub[2]("hub.test")

    assert done.returncode == 1
    assert "name its PEM file in SSL_CERT_FILE" in done.stderr


@pytest.fixture
def first_command(checkout, tmp_path):
    """Starts the README's first command, with the `notebound` program not on the PATH."""

    def start(address):
        network = {"HF_ENDPOINT": address, "HF_HUB_ETAG_TIMEOUT": "2", "HF_HUB_DOWNLOAD_TIMEOUT": "60"}
        return subprocess.Popen(
            [sys.executable, "research_agent.py", "How much honey did the beehives give?"],
            cwd=checkout,
            env=os.environ | network | {"HF_HOME": str(tmp_path / "hf"), "PATH": os.defpath},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def warnings_beside_the_answer(process):
    answer, warnings = process.communicate()
    assert (process.returncode, answer.partition("\n")[0]) == (0, "41 kilograms"), warnings
    assert warnings.count(LACKS) == 1
    return warnings


@contextmanager
def broken_hub(how):
    if how == "closed":
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            yield f"http://127.0.0.1:{unheard.getsockname()[1]}"
        return
    with serving() as site:
        site.pages.update(dict.fromkeys(pages(), site.stall if how == "silent" else Reply(status=how)))
        yield site.url
        assert len(site.requests) == 1


@pytest.mark.parametrize("how", ["closed", "silent", 429, 503])
def test_a_hub_out_of_reach_is_tried_once_and_the_first_command_answers(first_command, how):
    with broken_hub(how) as address:
        warnings = warnings_beside_the_answer(first_command(address))

    assert f"cannot be fetched from {address}" in warnings
    assert "Retrying" not in warnings


@pytest.mark.parametrize("status", [403, 404])
def test_a_refusal_is_told_by_its_status_with_a_command_that_can_be_run(first_command, status):
    with serving(dict.fromkeys(pages(), Reply(status=status))) as site:
        warnings = warnings_beside_the_answer(first_command(site.url))

    assert f"it answered with status {status}." in warnings
    assert f"Then run `{warnings.partition(', run: ')[2].splitlines()[0]}`" in warnings


def test_after_a_download_cut_short_each_run_names_a_command_that_completes_it(first_command, tmp_path):
    with serving(pages() | {WEIGHTS: Reply("", headers=HEADERS)}) as site:
        assert "could not be fetched" in warnings_beside_the_answer(first_command(site.url))
        requests = len(site.requests)
        warnings = warnings_beside_the_answer(first_command(site.url))
        assert len(site.requests) == requests

        site.pages.update(pages())
        command = shlex.split(warnings.partition(", run: ")[2].partition("\n")[0])
        network = {"HF_ENDPOINT": site.url, "HF_HOME": str(tmp_path / "hf"), "PATH": os.defpath}
        subprocess.run(command, env=os.environ | network, check=True)

    assert not missing(ROLES)


def test_after_ctrl_c_in_a_download_the_same_command_fetches_again(first_command):
    with serving(pages()) as site:
        site.pages[WEIGHTS] = lambda _: Reply((site.stall(each).encode() for each in [None]), headers=HEADERS)
        interrupted = first_command(site.url)
        while site.paths.count(WEIGHTS) < 2:
            assert interrupted.poll() is None, interrupted.communicate()
            time.sleep(0.02)
        interrupted.send_signal(signal.SIGINT)
        assert "Run the same command again" in interrupted.communicate()[1]

        site.pages.update(pages())
        first_command(site.url).communicate()

    assert not missing(ROLES)


def test_a_hub_that_has_answered_is_tried_again(first_command):
    replies = [Reply(status=503), Reply(status=503)]
    with serving(pages()) as site:
        site.pages[WEIGHTS] = lambda _: replies.pop() if replies else pages()[WEIGHTS]
        first_command(site.url).communicate()

    assert not missing(ROLES)


def test_the_hub_is_asked_for_the_files_and_nothing_else(first_command):
    with serving(pages()) as site:
        first_command(site.url).communicate()

    assert set(site.paths) == set(pages())


@pytest.mark.parametrize(
    ("pinned", "main", "status"), [("{}", "[]", 0), (403, "{}", 0), (404, "{}", 0), (404, "[]", 1)]
)
def test_the_pinned_revision_is_asked_for_first_and_the_hash_decides(tmp_path, pinned, main, status):
    files = dict.fromkeys(["config.json", "tokenizer.json", "model.onnx"], hashlib.sha256(b"{}").hexdigest())
    replies = {
        "0" * 40: Reply(pinned, headers=HEADERS) if pinned == "{}" else Reply(status=pinned),
        "main": Reply(main, headers=HEADERS),
    }
    served = {f"/acme/tiny/resolve/{at}/{name}": reply for at, reply in replies.items() for name in files}
    code = (
        "from notebound.answering.neural.prepare import Local, prepare\n"
        f"prepare(Local('acme/tiny', revision='0' * 40, files={files}))"
    )
    with serving(served) as site:
        network = {"HF_ENDPOINT": site.url, "HF_HOME": str(tmp_path / "hf")}
        done = subprocess.run([sys.executable, "-c", code], env=os.environ | network, capture_output=True)

    assert done.returncode == status, done.stderr
    assert (b"not the file that this release expects" in done.stderr) == bool(status)
