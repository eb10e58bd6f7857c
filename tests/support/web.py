"""Web servers on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

from notebound import Agent, ScriptedModel, call
from notebound.gate.network import NetworkGate
from notebound.session.events import Blocked, ToolError, ToolOk
from notebound.session.journal import JournalReader


@dataclass
class Reply:
    """A body that is neither text nor bytes is a series of chunks."""

    body: object = ""
    type: str = "text/plain; charset=utf-8"
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    path: str
    query: dict
    headers: Message
    body: bytes = b""


def html(body, title="A page"):
    return Reply(f"<!doctype html><title>{title}</title><body>{body}</body>", "text/html; charset=utf-8")


def as_json(value, status=200, **headers):
    return Reply(json.dumps(value), "application/json", status, headers)


def redirect(location):
    return Reply(status=302, headers={"Location": location})


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a text, a `Reply`, or a function of the request that gives one."""

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = pages
        self.requests = []
        self.connections = 0
        self.closing = threading.Event()
        self.port = self.server_address[1]
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def stall(self, request):
        self.closing.wait()
        return "Too late."

    def verify_request(self, *_):
        self.connections += 1
        return True


@contextmanager
def serving(pages=None, tls=None):
    with Site(pages or {}) as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self, sent=b""):
        path, _, query = self.path.partition("?")
        self.server.requests.append(request := Received(path, dict(parse_qsl(query)), self.headers, sent))
        reply = self.server.pages.get(path, Reply("No such page.", status=404))
        reply = reply(request) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in {"Content-Type": reply.type, **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command == "HEAD":
                return
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_HEAD = do_GET

    def do_POST(self):
        self.do_GET(self.rfile.read(int(self.headers["Content-Length"])))

    def log_message(self, *_):
        pass


class PretendPublic(NetworkGate):
    """No list of hosts, and every name leads to loopback as though that were a public address."""

    def __init__(self):
        super().__init__()
        self.looked_up = []

    def addresses(self, host, port):
        self.looked_up.append(host)
        return ["127.0.0.1"]


def searxng(*urls):
    """A `/search` page that lists these URLs."""
    results = [{"url": url, "title": f"Result {n}", "content": "A snippet."} for n, url in enumerate(urls, 1)]
    return as_json({"query": "", "results": results, "unresponsive_engines": []})


def results_of(answer):
    events = (record.data for record in JournalReader(Path(answer.session) / "journal.jsonl"))
    return [event for event in events if isinstance(event, ToolOk | ToolError | Blocked)]


def play(*steps, question="Look it up.", **options):
    """The results of these steps, made by an agent that then declines to answer."""
    model = ScriptedModel([*steps, call("write_summary", text="Done.", found=False)])
    answer = Agent(model=model, **options).run(question, fresh=True)
    assert answer.status == "not_found" or answer.text.startswith("Every search failed"), answer.text
    return results_of(answer)[:-1]
