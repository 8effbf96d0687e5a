"""One benchmark run: train on a set's train split, choose on its dev, score its test once."""

from pathlib import Path

import msgspec

from aste.datasets.catalogue import Source
from aste.datasets.pooling import assemble
from aste.formats.runs import Run, to_indices
from aste.metrics.scoring import score
from aste.text.words import split_on_spaces
from aste.training.fitting import fit
from aste.training.recipe import Recipe


def run_benchmark(name: str, recipe: Recipe, data_set: str, checkpoint: Path, device: str) -> Run:
    parses = recipe.network.syntax == "given"
    model = fit(recipe, assemble([data_set], parses=parses), checkpoint, device=device)
    comparisons = model.predict(Source(data_set, "test").load(parses=parses), presplit=True)
    record = model.config.training
    return Run(
        recipe=name,
        set=data_set,
        seed=recipe.training.seed,
        settings=msgspec.to_builtins(recipe),
        versions=record["versions"],
        training={key: record[key] for key in ("data", "dev_f1_by_epoch", "best_epoch", "device", "dtype")}
        | {"calibration": msgspec.to_builtins(model.config.calibration)},
        scores={"dev": record["dev"], "test": score(comparisons).summary()},
        predictions=[to_indices(c.predicted, split_on_spaces(c.text)) for c in comparisons],
    )
