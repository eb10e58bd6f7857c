"""Signing in at a real authorisation server."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

import httpx2
import pytest
from support.calls import Run
from support.node import node_modules
from support.sandboxes import commit_all, probe, use_bubblewrap, wasi_printing, write_tool, write_wasi_tool

from notebound import ContainerGitToolReference, ContainerToolRequest, UsageError, WasmToolRequest, call
from notebound.base.config.settings import Secrets, Settings

pytestmark = pytest.mark.slow
AUTH = {"auth_provider": "tracker", "scopes": ["openid", "read"]}


@pytest.fixture(scope="module")
def issuer():
    command = ["node", Path(__file__).parents[2] / "support/authorisation.mjs", node_modules()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield next(line.split()[1] for line in server.stdout if line.startswith("issuer "))
        server.kill()


def inspected(issuer, token):
    return httpx2.post(
        f"{issuer}/token/introspection", data={"token": token}, auth=("checker", "checker")
    ).json()


def login(*words, browser=True, agree=True):
    """Runs the command, and fills in the server's forms as a user would. Gives its status and last words."""
    environment = os.environ | {"BROWSER": "true" if browser else "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    command = [sys.executable, "-m", "notebound", "login", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as running:
        try:
            for line in running.stderr:
                if found := re.match(r"(?:Sign in at|On any device, open) (\S+)(?: and enter (\S+))?", line):
                    assert bool(found[2]) != browser
                    fill_in(found[1], found[2], agree)
            return running.wait(), line
        finally:
            running.kill()


def fill_in(url, code, agree):
    with httpx2.Client(follow_redirects=True) as browser:
        page = browser.get(url).raise_for_status()
        if not agree:
            page = browser.get(f"{page.url}/abort")
        while form := re.search(r'<form[^>]*action="([^"]+)"', page.text):
            hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
            typed = {"login": "ada", "password": "any", "user_code": code}
            page = browser.post(form[1], data=typed | hidden).raise_for_status()


def stored():
    (grant,) = Secrets().store.all().values()
    return grant


@pytest.mark.parametrize("browser", [True, False])
def test_a_run_stops_for_a_sign_in_and_resumes_with_a_token_for_that_tool_alone(issuer, tmp_path, browser):
    use_bubblewrap()
    Settings().set("auth", {"tracker": {"issuer": issuer}})
    tool, other = (write_tool(tmp_path / name, auth=AUTH) for name in ("tool", "other"))
    run = Run(probe("environment"), tools=[tool])
    assert run.answer.status == "stopped" and f"notebound login {tool}" in run.answer.text

    assert login(tool, browser=browser)[0] == 0
    first = stored()["access_token"]
    assert run.agent.run().status == "answered"

    grant = stored()
    assert json.loads(run.texts[0])["TRACKER_TOKEN"] == "[secret]"
    assert grant["access_token"] != first and "read" in inspected(issuer, grant["access_token"])["scope"]
    assert grant["access_token"] not in run.recorded and grant["refresh_token"] not in run.recorded
    assert Run(probe("environment"), tools=[other]).answer.status == "stopped"
    write_tool(tool, auth=AUTH | {"scopes": ["openid", "write"]})
    assert Run(probe("environment"), tools=[tool]).answer.status == "stopped"

    assert login(tool, "--out") == (0, "Signed out.\n")
    assert not inspected(issuer, grant["refresh_token"])["active"] and not Secrets().store.all()


def test_a_refusal_or_a_missing_server_is_explained_and_stores_nothing(issuer, tmp_path):
    use_bubblewrap()
    tool = write_tool(tmp_path / "tool", auth=AUTH)
    assert "notebound set auth.tracker" in login(tool)[1]

    Settings().set("auth", {"tracker": {"issuer": issuer}})
    status, said = login(tool, agree=False)
    assert status == 1 and "access_denied" in said and not Secrets().store.all()


@pytest.fixture
def wiki(issuer):
    """An MCP server that asks the authorisation server about each token."""
    import uvicorn
    from mcp.server.auth.provider import AccessToken
    from mcp.server.auth.settings import AuthSettings
    from mcp.server.mcpserver import MCPServer

    listening = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"

    class Verifier:
        async def verify_token(self, token):
            if (known := inspected(issuer, token)).get("aud") == url:
                return AccessToken(token=token, client_id="any", scopes=known["scope"].split(), resource=url)
            return None

    settings = AuthSettings(
        issuer_url=issuer, resource_server_url=url, required_scopes=["read"], validate_token_resource=True
    )
    app = MCPServer("wiki", token_verifier=Verifier(), auth=settings)
    app.add_tool(lambda: "The quay is shut.", name="news", description="The news.")
    server = uvicorn.Server(uvicorn.Config(app.streamable_http_app(), log_level="error"))
    thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
    thread.start()
    Settings().set("mcpServers", {"wiki": {"url": url}})
    yield url
    server.should_exit = True
    thread.join(10)


def test_an_mcp_server_is_signed_in_by_discovery_and_asks_again_once_revoked(issuer, wiki):
    run = Run(call("wiki_news"), tools=["wiki"])
    assert run.answer.status == "stopped" and f"notebound login {wiki}" in run.answer.text

    assert login(wiki)[0] == 0
    assert run.agent.run().status == "answered"
    assert run.texts[0].startswith("The quay is shut.")

    grant = stored()
    revocation = {"token": grant["refresh_token"], "client_id": grant["service"]["client_id"]}
    httpx2.post(f"{issuer}/token/revocation", data=revocation).raise_for_status()
    assert "needs a sign-in" in Run(call("wiki_news"), tools=["wiki"]).answer.text


def test_a_tool_is_asked_for_with_a_request_object(tmp_path):
    use_bubblewrap()
    write_tool(tmp_path / "tools/plain")
    write_wasi_tool(tmp_path / "tools/wasm", wasi_printing("from wasm"))
    commit_all(tmp_path / "tools")
    git = ContainerGitToolReference(repository_url=f"file://{tmp_path}/tools", git_ref="HEAD")

    for request, text in [
        (ContainerToolRequest(git, "plain"), "hi"),
        (WasmToolRequest(git, "wasm"), "from wasm"),
    ]:
        assert Run(probe("echo", "hi"), tools=[request], ask=lambda _: True).texts == [text]
    with pytest.raises(UsageError, match="not WebAssembly"):
        Run(tools=[WasmToolRequest(git, "plain")])
