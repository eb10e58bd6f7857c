"""Tools from git. Every URL here leads to a local repository, through the test's own git configuration."""

import shutil

import pytest
from support.sandboxes import (
    agent_with,
    commit_all,
    git,
    probe,
    require,
    results_in,
    results_of,
    use_bubblewrap,
    write_tool,
)

from notebound import Agent, Decision, ScriptedModel, UsageError
from notebound.outside.sandbox.package import Package
from notebound.session.events import Blocked, ToolProgress


@pytest.fixture
def repository(tmp_path, monkeypatch):
    require("git")
    folder = tmp_path / "hosted" / "owner" / "tools"
    rewrites = "".join(f"insteadOf = {host}\n" for host in ("https://github.com/", "git@example.invalid:"))
    (tmp_path / "gitconfig").write_text(
        f'[url "{(tmp_path / "hosted").as_uri()}/"]\n{rewrites}'
        "[core]\nautocrlf = true\n[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    write_tool(folder / "kit" / "probe", "cat version", files={"version": "one\n"})
    commit_all(folder)
    git(folder, "tag", "--annotate", "--message=First", "v1")
    git(folder, "branch", "feature/old")
    return folder


def release(repository, version):
    (repository / "kit" / "probe" / "version").write_text(version)
    return commit_all(repository)


@pytest.mark.parametrize(
    ("source", "version"),
    [
        ("https://github.com/owner/tools/tree/main/kit/probe", b"two\n"),
        ("https://github.com/owner/tools/tree/feature/old/kit/probe/", b"one\n"),
        ("https://github.com/owner/tools/tree/{first}/kit/probe", b"one\n"),
        ("git@example.invalid:owner/tools#v1:kit/probe", b"one\n"),
        ("git+{uri}#:kit/probe", b"two\n"),
        ("git+{path}#{first:.10}:./kit/probe", b"one\n"),
    ],
)
def test_each_form_of_url_is_pinned_to_its_commit(repository, source, version):
    commits = {b"one\n": git(repository, "rev-parse", "HEAD"), b"two\n": release(repository, "two\n")}
    package = Package(source.format(first=commits[b"one\n"], uri=repository.as_uri(), path=repository))
    assert (package.folder / "version").read_bytes() == version
    assert package.source.endswith(f"#{commits[version]}:kit/probe")


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("#absent:kit/probe", "no branch, tag or commit 'absent'"),
        ("#--help:kit/probe", "no branch, tag or commit"),
        (f"#{'0' * 40}:kit/probe", "no commit"),
        ("#main:kit/absent", "no folder 'kit/absent'"),
        ("#main:../..", "leads out of the repository"),
        ("#main", "There is no pocket.json"),
        ("-absent#main", "git could not fetch"),
    ],
)
def test_a_wrong_url_says_which_part_is_wrong(repository, ending, said):
    with pytest.raises(UsageError, match=said):
        Package(f"git+{repository.as_uri()}{ending}")


def test_a_login_in_the_url_is_refused_and_not_repeated(repository):
    with pytest.raises(UsageError, match="credential helper") as refusal:
        Package("https://name:hunter2@example.invalid/tools.git")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.slow
def test_the_first_build_waits_for_approval_and_runs_once(repository):
    use_bubblewrap()
    write_tool(repository / "kit" / "probe", "cat stamp", "date +%N > stamp", auth=None)
    commit_all(repository)
    source = f"git+{repository.as_uri()}#main:kit/probe"
    [refused] = results_of(source, probe("echo"), ask=lambda request: Decision(False))
    assert isinstance(refused, Blocked)

    agent, records = agent_with(source, probe("echo", 1), probe("echo", 2))
    request = agent.run("Try it.").request
    assert "date +%N" in request.what and git(repository, "rev-parse", "HEAD") in request.what
    assert not any(isinstance(record, ToolProgress) for record in records)
    agent.approve(request.request_id)
    assert agent.run().status == "answered"
    stamps = [result.text for result in (*results_in(records), *results_of(source, probe("echo")))]
    assert stamps[0].isdigit() and stamps == [stamps[0]] * 3


def test_a_session_keeps_its_commit_when_the_branch_moves_or_goes(repository):
    use_bubblewrap()
    source = "https://github.com/owner/tools/tree/main/kit/probe"
    agent, _ = agent_with(source, probe("echo"), ask=lambda request: Decision())
    agent.run("Try it.")
    release(repository, "two")
    assert agent_with(source, probe("echo"))[0].run("Try it anew.").status == "waiting"

    shutil.rmtree(repository)
    model = ScriptedModel([probe("echo"), "Done."])
    assert Agent.open(agent.session, model=model).run("Again.").status == "answered"
    assert [result.text for _, result in model.contexts[1].steps[0].pairs()] == ["one"]


def test_a_remote_tool_needs_approval_although_the_same_files_were_built_before(repository):
    use_bubblewrap()
    assert results_of(str(repository / "kit" / "probe"), probe("echo"))[0].text == "one"
    [refused] = results_of(
        f"git+{repository.as_uri()}#main:kit/probe", probe("echo"), ask=lambda _: Decision(False)
    )
    assert isinstance(refused, Blocked)
