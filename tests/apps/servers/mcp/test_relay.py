import asyncio

import pytest
from support.reports import note
from support.sessions import FACTS, events

from notebound import NoteboundError, call
from notebound.apps.servers.mcp.relay import Relay
from notebound.base.config.options import Options


def relayed(docs, out, work, **options):
    async def run():
        relay = Relay(Options(folder=str(docs)), out, **options)
        try:
            async with asyncio.timeout(20):
                return await work(relay)
        finally:
            await relay.end()

    return asyncio.run(run())


def test_calls_made_at_once_each_get_their_own_result_even_if_one_is_cancelled(docs, out):
    async def work(relay):
        calls = [
            asyncio.ensure_future(relay.call(call("read_file", path=f"file_{n}.txt"))) for n in range(1, 7)
        ]
        await asyncio.sleep(0)
        calls.pop(0).cancel()
        return await asyncio.gather(*calls)

    results = relayed(docs, out, work)
    assert [fact in result.text for fact, result in zip(FACTS[1:], results, strict=True)] == [True] * 5


def test_a_client_may_repeat_itself_and_read_more_than_any_context_holds(docs, out):
    async def work(relay):
        return await asyncio.gather(*(relay.call(call("read_file", path="file_1.txt")) for _ in range(40)))

    assert all(FACTS[0] in result.text for result in relayed(docs, out, work))
    assert events(out, "compacted")


def test_a_huge_argument_does_not_end_the_service(docs, out):
    async def work(relay):
        await relay.call(call("add_note", text="word " * 50_000))
        return await relay.call(call("read_file", path="file_1.txt"))

    assert FACTS[0] in relayed(docs, out, work).text


def test_an_edit_to_the_notes_shows_at_the_very_next_call(docs, out):
    async def work(relay):
        await relay.call(note("file_1.txt", FACTS[0]))
        await asyncio.sleep(0.1)
        (out / "notes.md").write_text("Ask the harbour master.\n")
        return await relay.call(call("recall", query=""))

    assert relayed(docs, out, work).text.endswith("Ask the harbour master.")


def test_after_a_rest_a_note_whose_source_changed_is_stale(docs, out):
    async def work(relay):
        await relay.call(note("file_1.txt", FACTS[0]))
        while not (out / "answer.txt").exists():
            await asyncio.sleep(0.01)
        (docs / "file_1.txt").write_text("The crane was sold.")
        return await relay.call(call("recall", query="n1"))

    assert "stale" in relayed(docs, out, work, idle_seconds=0.01).text


def test_servers_have_a_session_each_unless_they_are_given_the_same(docs, out):
    async def second_server(relay):
        await relay.call(note("file_1.txt", FACTS[0]))
        other = Relay(Options(folder=str(docs)), None)
        assert FACTS[0] not in (await other.call(call("recall", query=""))).text
        await other.end()
        with pytest.raises(NoteboundError, match="Another run"):
            await Relay(Options(folder=str(docs)), relay.agent.session).call(call("recall", query=""))

    relayed(docs, None, second_server)
