"""Ray Data: one extractor for each actor. Ray schedules and retries."""

from pathlib import Path
from typing import Any

import msgspec

from aste.errors import DataError, SettingsError, needs_extra
from aste.loading import open_extractor
from aste.model_folder import ModelFolder, find_model

with needs_extra("ray"):
    import pyarrow
    import ray
    import ray.data

_SPAN = pyarrow.struct({"text": pyarrow.string(), "start": pyarrow.int64(), "end": pyarrow.int64()})
_TRIPLETS = pyarrow.list_(
    pyarrow.struct(
        {"aspect": _SPAN, "opinion": _SPAN, "sentiment": pyarrow.string(), "score": pyarrow.float64()}
    )
)
BATCH_REVIEWS = 256


class ExtractorActor:
    def __init__(self, path: Path, stored: list[Any], threads: int, min_score: float | None) -> None:
        self.extractor = open_extractor(
            ModelFolder(path, ray.get(stored[0])), threads=threads, min_score=min_score
        )


class _AddTriplets(ExtractorActor):
    def __call__(self, batch: pyarrow.Table, column: str) -> pyarrow.Table:
        if column not in batch.column_names:
            raise DataError(f"The dataset has no column '{column}', only: {', '.join(batch.column_names)}.")
        if "triplets" in batch.column_names:
            raise DataError("The dataset already has a column 'triplets'. Rename or drop it.")
        documents = self.extractor.extract_many(
            "" if text is None else text for text in batch[column].to_pylist()
        )
        triplets = [msgspec.to_builtins(document.triplets) for document in documents]
        return batch.append_column("triplets", pyarrow.array(triplets, _TRIPLETS))


def room_for_actors(cpus: int) -> int:
    room = sum(int(node["Resources"].get("CPU", 0)) // cpus for node in ray.nodes() if node["Alive"])
    if not room:
        raise SettingsError(f"No node of the Ray cluster has the {cpus} CPUs that one extractor asks for.")
    return room


def map_with_extractors(
    dataset: ray.data.Dataset,
    actor: type[ExtractorActor],
    folder: ModelFolder,
    *,
    min_score: float | None,
    cpus: int,
    actors: int | None = None,
    **arguments: Any,
) -> ray.data.Dataset:
    stored = ray.put(folder.contents())  # Through the object store: workers need no shared disk.
    # The pool starts one short: with every CPU taken, the dataset could never be read or written.
    # Ray adds the last actor when the other steps leave room.
    pool: dict[str, Any] = {"size": actors}
    if not actors:
        room = room_for_actors(cpus)
        pool = {"min_size": max(1, room - 1), "max_size": room}
    return dataset.map_batches(
        actor,
        fn_constructor_args=(folder.path, [stored], cpus, min_score),
        fn_kwargs=arguments,
        batch_format="pyarrow",
        batch_size=BATCH_REVIEWS,
        num_cpus=cpus,
        compute=ray.data.ActorPoolStrategy(**pool),
    )


def extract_dataset(
    dataset: ray.data.Dataset,
    column: str = "text",
    *,
    model: str | Path = "default",
    revision: str | None = None,
    min_score: float | None = None,
    cpus_per_actor: int = 1,
    actors: int | None = None,
) -> ray.data.Dataset:
    """The same rows with a column `triplets`, in the JSON form. By default actors fill the cluster."""
    folder = find_model(model, revision)
    # Ray shares work out by block, and a block of its usual size would keep one actor busy for an hour.
    dataset = dataset.repartition(target_num_rows_per_block=BATCH_REVIEWS)
    return map_with_extractors(
        dataset, _AddTriplets, folder, min_score=min_score, cpus=cpus_per_actor, actors=actors, column=column
    )
