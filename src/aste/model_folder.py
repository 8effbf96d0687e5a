"""Finding a model folder and reading it strictly."""

import re
import zlib
from pathlib import Path

import msgspec

from aste.config import FORMAT_VERSION, ModelConfig
from aste.errors import ModelError

CONFIG, TOKENIZER, WEIGHTS, GRAPH, CARD = (
    "config.json",
    "tokenizer.json",
    "model.safetensors",
    "model.onnx",
    "README.md",
)
CHECKED_FILES = (TOKENIZER, WEIGHTS, GRAPH)
BUNDLED = Path(__file__).parent / "bundled"
_HUB_ID = re.compile(r"(?P<id>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(?:@(?P<revision>.+))?")


def checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


class _Versioned(msgspec.Struct):
    format_version: int


class ModelFolder:
    def __init__(self, path: Path, files: dict[str, bytes] | None = None) -> None:
        """With `files`, as `contents` gives them, the disk is not read."""
        self.path, self._files = path, files
        content = self._content(CONFIG)
        try:
            version = msgspec.json.decode(content, type=_Versioned).format_version
            if version > FORMAT_VERSION:
                raise ModelError(
                    f"The model in {path} has format {version}, and this aste reads up to "
                    f"{FORMAT_VERSION}. Upgrade aste."
                )
            self.config = msgspec.json.decode(content, type=ModelConfig)
        except (msgspec.MsgspecError, UnicodeDecodeError) as error:
            raise ModelError(f"{path / CONFIG} is damaged, or not an aste model's: {error}") from error

    def read(self, name: str) -> bytes:
        """A file's content, checked against what training wrote."""
        content = self._content(name)
        if checksum(content) != self.config.checksums.get(name):
            raise ModelError(f"{self.path / name} is damaged: its checksum is wrong. Copy the model again.")
        return content

    def tokenizer_json(self) -> str:
        return self.read(TOKENIZER).decode()

    def contents(self) -> dict[str, bytes]:
        return {CONFIG: self._content(CONFIG)} | {name: self.read(name) for name in CHECKED_FILES}

    def _content(self, name: str) -> bytes:
        if self._files:
            return self._files[name]
        try:
            return (self.path / name).read_bytes()
        except OSError as error:
            raise ModelError(
                f"{self.path} is not a whole model folder: cannot read {name} ({error.strerror})."
            ) from error


def find_model(model: str | Path, revision: str | None = None) -> ModelFolder:
    """`default`, a folder if one exists, or else a Hugging Face id, which may end in `@revision`."""
    path = BUNDLED if model == "default" else Path(model).expanduser()
    if path.is_dir():
        if revision:
            raise ModelError(f"{path} is a folder, and only a model on the Hugging Face Hub has revisions.")
        return ModelFolder(path)
    on_hub = _HUB_ID.fullmatch(model) if isinstance(model, str) else None
    # "runs/hotel" is a mistyped path where there is a folder "runs", and its name stays on this machine.
    if on_hub is None or Path(on_hub["owner"]).is_dir():
        raise ModelError(f"There is no model folder at {path}.")
    return ModelFolder(_download(on_hub["id"], revision or on_hub["revision"]))


def _download(repository: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        folder = Path(hf_hub_download(repository, CONFIG, revision=revision)).parent
        ModelFolder(folder)  # Another kind of model is refused before its weights are fetched.
        for name in CHECKED_FILES:
            hf_hub_download(repository, name, revision=folder.name)  # The commit, should the branch move.
    except (OSError, ValueError) as error:
        at = f" at revision {revision}" if revision else ""
        raise ModelError(
            f"There is no model folder at {repository}, and the Hugging Face Hub gave no model of that "
            f"name{at} ({type(error).__name__})."
        ) from error
    return folder
