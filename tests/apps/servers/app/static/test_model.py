import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.app import expect
from support.server import Raw, Server, error
from support.sessions import write_folder

from notebound.base.config.settings import Settings
from notebound.models.scripted import call

pytestmark = pytest.mark.slow
WORKING = ["OK", call("look_up", word="heron"), "A bird."]


def test_a_server_of_ones_own_is_given_by_address_listed_and_tested(user):
    page, listing = user.page, {"/v1/models": {"data": [{"id": "small"}, {"id": "large"}]}}
    with Server(
        [Raw(events=[], then="stall"), error(404, "No such model."), *WORKING], pages=listing
    ) as server:
        user.start("model")
        page.get_by_label("A language model").check()
        page.get_by_label("Address").fill(f"127.0.0.1:{server.port}")
        user.press("List its models")
        user.press("large")
        user.press("Save and test")
        while not server.requests:
            page.wait_for_timeout(50)
        user.press("Cancel")
        user.sees("You cancelled it")
        user.press("Save and test")
        user.sees("Check the model's name, and its address")
        user.press("Save and test")
        user.sees("tool calling, ok")
        assert "--" not in page.locator("main").inner_text()
        user.look("model")

    assert server.requests[-1].body["model"] == "large"
    user.restart(model=Settings().get("model", str, ""))
    expect(page.get_by_label("Address")).to_have_value(server.url)


def test_a_typed_key_is_sent_in_place_of_the_environments_until_it_is_removed(user, serve, monkeypatch, home):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-environment")
    page, server = user.page, serve(WORKING * 2)
    user.start("model", model="openai:test")
    user.sees("The key in the variable OPENAI_API_KEY is used")
    page.get_by_label("Key, if it needs one").fill("sk-typed-into-the-page")
    user.press("Save and test")
    user.sees("tool calling, ok")
    assert server.requests[-1].headers["authorization"] == "Bearer sk-typed-into-the-page"

    user.press("Remove the key")
    user.sees("The key in the variable OPENAI_API_KEY is used")
    user.press("Save and test")
    user.sees("tool calling, ok")
    assert server.requests[-1].headers["authorization"] == "Bearer sk-from-the-environment"
    assert "sk-typed" not in (home / "secrets.json").read_text()


class SlowHub(BaseHTTPRequestHandler):
    """Sends three quarters of each file, and then only keeps the line alive."""

    SIZE = 40_000_000

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
        self.send_header("Content-Length", self.SIZE)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.server.began.release()
        try:
            self.wfile.write(bytes(self.SIZE * 3 // 4))
            while True:
                threading.Event().wait(0.1)
                self.wfile.write(b"\0")
        except OSError:
            self.server.dropped.release()

    def log_message(self, *_):
        pass


def test_the_fetch_of_the_small_models_shows_megabytes_goes_on_after_a_restart_and_is_cancelled(
    user, tmp_path, home, monkeypatch
):
    next((home / "models").glob(".asked*")).unlink()
    folder = write_folder(tmp_path / "docs", {"a.txt": "The gate shuts at six."})
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as hub:
        hub.began, hub.dropped = threading.Semaphore(0), threading.Semaphore(0)
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        user.start(folder=folder, meaning="auto")
        user.sees("Fetch them")
        user.look("offer")
        user.page.get_by_role("button", name="Fetch them").click()
        expect(user.page.locator(".progress", has_text="Fetching")).to_contain_text(
            re.compile(r": [1-9]\d of \d+ MB")
        )
        user.restart(folder=folder, meaning="auto")
        user.sees("Fetching the small models")
        assert hub.began.acquire(timeout=60) and hub.began.acquire(timeout=60)
        user.look("fetching")
        user.press("Cancel")
        assert hub.dropped.acquire(timeout=20) and hub.dropped.acquire(timeout=20)
        assert user.restart(folder=folder, meaning="auto").call("status")["small_models"]["fetched"] is None
        hub.shutdown()
