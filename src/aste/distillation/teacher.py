"""A teacher's labels, kept in a file so that no sentence is read twice."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from aste.backends.onnx import OnnxBackend
from aste.backends.torch import TorchBackend, find_device
from aste.config import Calibration
from aste.errors import SettingsError
from aste.extractor import Extractor
from aste.formats.jsonl import from_json, to_json
from aste.model_folder import WEIGHTS, ModelFolder
from aste.nn.weights import load_network
from aste.progress import Progress
from aste.schema import Document, Triplet
from aste.training.optimiser import training_dtype

# A student learns from the teacher's doubts too, so even unlikely triplets are kept, with their raw scores.
_RAW = Calibration(min_score=0.03)


def teach(teacher: ModelFolder, sentences: Sequence[Document], journal: Path, device: str) -> list[Document]:
    """The sentences with the teacher's triplets. Those that `journal` lacks are added to it."""
    stamp = {"teacher": teacher.config.checksums[WEIGHTS]}
    known = _read_journal(journal, stamp)
    if missing := [replace(s, meta=stamp) for s in sentences if s.text not in known]:
        extractor = _extractor(teacher, find_device(device))
        done = len(sentences) - len(missing)
        with (
            Progress("Labelling", len(sentences), done, "sentences") as progress,
            journal.open("ab") as lines,
        ):
            for number, document in enumerate(extractor.annotate(missing), done + 1):
                lines.write(to_json(document) + b"\n")
                known[document.text] = document.triplets
                progress.update(number)
    return [replace(sentence, triplets=known[sentence.text]) for sentence in sentences]


def _extractor(teacher: ModelFolder, device: torch.device) -> Extractor:
    """PyTorch where the hardware computes in 16 bits, and otherwise ONNX Runtime, as in extraction."""
    config, dtype = replace(teacher.config, calibration=_RAW), training_dtype("auto", device)
    if dtype == torch.float32:
        return Extractor(config, teacher.tokenizer_json(), OnnxBackend(teacher), workers=None)
    network = load_network(teacher).to(device)
    for module in network.encoder.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(dtype)  # Once, where mixed precision would for every batch.
    return Extractor(config, teacher.tokenizer_json(), TorchBackend(network, dtype), batch_pieces=2048)


def _read_journal(journal: Path, stamp: dict[str, str]) -> dict[str, tuple[Triplet, ...]]:
    journal.parent.mkdir(parents=True, exist_ok=True)
    journal.touch()
    known: dict[str, tuple[Triplet, ...]] = {}
    with journal.open("r+b") as lines:
        for line in lines:
            if not line.endswith(b"\n") and (known or line.startswith(b'{"id":')):  # A kill cut it.
                lines.truncate(lines.tell() - len(line))
                break
            try:
                document = from_json(line)
            except (ValueError, msgspec.MsgspecError):
                document = None
            if document is None or document.meta != stamp:
                raise SettingsError(f"{journal} holds other things than this teacher's labels. Move it away.")
            known[document.text] = document.triplets
    return known
