"""Recipes: every setting of a training run, in TOML."""

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from aste.config import Count, ModelConfig, NetworkSettings, Positive, Share, Weight
from aste.errors import SettingsError

RECIPES = Path(__file__).with_name("recipes")


class TrainingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[training]` table of a recipe. docs/training.md explains each setting."""

    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 1
    epochs: Positive = 8
    batch_size: Positive = 16
    encoder_rate: Weight = 4e-4
    layer_decay: Share = 0.8
    head_rate: Weight = 1e-3
    weight_decay: Weight = 0.01
    warm_up: Share = 0.1
    separation_weight: Weight = 10.0
    separation_as_printed: bool = False
    adversarial: Weight = 0.0
    averaging: Share = 0.2
    presplit: bool = False
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    storage: Literal["float32", "int8"] = "float32"
    language: str = "en"
    repeats: dict[str, Annotated[float, Meta(ge=0, le=100)]] = {}
    noise: Share = 0.0
    frozen_layers: Count = 0
    feed_forward_width: Count = 0
    min_score: Share = 0.0


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    network: NetworkSettings = NetworkSettings()
    training: TrainingSettings = TrainingSettings()
    first: TrainingSettings | None = None  # A stage before `training`, for a model that starts untrained.

    @property
    def stages(self) -> list[TrainingSettings]:
        return [self.first, self.training] if self.first else [self.training]

    def __post_init__(self) -> None:
        if self.network.syntax == "given" and not self.training.presplit:
            raise ValueError("syntax 'given' needs presplit = true: parses are over the data's own words")


_TABLE_OF = dict.fromkeys(NetworkSettings.__struct_fields__, "network") | dict.fromkeys(
    TrainingSettings.__struct_fields__, "training"
)
_FOR_ALL_STAGES = {"storage", "language", "presplit", "feed_forward_width", "min_score"}
Tables = dict[str, dict[str, Any]]


def load_recipe(name: str, overrides: Sequence[str] = (), start: ModelConfig | None = None) -> Recipe:
    """A recipe by name or path, then `KEY=VALUE` overrides. `start` is a model to continue."""
    tables = _read_tables(name, Path(), ())
    if start is not None:
        tables["network"] = msgspec.to_builtins(start.network)
        # A rate that suits a small encoder would wreck a large one.
        rates = [(start.training.get(stage) or {}).get("encoder_rate", 0) for stage in ("first", "settings")]
        if any(rates):
            tables.setdefault("training", {}).setdefault("encoder_rate", max(rates))
    for override in overrides:
        _override(tables, override)
    if start is not None:
        tables.pop("first", None)
    if shared := tables.get("first", {}).keys() & _FOR_ALL_STAGES:
        raise SettingsError(f"'{min(shared)}' holds for all stages, so it belongs in [training].")
    if "first" in tables:
        tables["first"] = tables.get("training", {}) | tables["first"]
    try:
        return msgspec.convert(tables, Recipe, strict=False)
    except msgspec.ValidationError as error:
        raise SettingsError(f"Recipe {name}: {error}") from error


def _override(tables: Tables, override: str) -> None:
    key, equals, value = (part.strip().strip("'\"") for part in override.partition("="))
    if not equals:
        raise SettingsError(f"'{override}' is not KEY=VALUE.")
    in_first = key.startswith("first.")
    key, _, entry = re.sub(r"^(network|training|first)\.", "", key).partition(".")
    if key not in _TABLE_OF:
        close = "".join(f" Did you mean {other}?" for other in get_close_matches(key, _TABLE_OF, 1))
        raise SettingsError(f"There is no setting '{key}'.{close}")
    table = tables.setdefault("first" if in_first else _TABLE_OF[key], {})
    if (key == "repeats") != bool(entry) or (entry and not isinstance(table.get(key, {}), dict)):
        raise SettingsError(f"'{override}': only repeats takes a name, and it needs one, as in repeats.v2=2.")
    table[key] = table.get(key, {}) | {entry: value} if entry else value


def _read_tables(name: str, folder: Path, extended_by: tuple[Path, ...]) -> Tables:
    path = folder / name if (folder / name).is_file() else RECIPES / f"{name}.toml"
    if not path.is_file():
        known = ", ".join(sorted(recipe.stem for recipe in RECIPES.glob("*.toml")))
        raise SettingsError(f"'{name}' is neither a recipe file nor one of: {known}.")
    if path.resolve() in extended_by:
        raise SettingsError(f"Recipe {path} extends itself.")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        parent = msgspec.convert(content.pop("extends", None), str | None)
        own = msgspec.convert(content, Tables)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise SettingsError(f"Recipe {path} is not TOML with [network] and [training]: {error}") from error
    base = _read_tables(parent, path.parent, (*extended_by, path.resolve())) if parent else {}
    return {table: base.get(table, {}) | own.get(table, {}) for table in base | own}
