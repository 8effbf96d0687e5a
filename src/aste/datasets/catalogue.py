"""The public sets that have a name, such as `14res` or `14res:test`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from aste.datasets.conventions import without_intensifiers
from aste.datasets.download import fetch
from aste.errors import DataError
from aste.formats.labelled import read_labelled
from aste.formats.parses import attach_parses
from aste.formats.research import read_amazon, read_asote_triplet_free, read_cebab, read_memd
from aste.formats.v2 import read_v2
from aste.schema import Example

SPLITS = ("train", "dev", "test")
V2_SETS = ("14lap", "14res", "15res", "16res")
AMAZON_DOMAINS = ("book", "electronics", "fashion", "grocery", "home", "pet", "toy")


class DataSet(NamedTuple):
    family: str
    repository: str
    files: dict[str, str]  # By split. After a #, the part of an archive.
    read: Callable[..., list[Example]]
    licence: str
    credit: str
    held_out: tuple[str, ...] = ("dev",)  # The splits that pooled training data is cleared of.
    labelled: bool = True


def _normalised(read: Callable[[Path], list[Example]]) -> Callable[[Path], list[Example]]:
    return lambda path: [without_intensifiers(example) for example in read(path)]


def _data_sets() -> Iterator[tuple[str, DataSet]]:
    for name in V2_SETS:
        yield (
            name,
            DataSet(
                "v2",
                "xuuuluuu/SemEval-Triplet-data",
                {split: f"ASTE-Data-V2-EMNLP2020/{name}/{split}_triplets.txt" for split in SPLITS},
                read_v2,
                "none stated; the SemEval text is reported as non-commercial, no redistribution",
                "Xu, Li, Lu and Bing 2020; Peng et al. 2020; Fan et al. 2019; Pontiki et al. 2014-16",
                ("dev", "test"),
            ),
        )
    for name, folder in {"14lap": "lapt14", "14res": "rest14", "16res": "rest16"}.items():
        yield (
            f"asote-{name}",
            DataSet(
                "asote",
                "l294265421/entire-space-aste",
                {split: f"data/ASOTE-v2/{folder}/asote_gold_standard/{split}.txt" for split in SPLITS},
                read_asote_triplet_free,
                "MIT (repository)",
                "Li, Wang and Zhong",
            ),
        )
    for domain in ("books", "clothing", "hotel", "laptop", "restaurant"):
        yield (
            f"memd-{domain}",
            DataSet(
                "memd",
                "NUSTM/MEMD-ABSA",
                {split: f"MEMD_ABSA_Dataset/{domain.title()}/{split.title()}.json" for split in SPLITS},
                _normalised(read_memd),
                "none stated",
                "Cai, Song, Wang, Xie, Zhao, Li, Wu, Liu, Yu and Xia",
            ),
        )
    for domain in ("beauty", "electronics", "fashion", "home", "book", "grocery", "pet", "toy"):
        splits = SPLITS[1:] if domain in ("book", "grocery", "pet", "toy") else SPLITS
        yield (
            f"dmaste-{domain}",
            DataSet(
                "dmaste",
                "NJUNLP/DMASTE",
                {split: f"dataset/{domain}/{split}.txt" for split in splits},
                read_v2,
                "MIT (repository)",
                "Xu, Yang, Wu, Chen, Zhao and Dai",
            ),
        )
    yield (
        "polish-hotels",
        DataSet(
            "polish",
            "NaIwo/Polish-ASTE-Datasets",
            {
                split: f"hotels_dataset/folds_list/fold_1/{split.replace('dev', 'valid')}.txt"
                for split in SPLITS
            },
            read_v2,
            "CC BY 4.0",
            "M. Lango, B. Naglik, M. Lango and I. Naglik",
            ("dev", "test"),
        ),
    )
    for domain in AMAZON_DOMAINS:
        yield (
            f"amazon-{domain}",
            DataSet(
                "amazon",
                "NJUNLP/DMASTE",
                {"train": f"amazon/{domain}.txt"},
                read_amazon,
                "MIT (repository)",
                "Xu, Yang, Wu, Chen, Zhao and Dai",
                held_out=(),
                labelled=False,
            ),
        )
    yield (
        "cebab",
        DataSet(
            "cebab",
            "CEBaBing/CEBaB",
            {"train": "CEBaB-v1.1.zip#train_inclusive", "dev": "CEBaB-v1.1.zip#dev"},
            read_cebab,
            "CC BY 4.0",
            "Abraham et al. 2022",
            labelled=False,
        ),
    )


CATALOGUE = dict(_data_sets())
FAMILIES = {data_set.family for data_set in CATALOGUE.values()}


class Source(NamedTuple):
    """A split of a catalogued set, or a user's file (which has no split)."""

    name: str
    split: str | None = None

    def __str__(self) -> str:
        return f"{self.name}:{self.split}" if self.split else self.name

    def load(self, *, parses: bool = False) -> list[Example]:
        """With `parses`, V2 sentences carry the Stanford parses that the paper's authors published."""
        name = Path(self.name).name
        return [replace(example, source=name) for example in self._read(parses)]

    def _read(self, parses: bool) -> list[Example]:
        if self.split is None:
            return read_labelled(Path(self.name))
        data_set = CATALOGUE[self.name]
        file, *part = data_set.files[self.split].split("#")
        examples = data_set.read(fetch(data_set.repository, file), *part)
        if parses and self.name in V2_SETS:
            path = fetch("TYZY89/D2E2S", f"data/{self.name}/{self.split}_dep_triple_polarity_result.json")
            return attach_parses(examples, path)
        return examples


def resolve(data: str, default_split: str | None, *, needs_labels: bool = True) -> list[Source]:
    """A file, a set (`14res`, `14res:dev`), or a family of sets (`v2`, `memd:dev`). No split means all."""
    if Path(data).is_file():
        return [Source(data)]
    name, _, asked = data.partition(":")
    split = asked or default_split
    members = [key for key, data_set in CATALOGUE.items() if name.lower() in (key, data_set.family)]
    if not members:
        raise DataError(f"'{data}' is neither a file nor a data set. `aste data list` shows the sets.")
    if needs_labels and not CATALOGUE[members[0]].labelled:
        raise DataError(f"{name} is text without triplets. `aste distill` can learn from it.")
    sources = [
        Source(member, own) for member in members for own in CATALOGUE[member].files if split in (own, None)
    ]
    if not sources:
        raise DataError(f"{name} has no split '{split}', only {', '.join(CATALOGUE[members[0]].files)}.")
    return sources
