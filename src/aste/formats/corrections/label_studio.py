"""Label Studio's JSON tasks. Only an annotation counts as checked; a prediction never does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, convert

from aste.errors import DataError
from aste.formats.corrections.collecting import Collector
from aste.formats.corrections.regions import (
    ASPECT,
    IMPLICIT,
    OPINION,
    Region,
    Relation,
    agreed,
    code_points,
    find_spans,
    to_regions,
    to_triplets,
    utf16_units,
)
from aste.formats.files import located
from aste.formats.jsonl import to_json
from aste.schema import SENTIMENTS, Document, Example

_UNITS = (code_points, utf16_units)  # Old versions counted the latter.
_COLOURS = {
    ASPECT: "#2563eb",
    OPINION: "#d97706",
    **dict(zip(IMPLICIT.values(), ("#15803d", "#6b7280", "#b91c1c"), strict=True)),
}
LABELLING_CONFIG = "\n".join(
    [
        "<View>",
        "  <Relations>",
        *(f'    <Relation value="{sentiment}"/>' for sentiment in SENTIMENTS),
        "  </Relations>",
        '  <Labels name="label" toName="text">',
        *(f'    <Label value="{label}" background="{colour}"/>' for label, colour in _COLOURS.items()),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        "</View>\n",
    ]
)


class _Value(Struct):
    start: int
    end: int
    labels: list[str] = []
    text: str | None = None


class _Result(Struct):
    type: str
    id: str = ""
    to_name: str = ""
    value: dict[str, Any] = {}
    from_id: str = ""
    to_id: str = ""
    labels: list[str] | None = None


class _Annotation(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False

    def regions(self) -> list[Region]:
        values = [
            (result.id, convert(result.value, _Value))
            for result in self.result
            if result.type.endswith("labels")
        ]
        return [Region(id, label, v.start, v.end, v.text) for id, v in values for label in v.labels or [""]]

    def relations(self) -> list[Relation]:
        return [Relation(r.from_id, r.to_id, r.labels or []) for r in self.result if r.type == "relation"]


class _Task(Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] = []


def read_label_studio(path: Path, content: list[Any]) -> list[Example]:
    if "data" not in content[0]:
        raise DataError(f"{path} is a JSON-MIN export, which lacks the relations. Export it as JSON.")
    with located(str(path)):
        tasks = convert(content, list[_Task])
        key = _text_key(tasks)
    collector = Collector(path, "Submit each task in Label Studio, then export as JSON.")
    for number, task in enumerate(tasks, 1):
        done = [annotation for annotation in task.annotations if not annotation.was_cancelled]
        collector.unchecked += not done
        if not done:
            continue
        place = f"task {number if task.id is None else task.id}"
        with collector.at(place):
            if not isinstance(text := task.data.get(key), str):
                raise ValueError(f"its data has no text under {key!r}")
            versions = [
                to_triplets(text, annotation.regions(), annotation.relations(), _UNITS, collector, place)
                for annotation in [a for a in done if a.ground_truth] or done
            ]
            own_id = str(task.data.get("review_id", place))
            collector.add(place, Document(id=own_id, text=text), agreed(versions))
    return collector.examples()


def _text_key(tasks: list[_Task]) -> str:
    """The export does not name the field of `data` that was shown: it is the one that the regions fit."""
    shown = {result.to_name for task in tasks for a in task.annotations for result in a.result}

    def rank(key: str) -> tuple[int, bool, bool, int]:
        texts = [(text, task) for task in tasks[:200] if isinstance(text := task.data.get(key), str)]
        spans = (find_spans(text, a.regions(), _UNITS) for text, task in texts for a in task.annotations)
        fitting = sum(span is not None for found in spans for span in found)
        return fitting, key in shown, key == "text", sum(len(text) for text, _ in texts)

    return max(tasks[0].data, key=rank, default="text")


def write_label_studio(documents: Sequence[Document], path: Path, *, checked: bool) -> None:
    tasks = []
    for document in documents:
        regions, relations = to_regions(document, code_points)
        result: list[dict[str, Any]] = [
            {
                "id": f"r{id}",
                "type": "labels",
                "from_name": "label",
                "to_name": "text",
                "value": _Value(start, end, [label], text),
            }
            for id, label, start, end, text in regions
        ]
        result += [
            {
                "type": "relation",
                "from_id": f"r{one}",
                "to_id": f"r{other}",
                "direction": "right",
                "labels": labels,
            }
            for one, other, labels in relations
        ]
        labels = (
            {"annotations": [{"result": result}]}
            if checked
            else {"predictions": [{"model_version": "aste", "result": result}]}
        )
        tasks.append(to_json({"data": {"text": document.text, "review_id": document.id}, **labels}))
    path.write_bytes(b"[\n" + b",\n".join(tasks) + b"\n]\n")
