"""A Hugging Face Hub on loopback, with tiny models whose weights are random."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import samples
from safetensors.numpy import save
from support.web import Reply, serving
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WIDTH = 64
HEADS = {
    "embedder": {},
    "reranker": {"pooler.dense": WIDTH, "classifier": 1},
    "reader": {"qa_outputs": 2},
    "entailment": {"pooler.dense": WIDTH, "classifier": 3},
}
SETTING = {role: f"acme/{role}" for role in HEADS}
_CONFIG = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
_CONFIG["id2label"] = dict(enumerate(("entailment", "neutral", "contradiction")))
_MISSING = Reply(status=404, headers={"X-Error-Code": "EntryNotFound"})
_DENSE = [*(f"attention.self.{part}" for part in ("query", "key", "value")), "attention.output.dense"]


@contextmanager
def hub() -> Iterator[str]:
    """Gives its address."""
    pages = {}
    for role, name in SETTING.items():
        pages[f"/{name}/resolve/main/1_Pooling/config.json"] = _MISSING
        for file, content in _files(HEADS[role]).items():
            tag = f'"{hashlib.sha256(content).hexdigest()}"'
            headers = {"X-Repo-Commit": "0" * 40, "ETag": tag, "Content-Length": str(len(content))}
            pages[f"/{name}/resolve/main/{file}"] = Reply(content, headers=headers)
    with serving(pages) as site:
        yield site.url


def _files(head: dict[str, int]) -> dict[str, bytes]:
    words = ["[UNK]", "[CLS]", "[SEP]", *sorted(set(samples.contract(50).split()))]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    layer = "encoder.layer.0"
    rows = {f"{layer}.{name}": WIDTH for name in (*_DENSE, "intermediate.dense", "output.dense")} | head
    rows |= {f"embeddings.{name}_embeddings": 512 for name in ("word", "token_type", "position")}
    shapes = {name: (count, WIDTH) for name, count in rows.items()}
    shapes |= {
        f"{n}.LayerNorm": (WIDTH,) for n in ("embeddings", f"{layer}.attention.output", f"{layer}.output")
    }
    chance = np.random.default_rng(1)
    weights = {
        f"{name}.{part}": chance.normal(size=size).astype(np.float32)
        for name, shape in shapes.items()
        for part, size in (("weight", shape), ("bias", shape[0]))
    }
    return {
        "config.json": json.dumps(_CONFIG).encode(),
        "tokenizer.json": tokenizer.to_str().encode(),
        "model.safetensors": save(weights),
    }
