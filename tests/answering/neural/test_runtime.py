"""A machine that cannot run the small models, and a process that ends while they run."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support.folders import write_files

from notebound import NoteboundError
from notebound.answering.neural.catalogue import FOR_QUESTIONS, missing
from notebound.answering.neural.encoder import Encoder

ABSENT = "import sys; sys.modules['onnxruntime'] = None"
LOW_MEMORY = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (450_000_000,) * 2)"


@pytest.fixture
def ask(tmp_path):
    folder = write_files(tmp_path / "quay", {"pier.txt": "The pier is 340 metres long."})

    def start(*words, first=""):
        code = f"{first}\nimport notebound.__main__"
        command = [sys.executable, "-c", code, "run", "How long is the pier?", "--folder", folder, *words]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    return start


def test_with_no_runtime_the_answer_is_by_words_and_says_why(ask):
    answer = ask(first=ABSENT).communicate()[0]
    assert "340 metres" in answer
    assert "words alone. The small models need onnxruntime, which is not installed." in answer


def test_a_runtime_that_cannot_be_loaded_is_named_and_meaning_on_is_an_error(ask, tmp_path, monkeypatch):
    write_files(tmp_path / "site", {"onnxruntime.py": "raise ImportError('DLL load failed')"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    for model in missing(FOR_QUESTIONS):
        model.folder.mkdir()

    answer = ask().communicate()[0]
    assert "340 metres" in answer and "cannot be loaded (DLL load failed)" in answer
    insisting = ask("--meaning", "on")
    assert "DLL load failed" in insisting.communicate()[1] and insisting.returncode == 2


def test_a_damaged_model_is_named_with_the_cause(tmp_path):
    with pytest.raises(NoteboundError, match=r"cannot be run: .+ delete that folder"):
        Encoder(tmp_path)


@pytest.mark.slow
def test_low_memory_is_not_taken_for_damage(ask, small_models):
    said = "".join(ask(first=LOW_MEMORY).communicate())
    assert "not enough memory" in said and "damaged" not in said


@pytest.mark.slow
@pytest.mark.parametrize("megabytes", [100, 150, 200, 300, 400])
def test_ctrl_c_while_the_models_load_exits_with_130(ask, small_models, megabytes):
    process = ask()
    while psutil.Process(process.pid).memory_info().rss < megabytes * 10**6:
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
