"""Code mode: what a block of the model's Python can do, and what it cannot."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading

import psutil
import pytest
from support.folders import write_files
from support.sessions import events, results

import notebound
from notebound import Agent, ScriptedModel
from notebound.base.config.settings import Settings
from notebound.tools.adapters.functions import function_tool

pytest.importorskip("pydantic_monty")

SUM = """
total, cited = 0, []
for name in list_files():
    row = read_file(name).splitlines()[1]
    total += int(row.split(" | ")[1])
    cited.append(add_note(row, name, row))
final_answer(f"The total is {total}. " + "".join(cited))
"""
END = 'final_answer("Done.")'


def script(*blocks):
    return ScriptedModel([f"```python\n{block}\n```" for block in blocks])


@pytest.fixture
def session(tmp_path):
    return tmp_path / "session"


@pytest.fixture
def outputs(session):
    """What the blocks give, in a run that goes on to its answer."""

    def run(*blocks, **options):
        ending = 'final_answer("Nothing.", found=False)'
        answer = notebound.research(
            "Go.", output=session, model=script(*blocks, ending), code=True, **options
        )
        assert answer.text.startswith("Nothing.")
        return [result["text"] for result in results(session) if result["tool"] == "run_code"][:-1]

    return run


def test_one_step_sums_a_column_over_twenty_files_and_cites_them(tmp_path, session):
    files = {f"shop_{n:02}.csv": f"shop,sales\nShop {n},{n * 101}\n" for n in range(1, 21)}
    folder = write_files(tmp_path / "documents", files)
    model = script(SUM)
    answer = notebound.research("What are the total sales?", folder, session, model, code=True)
    assert answer.status == "answered" and "[n20] [unverified]" in answer.text
    assert {citation.source: citation.line for citation in answer.citations} == dict.fromkeys(files, 2)
    reads = [result["id"] for result in results(session) if result["tool"] == "read_file"]
    assert len(reads) == 20 and all(read.startswith("c1.") for read in reads)


def test_an_invented_citation_is_sent_back_and_the_variables_are_kept(tmp_path, session):
    folder = write_files(tmp_path / "documents", {"a.txt": "The crane lifts 62 tonnes."})
    first = 'n = add_note("", "a.txt", "The crane lifts 62 tonnes.")\nfinal_answer("62 tonnes. [n9]")'
    model = script(first, 'final_answer("62 tonnes. " + n)')
    answer = notebound.research("What does it lift?", folder, session, model, code=True)
    assert "n9" in events(session, "tool_error")[0]["text"]
    assert [citation.source for citation in answer.citations] == ["a.txt"]


def test_printed_words_are_not_evidence(outputs):
    _, noting = outputs("print('The moon is cheese.')", "add_note('', 'run_code', 'The moon is cheese.')")
    assert "Not noted" in noting


def test_final_answer_ends_the_block_even_inside_a_try(session):
    block = "try:\n  final_answer({'total': 3})\nexcept BaseException:\n  pass\nadd_note('too late')"
    answer = notebound.research("Go.", output=session, model=script(block), code=True)
    assert answer.text == '{"total":3}'
    assert not events(session, "note_added")


def test_code_gets_whole_lists_and_texts_not_pages(tmp_path, outputs):
    long = "".join(f"{n} [More: {n * 7}]\n" for n in range(30_000))
    files = {f"a: {n}.txt": "Some words." for n in range(210)} | {"long.txt": long + "The crane is blue."}
    folder = write_files(tmp_path / "documents", files)
    block = """
text = read_file("long.txt")
print(len(set(list_files())), len(text), text.splitlines()[29_999], repr(read_file("a: 7.txt")))
print(search("blue crane")[0]["source"], search("zebra"))
"""
    [printed] = outputs(block, folder=folder)
    assert printed == f"211 {len(files['long.txt'])} 29999 [More: 209993] 'Some words.'\nlong.txt []\n"


def test_variables_last_between_steps_errors_and_launches(session):
    blocks = ["x = 1\ndef more(): return add_note(f'x is {x}')", "x += 1\nprint('so far')\n1 / 0", "1 +"]
    for block in [*blocks, "more()\nx", END]:
        answer = notebound.research("Go.", output=session, model=script(block), code=True, max_steps=1)
    texts = [result["text"] for result in results(session) if result["tool"] == "run_code"]
    assert "ZeroDivisionError" in texts[1] and "line 3" in texts[1] and "so far" in texts[1]
    assert "SyntaxError" in texts[2] and texts[3] == "2\n"
    assert answer.status == "answered" and len(list((session / ".code").glob("*.variables"))) <= 2


def test_damaged_variables_are_reported_and_the_run_goes_on(session, outputs):
    notebound.research("Go.", output=session, model=script("x = 1"), code=True, max_steps=1)
    (session / ".code" / "1.variables").write_bytes(b"damaged")
    assert outputs("print(2)")[1] == "The variables of earlier blocks could not be loaded, and are gone.\n2\n"


def test_long_output_is_paged(session):
    model = script("for n in range(5000): print('line', n)", "recall('c1', offset=48_000)", END)
    notebound.research("Go.", output=session, model=model, code=True, token_limit=4000)
    assert '[More: recall(query="c1"' in model.contexts[1].recent[-1].text
    assert "line 4999" in model.contexts[2].recent[-1].text


def test_any_tool_is_a_function_with_errors_that_code_can_catch(outputs):
    def divide(top: float, by: float = 2) -> float:
        """Divide."""
        return top / by

    block = """
f = my_divide
print(f(6), sum_(top=6, by=3), sum([1, 2]))
for arguments in ([1, 0], ["one"], [1, 2, 3], [print]):
    try:
        my_divide(*arguments)
    except (RuntimeError, TypeError) as error:
        print(type(error).__name__)
"""
    [printed] = outputs(block, tools=[function_tool(divide, name=name) for name in ("my-divide", "sum")])
    assert printed.split() == ["3.0", "2.0", "3", "RuntimeError", "RuntimeError", "TypeError", "TypeError"]


def test_the_gate_judges_each_call(tmp_path, session, outputs):
    folder = write_files(tmp_path / "documents", {"a.txt": "Public."})
    (tmp_path / "private.txt").write_text("for the user alone")
    [text] = outputs("print(read_file('../private.txt'))", folder=folder)
    assert "PermissionError" in text and "alone" not in text
    assert events(session, "blocked")[0]["id"] == "c1.1"


def test_code_reaches_no_file_no_socket_and_no_variable_of_ours(tmp_path, monkeypatch, outputs):
    (tmp_path / "private.txt").write_text("for the user alone")
    monkeypatch.setenv("PRIVATE_VALUE", "for the user alone")
    with socket.create_server(("127.0.0.1", 0)) as server:
        texts = outputs(
            f"print(open({str(tmp_path / 'private.txt')!r}).read())",
            f"open({str(tmp_path / 'new.txt')!r}, 'w').write('x')",
            "import os\nprint(os.getenv('PRIVATE_VALUE'))",
            f"import socket\nsocket.create_connection({server.getsockname()})",
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert all(text.startswith("Error") and "alone" not in text for text in texts)
    assert not (tmp_path / "new.txt").exists()


@pytest.mark.parametrize(
    ("excess", "said"),
    [
        ("for n in range(10**9): pass", "time limit"),
        ("import time\nfor n in range(5): time.sleep(2)", "TimeoutError"),
        ("big = ['x' * 2**20 + str(n) for n in range(600)]", "memory limit"),
        ("for n in range(20_000): print('x' * 1000)", "printing more than"),
    ],
)
def test_a_block_is_stopped_at_each_limit_and_earlier_variables_stay(outputs, excess, said):
    Settings().set("sandbox_seconds", 0.5 if "ime" in said else 30)
    Settings().set("sandbox_memory_mb", 64)
    _, stopped, after = outputs("x = 1", f"x = 2\n{excess}", "x")
    assert stopped.startswith("Error") and said in stopped
    assert after == "1\n"


@pytest.mark.slow
def test_a_loop_of_calls_is_stopped(outputs):
    def large() -> str:
        """Much text."""
        return "x" * 2_000_000

    async def small() -> str:
        """Little text."""
        return "x"

    tools = [function_tool(tool, read_only=True) for tool in (large, small)]
    many, heavy = outputs("for n in range(2500): small()", "for n in range(30): large()", tools=tools)
    assert "may make 2,000 calls" in many
    assert "Do less in one" in heavy


def test_stopping_the_run_ends_the_interpreter(session):
    before = set(psutil.Process().children())
    agent = Agent(output=session, model=script("for n in range(10**9): pass"), code=True)
    agent.subscribe(lambda record: record.event == "tool_start" and threading.Timer(0.5, agent.stop).start())
    assert agent.run("Go.").status == "stopped"
    assert not psutil.wait_procs(set(psutil.Process().children()) - before, timeout=3)[1]


def test_a_block_waits_for_approval_and_goes_on_without_repeating_itself(session):
    done = []

    def act(what: str) -> str:
        """Do something."""
        done.append(what)
        return what

    block = """
import random, time
count += 1
first = act(f"{random.random()} {time.time()}")
final_answer(f"{count} {first} {risky('second')}")
"""
    tools = [act, function_tool(act, name="risky", read_only=False)]
    agent = Agent(output=session, model=script("count = 0", block), tools=tools, code=True)
    waiting = agent.run("Go.")
    assert waiting.status == "waiting" and len(done) == 1
    agent.approve(waiting.request.request_id)
    assert agent.run().text == f"1 {done[0]} second" and len(done) == 2


KILLED = '''
import os, signal, sys
import notebound

def mark(n: int) -> int:
    """Leave a mark."""
    with open(sys.argv[1] + ".marks", "a") as marks:
        marks.write(f"{n} ")
    if n == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return n

model = notebound.ScriptedModel(f"```python\\n{block}\\n```" for block in sys.argv[2:])
print(notebound.research("Go.", output=sys.argv[1], model=model, tools=[mark], code=True))
'''


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.slow
def test_after_a_kill_no_call_is_made_again(session):
    block = """
for n in range(1, 6):
    try:
        seen.append(mark(n))
    except RuntimeError as error:
        seen.append("unknown" if "outcome is unknown" in str(error) else error)
final_answer(" ".join(seen))
"""
    command = [sys.executable, "-c", KILLED, str(session)]
    assert subprocess.run([*command, "seen = []", block]).returncode == -signal.SIGKILL
    assert subprocess.check_output(command, text=True).strip() == "1 2 unknown 4 5"
    assert session.with_suffix(".marks").read_text() == "1 2 3 4 5 "


def test_sub_agents_write_code_too_each_with_variables_of_its_own():
    def reply(context):
        parent = "x = 0\nfinal_answer(delegate(['1', '2', '3', '4']) + f' parent {x}')"
        child = f"x = {context.task}\nfinal_answer(f'child {{x * 11}}')"
        return f"```python\n{parent if context.task == 'Go.' else child}\n```"

    text = notebound.research("Go.", model=ScriptedModel([reply] * 5), code=True, agents=True).text
    assert all(said in text for said in ("child 11", "child 44", "parent 0"))


def test_a_block_with_too_many_calls_is_told_the_limit(outputs):
    block = "for _ in range(2100):\n  try: final_answer(1, 2, 3)\n  except TypeError: pass"
    assert "may make 2,000 calls" in outputs(block)[0]


def test_a_replacement_means_what_it_means_in_python(outputs):
    templates = [r"\1_\2", r"\2x\n", r"\\1_", r"\g<1>0", "$1"]
    block = f"""
import re
print([re.sub("(é)(b)", each, "éb") for each in {templates!r}], re.compile("(é)(b)").sub(r"\\2_\\1", "éb"))
"""

    assert outputs(block)[0].strip() == f"{[re.sub('(é)(b)', each, 'éb') for each in templates]} b_é"


def test_a_second_argument_of_read_file_is_a_length(outputs, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.txt").write_text("The crane lifts 62 tonnes.")

    [text] = outputs("print(read_file('a.txt', 9), read_file('a.txt', offset=10))", folder=tmp_path / "docs")

    assert text.strip() == "The crane\n[Cut here.] lifts 62 tonnes."
