"""The graph of DeBERTa v3 with a classifier. Its attention weighs how far apart two tokens are."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx

from notebound.answering.neural.graph import FUSED, Array, Graph

FROZEN_LAYERS = 6
"""In a model of entailment, those above these can take an adapter."""


def build(config: Mapping[str, Any], weights: Mapping[str, Array]) -> onnx.ModelProto:
    if config["position_biased_input"] or not config["share_att_key"] or config.get("conv_kernel_size"):
        raise ValueError("of the DeBERTa models, only v3 is known")
    graph = Graph({name.removeprefix("deberta."): weight for name, weight in weights.items()})
    x = encode(graph, config, config["num_hidden_layers"])
    pooled = graph.dense("pooler.dense", graph.op("Gather", x, np.array(0), axis=1), "none")
    scores = graph.dense("classifier", graph.op("Gelu", pooled, domain=FUSED), "none")
    return graph.model(["input_ids"], scores)


def encode(graph: Graph, config: Mapping[str, Any], layers: int) -> str:
    """Each token's vector after so many layers."""
    epsilon, is_entailment = config["layer_norm_eps"], "entailment" in config.get("label2id", ())
    x = graph.norm("embeddings.LayerNorm", graph.lookup("embeddings.word_embeddings", "input_ids"), epsilon)
    distances = _Distances(graph, config)
    for layer in range(layers):
        name = f"encoder.layer.{layer}"
        dense = graph.adaptable if is_entailment and layer >= FROZEN_LAYERS else graph.dense
        projected = [dense(f"{name}.attention.self.{part}_proj", x) for part in ("query", "key", "value")]
        attended = distances.attend(name, *projected)
        if layer + 1 == config["num_hidden_layers"]:
            x, attended = graph.first_token(x), graph.first_token(attended)
        attended = dense(f"{name}.attention.output.dense", attended)
        x = graph.norm(f"{name}.attention.output.LayerNorm", graph.op("Add", x, attended), epsilon)
        wide = graph.op("Gelu", dense(f"{name}.intermediate.dense", x), domain=FUSED)
        narrow = dense(f"{name}.output.dense", wide, "blocks")
        x = graph.norm(f"{name}.output.LayerNorm", graph.op("Add", x, narrow), epsilon)
    return x


class _Distances:
    """The vector of each distance, and which of them lies between each two tokens of the text."""

    def __init__(self, graph: Graph, config: Mapping[str, Any]) -> None:
        self._graph, self._heads = graph, config["num_attention_heads"]
        self._scale = float((3 * config["hidden_size"] / self._heads) ** -0.5)
        vectors = graph.weight("encoder.rel_embeddings.weight")
        centred = vectors - vectors.mean(axis=1, keepdims=True)
        normed = centred / np.sqrt(centred.var(axis=1, keepdims=True) + config["layer_norm_eps"])
        self._vectors = normed * graph.weight("encoder.LayerNorm.weight") + graph.weight(
            "encoder.LayerNorm.bias"
        )

        op, longest = graph.op, config["max_position_embeddings"]
        positions = op("Range", np.array(0), op("Gather", op("Shape", "input_ids"), np.array(1)), np.array(1))
        apart = op("Sub", op("Unsqueeze", positions, np.array([1])), positions)
        rows = op(
            "Gather", distance_rows(config["position_buckets"], longest), op("Add", apart, np.array(longest))
        )
        # A short text needs few of the vectors.
        self._first = op("Reshape", op("ReduceMin", rows), np.array([1]))
        self._end = op("Add", op("Reshape", op("ReduceMax", rows), np.array([1])), np.array(1))
        self._by_query = op("Expand", op("Sub", rows, self._first), np.array([1, self._heads, 1, 1]))
        self._by_key = op("Transpose", self._by_query, perm=[0, 1, 3, 2])

    def attend(self, layer: str, query: str, key: str, value: str) -> str:
        op, name = self._graph.op, f"{layer}.attention.self"
        to_distance = self._scores(query, f"{name}.key_proj", self._by_query)
        from_distance = self._scores(key, f"{name}.query_proj", self._by_key)
        bias = op("Add", to_distance, op("Transpose", from_distance, perm=[0, 1, 3, 2]))
        inputs = (query, key, value, "", "", bias)
        return op("MultiHeadAttention", *inputs, num_heads=self._heads, scale=self._scale, domain=FUSED)

    def _scores(self, tokens: str, projection: str, rows: str) -> str:
        op, weight = self._graph.op, self._graph.weight
        projected = self._vectors @ weight(f"{projection}.weight").T + weight(f"{projection}.bias")
        by_head = (projected * self._scale).reshape(len(projected), self._heads, -1).transpose(1, 0, 2)
        needed = op("Slice", by_head.astype(np.float32), self._first, self._end, np.array([1]))
        split = op("Transpose", op("Reshape", tokens, np.array([1, 0, self._heads, -1])), perm=[0, 2, 1, 3])
        return op("GatherElements", op("FusedMatMul", split, needed, transB=1, domain=FUSED), rows, axis=3)


def distance_rows(buckets: int, longest: int) -> Array:
    """The row of each distance from `-longest` on. Near ones have their own, and far ones share."""
    apart, near = np.arange(-longest, longest + 1), buckets // 2
    far = (
        np.ceil(np.log(np.maximum(abs(apart), near) / near) / np.log((longest - 1) / near) * (near - 1))
        + near
    )
    bucket = np.where(abs(apart) <= near, apart, far * np.sign(apart))
    return np.asarray(np.clip(bucket + buckets, 0, 2 * buckets - 1), np.int64)
