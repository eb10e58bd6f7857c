import json

import pytest
from support.network import proxy
from support.web import as_json, serving

from notebound import NoteboundError
from notebound.answering.neural.catalogue import Remote
from notebound.answering.neural.remote import Server

TEXTS = [str(number) for number in range(70)]


def tei(request):
    """Text Embeddings Inference, for texts that are numbers."""
    body = json.loads(request.body)
    texts = body.get("input") or body.get("texts")
    if not texts or len(texts) > 32:
        return as_json({"error": "batch size > 32" if texts else "missing field `texts`"}, 422)
    items = [{"index": at, "score": int(text), "embedding": [int(text), 1]} for at, text in enumerate(texts)]
    return as_json({"data": items} if "input" in body else items[::-1])


def test_tei_embeds_and_ranks_any_number_of_texts_and_none_goes_to_a_proxy(monkeypatch):
    with serving({"/embeddings": tei, "/rerank": tei}) as site, proxy(site.port) as way:
        monkeypatch.setenv("HTTP_PROXY", f"http://{way.address}")
        server = Server(Remote(site.url, "m"))
        assert [round(x / y) for x, y in server.embed(TEXTS)] == list(range(70))
        assert server.rerank([("q", text) for text in TEXTS]) == list(range(70))
    assert not way.asked


def test_a_refusal_gives_the_servers_reason_without_the_key(monkeypatch):
    monkeypatch.setenv("RANK_TOKEN", "s3cret")
    refusing = serving({"/embeddings": as_json({"error": "s3cret has expired"}, 401)})
    with refusing as site, pytest.raises(NoteboundError, match=r"401.*RANK_TOKEN has expired"):
        Server(Remote(site.url, "m", "RANK_TOKEN")).embed(["text"])
