"""How the report's topics agree with people's labels on the original reviews of CEBaB dev.

Usage: python benchmarks/quality/topic_agreement.py
"""

from collections import Counter
from pathlib import Path

import aste
from aste.datasets.catalogue import Source
from aste.report.topics import group, read_topics, spelling

TOPICS = read_topics(Path(__file__).parents[2] / "examples/restaurant-topics.toml")
SIGN = {"positive": 1, "neutral": 0, "negative": -1}

DEV = [example.document for example in Source("cebab", "dev").load()]

for name, rows in {
    "Originals": [review for review in DEV if review.meta["is_original"]],
    "With edits": DEV,
}.items():
    documents = list(aste.load().annotate(rows))
    found = [
        [(spelling(t.aspect.text), SIGN[t.sentiment]) for t in d.triplets if t.aspect] for d in documents
    ]
    topic_of = group(Counter(term for terms in found for term, _ in terms), TOPICS)
    print(
        f"\n{name}: {len(rows)} reviews\n"
        "| Topic | Labelled | Agreement | Cohen's kappa | Found | Same sign when found |"
    )
    for topic in TOPICS:
        pairs = Counter()
        for row, terms in zip(rows, found, strict=True):
            label = {"Positive": 1, "Negative": -1, "unknown": 0}.get(row.meta[f"{topic}_aspect_majority"])
            if label is not None:  # Otherwise people were not asked, or did not agree.
                balance = sum(sign for term, sign in terms if topic_of[term] == topic)
                pairs[label, (balance > 0) - (balance < 0)] += 1
        total, signs = pairs.total(), (-1, 0, 1)
        agreement = sum(pairs[sign, sign] for sign in signs) / total
        chance = (
            sum(sum(pairs[s, o] for o in signs) * sum(pairs[o, s] for o in signs) for s in signs) / total**2
        )
        opinions = sum(count for (label, _), count in pairs.items() if label)
        both = sum(count for (label, ours), count in pairs.items() if label and ours)
        print(
            f"| {topic} | {total} | {agreement:.0%} | {(agreement - chance) / (1 - chance):.2f} "
            f"| {both / opinions:.0%} | {(pairs[1, 1] + pairs[-1, -1]) / both:.0%} |"
        )
