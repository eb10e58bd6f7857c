"""Train the adapter with which the model of entailment judges whether a passage answers a question.

    pip install torch
    python benchmarks/train_judge.py [--cache DIR]

It learns from the model-labelled near misses in benchmarks/near_misses/, and from nothing else. Each question
is set against its own passage and against a sibling, with the words that the reader picks there, as in a real
search. Every tenth group is kept back, and the figures for it are printed. The lower layers stay as they are,
so their output is worked out once, and `--cache` keeps it. The whole takes about 40 minutes of CPU.
"""

import argparse
import json
import pickle
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer
from torch.nn import functional

from notebound.answering.neural import deberta
from notebound.answering.neural.catalogue import chosen
from notebound.answering.neural.graph import Graph
from notebound.answering.neural.roles import ADAPTER, Reader, as_pair
from notebound.documents.text.relevance import Query

NEAR_MISSES = Path(__file__).with_name("near_misses")
RANK, RATE, BATCH, SEED = 8, 1e-3, 16, 1
PARTS = (
    *(f"attention.self.{part}_proj" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)
YES_OR_NO = ("is", "are", "was", "were", "do", "does", "did", "can", "could", "will", "must", "may", "has")


@dataclass
class Group:
    passages: list[tuple[str, str]] = field(default_factory=list)
    """What stands above each, and its text."""
    questions: list[tuple[str, int | None, str]] = field(default_factory=list)
    """Each with the passage that answers it, if one does, and the words that do."""


@dataclass
class Example:
    vectors: np.ndarray
    is_right: bool
    is_kept_back: bool


def read_groups(path: Path) -> Iterator[Group]:
    """benchmarks/near_misses/README.md gives the format."""
    for block in f"\n{path.read_text('utf-8')}".split("\n# ")[1:]:
        title, *lines = block.splitlines()
        group, above = Group(), {"T:": title, "##": ""}
        for mark, _, text in (line.partition(" ") for line in lines):
            if mark in above:
                above[mark] = text.replace(" > ", ". ")
            elif mark == "P:":
                group.passages.append(("".join(f"{part}. " for part in above.values() if part), text))
                above = {"T:": title, "##": ""}
            elif mark in ("Q:", "X:"):
                question, _, answer = text.partition("=>")
                right = len(group.passages) - 1 if mark == "Q:" else None
                group.questions.append((question.strip().rstrip("?.") + "?", right, answer.strip()))
        yield group


def cases_of(group: Group, reader: Reader) -> Iterator[tuple[tuple[str, str], bool]]:
    for number, (question, right, gold) in enumerate(group.questions):
        shares = Query(question).shares("".join(passage) for passage in group.passages)
        tempting = max((at for at in range(len(shares)) if at != right), key=shares.__getitem__)
        cases = [(*group.passages[tempting], False)]
        if right is not None:
            above, text = group.passages[right]
            if number == 1 and group.passages[tempting][0] == above:  # As neighbours in one window.
                text = " ".join(group.passages[at][1] for at in sorted((right, tempting)))
            cases.append((above, text, True))
        for above, text, answers in cases:
            picked = ""
            if question.split()[0].lower() not in YES_OR_NO:
                pick = reader.read([(question, above, text)])[0][0]
                picked = text[pick.start : pick.end].strip()
            is_astray = answers and gold and picked and not overlap(text, gold, picked)
            yield as_pair(question, above + text, picked), answers and not is_astray
            if is_astray:
                yield as_pair(question, above + text, gold), True


def overlap(text: str, one: str, other: str) -> bool:
    first, second = text.find(one), text.find(other)
    return one in other or other in one or (first < second + len(other) and second < first + len(one))


def examples(config: dict, weights: dict, cache: Path) -> Iterator[Example]:
    graph = Graph(weights)
    lower = graph.model(["input_ids"], deberta.encode(graph, config, deberta.FROZEN_LAYERS))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(lower.SerializeToString(), options)
    tokenizer = Tokenizer.from_file(str(chosen("entailment").folder / "tokenizer.json"))
    tokenizer.no_padding()
    reader = Reader(chosen("reader").folder)

    def encoded(pair: tuple[str, str]) -> np.ndarray:
        return session.run(None, {"input_ids": np.array([tokenizer.encode(*pair).ids])})[0][0].astype("f2")

    for path in sorted(NEAR_MISSES.glob("*.txt")):
        if not (kept := cache / path.stem).exists():
            rows = [
                (encoded(pair), is_right, number % 10 == 0)
                for number, group in enumerate(read_groups(path))
                for pair, is_right in cases_of(group, reader)
            ]
            kept.write_bytes(pickle.dumps(rows))
        yield from (Example(*row) for row in pickle.loads(kept.read_bytes()))


class UpperLayers:
    """What `deberta.build` makes of them, in a form that can be trained."""

    def __init__(self, config: dict, weights: dict) -> None:
        self.config, self.heads = config, config["num_attention_heads"]
        self.weights = {name: torch.tensor(each.astype(np.float32)) for name, each in weights.items()}
        self.layers = [
            f"encoder.layer.{n}" for n in range(deberta.FROZEN_LAYERS, config["num_hidden_layers"])
        ]
        self.adapter = {}
        for name in (f"{layer}.{part}" for layer in self.layers for part in PARTS):
            wide, narrow = self.weights[f"{name}.weight"].shape
            self.adapter[f"{name}.down"] = (torch.randn(narrow, RANK) / narrow**0.5).requires_grad_()
            self.adapter[f"{name}.up"] = torch.zeros(RANK, wide, requires_grad=True)
        distances = self.norm("encoder.LayerNorm", self.weights["encoder.rel_embeddings.weight"])
        self.distances = {
            name: self.split(self.plain(name, distances[None]))
            for name in (f"{layer}.{part}" for layer in self.layers for part in PARTS[:2])
        }
        self.longest = config["max_position_embeddings"]
        self.rows = torch.tensor(deberta.distance_rows(config["position_buckets"], self.longest))

    def odds(self, batch: list[Example]) -> torch.Tensor:
        vectors = [torch.tensor(each.vectors).float() for each in batch]
        x = torch.nn.utils.rnn.pad_sequence(vectors, batch_first=True)
        is_padding = torch.arange(x.shape[1]) >= torch.tensor([len(each) for each in vectors])[:, None]
        for layer in self.layers:
            own = x[:, :1] if layer == self.layers[-1] else x  # Only the first token is read in the end.
            attended = self.dense(f"{layer}.attention.output.dense", self.attend(layer, own, x, is_padding))
            x = self.norm(f"{layer}.attention.output.LayerNorm", own + attended)
            wide = functional.gelu(self.dense(f"{layer}.intermediate.dense", x))
            x = self.norm(f"{layer}.output.LayerNorm", x + self.dense(f"{layer}.output.dense", wide))
        scores = self.plain("classifier", functional.gelu(self.plain("pooler.dense", x[:, 0])))
        return scores[:, 0] - scores[:, 1:].logsumexp(1)

    def attend(
        self, layer: str, own: torch.Tensor, x: torch.Tensor, is_padding: torch.Tensor
    ) -> torch.Tensor:
        names = [f"{layer}.{part}" for part in PARTS[:3]]
        query, key, value = (self.split(self.dense(*pair)) for pair in zip(names, (own, x, x), strict=True))
        rows = self.rows[torch.arange(own.shape[1])[:, None] - torch.arange(x.shape[1]) + self.longest]
        needed = slice(int(rows.min()), int(rows.max()) + 1)

        def by_distance(tokens: torch.Tensor, name: str, rows: torch.Tensor) -> torch.Tensor:
            scores = torch.einsum("bhtd,hrd->bhtr", tokens, self.distances[name][0, :, needed])
            return scores.gather(3, (rows - needed.start).expand(*tokens.shape[:2], -1, -1))

        scores = query @ key.mT + by_distance(query, names[1], rows) + by_distance(key, names[0], rows.T).mT
        scores = (scores / (3 * query.shape[-1]) ** 0.5).masked_fill(is_padding[:, None, None], -1e4)
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)

    def split(self, x: torch.Tensor) -> torch.Tensor:
        return x.unflatten(2, (self.heads, -1)).transpose(1, 2)

    def plain(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def dense(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return self.plain(name, x) + x @ self.adapter[f"{name}.down"] @ self.adapter[f"{name}.up"]

    def norm(self, name: str, x: torch.Tensor) -> torch.Tensor:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(x, scale.shape, scale, bias, self.config["layer_norm_eps"])


def batches(found: list[Example]) -> list[list[Example]]:
    """Of like length, so that little work goes into padding."""
    ordered = sorted(random.sample(found, len(found)), key=lambda each: len(each.vectors) // 4)
    cut = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return random.sample(cut, len(cut))


def labels(batch: list[Example]) -> torch.Tensor:
    return torch.tensor([float(each.is_right) for each in batch])


@torch.no_grad()
def report(when: str, model: UpperLayers, kept_back: list[Example]) -> None:
    cut = batches(kept_back)
    odds, is_right = torch.cat([model.odds(each) for each in cut]), torch.cat(list(map(labels, cut))).bool()
    area = (odds[is_right][:, None] > odds[~is_right]).float().mean()
    print(f"{when}: AUC {area:.3f}, right {((odds > 0) == is_right).float().mean():.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, metavar="DIR")
    cache = parser.parse_args().cache
    random.seed(SEED), torch.manual_seed(SEED), torch.set_num_threads(1)
    base = chosen("entailment")
    config = json.loads((base.folder / "config.json").read_bytes())
    stored = load_file(hf_hub_download(base.name, "model.safetensors"))
    weights = {name.removeprefix("deberta."): each for name, each in stored.items()}
    with TemporaryDirectory() as scratch:
        found = list(examples(config, weights, cache or Path(scratch)))

    model, kept_back = UpperLayers(config, weights), [each for each in found if each.is_kept_back]
    steps = batches([each for each in found if not each.is_kept_back])
    print(f"{len(found)} examples, of which {len(kept_back)} are kept back", flush=True)
    report("Before", model, kept_back)
    optimiser = torch.optim.AdamW(model.adapter.values(), RATE)
    pace = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min((at + 1) / 15, 1 - at / len(steps)))
    for batch in steps:
        functional.binary_cross_entropy_with_logits(model.odds(batch), 0.02 + 0.96 * labels(batch)).backward()
        torch.nn.utils.clip_grad_norm_(model.adapter.values(), 1)
        optimiser.step(), pace.step(), optimiser.zero_grad()
    report("After", model, kept_back)
    save_file({name: each.detach().half().numpy() for name, each in model.adapter.items()}, ADAPTER)


if __name__ == "__main__":
    main()
