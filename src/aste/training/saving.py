"""Writing a model folder: whole, checked against torch, or not at all."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import msgspec
import safetensors.torch
from msgspec.structs import replace

from aste.backends.onnx import OnnxBackend
from aste.config import ModelConfig
from aste.datasets.pooling import TrainingData
from aste.errors import ModelError, SettingsError
from aste.extractor import Extractor
from aste.loading import open_extractor
from aste.model_folder import CARD, CHECKED_FILES, CONFIG, GRAPH, TOKENIZER, WEIGHTS, ModelFolder, checksum
from aste.nn.weights import from_stored, to_stored
from aste.progress import say
from aste.schema import Document, Example
from aste.storage import replacing
from aste.training.calibration import UNCALIBRATED, enough_to_choose
from aste.training.card import model_card
from aste.training.export import export_graph
from aste.training.figures import dev_figures
from aste.training.integers import in_integers
from aste.training.lessons import make_lessons
from aste.training.model import Model

_PARITY_TEXTS = 200
_TOLERANCE = 1e-4
_RANGE_SAMPLE = 1000
# What integer arithmetic may cost: F1, and the mean move of a score, which a small dev set shows too.
# A move of 0.043 cost 1.2 F1, and the cost should grow with its square.
_MOST_LOSS, _MOST_MOVE = 0.2, 0.017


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


def save_model(model: Model, path: Path, data: TrainingData, *, int8: bool, presplit: bool) -> None:
    stored = to_stored(model.network.cpu().state_dict(), int8=int8)
    model.network.load_state_dict(from_stored(stored))
    files = {TOKENIZER: model.tokenizer_json.encode(), WEIGHTS: safetensors.torch.save(stored)}
    folder = _folder(path, model.config, files | {GRAPH: export_graph(model.network, files[WEIGHTS])})
    _check_parity(model, folder, data.dev[:_PARITY_TEXTS], presplit=presplit)
    if int8:
        folder = _in_integers_if_harmless(model, folder, data, presplit=presplit)
    with replacing(path) as partial:
        partial.mkdir()
        for name, content in (folder.contents() | {CARD: model_card(folder.config).encode()}).items():
            (partial / name).write_bytes(content)


def _folder(path: Path, config: ModelConfig, files: dict[str, bytes]) -> ModelFolder:
    """In memory only."""
    config = replace(config, checksums={name: checksum(files[name]) for name in CHECKED_FILES})
    return ModelFolder(path, files | {CONFIG: msgspec.json.format(msgspec.json.encode(config)) + b"\n"})


def _in_integers_if_harmless(
    model: Model, exact: ModelFolder, data: TrainingData, *, presplit: bool
) -> ModelFolder:
    texts, config = data.train[:: -(-len(data.train) // _RANGE_SAMPLE)], exact.config
    lessons, _ = make_lessons(texts, model.featurizer(), 0, presplit=presplit, language=config.language)
    samples = model.sample_batches(lessons, _RANGE_SAMPLE, step=1)
    if not (graph := in_integers(exact.read(GRAPH), model.network.encoder, samples)):
        return exact
    rounded = _folder(exact.path, config, exact.contents() | {GRAPH: graph})
    before, after = (
        _scores(folder, data.dev[:_PARITY_TEXTS], presplit=presplit) for folder in (exact, rounded)
    )
    moves = [abs(before[key] - after[key]) for key in before.keys() & after.keys()]
    figures = dev_figures(open_extractor(rounded), data.dev, presplit=presplit)
    loss = config.training["dev"]["f1"] - figures["dev"]["f1"]
    if (
        not moves
        or fmean(moves) > _MOST_MOVE
        or (loss > _MOST_LOSS and enough_to_choose(figures["dev"]["gold"]))
    ):
        say("Integer arithmetic would change this model's results too much, so it keeps to slower float32.")
        return exact
    return _folder(exact.path, replace(config, training=config.training | figures), rounded.contents())


def _scores(folder: ModelFolder, samples: Sequence[Example], *, presplit: bool) -> dict[object, float]:
    found = enumerate(open_extractor(folder).annotate_examples(samples, presplit=presplit))
    return {
        (n, t.aspect, t.opinion, t.sentiment): t.score for n, document in found for t in document.triplets
    }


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
