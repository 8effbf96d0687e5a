"""Aspect sentiment triplet extraction: `aste.load().extract("Great pizza, slow service.")`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aste.errors import AsteError
from aste.schema import Document, Span, Triplet

if TYPE_CHECKING:
    from aste.extractor import Extractor
    from aste.loading import load
    from aste.report.frames import read, show, summarize, to_frame

__all__ = [
    "AsteError",
    "Document",
    "Extractor",
    "Span",
    "Triplet",
    "load",
    "read",
    "show",
    "summarize",
    "to_frame",
]

# Imported on first use, so that `aste --help` does not wait for NumPy and ONNX Runtime.
_LAZY = {"Extractor": "aste.extractor", "load": "aste.loading"} | dict.fromkeys(
    ("read", "show", "summarize", "to_frame"), "aste.report.frames"
)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'aste' has no attribute '{name}'")
    return getattr(import_module(_LAZY[name]), name)
