"""Sentences a second and peak memory for one epoch of a recipe on 15res, loading and validation included.

Usage: python benchmarks/training.py RECIPE [KEY=VALUE ...]
"""

import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from aste.datasets.pooling import assemble
from aste.training.fitting import fit
from aste.training.recipe import load_recipe

recipe, data = load_recipe(sys.argv[1], ["epochs=1", *sys.argv[2:]]), assemble(["15res"])
with TemporaryDirectory() as folder:
    started = time.perf_counter()
    model = fit(recipe, data, Path(folder, "checkpoint"))
rate = recipe.training.epochs * len(data.train) / (time.perf_counter() - started)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
print(f"{rate:.1f} sentences a second in {model.config.training['dtype']}, {peak:.1f} GB")
