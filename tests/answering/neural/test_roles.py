import json
import os
import shutil

import pytest

from notebound import NoteboundError, UsageError
from notebound.answering.neural.catalogue import POOLING, ROLES, Local, chosen
from notebound.answering.neural.encoder import encoder
from notebound.answering.neural.prepare import prepare
from notebound.answering.neural.roles import LocalEmbedder, normalised
from notebound.answering.process import PROCESS
from notebound.apps.cli.main import main
from notebound.base.config.settings import Settings

QUESTION = "How long is the pier?"
TEXTS = ["The pier, built in 1871, is 340 metres long.", "The kiosk sells ice cream in summer."]


@pytest.mark.slow
def test_each_model_tells_the_answer_from_another_text(small_models):
    meaning = PROCESS.meaning("on")
    for embedder in (meaning.embedder, meaning.multilingual):
        right, wrong = embedder.embed(TEXTS) @ embedder.embed([QUESTION])[0]
        assert right > 0.5 > 0.3 > wrong
    right, wrong = meaning.reranker.rerank([(QUESTION, text) for text in TEXTS])
    assert right > 1 > -1 > wrong
    (right, *_), (wrong, *_) = meaning.reader.read([(QUESTION, "Harbour. ", text) for text in TEXTS])
    assert TEXTS[0][right.start : right.end].strip() in ("340 metres", "340 metres long")
    assert right.odds > 0 > wrong.odds
    cases = [(question, TEXTS[0], "340 metres") for question in (QUESTION, "How wide is the pier?")]
    right, wrong = meaning.judge.opinions(cases)
    assert right > 1 > -1 > wrong
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.slow
def test_a_folder_in_the_settings_takes_a_models_place(small_models, tmp_path, monkeypatch):
    folders = dict.fromkeys(ROLES, str(shutil.copytree(chosen("reranker").folder, tmp_path / "mine")))
    ours = shutil.copytree(chosen("entailment").folder, tmp_path / "ours", copy_function=os.symlink)
    monkeypatch.setenv("NOTEBOUND_MODELS", str(tmp_path / "models"))
    Settings().set("small_models", folders)
    assert main(["setup"]) == 0
    assert PROCESS.meaning("on").reranker.rerank([(QUESTION, TEXTS[0])])[0] > 1
    assert PROCESS.meaning("on").judge is None  # The adapter fits no other model.

    Settings().set("small_models", folders | {"entailment": str(ours)})
    assert main(["setup"]) == 0
    assert PROCESS.meaning("on").judge.opinions([(QUESTION, TEXTS[0], "340 metres")])[0] > 1


@pytest.mark.slow
def test_an_embedder_is_pooled_by_its_first_token_where_it_says_so(small_models, tmp_path, monkeypatch):
    mine = Local(str(shutil.copytree(chosen("embedder").folder, tmp_path / "mine")))
    (tmp_path / "mine" / POOLING).parent.mkdir(exist_ok=True)
    (tmp_path / "mine" / POOLING).write_text('{"pooling_mode_cls_token": true}')
    monkeypatch.setenv("NOTEBOUND_MODELS", str(tmp_path / "models"))
    prepare(mine)
    ((_, tokens),) = encoder(mine.folder).run([QUESTION])
    assert LocalEmbedder(mine.folder).embed([QUESTION]) == pytest.approx(normalised(tokens[:1]))


def test_a_file_with_another_hash_is_refused_and_no_model_appears(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    model = Local(str(tmp_path), files={"config.json": "0" * 64})
    with pytest.raises(NoteboundError, match="not the file that this release expects"):
        prepare(model)
    assert not model.folder.exists()


def test_a_kind_of_model_that_cannot_be_built_is_named(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "t5"}))
    for name in ("tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(NoteboundError, match=r"t5.*Choose one of type bert"):
        prepare(Local(str(tmp_path)))


def test_a_stored_referee_is_the_reranker():
    Settings().set("small_models", {"referee": "acme/slow", "reranker": "acme/quick"})
    assert chosen("reranker").name == "acme/slow"


def test_a_wrong_role_in_the_settings_names_the_right_ones():
    Settings().set("small_models", {"ranker": "x"})
    with pytest.raises(UsageError, match=r"no role ranker.*reranker"):
        PROCESS.meaning("auto")
