"""A network in memory with all that its folder will hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import transformers
from msgspec.structs import replace

from aste.backends.torch import TorchBackend
from aste.config import Calibration, Limits, ModelConfig, NetworkSettings
from aste.contract import Batch
from aste.errors import ModelError, SettingsError
from aste.extractor import Extractor
from aste.features import Featurizer, batches_by_length
from aste.metrics.scoring import Counts, compare
from aste.model_folder import ModelFolder
from aste.nn.network import D2E2S
from aste.nn.weights import load_network
from aste.schema import Example
from aste.training.calibration import UNCALIBRATED, fit_calibration
from aste.training.lessons import Lesson

# Settings that can change without changing the shape of any weight.
_FREE_SETTINGS = ("dropout", "lstm_dropout", "hfim_edges", "parser", "implicit_aspects")


@dataclass
class Model:
    network: D2E2S
    config: ModelConfig
    tokenizer_json: str

    def featurizer(self) -> Featurizer:
        return Featurizer(self.tokenizer_json, self.config.unknown_piece, self.config.limits)

    def sample_batches(self, lessons: Sequence[Lesson], most: int, step: int = 0) -> list[Batch]:
        """Of at most so many lessons, from all over."""
        windows = [lesson.window for lesson in lessons[:: -(-len(lessons) // most)]]
        collate = self.featurizer().collate
        return [collate([windows[n] for n in batch]) for batch in batches_by_length(windows, 1024, step)]

    def extractor(
        self, calibration: Calibration | None = None, dtype: torch.dtype = torch.float32
    ) -> Extractor:
        config = replace(self.config, calibration=calibration or self.config.calibration)
        return Extractor(config, self.tokenizer_json, TorchBackend(self.network, dtype), batch_pieces=1024)

    def validate(
        self, dev: Sequence[Example], *, presplit: bool, dtype: torch.dtype = torch.float32
    ) -> tuple[Calibration, Counts]:
        """The best calibration and threshold for the present weights, and the dev counts under them."""
        predictions = self.extractor(UNCALIBRATED, dtype).annotate_examples(dev, presplit=presplit)
        return fit_calibration(compare(dev, predictions))


def new_model(settings: NetworkSettings, language: str) -> Model:
    """A pretrained encoder under untrained layers."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(settings.encoder, trust_remote_code=False)
        encoder = transformers.AutoModel.from_pretrained(
            settings.encoder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise ModelError(f"Cannot load the encoder '{settings.encoder}': {reason}") from error
    room = getattr(encoder.config, "max_position_embeddings", 512) - 4  # Special tokens; RoBERTa's offset.
    config = ModelConfig(
        network=settings,
        encoder={key: value for key, value in encoder.config.to_dict().items() if not key.startswith("_")},
        unknown_piece=tokenizer.unk_token_id or 0,
        limits=Limits(window_pieces=min(Limits().window_pieces, room)),
        language=language,
    )
    return Model(D2E2S(encoder, settings), config, tokenizer.backend_tokenizer.to_str())


def continued_model(folder: ModelFolder, settings: NetworkSettings, language: str) -> Model:
    """A saved model under `settings`. It may gain the candidate for implicit aspects."""
    for name in settings.__struct_fields__:
        if name not in _FREE_SETTINGS and getattr(settings, name) != getattr(folder.config.network, name):
            raise SettingsError(f"'{name}' cannot change in a model that is continued.")
    saved = load_network(folder)
    network = D2E2S(saved.encoder.transformer, settings)
    network.load_state_dict(saved.state_dict(), strict=False)
    return Model(
        network, replace(folder.config, network=settings, language=language), folder.tokenizer_json()
    )
