"""A full disk is named, with the next step, and what was there stays. A size limit stands for it."""

import json
from contextlib import contextmanager

import pytest

from notebound import research
from notebound.answering.neural.catalogue import Local
from notebound.answering.neural.prepare import prepare
from notebound.apps.batch.rows import Row
from notebound.apps.batch.tables import Table
from notebound.apps.conversation.catalog import known_sessions
from notebound.errors import StorageError

resource = pytest.importorskip("resource")


@contextmanager
def full_disk(room=10):
    """Nothing may be printed meanwhile, since the output may be a file."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_model_is_prepared_once_there_is_room_and_leaves_nothing_behind(tmp_path):
    names = ["config.json", "model.onnx", "tokenizer.json"]
    for name in names:
        (tmp_path / name).write_text(json.dumps({"name": name, "padding": None, "truncation": None}))
    model = Local(str(tmp_path))

    with pytest.raises(StorageError, match=r"Free some space.*NOTEBOUND_MODELS"), full_disk():
        prepare(model)
    assert not model.folder.exists()
    prepare(model)

    assert {path.name: json.loads(path.read_text()) for path in model.folder.iterdir()} == {
        name: json.loads((tmp_path / name).read_text()) for name in names
    }
    assert not list(model.folder.parent.glob("*.partial"))


def test_a_table_stays_as_it_was(tmp_path):
    table = Table(tmp_path / "grid.csv")
    table.write([Row("1", "When?", "a.txt", 1)])
    earlier = table.path.read_bytes()

    with pytest.raises(StorageError, match=r"Free some space.*same command again"), full_disk():
        table.write([Row("1", "Why?", "a.txt", 1)])

    assert [each.read_bytes() for each in tmp_path.iterdir()] == [earlier]
    table.write([Row("1", "Why?", "a.txt", 1)])
    assert "Why?" in table.path.read_text("utf-8")


def test_a_run_that_could_not_begin_is_no_session(tmp_path):
    with full_disk(room=0):
        answer = research("Why?", tmp_path)

    assert "Free some space" in answer.text
    assert known_sessions() == []
