"""The runs that a table needs: those that are done are read, and the rest are made."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from aste.errors import SettingsError, needs_extra
from aste.formats.runs import Run, read_run, write_run
from aste.progress import say
from aste.training.recipe import Recipe, load_recipe


@dataclass(frozen=True)
class Queue:
    results: Path
    checkpoints: Path
    sets: Sequence[str]
    seeds: Sequence[int] = ()  # Empty: run seed 1, and read every seed that is there.
    encoder: str | None = None
    device: str = "auto"

    def finished(self, recipe: str) -> list[Run]:
        folder = self.results / self._name(recipe)
        seeds = list(map(str, self.seeds)) or ["*"]
        patterns = [f"{data_set}-seed{seed}.json" for data_set in self.sets for seed in seeds]
        runs = []
        for path in (path for pattern in patterns for path in sorted(folder.glob(pattern))):
            runs.append(run := read_run(path))
            if not run.extra_data and msgspec.convert(run.settings, Recipe) != self._recipe(recipe, run.seed):
                raise SettingsError(
                    f"{path} was made with other settings than recipe {recipe} has now. "
                    "Delete it, or choose another folder with --results."
                )
        return runs

    def run_missing(self, recipe: str) -> None:
        """Several processes may work through one queue: each skips the runs that another holds."""
        name, done = self._name(recipe), {(run.set, run.seed) for run in self.finished(recipe)}
        for data_set, seed in ((s, k) for k in self.seeds or [1] for s in self.sets if (s, k) not in done):
            with needs_extra("train"):
                from filelock import FileLock, Timeout

                from aste.research.running import run_benchmark
            path = self.results / name / f"{data_set}-seed{seed}.json"
            checkpoint = self.checkpoints / name / f"{path.stem}.checkpoint"
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(checkpoint.with_suffix(".lock"), blocking=False):
                    if not path.exists():
                        say(f"Running {name} on {data_set} with seed {seed}.")
                        settings = self._recipe(recipe, seed)
                        write_run(run_benchmark(name, settings, data_set, checkpoint, self.device), path)
                    checkpoint.unlink(missing_ok=True)
            except Timeout:
                say(f"Another process is running {name} on {data_set} with seed {seed}.")

    def score_model(self, model: str) -> list[Run]:
        """The runs of a model that is trained already, under its folder's name. Each is scored once."""
        from aste.loading import load
        from aste.research.recording import score_run

        extractor = load(model, device="cpu" if self.device == "auto" else self.device)
        config, name, runs = extractor.config, Path(model).resolve().name, []
        record = config.training
        settings = {
            "network": msgspec.to_builtins(config.network),
            "first": record.get("first"),
            "training": record["settings"],
        }
        for data_set in self.sets:
            path = self.results / name / f"{data_set}-seed{record['settings']['seed']}.json"
            if not path.exists():
                write_run(score_run(name, extractor, data_set, settings), path)
            runs.append(run := read_run(path))
            if run.training["calibration"] != msgspec.to_builtins(config.calibration):
                raise SettingsError(f"{path} is another model's. Choose another folder with --results.")
        return runs

    def _recipe(self, recipe: str, seed: int) -> Recipe:
        encoder = [f"encoder={self.encoder}"] if self.encoder else []
        return load_recipe(recipe, [f"seed={seed}", "presplit=true", *encoder])

    def _name(self, recipe: str) -> str:
        own = self.encoder in (None, load_recipe(recipe).network.encoder)
        return Path(recipe).stem + ("" if own else f"@{Path(self.encoder or '').name}")
