"""A BERT-like token classifier as an ONNX graph, written straight from its weights.

A generic export quantises each batch with one scale, so that a text's labels depend on the texts beside it. Here each
token has its own scale: an answer depends on its text alone, and can be cached and sharded.
The rows of a batch have one length, so there is no padding and no attention mask.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"
_FUSED_OPERATORS = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
# Seven bits: with eight, products saturate on x86 processors that lack VNNI.
WEIGHT_PEAK = 63


def to_int8(matrix: np.ndarray, *, peak: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `peak`, and the column of scales by which they give the matrix's rows."""
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-12)[:, None] / peak
    levels = np.empty(matrix.shape, np.int8)
    for first in range(0, len(matrix), 4096):  # a whole table of embeddings would be copied twice
        rows = slice(first, first + 4096)
        levels[rows] = np.rint(matrix[rows] / scales[rows])
    return levels, scales


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray], config: Mapping[str, Any], quantised: bool) -> None:
        self.weights, self.config, self.quantised = weights, config, quantised
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.named: dict[str, tuple[str, Any]] = {}  # such as "key 8": a result, and the bias that it still lacks

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Append a node and name its result. An input is an earlier result, or an array."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = output or f"node{len(self.nodes)}"
        domain = _FUSED if operator in _FUSED_OPERATORS else ""
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def project(self, states: str, *layers: str) -> list[str]:
        """The states times each layer's matrix. Biases are left to the operator that follows."""
        matrices = [self.weights[f"{layer}.weight"] for layer in layers]
        if not self.quantised:
            return [self.add("MatMul", states, matrix.T) for matrix in matrices]
        step, zero = np.float32(1 / 127), np.uint8(128)
        peak = self.add("ReduceMax", self.add("Abs", states), np.array([-1]))
        levels = self.add("QuantizeLinear", self.add("Mul", states, self.add("Reciprocal", peak)), step, zero)
        products = []
        for matrix in matrices:
            rounded, scales = to_int8(matrix, peak=WEIGHT_PEAK)
            product = self.add("MatMulIntegerToFloat", levels, rounded.T, step, scales[:, 0], zero)
            products.append(self.add("Mul", product, peak))
        return products

    def _normalise(self, states: str, skip: str, block: str) -> str:
        # On a processor, these two take a seventh of the time of the fused SkipLayerNormalization.
        gain, shift = (self.weights[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = self.add("Add", states, skip)
        return self.add("LayerNormalization", total, gain, shift, epsilon=self.config["layer_norm_eps"])

    def _residual(self, states: str, skip: str, block: str) -> str:
        (product,) = self.project(states, f"{block}.dense")
        return self._normalise(self.add("Add", product, self.weights[f"{block}.dense.bias"]), skip, block)

    def embed(self) -> str:
        places = self.weights["embeddings.position_embeddings.weight"][self.config["first_position"] :]
        types = self.weights.get("embeddings.token_type_embeddings.weight", np.zeros_like(places[:1]))
        typed = self.add("Add", "vectors", self.add("Gather", types, "types"))
        return self._normalise(typed, self.add("Gather", places, "positions"), "embeddings")

    def encode(self, states: str, number: int) -> str:
        layer = f"encoder.layer.{number}"
        roles = [f"{layer}.attention.self.{role}" for role in ("query", "key", "value")]
        biases = np.concatenate([self.weights[f"{role}.bias"] for role in roles])
        heads = self.config["num_attention_heads"]
        query, key, value = self.project(states, *roles)
        attended = self.add("MultiHeadAttention", query, key, value, biases, num_heads=heads)
        states = self._residual(attended, states, f"{layer}.attention.output")
        (wide,) = self.project(states, f"{layer}.intermediate.dense")
        wide = self.add("BiasGelu", wide, self.weights[f"{layer}.intermediate.dense.bias"])
        states = self._residual(wide, states, f"{layer}.output")
        results = zip((query, key, states), (*np.split(biases, 3)[:2], np.float32(0)), strict=True)
        self.named.update(zip((f"{name} {number + 1}" for name in ("query", "key", "states")), results, strict=True))
        return states

    def classify(self, states: str) -> None:
        weight, bias = self.weights["classifier.weight"].T, self.weights["classifier.bias"]
        if len(bias):
            self.add("Add", self.add("MatMul", states, weight), bias, output="logits")
        else:  # ONNX Runtime 1.23 would drop the addition of an empty bias, and the output with it
            self.add("MatMul", states, weight, output="logits")


def build_graph(
    weights: Mapping[str, np.ndarray], config: Mapping[str, Any], *, hidden_layer: int, quantised: bool
) -> onnx.ModelProto:
    """From the pieces' `vectors`, `types` and `positions` to `logits`, and to `hidden`.

    That is the states after `hidden_layer` layers, or after the last if there are fewer, or else the results that the
    configuration lists as `hidden`, side by side.
    """
    graph = _Graph(weights, config, quantised)
    states = graph.embed()
    for number in range(config["num_hidden_layers"]):
        states = graph.encode(states, number)
    hidden = config.get("hidden") or [f"states {min(hidden_layer, config['num_hidden_layers'])}"]
    graph.add("Concat", *(graph.add("Add", *graph.named[name]) for name in hidden), axis=-1, output="hidden")
    graph.classify(states)
    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, ["batch", "length"]) for n in ("types", "positions")]
    inputs.append(helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["batch", "length", "width"]))
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("logits", "hidden")]
    return helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)],
        ir_version=9,
    )
