import json

import pytest
from support.sandboxes import write_tool

from notebound import Agent, UsageError
from notebound.outside.sandbox.manifest import Auth, read_manifest


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"tool": {"description": "No name."}}, "`name` - at `tool`"),
        ({"tool": {"name": "two words"}}, "tool.name"),
        ({"tool": {"name": "a", "description": 3}}, "tool.description"),
        ({"tool": {"name": "a", "inputSchema": []}}, "tool.inputSchema"),
        ({"tool": {"name": "a", "inputSchema": {"type": "array"}}}, "tool.inputSchema.type"),
        (
            {"tool": {"name": "a", "inputSchema": {"properties": {"n": {"type": "int"}}}}},
            "inputSchema.properties.n.type",
        ),
        ({"entrypoint": {"build": "make"}}, "`run` - at `entrypoint`"),
        ({"entrypoint": {"run": " "}}, "entrypoint.run"),
        ({"entrypoint": {"run": "a", "build": ["make"]}}, "entrypoint.build"),
        ({"language": "cobol"}, "`language`"),
        ({"language": None}, "`language`"),
        ({"baseImage": "--privileged"}, "`baseImage`"),
        ({"baseImage": "dir:/somewhere"}, "`baseImage`"),
        ({"auth": {"scopes": []}}, "auth_provider"),
        ({"auth": {"auth_provider": "a=b"}}, "auth.auth_provider"),
        ({"auth": {"auth_provider": "github", "scopes": "repo"}}, "auth.scopes"),
        ({"variables": {"-i": "x"}}, "`variables`"),
    ],
)
def test_a_bad_manifest_names_the_field_at_fault(tmp_path, fields, named):
    with pytest.raises(UsageError, match=r"pocket\.json") as refusal:
        Agent(tools=[write_tool(tmp_path, **fields)])
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "said"), [(b'{\n"tool": }', "line 2"), (b"", "not JSON"), (b"[]", "object")]
)
def test_a_file_that_is_no_manifest_is_refused(tmp_path, content, said):
    (tmp_path / "pocket.json").write_bytes(content)
    with pytest.raises(UsageError, match=said):
        read_manifest(tmp_path, "here")


def test_a_manifest_must_be_in_the_folder_itself(tmp_path):
    folder = tmp_path / "tool"
    folder.mkdir()
    (folder / "pocket.json").symlink_to(write_tool(tmp_path / "other") / "pocket.json")
    with pytest.raises(UsageError, match="There is no pocket"):
        read_manifest(folder, "here")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_least_manifest_is_read_however_it_was_saved(tmp_path, encoding):
    least = {"tool": {"name": "a-b"}, "language": "Node", "entrypoint": {"run": "node a.js"}, "unknown": 1}
    (tmp_path / "pocket.json").write_text(json.dumps(least), encoding)
    assert read_manifest(tmp_path, "here").image == "node"


def test_tokens_have_the_names_that_hyperpocket_gives_them():
    names = [Auth(provider).variable for provider in ("github", "Slack", "x", "reddit", "semantic_scholar")]
    assert names == [
        "GITHUB_TOKEN",
        "SLACK_BOT_TOKEN",
        "X_AUTH_TOKEN",
        "REDDIT_BOT_TOKEN",
        "SEMANTIC_SCHOLAR_TOKEN",
    ]
