"""One benchmark run: train on a set's train split, choose on its dev, score its test once."""

from pathlib import Path

import msgspec

from aste.datasets.pooling import assemble
from aste.formats.runs import Run
from aste.research.recording import score_run
from aste.training.fitting import fit
from aste.training.recipe import Recipe


def run_benchmark(name: str, recipe: Recipe, data_set: str, checkpoint: Path, device: str) -> Run:
    parses = recipe.network.syntax == "given"
    model = fit(recipe, assemble([data_set], parses=parses), checkpoint, device=device)
    return score_run(name, model.extractor(), data_set, msgspec.to_builtins(recipe))
