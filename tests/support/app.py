"""The web app on a loopback port, and a few documents to open in it."""

import threading
import time
from contextlib import contextmanager

import httpx2 as httpx
from support.documents import make_docx, make_pdf, make_xlsx

from notebound.apps.servers.app.server import Server
from notebound.base.config.options import Options

NOTICE = "The tenant may end this lease by giving three months' written notice."
QUESTION = "How much notice must the tenant give to end the lease?"


class App:
    def __init__(self, address):
        self.address = address
        self.origin, token = address.split("/?token=")
        self.api = f"{self.origin}/{token}/api"
        self.http = httpx.Client(timeout=60, trust_env=False)

    def call(self, call, /, **values):
        """The result, or {"error": message}."""
        return self.http.post(f"{self.api}/{call}", json=values).json()

    def get(self, name, **query):
        return self.http.get(f"{self.api}/{name}", params=query)

    def until(self, test, call, /, **values):
        deadline = time.monotonic() + 120
        while not test(result := self.call(call, **values)):
            assert time.monotonic() < deadline, result
            time.sleep(0.02)
        return result

    def read(self):
        return self.until(lambda status: not status["shelf"]["reading"], "status")["shelf"]

    def ended(self, session):
        return self.until(lambda news: not news["busy"], "talk/watch", session=session)

    def ask(self, text, **more):
        session = self.call("talk/ask", text=text, **more)
        return session, self.ended(session)["told"]["turns"][-1]["answer"]

    def drop(self, name, content, **query):
        return self.http.post(f"{self.api}/upload", params={"name": name, **query}, content=content).json()

    def filled(self, grid):
        return self.until(lambda news: not news["summary"]["busy"], "grid/watch", grid=grid)


@contextmanager
def running_app(**options):
    server = Server(Options().updated(**{"meaning": "off", **options}))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    app = App(server.address)

    def stop():
        server.stop()
        thread.join(20)

    app.stop = stop
    try:
        app.read()
        yield app
    finally:
        app.http.close()
        stop()


def expect(locator):
    """Playwright's, which only the slow tests need installed."""
    from playwright import sync_api

    return sync_api.expect(locator)


def premises(folder):
    folder.mkdir(parents=True, exist_ok=True)
    make_pdf(
        folder / "lease.pdf",
        [
            "Lease of Unit 4\n\n1. Rent\nThe rent is 2,400 euros a month, paid in advance.",
            f"2. Repairs\nThe landlord repairs the roof.\n\n3. Ending the lease\n{NOTICE}",
        ],
    )
    fees = [["Service", "Fee"], ["Cleaning", "120 euros"], ["Parking", "45 euros"]]
    make_docx(
        folder / "services.docx", ["# Services", "The caretaker is on site on weekdays.", "# Fees", fees]
    )
    make_xlsx(folder / "meters.xlsx", {"Meters": [["Meter", "Reading"], ["Water", 812], ["Gas", 77]]})
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    return folder
