"""Writing a model folder: whole, checked against torch, or not at all."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import safetensors.torch
from msgspec.structs import replace

from aste.backends.onnx import OnnxBackend
from aste.errors import ModelError, SettingsError
from aste.extractor import Extractor
from aste.model_folder import CARD, CHECKED_FILES, CONFIG, GRAPH, TOKENIZER, WEIGHTS, ModelFolder, checksum
from aste.nn.weights import from_stored, to_stored
from aste.schema import Document, Example
from aste.storage import replacing
from aste.training.calibration import UNCALIBRATED
from aste.training.card import model_card
from aste.training.export import export_graph
from aste.training.model import Model

_PARITY_TEXTS = 200
_TOLERANCE = 1e-4


def check_destination(path: Path, *, overwrite: bool) -> None:
    """Refuse before training what could not be saved, or would destroy something, after it."""
    if not path.exists():
        return
    if not path.is_dir():
        raise SettingsError(f"{path} is a file, and a model needs a folder.")
    names = {entry.name for entry in path.iterdir()}
    if names and (CONFIG not in names or names - {CONFIG, CARD, *CHECKED_FILES}):
        raise SettingsError(f"{path} holds files that are not a model's. Choose a new or empty folder.")
    if names and not overwrite:
        raise SettingsError(f"{path} already holds a model. Choose another folder, or add --overwrite.")


def save_model(model: Model, path: Path, samples: Sequence[Example], *, int8: bool, presplit: bool) -> None:
    stored = to_stored(model.network.cpu().state_dict(), int8=int8)
    model.network.load_state_dict(from_stored(stored))
    files = {TOKENIZER: model.tokenizer_json.encode(), WEIGHTS: safetensors.torch.save(stored)}
    files[GRAPH] = export_graph(model.network, files[WEIGHTS])
    config = replace(model.config, checksums={name: checksum(content) for name, content in files.items()})
    files[CONFIG] = msgspec.json.format(msgspec.json.encode(config)) + b"\n"
    files[CARD] = model_card(config).encode()
    with replacing(path) as partial:
        partial.mkdir()
        for name, content in files.items():
            (partial / name).write_bytes(content)
        _check_parity(model, ModelFolder(partial), samples[:_PARITY_TEXTS], presplit=presplit)


def _check_parity(model: Model, folder: ModelFolder, samples: Sequence[Example], *, presplit: bool) -> None:
    config = replace(folder.config, calibration=UNCALIBRATED)
    extractors = (
        model.extractor(UNCALIBRATED),
        Extractor(config, folder.tokenizer_json(), OnnxBackend(folder)),
    )
    wanted, found = (extractor.annotate_examples(samples, presplit=presplit) for extractor in extractors)
    for in_torch, in_onnx in zip(wanted, found, strict=True):
        if not (_agrees(in_torch, in_onnx) and _agrees(in_onnx, in_torch)):
            raise ModelError(
                f"The ONNX graph disagrees with torch on dev text {in_torch.id}, so the model was not "
                "saved. The checkpoint is kept."
            )


def _agrees(document: Document, other: Document) -> bool:
    """Whether `other` has each triplet, or its tied rival, unless rounding took it under the threshold."""
    return all(
        triplet.score < UNCALIBRATED.min_score + _TOLERANCE
        or any(
            abs(triplet.score - twin.score) <= _TOLERANCE and triplet.overlaps(twin)
            for twin in other.triplets
        )
        for triplet in document.triplets
    )
