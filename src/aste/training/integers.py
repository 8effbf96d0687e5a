"""The encoder's matrix products in integers, which CPUs multiply much faster.

Each input is rounded on a scale that is fixed here. A scale taken from the batch would let one text
change another's result. Shapes: I input and J output features of a linear layer.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import onnx
import torch
from onnx import NodeProto, helper, numpy_helper
from torch import Tensor, nn

from aste.contract import ROUNDS_ACTIVATIONS, Batch
from aste.nn.encoders import WordEncoder
from aste.nn.weights import SCALE

# x86 without VNNI adds two products in 16 bits, which 255 * 64 * 2 just fits.
_LARGEST_WEIGHT = 64
_DOMAIN = "com.microsoft"


@torch.no_grad()
def in_integers(graph_file: bytes, encoder: WordEncoder, samples: Sequence[Batch]) -> bytes | None:
    """An exported graph with the products of its int8 encoder weights replaced, if it has any.

    `samples` must have no padding.
    """
    model = onnx.load_from_string(graph_file)
    graph, ranges = model.graph, _input_ranges(encoder, samples)
    stored = {tensor.name for tensor in graph.initializer}
    transposed = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Transpose"}
    replaced: dict[str, list[NodeProto]] = {}
    spreads: dict[str, Tensor] = {}  # By input: several products may share one.
    for node in graph.node:
        weight = transposed.get(node.input[1], "") if node.op_type == "MatMul" else ""
        if weight not in ranges or weight + SCALE not in stored:
            continue
        values, result, bias = node.input[0], node.output[0], weight.removesuffix("weight") + "bias"
        nodes = replaced[result] = []
        if values not in spreads:
            spreads[values] = _spread(ranges[weight])
            nodes += _rounding(values, ranges[weight], spreads[values])
        spread_weight = encoder.get_parameter(weight.removeprefix("encoder.")) * spreads[values]
        nodes += _small_weights(result, weight, f"{values}.spread", spread_weight)
        inputs = [
            f"{values}.uint8",
            f"{result}.columns",
            f"{values}.step",
            f"{result}.steps",
            f"{values}.zero",
        ]
        if addition := next((other for other in graph.node if {*other.input} == {result, bias}), None):
            inputs, result = [*inputs, "", bias], addition.output[0]
            replaced[result] = []
        nodes.append(helper.make_node("MatMulIntegerToFloat", inputs, [result], domain=_DOMAIN))
    if not replaced:
        return None
    nodes = [new for node in graph.node for new in replaced.get(node.output[0], [node])]
    needed = {output.name for output in graph.output}
    del graph.node[:]
    graph.node.extend(_leading_to(needed, nodes))
    model.opset_import.add(domain=_DOMAIN, version=1)
    model.metadata_props.add(key=ROUNDS_ACTIVATIONS, value="1")
    return model.SerializeToString()


def _input_ranges(encoder: WordEncoder, samples: Sequence[Batch]) -> dict[str, Tensor]:
    """By a linear layer's weight, the least and the greatest [2, I] of its inputs and 0."""
    ranges: dict[str, Tensor] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        ranges[name] = torch.stack(torch.cat([rows, ranges.get(name, 0 * rows)]).aminmax(dim=0))

    hooks = [
        module.register_forward_pre_hook(partial(record, f"{name}.weight"))
        for name, module in encoder.eval().named_modules(prefix="encoder")
        if isinstance(module, nn.Linear)
    ]
    for batch in samples:
        encoder.transformer(input_ids=torch.from_numpy(batch.pieces))
    for hook in hooks:
        hook.remove()
    return ranges


def _spread(ranges: Tensor) -> Tensor:
    """A few features are far larger than the rest. These factors [I] move half of that into the weights.

    After SmoothQuant (Xiao et al. 2023).
    """
    largest = ranges.abs().amax(0)
    return largest.clamp(min=largest.median() + 1e-6).sqrt()


def _rounding(values: str, ranges: Tensor, spread: Tensor) -> Iterator[NodeProto]:
    low, high = (ranges / spread).aminmax()
    step = (high - low).clamp(min=1e-6) / 255
    yield _constant(f"{values}.spread", spread)
    yield _constant(f"{values}.step", step)
    yield _constant(f"{values}.zero", (-low / step).round().byte())
    yield helper.make_node("Reciprocal", [f"{values}.spread"], [f"{values}.factors"])
    yield helper.make_node("Mul", [values, f"{values}.factors"], [f"{values}.even"])
    yield helper.make_node(
        "QuantizeLinear", [f"{values}.even", f"{values}.step", f"{values}.zero"], [f"{values}.uint8"]
    )


def _small_weights(name: str, stored: str, spread: str, spread_weight: Tensor) -> Iterator[NodeProto]:
    """Nodes that ONNX Runtime folds at load: from the `stored` weight to `spread_weight` [J, I], rounded."""
    steps = spread_weight.abs().amax(1).clamp(min=1e-12) / _LARGEST_WEIGHT  # [J]
    yield _constant(f"{name}.steps", steps)
    yield _constant(f"{name}.zeros", torch.zeros_like(steps, dtype=torch.int8))
    yield helper.make_node("Squeeze", [stored + SCALE], [f"{name}.scales"])
    yield helper.make_node("Div", [f"{name}.steps", f"{name}.scales"], [f"{name}.ratios"])
    yield helper.make_node("Mul", [f"{stored}.float", spread], [f"{name}.weights"])
    yield helper.make_node(
        "QuantizeLinear", [f"{name}.weights", f"{name}.ratios", f"{name}.zeros"], [f"{name}.rows"], axis=0
    )
    yield helper.make_node("Transpose", [f"{name}.rows"], [f"{name}.columns"], perm=[1, 0])


def _constant(name: str, value: Tensor) -> NodeProto:
    return helper.make_node("Constant", [], [name], value=numpy_helper.from_array(value.numpy()))


def _leading_to(needed: set[str], nodes: list[NodeProto]) -> list[NodeProto]:
    """Without the float weights, which ONNX Runtime would work out at load although nothing reads them."""
    kept = []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            kept.append(node)
            needed.update(node.input)
    return kept[::-1]
