"""The graph of BERT and RoBERTa, with whichever head the weights have."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx

from notebound.answering.neural.graph import FUSED, Array, Graph


def build(config: Mapping[str, Any], weights: Mapping[str, Array]) -> onnx.ModelProto:
    graph = Graph({name.removeprefix("bert.").removeprefix("roberta."): w for name, w in weights.items()})
    x = _embed(graph, config)
    last, classifies = config["num_hidden_layers"] - 1, any("classifier." in name for name in weights)
    for layer in range(last + 1):
        x = _layer(graph, config, f"encoder.layer.{layer}", x, first_only=classifies and layer == last)
    return graph.model(["input_ids", "token_type_ids"], _head(graph, x))


def _embed(graph: Graph, config: Mapping[str, Any]) -> str:
    first = np.array(0 if config["model_type"] == "bert" else config["pad_token_id"] + 1)
    length = graph.op("Gather", graph.op("Shape", "input_ids"), np.array(1))
    positions = graph.op("Range", first, graph.op("Add", first, length), np.array(1))
    x = graph.op(
        "Sum",
        graph.lookup("embeddings.word_embeddings", "input_ids"),
        graph.lookup("embeddings.token_type_embeddings", "token_type_ids"),
        graph.lookup("embeddings.position_embeddings", positions),
    )
    return graph.norm("embeddings.LayerNorm", x, config["layer_norm_eps"])


def _layer(graph: Graph, config: Mapping[str, Any], name: str, x: str, *, first_only: bool) -> str:
    epsilon = config["layer_norm_eps"]
    projected = [graph.dense(f"{name}.attention.self.{part}", x) for part in ("query", "key", "value")]
    attended = graph.op(
        "MultiHeadAttention", *projected, num_heads=config["num_attention_heads"], domain=FUSED
    )
    if first_only:
        x, attended = graph.first_token(x), graph.first_token(attended)
    attended = graph.dense(f"{name}.attention.output.dense", attended)
    x = graph.norm(f"{name}.attention.output.LayerNorm", graph.op("Add", x, attended), epsilon)
    wide = graph.op("Gelu", graph.dense(f"{name}.intermediate.dense", x), domain=FUSED)
    narrow = graph.dense(f"{name}.output.dense", wide)
    return graph.norm(f"{name}.output.LayerNorm", graph.op("Add", x, narrow), epsilon)


def _head(graph: Graph, x: str) -> str:
    """Each token's odds to start and to end an answer; or the scores of a pair; or each token's vector."""
    if "qa_outputs.weight" in graph.weights:
        return graph.dense("qa_outputs", x, "none")
    for pool, classify in (("pooler.dense", "classifier"), ("classifier.dense", "classifier.out_proj")):
        if f"{classify}.weight" in graph.weights:
            pooled = graph.dense(pool, graph.op("Gather", x, np.array(0), axis=1), "none")
            return graph.dense(classify, graph.op("Tanh", pooled), "none")
    return x
