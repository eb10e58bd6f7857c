"""Documents in several folders."""

import json
import shutil
import subprocess

import pytest
from support.calls import Run
from support.folders import write_files
from support.sessions import events

from notebound import Agent, ScriptedModel, UsageError, call, research
from notebound.apps.cli.main import main
from notebound.base.config.settings import Settings
from notebound.documents.library import Library
from notebound.session.events import ToolOk

CRANE = "The quay crane lifts 40 tonnes."
FERRY = "The night ferry leaves at 23:15."


@pytest.fixture
def both(tmp_path):
    return [
        write_files(tmp_path / "north", {"report.txt": CRANE, ".env": "KEY=1"}),
        write_files(tmp_path / "south", {"report.txt": FERRY}),
    ]


def flags(folders):
    return [word for folder in folders for word in ("--folder", str(folder))]


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (["2023/reports"], ["a.txt", "old/b.txt"]),
        (["2023/reports", "2023/reports"], ["a.txt", "old/b.txt"]),
        (["2023/reports/old", "2024"], ["2024/reports/a.txt", "old/b.txt"]),
        (
            ["2023/reports", "2024/reports"],
            ["2023/reports/a.txt", "2023/reports/old/b.txt", "2024/reports/a.txt"],
        ),
        (["2023/reports/a.txt", "2024/reports/a.txt"], ["2023/reports/a.txt", "2024/reports/a.txt"]),
        (["2023/reports/old/b.txt", "2024/reports"], ["b.txt", "reports/a.txt"]),
        (["2023/reports", "2023/reports/old"], ["old/b.txt", "reports/a.txt"]),
        (["2023/reports", "2023/reports/a.txt"], ["a.txt", "reports/old/b.txt"]),
    ],
)
def test_each_document_has_one_name_that_leads_back_to_it(tmp_path, given, names):
    files = ["2023/reports/a.txt", "2023/reports/old/b.txt", "2024/reports/a.txt"]
    write_files(tmp_path, {file: file for file in files})

    for order in (given, given[::-1]):
        library = Library([tmp_path / path for path in order])
        assert library.files() == names
        assert [library.roots.name(tmp_path / library.document(name).text) for name in names] == names


def test_a_pattern_holds_in_every_folder_unless_it_names_one(both):
    assert Library(both, exclude=["/report.txt"]).files() == []
    assert Library(both, exclude=["north/report.txt"]).files() == ["south/report.txt"]


def test_two_files_of_one_name_stay_apart_in_citations(both):
    crane = research("How much does the quay crane lift?", both).citations[0]
    ferry = research("When does the night ferry leave?", both).citations[0]

    assert (crane.source, crane.quote) == ("north/report.txt", CRANE)
    assert (ferry.source, ferry.quote) == ("south/report.txt", FERRY)


def test_the_journal_keeps_folder_as_one_string_and_the_session_resumes_in_any_order(both):
    stopped = research("When does the night ferry leave?", both, max_steps=1)
    agent = Agent.open(stopped.session)

    assert events(agent.session, "start")[0]["options"]["folder"] == str(both[0])
    assert agent.options.documents == tuple(map(str, both))
    resumed = research("When does the night ferry leave?", both[::-1])
    assert (resumed.session, resumed.citations[0].source) == (stopped.session, "south/report.txt")


def test_a_missing_folder_or_an_empty_list_is_refused(both, tmp_path):
    with pytest.raises(UsageError, match="west"):
        Agent([*both, tmp_path / "west"])
    with pytest.raises(UsageError, match="empty"):
        Agent([])


def test_tools_reach_the_documents_and_nothing_beside_them(both, tmp_path):
    (tmp_path / "private.txt").write_text("Private.")
    refused = ["private.txt", "north/../private.txt", str(tmp_path / "private.txt"), "north/.env"]
    paths = ["south/report.txt", str(both[1] / "report.txt"), *refused]

    run = Run(call("list_files", path="north"), *(call("read_file", path=p) for p in paths), folder=both)

    assert [isinstance(result, ToolOk) for result in run.results] == [True] * 3 + [False] * 4
    assert "north/report.txt" in run.texts[0] and "south" not in run.texts[0]
    assert FERRY in run.texts[1] and FERRY in run.texts[2]


def test_an_attached_file_keeps_the_name_that_it_has_among_the_documents(both, tmp_path):
    (tmp_path / "report.txt").write_text("Pilots board at the outer buoy.")
    agent = Agent(both)

    answer = agent.run("Where do pilots board?", files=[both[1] / "report.txt", tmp_path / "report.txt"])

    assert events(agent.session, "start")[0]["question"].endswith("south/report.txt, report.txt")
    assert answer.citations[0].source == "report.txt"


@pytest.mark.skipif(not (shutil.which("rg") and shutil.which("git")), reason="needs rg and git")
def test_programs_see_every_folder(both, tmp_path):
    far = write_files(tmp_path / "far" / "east", {"report.txt": "The ferry is late."})
    identity = ["-c", "user.name=Clerk", "-c", "user.email=clerk@example.org"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Add the timetable"]):
        subprocess.run(["git", *words], cwd=both[1], check=True)
    commands = [["rg", "ferry"], ["cat", "north/report.txt"], ["ls"]]
    calls = [
        *(call("exec_cmd", argv=argv) for argv in commands),
        call("git_log", path="south"),
        call("git_log"),
    ]

    found, shown, listed, log, unsure = Run(*calls, folder=[*both, far], shell=True).texts

    assert found == f"{far / 'report.txt'}:The ferry is late.\nsouth/report.txt:{FERRY}"
    assert (shown, sorted(listed.split())) == (CRANE, [f"{far}/", "north/", "south/"])
    assert log.endswith("Add the timetable")
    assert "north, south, east" in unsure


def test_the_commands_take_folder_again_and_again(both, out, tmp_path, capsys):
    assert main(["search", "quay crane", *flags(both)]) == 0
    assert main(["run", "How much does the quay crane lift?", "--output", str(out), *flags(both)]) == 0
    assert main(["verify", str(out)]) == 0
    (tmp_path / "moved").mkdir()
    assert main(["verify", str(out), *flags(f.rename(tmp_path / "moved" / f.name) for f in both)]) == 0

    assert capsys.readouterr().out.count("north/report.txt") >= 4


def test_a_batch_asks_each_file_of_each_folder_with_the_model_of_the_settings(both, tmp_path):
    (questions := both[0] / "questions.txt").write_text("When does the night ferry leave?\n")
    Settings().set("model", "mock")
    table = tmp_path / "table.jsonl"

    main(["batch", str(questions), "--per-file", "--jobs", "1", "--output", str(table), *flags(both)])

    rows = [json.loads(line) for line in table.read_text().splitlines()]
    assert [row["sources"][0]["source"] for row in rows] == ["north/report.txt", "south/report.txt"]
    assert {Agent.open(row["session"]).options.model for row in rows} == {"mock"}


def test_with_no_folder_attached_files_are_searched_by_path(both):
    files = [folder / "report.txt" for folder in both]
    paths = ["report (2).txt", str(files[1]), ".", "report.txt"]
    model = ScriptedModel(
        [*(call("search", query="night ferry", path=path) for path in paths), *["Done"] * 3]
    )
    agent = Agent(model=model)

    agent.run("When does the ferry leave?", files=files)

    assert [FERRY in result["text"] for result in events(agent.session, "tool_ok")] == [True] * 3 + [False]
