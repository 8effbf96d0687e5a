"""`aste info`"""

from typing import Annotated

from typer import Argument


def info(
    model: Annotated[str, Argument(help="A model folder, a Hugging Face id, or 'default'.")] = "default",
) -> None:
    """Check a model's files, and say what it is."""
    from importlib.metadata import version

    from aste.model_folder import CHECKED_FILES, find_model

    folder = find_model(model)
    config = folder.config
    lines = {
        "aste": version("aste"),
        "Folder": folder.path,
        "Format": config.format_version,
        "Size": f"{sum(len(folder.read(name)) for name in CHECKED_FILES) / 1e6:.1f} MB",
        "Encoder": config.network.encoder,
        "Syntax": config.network.syntax if config.network.uses_syntax else "none",
        "Language": config.language,
        "Implicit aspects": "yes" if config.network.implicit_aspects else "no",
        "Longest span": f"{config.network.max_span_words} words",
        "Minimum score": config.calibration.min_score,
    }
    if record := config.training:
        starts = {"continues": "an earlier model's data", "teacher": "a teacher's labels"}
        sources = [*record["data"]["train"], *(words for key, words in starts.items() if record.get(key))]
        lines |= {"Trained on": ", ".join(sources), "Dev F1": f"{record['dev']['f1']:.2f}"}
    print("\n".join(f"{name:<18}{value}" for name, value in lines.items()))
