"""`aste.load`: a model folder, a back end and an extractor, put together."""

from importlib.util import find_spec
from pathlib import Path

from aste.backends.onnx import OnnxBackend
from aste.errors import SettingsError, needs_extra
from aste.extractor import Extractor
from aste.model_folder import ModelFolder, find_model


def load(
    model: str | Path = "default",
    *,
    revision: str | None = None,
    device: str = "cpu",
    threads: int | None = None,
    min_score: float | None = None,
) -> Extractor:
    """Load the bundled model, a model folder, or "owner/name" from the Hugging Face Hub.

    `threads` defaults to the cores that this process may use, and `min_score` to the threshold
    that training chose on dev data. A GPU needs the `train` extra.
    """
    return open_extractor(find_model(model, revision), device=device, threads=threads, min_score=min_score)


def open_extractor(
    folder: ModelFolder, *, device: str = "cpu", threads: int | None = None, min_score: float | None = None
) -> Extractor:
    if threads is not None and threads < 1:
        raise SettingsError(f"threads must be 1 or more, not {threads}.")
    config, tokenizer = folder.config, folder.tokenizer_json()
    if device != "cpu" and (device != "auto" or find_spec("torch")):
        with needs_extra("train"):
            from aste.backends.torch import TorchBackend, find_device
            from aste.nn.weights import load_network
        if (target := find_device(device)).type != "cpu":
            backend = TorchBackend(load_network(folder).to(target))
            return Extractor(config, tokenizer, backend, min_score=min_score, batch_pieces=4096)
    return Extractor(config, tokenizer, OnnxBackend(folder), min_score=min_score, workers=threads)
