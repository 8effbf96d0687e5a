"""`aste train`: data and a recipe in, a model folder out."""

from collections.abc import Sequence
from pathlib import Path

from aste.datasets.pooling import TrainingData
from aste.model_folder import ModelFolder, find_model
from aste.progress import say
from aste.storage import beside
from aste.training.comparing import before_and_after, predict
from aste.training.fitting import checkpoints, fit
from aste.training.recipe import load_recipe
from aste.training.saving import check_destination, save_model


class Training:
    """A run whose settings and destination have been checked. The same run resumes one that was stopped."""

    def __init__(
        self,
        output: Path,
        *,
        recipe: str | None = None,
        overrides: Sequence[str] = (),
        start: str | None = None,
        device: str = "auto",
        overwrite: bool = False,
    ) -> None:
        check_destination(output, overwrite=overwrite)
        self.output, self.device, self._overwrite = output, device, overwrite
        self.start = find_model(start) if start else None
        if self.start:
            inherited = [f"language={self.start.config.language}"]
            if not recipe and self.start.config.network.syntax == "learned":
                inherited.append("parser=")  # It keeps the syntax that it has learned.
            overrides = [*inherited, *overrides]
        self.recipe = load_recipe(
            recipe or ("continue" if start else "default"),
            overrides,
            self.start.config if self.start else None,
        )

    def run(self, data: TrainingData) -> None:
        settings = self.recipe.training
        checkpoint = beside(self.output, "checkpoint")
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        model = fit(self.recipe, data, checkpoint, start=self.start, device=self.device)
        before = self.start and predict(
            self.start, data.dev, presplit=settings.presplit
        )  # It may be overwritten.
        say("Exporting to ONNX, and checking the graph against torch.")
        check_destination(self.output, overwrite=self._overwrite)  # Hours may have passed.
        save_model(model, self.output, data, int8=settings.storage == "int8", presplit=settings.presplit)
        for path in checkpoints(checkpoint):
            path.unlink(missing_ok=True)
        say(f"Saved the model in {self.output}.")
        if before:
            after = predict(ModelFolder(self.output), data.dev, presplit=settings.presplit)
            say(before_and_after(before, after))
