import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.folders import write_files

from notebound import NoteboundError, research
from notebound.answering.neural.catalogue import Remote
from notebound.answering.neural.remote import Server
from notebound.answering.retrieve.meaning import by_meaning
from notebound.answering.retrieve.vectors import Vectors
from notebound.answering.retrieve.words import Words
from notebound.answering.understand.query import query_of
from notebound.answering.understand.request import understand
from notebound.apps.batch.view import OneDocument
from notebound.base.config.settings import Settings
from notebound.documents.library import Library
from notebound.errors import Outdated

FILES = {"a.txt": "Canines must be leashed.", "b.txt": "The kiosk opens at nine."}


class Handler(BaseHTTPRequestHandler):
    """Its only notion of meaning is whether a text is about dogs. It lists its results last first."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        texts = body.get("input") or body["documents"]
        self.server.seen += texts
        self.server.keys.add(self.headers["Authorization"])
        dogs = [(i, float("Canine" in text or "puppy" in text)) for i, text in enumerate(texts)][::-1]
        replies = {
            "/v1/embeddings": {"data": [{"index": i, "embedding": [dog, 1 - dog]} for i, dog in dogs]},
            "/v1/rerank": {"results": [{"index": i, "relevance_score": dog} for i, dog in dogs]},
        }
        self.send_response(200 if self.path in replies else 404)
        self.end_headers()
        self.wfile.write(json.dumps(replies.get(self.path)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.keys, server.url = [], set(), f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def nearest(folder, server, question="puppy"):
    library = Library(folder)
    words = Words(query_of(library, understand(library, question)), library.document)
    found = by_meaning(
        library, words, words.search(library), library.files(), Server(Remote(server.url, "m")), None
    )
    return [max(found, key=lambda each: each.signals["cosine"]).window.text]


def lacking(library, server):
    return Vectors(library, Server(Remote(server.url, "m"))).lacking(library.files())


def test_a_document_is_embedded_once_and_again_when_it_changes(tmp_path, server):
    folder = write_files(tmp_path / "quay", FILES)
    assert nearest(folder, server) == nearest(folder, server) == [FILES["a.txt"]]
    assert sum("kiosk" in text for text in server.seen) == 1
    (folder / "a.txt").write_text("Canines may swim on the north side.")
    assert nearest(folder, server) == ["Canines may swim on the north side."]
    assert sum("kiosk" in text for text in server.seen) == 1


def test_a_first_question_does_not_wait_for_a_large_folder(tmp_path, server):
    files = {f"{n}.txt": f"Notice {n} of the harbour. " * 1500 for n in range(12)}
    folder = write_files(tmp_path / "quay", files | FILES)
    assert nearest(folder, server, "Must a puppy be leashed?") == [FILES["a.txt"]]
    assert len(lacking(Library(folder), server)) >= 10


def test_a_long_document_is_embedded_where_a_question_leads_and_that_is_kept(tmp_path, server):
    text = "".join(f"Notice {n} of the harbour.\n\n" for n in range(12_000)) + FILES["a.txt"]
    folder = write_files(tmp_path / "quay", {"long.txt": text})
    for _ in range(2):
        assert "Canines" in nearest(folder, server, "Must a puppy be leashed?")[0]
    assert sum("Canines" in text for text in server.seen) == 1


def test_a_grids_cell_erases_no_other_documents_vectors_and_a_deleted_documents_go(tmp_path, server):
    nearest(folder := write_files(tmp_path / "quay", FILES), server)
    library = Library(folder)
    assert (
        lacking(OneDocument(library, "a.txt", library.digests()["a.txt"]), server)
        == lacking(library, server)
        == []
    )
    (folder / "b.txt").unlink()
    nearest(folder, server)
    assert lacking(Library(write_files(folder, FILES)), server) == ["b.txt"]


def test_a_damaged_cache_is_filled_again(tmp_path, server):
    folder = write_files(tmp_path / "quay", FILES)
    nearest(folder, server)
    (cache,) = Library(folder).cache_folder.glob("*.sqlite")
    cache.write_bytes(b"not a database" * 100)
    with pytest.raises(Outdated):
        nearest(folder, server)
    assert nearest(folder, server) == [FILES["a.txt"]]


def test_a_server_gets_only_its_own_key_and_its_probabilities_become_odds(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-server")
    monkeypatch.setenv("RANK_TOKEN", "its-own")
    low, high = Server(Remote(server.url, "m", "RANK_TOKEN")).rerank([("q", "kiosk"), ("q", "Canines")])
    assert (low < -5, high > 5, server.keys) == (True, True, {"Bearer its-own"})


def test_a_server_that_fails_is_named_with_the_next_step(server):
    with pytest.raises(NoteboundError, match=r"404 Not Found.*--meaning off"):
        Server(Remote(f"{server.url}/wrong", "m")).embed(["text"])


@pytest.mark.slow
def test_a_server_in_the_settings_takes_a_local_models_place(tmp_path, server, small_models):
    remote = {"url": server.url, "model": "m"}
    Settings().set("small_models", {"embedder": remote, "reranker": remote})
    answer = research("can my puppy run free?", folder=write_files(tmp_path / "quay", FILES))
    assert "Canines" in answer.text
    assert server.seen.count(FILES["a.txt"]) == 2
