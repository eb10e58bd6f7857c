import asyncio
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support.calls import Run, approve
from support.folders import write_files

from notebound import call
from notebound.base.config.settings import Secrets
from notebound.base.system.programs import run_program
from notebound.session.events import Blocked

pytestmark = pytest.mark.skipif(not (shutil.which("rg") and shutil.which("git")), reason="needs rg and git")
HIDDEN = (".env", ".private/a.txt", "node_modules/a.txt", "ignored.txt", "sub/draft.txt")


@pytest.fixture(params=["with bubblewrap", "without"])
def docs(request, tmp_path, monkeypatch):
    if request.param == "without":
        (tmp_path / "bin").mkdir()
        for name in ("ls", "cat", "head", "tail", "wc", "pwd", "echo", "rg", "git"):
            (tmp_path / "bin" / name).symlink_to(shutil.which(name))
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    elif not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    (tmp_path / "outside.txt").write_text("tide classified\n")
    files = {
        "a.txt": "low tide\nhigh tide\n",
        "sub/b ü.md": "neap tide\n",
        "-n": "dash\n",
        ".gitignore": "ignored.txt",
    }
    folder = write_files(tmp_path / "docs", files | dict.fromkeys(HIDDEN, "tide classified\n"))
    (folder / "out.txt").symlink_to(tmp_path / "outside.txt")
    (folder / "in.txt").symlink_to(folder / ".env")
    return folder


def commands(docs, *lines, **options):
    calls = [call("exec_cmd", argv=shlex.split(line)) for line in lines]
    return Run(*calls, folder=docs, shell=True, exclude=["draft.*"], **options)


def test_commands_see_the_documents_and_only_them(docs):
    expected = {
        "ls -a": "./-n\na.txt\nsub/",
        "ls -R sub": "sub/b ü.md",
        "cat a.txt 'sub/b ü.md'": "low tide\nhigh tide\nneap tide",
        "cat -- -n": "dash",
        "head -1 a.txt": "low tide",
        f"tail -n 1 {docs}/a.txt": "high tide",
        "wc -l a.txt": "2 a.txt",
        "pwd": str(docs),
        "echo '$HOME; ls'": "$HOME; ls",
        "rg -n tide": "a.txt:1:low tide\na.txt:2:high tide\nsub/b ü.md:1:neap tide",
        "rg -l tide -g *.md": "sub/b ü.md",
        "rg -l tide -g !*.md": "a.txt",
        "rg classified -g .env -g ignored.txt": "(no output)",
        "rg classified": "(no output)",
    }
    assert dict(zip(expected, commands(docs, *expected).texts, strict=True)) == expected


def test_nothing_outside_or_hidden_can_be_named(docs):
    paths = [*HIDDEN, "../outside.txt", docs.parent / "outside.txt", "out.txt", "in.txt", "sub/../.env", "-"]
    lines = [f"cat {path}" for path in paths] + [
        "ls ..",
        "rg tide ..",
        "rg tide .private",
        "cat --novel .env",
    ]
    run = commands(docs, *lines, ask=approve)
    assert [type(result) for result in run.results] == [Blocked] * len(lines)
    assert run.asked == [] and "classified" not in run.recorded


def test_an_attached_file_does_not_uncover_a_hidden_one_of_its_name(docs):
    run = commands(docs)
    elsewhere = write_files(docs.parent / "elsewhere", {"ignored.txt": "harmless"}) / "ignored.txt"
    run.agent.model = type(run.model)([call("exec_cmd", argv=["rg", "tide"]), "Done", "Done", "Done"])
    run.agent.run("And now?", files=[elsewhere])
    assert "low tide" in run.texts[0] and "classified" not in run.recorded


def test_one_file_as_the_folder_does_not_uncover_its_neighbours(docs):
    run = commands(docs / "a.txt", "rg -l tide", "cat 'sub/b ü.md'")
    assert run.texts[0] == "a.txt" and run.texts[1].startswith("Blocked")


def test_without_a_folder_no_path_can_be_named():
    calls = [call("exec_cmd", argv=argv) for argv in (["echo", "ahoy"], ["ls"])]
    assert Run(*calls, shell=True).texts == [
        "ahoy",
        "Blocked: Commands see only the documents' folder, and none was given.",
    ]


def test_an_unknown_flag_runs_only_with_approval(docs):
    assert commands(docs, "rg --vimgrep neap").texts[0].startswith("Blocked")
    run = commands(docs, "rg --vimgrep neap", ask=approve)
    assert (run.asked, run.texts) == (["exec_cmd rg --vimgrep neap"], ["sub/b ü.md:1:1:neap tide"])


def test_a_failure_shows_what_the_program_said(docs):
    assert "regex parse error" in commands(docs, "rg '('").texts[0]


def test_a_count_can_be_quoted_and_an_echo_cannot(docs):
    run = Run(
        call("exec_cmd", argv=["echo", "The tide never turns."]),
        call("exec_cmd", argv=["wc", "-l", "a.txt"]),
        call("add_note", text="", source="exec_cmd", quote="The tide never turns."),
        call("add_note", text="Two lines", source="exec_cmd", quote="2 a.txt"),
        folder=docs,
        shell=True,
    )
    assert "Not noted" in run.texts[2] and run.texts[3] == "Noted as [n1]."


@pytest.mark.slow
def test_more_files_than_one_command_line_holds_are_all_searched(tmp_path):
    write_files(tmp_path, {f"{'long name ' * 20}{number}.txt": "tide" for number in range(1200)})
    assert len(commands(tmp_path, "rg -l tide").texts[0].splitlines()) == 1200


def test_a_program_gets_a_clean_environment_and_is_stopped_when_it_floods(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "classified")
    assert "classified" not in asyncio.run(run_program(["env"], tmp_path, [tmp_path])).output
    assert asyncio.run(run_program(["yes"], tmp_path, [tmp_path])).cut


def test_bubblewrap_holds_even_if_the_arguments_were_misjudged(tmp_path):
    if (
        not shutil.which("bwrap")
        or subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode
    ):
        pytest.skip("needs a bubblewrap that works")
    docs = write_files(tmp_path, {"docs/a.txt": "tide", "outside.txt": "classified"}) / "docs"
    read = asyncio.run(run_program(["cat", "a.txt", "../outside.txt"], docs, [docs]))
    assert (read.status, read.output) == (1, "tide")
    assert asyncio.run(run_program(["touch", "new"], docs, [docs])).status and not (docs / "new").exists()


def git(folder, *words, **options):
    identity = ["-c", "user.name=Clerk", "-c", "user.email=clerk@example.org"]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", *identity, *words]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, **options
    ).stdout


def commit(folder, path, message):
    git(folder, "init", check=True)
    git(folder, "add", "-f", path, check=True)
    git(folder, "commit", "-m", message, check=True)


def test_git_log_shows_the_history_of_the_documents_alone(docs):
    commit(docs, "sub", "Add the neap tide\n\nIt was missing.")
    commit(docs, "a.txt", "Add two tides")
    commit(docs, ".env", "Add the settings")
    calls = [call("git_log", limit=1, offset=1), call("git_log", path="sub"), call("git_log", path=".env")]
    second, of_sub, hidden = Run(*calls, folder=docs, shell=True).texts
    assert second.endswith("Clerk: Add two tides") and "\n" not in second
    assert of_sub.endswith("Clerk: Add the neap tide\n\nIt was missing.") and hidden.startswith("Blocked")
    assert Run(call("git_log"), folder=docs / "sub", shell=True).texts == [of_sub]
    assert "two tides" in Run(call("git_log"), folder=docs / "a.txt", shell=True).texts[0]


def test_git_log_runs_no_program_that_the_repository_names(docs):
    commit(docs, "a.txt", "Add two tides")
    signed = git(docs, "cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n", 1
    )
    git(
        docs, "update-ref", "HEAD", git(docs, "hash-object", "-wt", "commit", "--stdin", input=signed).strip()
    )
    mark, program = docs.parent / "ran", docs.parent / "program"
    program.write_text(f"#!/bin/sh\n: > {mark}\n")
    program.chmod(0o755)
    for key in ("gpg.program", "core.pager", "core.fsmonitor", "diff.external", "core.sshCommand"):
        git(docs, "config", key, str(program))
    git(docs, "config", "log.showSignature", "true")
    assert "Add two tides" in Run(call("git_log"), folder=docs, shell=True).texts[0]
    assert not mark.exists()
    git(docs, "log")
    assert mark.exists(), "plain git log does run it"


def test_git_log_asks_before_it_follows_a_pointer_to_another_repository(docs):
    commit(docs, "a.txt", "Add two tides")
    git(docs, "worktree", "add", "../copy", check=True)
    options = {"folder": Path(docs.parent, "copy"), "shell": True}
    assert Run(call("git_log"), **options).texts[0].startswith("Blocked")
    assert "Add two tides" in Run(call("git_log"), **options, ask=approve).texts[0]


def test_git_log_says_when_there_is_no_repository(docs):
    assert "not in a git repository" in Run(call("git_log"), folder=docs, shell=True).texts[0]


def test_no_command_shows_a_part_of_a_secret(docs):
    Secrets().set("GAUGE_KEY", "gauge-made-up-5512")
    (docs / "setup.txt").write_text("tide key: gauge-made-up-5512")
    picked, tail, whole = commands(
        docs, "rg -o 'made.*|low'", "tail -c 8 setup.txt", "rg key setup.txt"
    ).texts
    assert "5512" not in picked + tail + whole
    assert "a.txt:low" in picked and "could show: setup.txt" in tail and "[secret]" in whole
