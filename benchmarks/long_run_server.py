"""The scripted server of the long-run benchmark, and the bill that it keeps."""

import bisect
import json
import os
import random
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WORDS = """the a of and to in that was for with on by from after before harbour council report engineer
winter budget survey river bridge station contract village measured approved repaired delayed expected
recorded northern annual careful public several early supply cost traffic committee water season""".split()  # noqa: SIM905
LEAST_CACHED = 1024


@dataclass
class Document:
    name: str
    text: str

    @property
    def note(self):
        """160 characters: half of them a claim, and half a quote."""
        claim = f"Finding {self.name[:-4]}: {self.text[3000:3100]}"[:80]
        return {"text": claim, "source": self.name, "quote": self.text[: self.text.rindex(" ", 0, 81)]}


def document(number):
    choose = random.Random(number)
    sentences = (" ".join(choose.choices(WORDS, k=choose.randint(9, 22))).capitalize() for _ in range(130))
    return Document(f"doc{number:05}.txt", ". ".join(sentences)[:5999] + ".")


def write_documents(folder, count):
    folder.mkdir()
    documents = list(map(document, range(count)))
    for each in documents:
        (folder / each.name).write_text(each.text)
    return documents


def serialised(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


class Script:
    """A token is four characters. The longest prefix shared with any earlier request costs a tenth."""

    def __init__(self, documents, *, recalls):
        self.unseen = {document.name for document in documents}
        self.sought = documents[:: 1 if len(documents) <= 200 else 200] if recalls else []
        self.unrecalled = {document.name for document in self.sought}
        self.billed = self.floor = 0
        self.sizes = []
        self._earlier = []
        self._billing = True
        self._turns = self._play(documents)
        next(self._turns)

    def reply(self, body):
        text = serialised([body.get("tools", []), body["messages"]])
        self.sizes.append(len(text) / 4)
        if self._billing:
            self._bill(text)
        if not body.get("tools"):
            return {"content": " ".join(WORDS * 5)[:1200]}
        self.floor = self.floor or len(text) / 4
        return self._turns.send(body["messages"])

    def _bill(self, text):
        at = bisect.bisect(self._earlier, text)
        neighbours = self._earlier[max(at - 1, 0) : at + 1]
        shared = max((len(os.path.commonprefix([text, other])) for other in neighbours), default=0) / 4  # noqa: RUF071
        self._earlier.insert(at, text)
        self.billed += len(text) / 4 - (0.9 * shared if shared >= LEAST_CACHED else 0)

    def _play(self, documents):
        yield
        for document in documents:
            if document.text in (yield from self._call("read_file", {"path": document.name})):
                self.unseen.remove(document.name)
            yield from self._call("add_note", document.note)
        self._billing = False  # The request that would get the answer has been billed.
        for document in self.sought:
            found = yield from self._call("recall", {"query": f"Finding {document.name[:-4]}"})
            if document.note["quote"] in found.partition("\n")[0] and found.startswith("[n"):
                self.unrecalled.remove(document.name)
        while True:  # A check may send the answer back.
            yield {"content": f"{documents[0].note['quote']} [n1]."}

    def _call(self, name, arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"c{len(self.sizes):08}", "type": "function", "function": function}
        messages = yield {"content": "", "tool_calls": [call]}
        at = max(at for at, message in enumerate(messages) if message["role"] == "tool")
        self.floor += len(serialised(messages[at - 1 : at + 1])) / 4 if self._billing else 0
        return messages[at]["content"]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        script = self.server.script
        message = {"role": "assistant", **script.reply(body)}
        tokens = int(script.sizes[-1])
        finish = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "delta" if body.get("stream") else "message": message, "finish_reason": finish}
        usage = {"prompt_tokens": tokens, "completion_tokens": 50, "total_tokens": tokens + 50}
        reply = json.dumps(
            {"id": f"r{len(script.sizes)}", "model": "script", "choices": [choice], "usage": usage}
        )
        content = (f"data: {reply}\n\ndata: [DONE]\n\n" if body.get("stream") else reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if body.get("stream") else "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(script):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script = script
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
