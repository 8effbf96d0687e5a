"""Labelled texts to a file, in any format that we can read back."""

from collections.abc import Sequence
from pathlib import Path

from aste.errors import SettingsError
from aste.formats.corrections.collecting import on_whole_words
from aste.formats.corrections.doccano import write_doccano
from aste.formats.corrections.label_studio import LABELLING_CONFIG, write_label_studio
from aste.formats.corrections.sheet import write_sheet
from aste.formats.files import located
from aste.formats.jsonl import to_json
from aste.formats.research import memd_json
from aste.formats.v2 import v2_line
from aste.progress import say
from aste.schema import Document, Example
from aste.storage import replacing, write_text

# The endings that each format can be read back from. An ending alone stands for the first format that has it.
ENDINGS = {
    "sheet": ("xlsx", "csv", "tsv"),
    "label-studio": ("json",),
    "aste": ("jsonl", "ndjson"),
    "doccano": ("jsonl", "ndjson"),
    "v2": ("txt",),
    "memd": ("json",),
}


def choose_format(path: Path, asked: str | None, offered: Sequence[str], *, overwrite: bool) -> str:
    """Refuses an existing file unless told otherwise: it may hold hours of someone's corrections."""
    allowed = [asked] if asked else offered
    fitting = [name for name in allowed if _ending(path) in ENDINGS[name]]
    if not fitting:
        endings = "; ".join(f".{' or .'.join(ENDINGS[name])} for {name}" for name in allowed)
        raise SettingsError(f"Cannot tell what to write to {path.name}. End it in {endings}.")
    if path.exists() and not overwrite:
        raise SettingsError(f"{path} already exists. Choose another name, or add --overwrite.")
    return fitting[0]


def _ending(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def write_labelled(examples: Sequence[Example], path: Path, kind: str, *, checked: bool) -> None:
    if kind != "aste":
        _tell_losses(examples, kind)
    with replacing(path) as partial:
        if kind == "aste":
            partial.write_bytes(b"".join(to_json(example.document) + b"\n" for example in examples))
        elif kind == "v2":
            partial.write_bytes("".join(v2_line(e) + "\n" for e in map(_aligned, examples)).encode())
        elif kind == "memd":
            partial.write_bytes(memd_json(list(map(_aligned, examples))))
        elif kind == "sheet":
            write_sheet([_aligned(e).document for e in examples], partial, _ending(path), checked=checked)
        else:
            write = write_doccano if kind == "doccano" else write_label_studio
            write([_aligned(e).document for e in examples], partial, checked=checked)
    if kind == "label-studio":
        config = path.with_name(f"{path.name}.xml")
        write_text(config, LABELLING_CONFIG)
        say(f"The project's labelling config is in {config}.")


def _aligned(example: Example) -> Example:
    with located(place := f"Text {example.document.id}"):
        document, widened = on_whole_words(example.document)
    for message in widened:
        say(f"{place}: {message}.")
    return Example(document, example.sentence)


def _tell_losses(examples: Sequence[Example], kind: str) -> None:
    documents: list[Document] = [example.document for example in examples]
    if names := {name for document in documents for name in document.meta}:
        say(f"The {kind} format has no place for these fields: {', '.join(sorted(names))}.")
    if kind in ("v2", "memd") and any(example.sentence is None for example in examples):
        say(f"The {kind} format holds words with spaces between them, and no ids.")
    if any(example.sentence and example.sentence.heads for example in examples):
        say("Parses are not written.")
