"""The paper's three tables, with our figures beside its own."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev, variance

from aste.datasets.catalogue import SPLITS, V2_SETS, Source
from aste.formats.runs import Run
from aste.research import published
from aste.research.statistics import label_counts
from aste.research.tabulating import Table

_MISSING = "-"
# Student's t for a two-sided 95% interval, by degrees of freedom. Between entries the larger is used.
_T_95 = {2: 4.30, 3: 3.18, 4: 2.78, 6: 2.45, 8: 2.31, 12: 2.18, 16: 2.12, 30: 2.04, 60: 2.00}


def table1(sets: Sequence[str]) -> Table:
    rows = []
    for name in sets:
        for split in SPLITS:
            ours, theirs = label_counts(Source(name, split).load()), published.TABLE1[name][split]
            cells = [f"{a} ({b})" for a, b in zip(ours, theirs, strict=True)]
            rows.append([name, split, *cells, "yes" if ours == theirs else "NO"])
    return Table(["Set", "Split", "NEU", "POS", "NEG", "#S", "#T", "Equal"], rows, "Our count (the paper's).")


def _values(runs: Sequence[Run], name: str, split: str = "test", measure: str = "f1") -> list[float]:
    return [run.scores[split][measure] for run in runs if run.set == name]


def _means_by_seed(runs: Sequence[Run], sets: Sequence[str], split: str = "test") -> list[float]:
    """The mean over the sets, for each seed that has them all."""
    by_seed = (
        [run.scores[split]["f1"] for run in runs if run.seed == seed] for seed in {r.seed for r in runs}
    )
    return [fmean(values) for values in by_seed if len(values) == len(sets)]


def _spread(values: Sequence[float]) -> str:
    if not values:
        return _MISSING
    return f"{fmean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def _method(runs: Sequence[Run]) -> str:
    encoders = ", ".join(sorted({run.settings["network"]["encoder"] for run in runs})) or "no run yet"
    data = "with extra data" if any(run.extra_data for run in runs) else "no extra data"
    return (
        f"Ours: {encoders}, {data}, epoch and threshold chosen on dev; ± is the standard deviation "
        "over seeds. The paper's: BERT-base, best epoch on test."
    )


def table2(runs: Sequence[Run], sets: Sequence[str]) -> Table:
    rows = []
    for name in sets:
        ours = [_spread(_values(runs, name, measure=measure)) for measure in ("precision", "recall", "f1")]
        seeds = ", ".join(str(run.seed) for run in runs if run.set == name) or _MISSING
        theirs = [f"{figure:.2f}" for figure in published.TABLE2[name]]
        rows.append([name, seeds, _spread(_values(runs, name, "dev")), *ours, *theirs])
    dev, test = (_spread(_means_by_seed(runs, sets, split)) for split in ("dev", "test"))
    rows.append(
        ["Mean", "", dev, "", "", test, "", "", _spread([fmean(published.TABLE2[s][2] for s in sets)])]
    )
    return Table(
        ["Set", "Seeds", "Dev F1", "P", "R", "F1", "Paper P", "Paper R", "Paper F1"], rows, _method(runs)
    )


def _seed_noise(rows: dict[str, list[Run]], sets: Sequence[str]) -> tuple[float, float] | None:
    """How much one seed's mean over the sets varies, pooled over all repeated runs, and Student's t."""
    repeated = [values for runs in rows.values() for name in sets if len(values := _values(runs, name)) > 1]
    freedom = sum(len(values) - 1 for values in repeated)
    if freedom < min(_T_95):
        return None
    pooled = sum(variance(values) * (len(values) - 1) for values in repeated) / freedom
    return sqrt(pooled / len(sets)), _T_95[max(entry for entry in _T_95 if entry <= freedom)]


def table3(rows: dict[str, list[Run]], sets: Sequence[str]) -> Table:
    """`rows` holds the runs of each recipe. Changes are against the first."""
    full = _means_by_seed(next(iter(rows.values())), sets)
    noise = _seed_noise(rows, sets)
    lines: list[list[str]] = []
    for recipe, runs in rows.items():
        title, printed = published.TABLE3.get(recipe, (recipe, ()))
        theirs = dict(zip(V2_SETS, printed, strict=False))
        means = _means_by_seed(runs, sets)
        cells = [_spread(_values(runs, s)) + (f" ({theirs[s]:.2f})" if theirs else "") for s in sets]
        mean = _spread(means) + (f" ({fmean(theirs[s] for s in sets):.2f})" if theirs else "")
        change = verdict = ""
        if lines and means and full:
            difference = fmean(means) - fmean(full)
            change, verdict = f"{difference:+.2f}", "unknown"
            if noise:
                margin = noise[0] * noise[1] * sqrt(1 / len(means) + 1 / len(full))
                verdict = f"{'yes' if abs(difference) > margin else 'no'} (±{margin:.2f})"
        dev = _spread(_means_by_seed(runs, sets, "dev"))
        lines.append([title, str(len(means)), dev, *cells, mean, change, verdict])
    note = (
        f"Test F1 (the paper's). {_method([run for runs in rows.values() for run in runs])} "
        "A change in the mean "
        "exceeds the noise if it lies outside the 95% interval that the rows with several seeds give."
    )
    return Table(["Model", "Seeds", "Dev mean", *sets, "Mean", "Change", "Exceeds noise"], lines, note)
