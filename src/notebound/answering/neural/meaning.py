"""The small models that a question is searched with, if there are any."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

from notebound.answering.neural.catalogue import (
    FOR_QUESTIONS,
    RECIPE,
    SETUP,
    Local,
    Remote,
    chosen,
    missing,
    takes_the_adapter,
)
from notebound.answering.neural.entailment import LocalEntailment
from notebound.answering.neural.runtime import no_runtime
from notebound.base.config.home import models_folder
from notebound.errors import UsageError

if TYPE_CHECKING:
    from notebound.answering.neural.remote import Server
    from notebound.answering.neural.roles import Embedder, LocalJudge, Reader, Reranker

HINT = f"Questions are matched by their words alone. To match their meaning too, run: {SETUP}"


@dataclass(frozen=True)
class Meaning:
    embedder: "Embedder"
    reranker: "Reranker"
    reader: "Reader"
    judge: "LocalJudge | None"
    multilingual: "Embedder | None" = None
    entailment: LocalEntailment | None = None


def is_ready(mode: str) -> bool:
    """`mode` is the option `meaning`."""
    ready = mode != "off" and not missing(FOR_QUESTIONS) and not no_runtime()
    if mode == "on" and not ready:
        cause = no_runtime() or f"To fetch them, run: {SETUP}"
        raise UsageError(f"--meaning on needs the small models, where --meaning auto does without. {cause}")
    return ready


def by_words_alone(mode: str) -> str | None:
    """What every answer must say where the small models cannot run, unless the user turned them off."""
    if mode == "off" or (find_spec("onnxruntime") and missing(FOR_QUESTIONS)) or not no_runtime():
        return None
    return f"The question was matched by its words alone. {no_runtime()}"


def has_been(occasion: str) -> bool:
    return (models_folder() / f".{occasion}-{RECIPE}").exists()


def is_first_time(occasion: str) -> bool:
    """True once for each user and recipe, so that they are "asked" and "told" about the models."""
    try:
        models_folder().mkdir(parents=True, exist_ok=True)
        (models_folder() / f".{occasion}-{RECIPE}").touch(exist_ok=False)
    except OSError:
        return False
    return True


def load_meaning() -> Meaning:
    from notebound.answering.neural.roles import LocalJudge, Reader

    reader, entailment = chosen("reader"), chosen("entailment")
    assert isinstance(reader, Local) and isinstance(entailment, Local)
    return Meaning(
        _embedder("embedder"),
        _reranker(),
        Reader(reader.folder),
        LocalJudge(entailment.folder) if takes_the_adapter(entailment) else None,
        None if missing(["multilingual"]) else _embedder("multilingual"),
        LocalEntailment(entailment),
    )


def _embedder(role: str) -> "Embedder":
    from notebound.answering.neural.roles import LocalEmbedder

    model = chosen(role)
    return LocalEmbedder(model.folder) if isinstance(model, Local) else _server(model)


def _reranker() -> "Reranker":
    from notebound.answering.neural.roles import LocalReranker

    model = chosen("reranker")
    return LocalReranker(model.folder) if isinstance(model, Local) else _server(model)


def _server(remote: Remote) -> "Server":
    from notebound.answering.neural.remote import Server

    return Server(remote)
