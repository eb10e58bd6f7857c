import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support.calls import Run, approve
from support.network import proxy
from support.web import Reply, serving

from notebound import Agent, ScriptedModel, Traits, UsageError, call
from notebound.base.config.settings import Secrets, Settings

pytest.importorskip("mcp")

DEPOT = str(Path(__file__).parents[2] / "support" / "mcp_server.py")
STDIO = {"command": sys.executable, "args": [DEPOT]}
INSTALLED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "notebound-tests", "mcp-servers")
public = pytest.mark.skipif(not (INSTALLED / "installed").exists(), reason="run .ci/install-mcp-servers")


def servers(**entries):
    return [{"mcpServers": entries}]


@pytest.mark.slow
def test_a_server_from_the_settings_runs_through_the_loop(tmp_path, monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", "belongs-to-another-service")
    Secrets().set("DEPOT_KEY", "depot-5512")
    Settings().set(
        "mcpServers", {"depot": {**STDIO, "env": {"DEPOT_KEY": "${DEPOT_KEY}"}, "autoApprove": []}}
    )
    run = Run(
        call("depot_search", part="winch", most=None),
        call("depot_search", part=["winch"]),
        call("depot_order"),
        call("depot_refuse"),
        call("whoami"),
        tools=["depot"],
        folder=tmp_path,
    )
    found, wrong, order, refused, identity = run.texts
    assert {"search", "depot_search"} <= run.offered.keys()
    assert (found, run.progress) == ("Bin 1 holds the winch.", ["halfway"])
    assert "depot_search(part, most). part: ['winch'] is not of type 'string'" in wrong
    assert order.startswith("Blocked") and run.asked == ["depot_order {}"]
    assert refused.startswith("Error") and "The depot is closed." in refused
    assert "{'DEPOT_KEY': '[secret]', 'OTHER_API_KEY': None}" in identity
    if os.name == "posix":
        with pytest.raises(ProcessLookupError):
            os.kill(int(identity.split()[0]), 0)


@pytest.mark.slow
def test_a_server_that_stalls_or_dies_in_mid_call_costs_only_that_call(tmp_path):
    entry = {**STDIO, "args": [DEPOT], "timeout_seconds": 6}
    (tmp_path / "mcp.json").write_text(json.dumps(servers(depot=entry)[0]), "utf-8-sig")
    calls = [call("depot_stall"), call("depot_die"), call("depot_search", part="winch")]
    run = Run(*calls, tools=[tmp_path / "mcp.json"])
    assert "did not finish in 6 seconds" in run.texts[0]
    assert "the outcome is unknown" in run.texts[1] and "out of shelves" in run.texts[1]
    assert (run.texts[2], run.answer.status) == ("Bin 1 holds the winch.", "answered")


@pytest.fixture
def http_server(request):
    form = getattr(request, "param", "events")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, DEPOT, str(port), form], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any("running on" in line for line in process.stderr)
            yield f"http://127.0.0.1:{port}/{'sse' if form == 'sse' else 'mcp'}"
        finally:
            process.kill()


@pytest.mark.slow
def test_a_server_over_http_gets_its_headers_and_may_die_too(http_server):
    entry = {"type": "http", "url": http_server, "headers": {"Authorization": "Bearer literal-7781"}}
    calls = [call("depot_whoami"), call("depot_order"), call("depot_die")]
    run = Run(*calls, tools=servers(depot=entry), ask=approve)
    assert run.texts[0].endswith("Bearer [secret]") and "literal-7781" not in run.recorded
    assert run.texts[1] == "Ordered."
    assert "the outcome is unknown" in run.texts[2]
    assert run.answer.status == "answered"


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"command": "no-such-program-here"}, "no-such-program-here"),
        (
            {"command": sys.executable, "args": ["-c", "import os; exit('bad ' + os.environ['KEY'])"]},
            "bad [secret]",
        ),
    ],
)
def test_a_server_that_does_not_start_ends_the_run_with_the_reason(entry, words):
    answer = Run(tools=servers(depot={**entry, "env": {"KEY": "depot-5512"}})).answer
    assert answer.status == "error"
    assert "The MCP server depot did not start" in answer.text and words in answer.text


@pytest.mark.slow
def test_the_time_cap_ends_a_server_that_never_answers():
    began = time.monotonic()
    mute = {"command": sys.executable, "args": ["-c", "import time; time.sleep(600)"]}
    assert Run(tools=servers(mute=mute), max_seconds=1).answer.status == "stopped"
    assert time.monotonic() - began < 100, "it waited for the server's own limit"


def test_a_missing_secret_is_named_before_the_server_starts():
    with pytest.raises(UsageError, match="notebound set --secret DEPOT_KEY"):
        Run(tools=servers(depot={"command": "no-such-program-here", "env": {"KEY": "${DEPOT_KEY}"}}))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"depot": STDIO}, "Give MCP servers as"),
        ({"mcpServers": {"depot": {}}}, 'either a "command" or a "url"'),
        ({"mcpServers": {"depot": {"command": "x", "args": "a b"}}}, "args"),
        ({"mcpServers": {"depot": {"disabled": True}}}, "disabled"),
    ],
)
def test_a_wrong_entry_is_refused_at_registration(config, message):
    with pytest.raises(UsageError, match=message):
        Agent(tools=[config])


@public
@pytest.mark.slow
def test_the_public_time_server():
    entry = {"command": str(INSTALLED / "time/bin/python"), "args": ["-m", "mcp_server_time"]}
    run = Run(
        call("time_convert_time", source_timezone="UTC", time="12:00", target_timezone="Asia/Tokyo"),
        call("time_get_current_time", timezone="Atlantis/Deep"),
        call(
            "add_note",
            text="Nine hours ahead",
            source="time_convert_time",
            quote='"time_difference": "+9.0h"',
        ),
        "Nine hours ahead [n1].",
        tools=servers(time=entry),
    )
    assert run.texts[1].startswith("Error") and "Atlantis" in run.texts[1]
    assert run.answer.citations[0].source == "time_convert_time#c1"


@public
@pytest.mark.slow
def test_the_public_server_of_everything():
    entry = {"command": str(INSTALLED / "everything/node_modules/.bin/mcp-server-everything")}
    run = Run(
        [call("all_get-sum", a=2, b=3), call("all_echo", message="Grüße")],
        call("all_get-sum", a=2),
        call("all_get-tiny-image"),
        call("all_trigger-long-running-operation", duration=0.4, steps=2),
        call("all_get-resource-links", count=1),
        call("all_get-resource-reference"),
        call("all_get-structured-content", location="Chicago"),
        tools=servers(all=entry),
    )
    texts = {result.id: result.text for result in run.results}
    assert "5" in texts["c1"] and "Grüße" in texts["c2"]
    assert "'b' is a required property" in texts["c3"]
    assert "[image/png: not text, so it is left out]" in texts["c4"]
    assert "1 of 2" in run.progress
    assert "demo://" in texts["c6"] and "Resource 1" in texts["c7"]
    assert "temperature" in json.loads(texts["c8"])


@pytest.mark.slow
def test_alike_names_structured_content_and_instructions_all_reach_the_model():
    run = Run(call("bins.count"), call("depot_bins_count"), call("depot_stock"), tools=servers(depot=STDIO))
    assert run.texts == ["bins.count", "bins_count", 'One bin.\n{"winches": 14}']
    alike = [name for name, tool in run.offered.items() if tool.description == "Says its name."]
    assert len(alike) == 4 and all(re.fullmatch(r"\w{1,64}", name) for name in alike)
    assert run.model.contexts[-1].instructions.count("Look a part up before you order it.") == 1


def test_a_401_is_named_and_a_local_servers_token_goes_to_no_proxy(monkeypatch):
    with serving({"/mcp": Reply(status=401)}) as site, proxy() as way:
        monkeypatch.setenv("HTTP_PROXY", way.address)
        answer = Run(tools=servers(depot={"url": f"{site.url}/mcp", "headers": {"X-Key": "k-7781"}})).answer
    assert "answered 401 Unauthorized. Give it a valid token" in answer.text
    assert site.requests and not way.asked


@pytest.mark.slow
def test_a_remote_server_is_reached_through_the_proxy(http_server, monkeypatch):
    with proxy(urlsplit(http_server).port) as way:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{way.address}")
        entry = {"url": http_server.replace("127.0.0.1", "depot.test")}
        run = Run(call("depot_search", part="winch"), tools=servers(depot=entry))
    assert (run.texts, set(way.asked)) == (["Bin 1 holds the winch."], {"depot.test"})


@pytest.mark.slow
@pytest.mark.parametrize("http_server", ["sse"], indirect=True)
def test_an_editors_file_works_with_an_sse_entry_and_its_variables(http_server, tmp_path):
    shutil.copy(DEPOT, tmp_path / "depot.py")
    entries = {
        "old": {"type": "sse", "url": http_server},
        "own": {**STDIO, "args": ["${workspaceFolder}${/}depot.py"]},
    }
    (tmp_path / ".cursor").mkdir()
    (tmp_path / ".cursor/mcp.json").write_text(json.dumps({"mcpServers": entries}))
    run = Run(
        call("old_search", part="a"), call("own_search", part="b"), tools=[tmp_path / ".cursor/mcp.json"]
    )
    assert run.texts == ["Bin 1 holds the a.", "Bin 1 holds the b."]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("http_server", "stdio"), [("events", False), ("json", False), ("json", True)], indirect=["http_server"]
)
def test_a_result_over_the_limit_is_refused_and_the_next_call_works(http_server, stdio):
    calls = [call("depot_catalogue", megabytes=33), call("depot_catalogue", megabytes=1)]
    run = Run(*calls, tools=servers(depot=STDIO if stdio else {"url": http_server}))
    assert "over 32 MB, which is the limit" in run.texts[0]
    assert run.texts[1].startswith("A winch.")


@pytest.mark.slow
def test_an_image_reaches_a_model_that_takes_images_and_is_cited_as_one():
    class Seeing(ScriptedModel):
        async def open(self, notify):
            return Traits(images=True)

    model = Seeing([call("depot_photo"), call("add_note", text="Teal.", source="depot_photo"), "Teal [n1]."])

    answer = Agent(model=model, tools=servers(depot=STDIO), token_limit=3000).run("What colour is it?")

    (image,) = model.contexts[1].steps[0].results["c1"].images
    assert 200 < image.tokens < model.contexts[1].estimate - model.contexts[0].estimate
    assert [(c.source, c.quote, c.image) for c in answer.citations] == [("depot_photo#c1", "", True)]
