"""The ONNX graph. It holds no weights: it points into the safetensors file that torch loads too."""

import json
import logging
import warnings
from typing import Any

import onnx
import onnxscript.optimizer
import torch
from onnx import TensorProto, helper
from torch import Tensor, nn

from aste.contract import Batch, Scores
from aste.model_folder import WEIGHTS
from aste.nn.network import D2E2S
from aste.nn.weights import SCALE

_TYPES = {"F32": TensorProto.FLOAT, "I8": TensorProto.INT8}


def export_graph(network: D2E2S, weights_file: bytes) -> bytes:
    model = _trace(network.eval())
    _point_to_weights(model.graph, weights_file)
    parts: list[Any] = [model, model.graph, *model.graph.node, *model.graph.input, *model.graph.output]
    for part in parts:
        del part.metadata_props[:]  # Stack traces, with the paths of the machine that trained.
    del model.graph.value_info[:]
    return model.SerializeToString()


def _example() -> tuple[Tensor, ...]:
    """Sizes that differ from each other, so that the exporter takes none for a constant."""
    sentences, pieces, words = 3, 23, 13
    ids = torch.ones(sentences, pieces, dtype=torch.int64)
    piece_words = (torch.arange(pieces) % words).repeat(sentences, 1)
    return ids, torch.ones_like(ids), piece_words, torch.arange(words).repeat(sentences, 1)


def _trace(network: nn.Module) -> onnx.ModelProto:
    """The optimised graph, with the weights as further inputs so that none is folded into it."""
    free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            network,
            _example(),
            input_names=Batch._fields,
            output_names=Scores._fields,
            dynamic_shapes=(free,) * len(Batch._fields),
            opset_version=20,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    graph = program.model.graph
    for name in sorted(network.state_dict().keys() & graph.initializers.keys()):
        weight = graph.initializers.pop(name)
        weight.const_value = None
        graph.inputs.append(weight)
    onnxscript.optimizer.optimize(program.model)
    return program.model_proto


def _point_to_weights(graph: onnx.GraphProto, weights_file: bytes) -> None:
    # A safetensors file is the length of its JSON header, the header, then the tensors' bytes.
    data_start = 8 + int.from_bytes(weights_file[:8], "little")
    header = json.loads(weights_file[8:data_start])

    def reference(key: str, name: str) -> None:
        start, end = header[key]["data_offsets"]
        tensor = graph.initializer.add(
            name=name, data_type=_TYPES[header[key]["dtype"]], dims=header[key]["shape"]
        )
        tensor.data_location = TensorProto.EXTERNAL
        for field, value in {
            "location": WEIGHTS,
            "offset": data_start + start,
            "length": end - start,
        }.items():
            tensor.external_data.add(key=field, value=str(value))

    names = [weight.name for weight in graph.input[len(Batch._fields) :]]
    del graph.input[len(Batch._fields) :]
    nodes: list[onnx.NodeProto] = []
    lookups: dict[str, list[onnx.NodeProto]] = {}
    for name in names:
        if name + SCALE not in header:
            reference(name, name)
            continue
        reference(name, f"{name}.int8")
        reference(name + SCALE, name + SCALE)
        users = [node for node in graph.node if name in node.input]
        if len(users) == 1 and _is_row_lookup(users[0], name):
            # An embedding table stays in int8, and only the rows that a batch needs are scaled.
            ids, rows = users[0].input[1], users[0].output[0]
            lookups[rows] = [
                helper.make_node("Gather", [f"{name}.int8", ids], [f"{rows}.int8"]),
                helper.make_node("Gather", [name + SCALE, ids], [rows + SCALE]),
                *_scaling(rows),
            ]
        else:
            nodes += _scaling(name)  # ONNX Runtime folds these at load, and computes in float32.
    nodes += [new for node in graph.node for new in lookups.get(node.output[0], [node])]
    del graph.node[:]
    graph.node.extend(nodes)


def _is_row_lookup(node: onnx.NodeProto, table: str) -> bool:
    return node.op_type == "Gather" and node.input[0] == table and not any(a.i for a in node.attribute)


def _scaling(name: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Cast", [f"{name}.int8"], [f"{name}.float"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{name}.float", name + SCALE], [name]),
    ]
