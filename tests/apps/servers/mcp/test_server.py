import asyncio
import os
import sys

import pytest
from support.reports import notebound
from support.sessions import FACTS, events, note_lines
from support.terminal import piped

mcp = pytest.importorskip("mcp")
NOTEBOOK = ("read_notebook", "keep")


def connected(*words, **options):
    arguments = ["-m", "notebound", "mcp", *map(str, words)]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    return mcp.Client(server, **options)


async def text(client, name, failed=False, **arguments):
    result = await client.call_tool(name, arguments)
    assert result.is_error is failed, result.content[0].text
    return result.content[0].text


@pytest.mark.slow
def test_the_official_client_searches_notes_recalls_and_researches(docs, out):
    (docs.parent / "private.txt").write_text("Not among the documents.")
    (docs / ".env").write_text("KEY=1")
    steps = []

    async def progress(step, total, message):
        steps.append(message)

    async def session():
        async with connected("--folder", docs, "--output", out) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == {
                "search",
                "read_file",
                "list_files",
                "add_note",
                "recall",
                "research",
                "fact_check",
                *NOTEBOOK,
            }
            assert FACTS[0] in await text(client, "search", query="How much does the crane lift?")
            assert FACTS[0] in await text(client, "read_file", path="file_1.txt")
            noted = {"text": "Capacity", "source": "file_1.txt"}
            assert await text(client, "add_note", **noted, quote=FACTS[0]) == "Noted as [n1]."
            assert FACTS[0] in await text(client, "add_note", True, **noted, quote=FACTS[0].replace("6", "7"))
            assert "[n1] file_1.txt: Capacity" in await text(client, "recall", query="capacity")

            assert (await text(client, "read_file", True, path="../private.txt")).startswith("Blocked")
            assert "KEY" not in await text(client, "read_file", True, path=".env")
            assert "query" in await text(client, "search", True)
            assert "no tool" in await text(client, "write_summary", True, text="Done.")
            assert "empty" in await text(client, "research", True, question=" ")
            assert "1 claim: 1 supported" in await text(client, "fact_check", draft=FACTS[0])
            assert "empty" in await text(client, "fact_check", True, draft=" ")
            asked = {"question": "When do night ferries leave?"}
            result = await client.call_tool("research", asked, progress_callback=progress)

            await text(client, "keep", session=result.structured_content["session"])
            await text(client, "keep", source="file_2.txt", quote=FACTS[1])
            await text(client, "keep", text="Ask the pilots.")
            assert "not in file_2.txt" in await text(
                client, "keep", True, source="file_2.txt", quote=FACTS[0]
            )
            assert "Give one" in await text(client, "keep", True)
            kept = await text(client, "read_notebook")
            assert all(words in kept for words in (FACTS[4], FACTS[1], "(From an assistant) Ask the pilots."))
            assert FACTS[1] in await text(client, "recall", query="pilots board")
            return result

    result = asyncio.run(session())
    answer = result.structured_content
    assert (answer["status"], answer["citations"][0]["quote"]) == ("answered", FACTS[4])
    assert FACTS[4] in result.content[0].text and steps[0] == "search"
    assert len(note_lines(out)) == len(events(out, "blocked")) == 1
    for folder in (out, answer["session"]):
        assert notebound("verify", folder)[1].startswith("holds")


@pytest.mark.slow
def test_notes_last_from_start_to_start_and_an_older_client_is_served(docs, out):
    async def sessions():
        async with connected("--folder", docs, "--output", out) as client:
            await text(client, "add_note", text="Capacity", source="file_1.txt", quote=FACTS[0])
        async with connected("--folder", docs, "--output", out, mode="legacy") as client:
            return await text(client, "recall", query="capacity")

    assert FACTS[0] in asyncio.run(sessions())


@pytest.mark.slow
def test_a_wrong_folder_is_refused_at_the_start(tmp_path):
    ended = piped("mcp", "--folder", tmp_path / "missing")
    assert (ended.returncode, ended.stdout) == (2, "") and "missing" in ended.stderr


@pytest.mark.slow
def test_several_folders_are_served(docs, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "file_1.txt").write_text("Pilots board at the outer buoy.")

    async def session():
        async with connected("--folder", docs, "--folder", tmp_path / "more") as client:
            return await text(client, "list_files")

    assert {"docs/file_1.txt", "more/file_1.txt"} <= set(asyncio.run(session()).split())
