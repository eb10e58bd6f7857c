"""Fetches a model, checks it, and turns it into the files that `Encoder` runs."""

import hashlib
import json
import shutil
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import httpx2
import msgspec
from filelock import FileLock
from huggingface_hub import errors, hf_hub_download
from onnx import save_model
from safetensors import SafetensorError
from safetensors.numpy import load_file

from notebound.answering.neural.catalogue import POOLING, SETUP, Local
from notebound.answering.neural.hub import connect_hub
from notebound.base.config.network import remedy
from notebound.errors import NoteboundError, StorageError, is_disk_full

_BUILDERS = {"bert": "bert", "roberta": "bert", "xlm-roberta": "bert", "deberta-v2": "deberta"}
"""For each `model_type`, the module whose `build(config, weights)` makes the graph."""
_MAPPED = "weights"
_WEIGHTS = ("model.safetensors", "onnx/model.onnx", "model.onnx")


def prepare(model: Local) -> None:
    """Safe to kill, and to run in two processes."""
    try:
        model.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{model.folder}.lock"):
            if not model.folder.is_dir():
                _build(model)
    except OSError as error:
        raise StorageError(
            f"Cannot write the model in {model.folder.parent}: {error.strerror or error}. Free some space "
            f"there, or set NOTEBOUND_MODELS to another folder. Then run `{SETUP}` again."
        ) from error


def _build(model: Local) -> None:
    """The folder gets its name last, so that a model which is there has left nothing behind."""
    draft = model.folder.with_name(f"{model.folder.name}.partial")
    download = draft / "download"
    download.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(_file(model, download, "config.json"), draft / "config.json")
    (draft / "tokenizer.json").write_bytes(_plain_tokenizer(model, _file(model, download, "tokenizer.json")))
    if pooling := _fetched(model, download, POOLING):
        (draft / POOLING).parent.mkdir(exist_ok=True)
        shutil.copyfile(pooling, draft / POOLING)
    weights = _file(model, download, *_WEIGHTS)
    if weights.suffix == ".onnx":
        shutil.copyfile(weights, draft / "model.onnx")
        if (weights.parent / _MAPPED).is_file():  # A folder that was prepared elsewhere.
            shutil.copyfile(weights.parent / _MAPPED, draft / _MAPPED)
    else:
        _convert(model, weights, draft)
    shutil.rmtree(download)
    draft.rename(model.folder)


def _plain_tokenizer(model: Local, path: Path) -> bytes:
    """Without padding or a length of its own, so that two which split alike are the same bytes."""
    try:
        described = json.loads(path.read_bytes(), parse_float=lambda digits: round(float(digits), 5))
        return msgspec.json.encode(described | {"truncation": None, "padding": None})
    except (TypeError, ValueError) as error:
        raise NoteboundError(
            f"The tokenizer of {model.name} is damaged ({error}). Choose another."
        ) from error


def _file(model: Local, work: Path, *names: str) -> Path:
    """The first of these files that the model has."""
    for name in names:
        if path := _fetched(model, work, name):
            return path
    raise NoteboundError(f"The model {model.name} has no {' or '.join(names)}. Choose another.")


def _fetched(model: Local, work: Path, name: str) -> Path | None:
    if model.files and name not in model.files:
        return None
    folder = Path(model.name).expanduser()
    path = folder / name if folder.is_absolute() else _download(model, name, work)
    if not path or not path.is_file():
        return None
    _check(model, name, path)
    return path


def _download(model: Local, name: str, work: Path) -> Path | None:
    hub = connect_hub()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Not enough free disk space")  # The error that follows says so.
            if model.revision != "main":
                with suppress(errors.HfHubHTTPError, errors.LocalEntryNotFoundError):
                    return Path(hf_hub_download(model.name, name, revision=model.revision, local_dir=work))
            # A mirror may serve nothing else. The hash decides whether it will do.
            return Path(hf_hub_download(model.name, name, local_dir=work))
    except errors.RemoteEntryNotFoundError:
        return None
    except (OSError, ValueError, httpx2.HTTPError) as error:
        if is_disk_full(error):
            raise
        raise NoteboundError(
            f"{model.name} could not be fetched from the Hugging Face Hub: {_cause(error)}. "
            f"{remedy(error, hub) or 'Check the network.'} Then run `{SETUP}` again."
        ) from error


def _cause(error: Exception) -> str:
    for each in (error, error.__cause__):
        if isinstance(each, errors.HfHubHTTPError):
            return f"it answered with status {each.response.status_code}"
    return str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")


def _check(model: Local, name: str, path: Path) -> None:
    if not model.files:
        return
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest != model.files[name]:
        path.unlink()
        raise NoteboundError(
            f"{name} of {model.name} is not the file that this release expects, so it was deleted. "
            f"Run `{SETUP}` again, and upgrade notebound if that does not help."
        )


def _convert(model: Local, weights: Path, ready: Path) -> None:
    try:
        config = json.loads((ready / "config.json").read_bytes())
        builder = import_module(f"notebound.answering.neural.{_BUILDERS[config['model_type']]}")
        graph = builder.build(config, load_file(weights))
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise NoteboundError(
            f"The model {model.name} cannot be prepared ({error}). Choose one of type "
            f"{', '.join(_BUILDERS)}, or give a folder that holds it as model.onnx alone."
        ) from error
    # Weights in a file of their own are mapped, so that only the words which occur take memory.
    (ready / _MAPPED).unlink(missing_ok=True)
    save_model(graph, ready / "model.onnx", save_as_external_data=True, location=_MAPPED)
