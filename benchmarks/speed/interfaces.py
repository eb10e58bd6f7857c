"""The ways in. Each has a method for every feature that it offers, which fails unless the work was done."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import long_run
from cases import Cost, Failed
from features import COLUMN, QUESTIONS, WORDS
from long_run_server import Script, document, serving
from support.terminal import PROGRAM, Terminal

POLL = 0.15
"""Seconds, as the app's page waits."""


def require(expected, result):
    if expected not in (text := str(result)):
        raise Failed(f"No {expected!r} in {text}")


class Command:
    def __init__(self, case):
        self.case = case

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def cost(self, feature, turns):
        costs = [getattr(self, feature)(turn) for turn in range(1, turns + 1)]
        return Cost(sum(each.seconds for each in costs) / turns, max(each.megabytes for each in costs))

    def _run(self, *words, **options):
        return self.case.notebound(*words, *self.case.flags, **options)

    def ask(self, turn):
        return self._run("run", QUESTIONS[turn][0], "-p", expect=f"{QUESTIONS[turn][1]}.rst")

    first = cold = words = ask

    def index(self, _):
        return self._run("index")

    def pdf(self, _):
        return self._run("index", "--no-ocr")

    def grid(self, _):
        return self._run("grid", "questions.txt", "--output", "grid.xlsx")

    def factcheck(self, _):
        return self._run("factcheck", "draft.txt", "--json", expect='"verdict"')

    def search(self, _):
        return self._run("search", WORDS, expect="random.rst")

    def read(self, _):
        return self.case.notebound("read", self.case.folder / "old.txt", expect="Mersenne")

    def compare(self, _):
        return self.case.notebound("compare", "documents/old.txt", "documents/new.txt", expect="may be")

    def report(self, _):
        return self.case.notebound("report", self.case.session, "--output", "report.docx")

    def history(self, _):
        return self.case.notebound("sessions", expect="What was measured")

    def keep(self, _):
        return self.case.notebound("notebook", "--add", "Ask again.", "--folder", self.case.folder)

    def memory(self, _):
        """The second turn is timed, since the first reads every journal once."""
        for _ in range(2):
            with serving(Script([document(0)], recalls=False)) as url:
                asked = ["run", "What was measured at the harbour bridge?", "--model", "openai:script"]
                cost = self._run(*asked, OPENAI_BASE_URL=url, NO_PROXY="127.0.0.1")
        return cost


class Running:
    """A process that stays open."""

    def __init__(self, case, *command):
        self.case = case
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        environment = os.environ | case.variables
        self.process = subprocess.Popen(command, env=environment, cwd=case.place, text=True, **pipes)
        self.pid = self.process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.terminate()

    def cost(self, feature, turns):
        self.ask(0, check=False)
        before = self._cpu()
        for turn in range(1, turns + 1):
            getattr(self, feature)(turn)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]
        return Cost((self._cpu() - before) / turns, int(peak) / 1024)

    def ask(self, turn, check=True):
        question, document = QUESTIONS[turn]
        require(f"{document}.rst" if check else "", self._answer(question))

    def _cpu(self):
        """The process's own clock, which counts nanoseconds, and the ticks of the workers that have ended."""
        workers = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[13:15]
        return time.clock_gettime(~self.pid << 3 | 2) + sum(map(int, workers)) / os.sysconf("SC_CLK_TCK")

    def _exchange(self, line):
        print(line, file=self.process.stdin, flush=True)
        return self._line()

    def _line(self):
        if not (line := self.process.stdout.readline()):
            raise Failed("The process ended.")
        return line


class Chat(Running):
    def __init__(self, case):
        self.case, self._answers = case, 0
        self._terminal = Terminal("chat", *case.flags, cwd=case.place, rows=600, **case.variables)
        self.pid = self._terminal.child.pid

    def __exit__(self, *_):
        self._terminal.__exit__()

    def _say(self, line, then, times=1):
        self._terminal.prompted("> ")
        self._terminal.type(line)
        self._terminal.expect(then, times)
        return self._terminal.text.rpartition(line)[2]

    def _answer(self, question):
        self._answers += 1
        return self._say(question, "no cost", self._answers)

    words = Running.ask

    def keep(self, _):
        self._say("/keep Ask again.", "Kept in")


class Python(Running):
    _SERVE = "import sys, notebound\nfor line in sys.stdin: print(ascii(eval(line)), flush=True)"

    def __init__(self, case):
        super().__init__(case, sys.executable, "-c", self._SERVE)
        self._where = f"{str(case.folder)!r}, meaning={case.meaning!r}"

    def cost(self, feature, turns):
        return self.step() if feature == "step" else super().cost(feature, turns)

    def step(self):
        """In a process of its own, which times itself from the model's first reply on."""
        return step("notebound", sys.executable, self.case)

    def _answer(self, question):
        return self._exchange(f"notebound.research({question!r}, {self._where}).text")

    words = Running.ask

    def grid(self, _):
        require("'answered'", self._exchange(f"notebound.grid([{COLUMN!r}], {self._where}).cells"))

    def factcheck(self, _):
        require("verdict", self._exchange(f"list(notebound.fact_check('draft.txt', {self._where}))"))

    def compare(self, _):
        require("may be", self._exchange("notebound.compare('documents/old.txt', 'documents/new.txt')"))

    def keep(self, _):
        self._exchange(f"notebound.Notebook({str(self.case.folder)!r}).add('Ask again.')")


def step(agent, python, case):
    _, own = long_run.measure(agent, python, 20 * case.scale, case.checkout.variables)
    return Cost(own["cpu_ms"] / 1000, own["memory_mb"])


class App(Running):
    def __init__(self, case):
        super().__init__(case, *PROGRAM, "app", "--no-browser", *case.flags)
        origin, token = self._line().strip().split("/?token=")
        self._http = httpx2.Client(base_url=f"{origin}/{token}/api/", timeout=600, trust_env=False)

    def _request(self, method, name, **given):
        if not (reply := self._http.request(method, name, **given)).is_success:
            raise Failed(reply.text)
        return reply

    def _call(self, name, /, **values):
        return self._request("POST", name, json=values).json()

    def _when_done(self, name, /, **values):
        while re.search(r'"(busy|reading)": true', json.dumps(news := self._call(name, **values))):
            time.sleep(POLL)
        return news

    def _answer(self, question):
        self._when_done("status")
        return self._when_done("talk/watch", session=self._call("talk/ask", text=question))

    words = Running.ask

    def grid(self, _):
        require("random.rst", self._when_done("grid/watch", grid=self._call("grid/start", questions=COLUMN)))

    def factcheck(self, _):
        draft = (self.case.place / "draft.txt").read_bytes()
        check = self._request("POST", "draft", params={"name": "draft.txt"}, content=draft).json()
        require("verdict", self._when_done("check/watch", check=check))

    def search(self, _):
        require("random.rst", self._call("documents/search", words=WORDS))

    def read(self, _):
        require("Mersenne", self._call("source/show", sought={"source": "old.txt"}))

    def compare(self, _):
        require("may be", self._call("source/compare", old="old.txt", new="new.txt"))

    def report(self, _):
        self._request("GET", "answer", params={"session": self.case.session, "ending": ".docx"})

    def history(self, _):
        require("place 199", self._call("sessions/list", words="place 199"))

    def keep(self, _):
        self._call("notebook/add", text="Ask again.")


class Mcp(Running):
    def __init__(self, case):
        super().__init__(case, *PROGRAM, "mcp", *case.flags)
        client = {"name": "benchmark", "version": "1"}
        self._send("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=self.process.stdin)

    def _send(self, method, **params):
        request = {"jsonrpc": "2.0", "id": time.monotonic_ns(), "method": method, "params": params}
        reply = json.loads(self._exchange(json.dumps(request)))
        if "result" not in reply or reply["result"].get("isError"):
            raise Failed(str(reply))
        return reply["result"]

    def _call(self, name, **arguments):
        return self._send("tools/call", name=name, arguments=arguments)

    def _answer(self, question):
        return self._call("research", question=question)

    words = Running.ask

    def factcheck(self, _):
        require("verdict", self._call("fact_check", draft=(self.case.place / "draft.txt").read_text()))

    def search(self, _):
        require("random.rst", self._call("search", query=WORDS))

    def read(self, _):
        require("old.txt", self._call("read_file", path="old.txt"))

    def keep(self, _):
        self._call("keep", text="Ask again.")


INTERFACES = {"command": Command, "chat": Chat, "python": Python, "app": App, "mcp": Mcp}
