"""Public raw reviews that the bundled model was neither trained nor tuned on."""

import json
import zipfile
from typing import Any

from aste.datasets.download import fetch

AMAZON_DOMAINS = ("book", "electronics", "fashion", "grocery", "home", "pet", "toy")


def amazon_reviews() -> list[dict[str, str]]:
    """DMASTE's 70,000 unlabelled reviews, with the domains taking turns."""
    files = [
        fetch("NJUNLP/DMASTE", f"amazon/{domain}.txt").read_text(encoding="utf-8")
        for domain in AMAZON_DOMAINS
    ]
    return [
        {"product": domain, "rating": line.partition(" #### ")[0], "review": line.partition(" #### ")[2]}
        for lines in zip(*(file.strip().split("\n") for file in files), strict=False)
        for domain, line in zip(AMAZON_DOMAINS, lines, strict=True)
    ]


def cebab(split: str) -> list[dict[str, Any]]:
    with zipfile.ZipFile(fetch("CEBaBing/CEBaB", "CEBaB-v1.1.zip")) as archive:
        return json.loads(archive.read(f"CEBaB-v1.1/{split}.json"))
