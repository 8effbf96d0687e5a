"""From a recipe and data to a trained, calibrated model in memory."""

import hashlib
from importlib.metadata import version
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from aste.backends.torch import find_device
from aste.config import NetworkSettings
from aste.datasets.pooling import TrainingData
from aste.errors import DataError, MissingExtraError, ModelError
from aste.model_folder import ModelFolder
from aste.nn.weights import from_stored, to_stored
from aste.parsing import Parser
from aste.progress import say
from aste.training.lessons import Lesson, make_lessons
from aste.training.loop import Loop
from aste.training.model import Model, continued_model, new_model
from aste.training.optimiser import training_dtype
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
    network, parser = _settle_syntax(recipe.network, data, continued=start is not None)
    if any(t.aspect is None for example in data.train for t in example.document.triplets):
        network = replace(network, implicit_aspects=True)
    torch.manual_seed(settings.seed)
    model = (
        continued_model(start, network, settings.language) if start else new_model(network, settings.language)
    )
    model.network.to(target)
    lessons = _lessons(model, data, parser, presplit=settings.presplit)

    everything = (network, settings, data.train, data.dev, start and start.config.checksums)
    fingerprint = hashlib.sha256(ascii(everything).encode()).hexdigest()
    history = Loop(model, lessons, data.dev, settings).run(checkpoint, fingerprint)

    # Calibrate the weights as they will be stored.
    stored = to_stored(model.network.state_dict(), int8=settings.storage == "int8")
    model.network.load_state_dict(from_stored(stored))
    calibration, counts = model.validate(data.dev, presplit=settings.presplit)
    say(f"Kept epoch {history.best_epoch}: dev F1 {counts.f1:.2f}, minimum score {calibration.min_score}.")
    record = {
        "settings": msgspec.to_builtins(settings),
        "data": {role: [Path(name).name for name in names] for role, names in data.sources.items()},
        "texts": {"train": len(data.train), "dev": len(data.dev)},
        "notes": data.notes,
        "dev": counts.summary(),
        "dev_f1_by_epoch": history.dev_f1,
        "best_epoch": history.best_epoch,
        "device": target.type,
        "dtype": str(training_dtype(settings.precision, target)).removeprefix("torch."),
        "versions": {name: version(name) for name in ("aste", "torch", "transformers", "tokenizers", "numpy")}
        | (parser.versions if parser else {}),
        "continues": start and start.config.training,
    }
    model.config = replace(model.config, calibration=calibration, training=record)
    return model


def _settle_syntax(
    network: NetworkSettings, data: TrainingData, *, continued: bool
) -> tuple[NetworkSettings, Parser | None]:
    """The source of syntax that can be had, and the parser for the training data if one is needed."""
    if not network.uses_syntax or network.syntax == "neighbours":
        return network, None
    if network.syntax == "given":
        if not all(example.sentence and example.sentence.heads for example in (*data.train, *data.dev)):
            raise DataError(
                "Syntax 'given' needs parses: put a .conllu file of the same name beside the data."
            )
        return network, None
    if network.syntax == "learned" and not network.parser:
        return (network if continued else replace(network, syntax="neighbours")), None
    try:
        return network, Parser(network.parser)
    except (MissingExtraError, ModelError) as error:
        if network.syntax == "parser":
            raise
        instead = "keeps the syntax it has learned" if continued else "links neighbouring words instead"
        say(f"No parser, so the model {instead}. {error}")
        return (network if continued else replace(network, syntax="neighbours")), None


def _lessons(model: Model, data: TrainingData, parser: Parser | None, *, presplit: bool) -> list[Lesson]:
    config = model.config
    lessons, flaws = make_lessons(
        data.train,
        model.featurizer(),
        config.network.max_span_words,
        presplit=presplit,
        language=config.language,
    )
    for reason, count in flaws.items():
        say(f"{count} training triplets {reason}.")
    if not any(lesson.labels for lesson in lessons):
        raise DataError("The training data has no triplet to learn from.")
    if parser is None:
        return lessons
    parsed = parser.parse([lesson.window for lesson in lessons])
    return [lesson._replace(window=window) for lesson, window in zip(lessons, parsed, strict=True)]
