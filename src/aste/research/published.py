"""The figures that Zhao, Zhou and Xu (LREC-COLING 2024) print, to show beside ours."""

# Neutral, positive and negative triplets, sentences, triplets.
TABLE1 = {
    "14lap": {
        "train": (126, 817, 517, 906, 1460),
        "dev": (36, 169, 141, 219, 346),
        "test": (63, 364, 116, 328, 543),
    },
    "14res": {
        "train": (166, 1692, 480, 1266, 2338),
        "dev": (54, 404, 119, 310, 577),
        "test": (66, 773, 155, 492, 994),
    },
    "15res": {
        "train": (25, 783, 205, 605, 1013),
        "dev": (11, 185, 53, 148, 249),
        "test": (25, 317, 143, 322, 485),
    },
    "16res": {
        "train": (50, 1015, 329, 857, 1394),
        "dev": (11, 252, 76, 210, 339),
        "test": (29, 407, 78, 326, 514),
    },
}

# Precision, recall, F1.
TABLE2 = {
    "14lap": (67.38, 60.31, 63.65),
    "14res": (75.92, 74.36, 75.13),
    "15res": (70.09, 62.11, 65.86),
    "16res": (77.97, 71.77, 74.74),
}

# By our recipe for the row: its title, and the paper's F1 on the four sets if it has the row.
TABLE3: dict[str, tuple[str, tuple[float, ...]]] = {
    "small": ("D2E2S", (63.65, 75.13, 65.86, 74.74)),
    "no-ss": ("W/O SS", (60.49, 71.04, 63.61, 71.98)),
    "no-syntactic": ("W/O Syntactic", (61.37, 74.51, 63.83, 73.84)),
    "no-semantic": ("W/O Semantic", (61.48, 72.94, 65.54, 71.56)),
    "no-hfim": ("W/O HFIM", (63.34, 73.13, 64.55, 72.71)),
    "bert-only": ("(E1+E2) → (E1)", (61.91, 73.39, 61.91, 73.11)),
    "lstm-only": ("(E1+E2) → (E2)", (62.26, 72.92, 62.90, 72.97)),
    "biaffine": ("HFIM → Mutual BiAffine", (62.55, 71.60, 64.25, 71.69)),
    "no-separation": ("W/O separation loss", ()),
    "heads-only": ("Encoder and heads alone", ()),
    "given-syntax": ("Stanford parses", ()),
    "learned-syntax": ("Learned syntax", ()),
    "as-printed": ("As printed", ()),
}
