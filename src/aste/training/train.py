"""`aste train`: data and a recipe in, a model folder out."""

from collections.abc import Sequence
from pathlib import Path

from aste.datasets.pooling import assemble
from aste.model_folder import find_model
from aste.progress import say
from aste.storage import beside
from aste.training.fitting import fit
from aste.training.recipe import load_recipe
from aste.training.saving import check_destination, save_model


def train(
    data: Sequence[str],
    output: Path,
    *,
    dev: Sequence[str] = (),
    recipe: str | None = None,
    overrides: Sequence[str] = (),
    start: str | None = None,
    device: str = "auto",
    overwrite: bool = False,
) -> None:
    """The same call resumes a run that was stopped."""
    check_destination(output, overwrite=overwrite)
    folder = find_model(start) if start else None
    if folder:
        overrides = [f"language={folder.config.language}", *overrides]
    chosen = load_recipe(
        recipe or ("continue" if folder else "default"), overrides, folder.config.network if folder else None
    )
    settings = chosen.training
    texts = assemble(data, dev, parses=chosen.network.syntax == "given")
    checkpoint = beside(output, "checkpoint")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    model = fit(chosen, texts, checkpoint, start=folder, device=device)
    say("Exporting to ONNX, and checking the graph against torch.")
    check_destination(output, overwrite=overwrite)  # Hours may have passed.
    save_model(model, output, texts.dev, int8=settings.storage == "int8", presplit=settings.presplit)
    checkpoint.unlink()
    say(f"Saved the model in {output}.")
