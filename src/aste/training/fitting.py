"""From a recipe and data to a trained, calibrated model in memory."""

import hashlib
from importlib.metadata import version
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from aste.backends.torch import find_device
from aste.datasets.pooling import TrainingData
from aste.errors import DataError
from aste.model_folder import ModelFolder
from aste.nn.weights import from_stored, to_stored
from aste.progress import say
from aste.storage import beside
from aste.training.figures import dev_figures
from aste.training.loop import Loop
from aste.training.model import Model, continued_model, new_model
from aste.training.optimiser import training_dtype
from aste.training.preparing import check_repeats, narrow, prepare_lessons, settle_language, settle_syntax
from aste.training.recipe import Recipe


def fit(
    recipe: Recipe,
    data: TrainingData,
    checkpoint: Path,
    *,
    start: ModelFolder | None = None,
    device: str = "auto",
) -> Model:
    """Train a new model, or continue `start`. `checkpoint` is resumed if it exists, and left in place."""
    settings, target = recipe.training, find_device(device)
    for note in data.notes:
        say(note)
    if not any(example.document.triplets for example in data.dev):
        raise DataError("The dev data has no triplet, so it cannot tell a good model from a bad one.")
    network, parser = settle_syntax(recipe.network, data, continued=start is not None)
    if any(t.aspect is None for example in data.train for t in example.document.triplets):
        network = replace(network, implicit_aspects=True)
    language = settle_language(settings.language, data)
    torch.manual_seed(settings.seed)
    model = continued_model(start, network, language) if start else new_model(network, language)
    model.network.to(target)
    lessons = prepare_lessons(model, data, parser, presplit=settings.presplit)

    check_repeats(recipe, lessons)
    if width := settings.feed_forward_width:
        narrow(model, lessons, width)

    digest = hashlib.sha256(ascii((network, data.train, data.dev, start and start.config.checksums)).encode())
    for stage, path in zip(recipe.stages, checkpoints(checkpoint)[-len(recipe.stages) :], strict=True):
        digest.update(ascii(stage).encode())
        history = Loop(model, lessons, data.dev, stage).run(path, digest.hexdigest())

    # Calibrate the weights as they will be stored.
    stored = to_stored(model.network.state_dict(), int8=settings.storage == "int8")
    model.network.load_state_dict(from_stored(stored))
    calibration, _ = model.validate(data.dev, presplit=settings.presplit)
    calibration = replace(calibration, min_score=max(calibration.min_score, settings.min_score))
    figures = dev_figures(model.extractor(calibration), data.dev, presplit=settings.presplit)
    f1 = figures["dev"]["f1"]
    say(f"Kept epoch {history.best_epoch}: dev F1 {f1:.2f}, minimum score {calibration.min_score}.")
    record = {
        "settings": msgspec.to_builtins(settings),
        "first": msgspec.to_builtins(recipe.first),
        "data": {role: [Path(name).name for name in names] for role, names in data.sources.items()},
        "texts": {"train": len(data.train), "dev": len(data.dev)},
        "notes": data.notes,
        **figures,
        "dev_f1_by_epoch": history.dev_f1,
        "best_epoch": history.best_epoch,
        "device": target.type,
        "dtype": str(training_dtype(settings.precision, target)).removeprefix("torch."),
        "versions": {name: version(name) for name in ("aste", "torch", "transformers", "tokenizers", "numpy")}
        | (parser.versions if parser else {}),
        "teacher": data.teacher,
        "continues": start and start.config.training,
    }
    model.config = replace(model.config, calibration=calibration, training=record)
    return model


def checkpoints(checkpoint: Path) -> list[Path]:
    """Of a recipe's first stage, and of its last."""
    return [beside(checkpoint, "first"), checkpoint]
