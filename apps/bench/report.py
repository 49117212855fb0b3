"""Shows the measurements of the apps as tables, as JSON and as a chart."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from measures import Figures, Measure

SCALES = {"ms": 1e3, "MB": 1e-6}


@dataclass
class Table:
    """One measure of several apps, which is printed as it grows."""

    measure: Measure
    rows: dict[str, Figures] = field(default_factory=dict)

    @property
    def ratios(self) -> list[float]:
        return [figures.ratio for figures in self.rows.values()]

    def print_heading(self) -> None:
        title = f"{self.measure.title} ({self.measure.unit})"
        print(f"\n{title:<28}{'Sylvite':>10}{'Halide':>10}{'ratio':>9}")

    def add(self, app: str, figures: Figures) -> None:
        self.rows[app] = figures
        ours, theirs = (SCALES[self.measure.unit] * x for x in (figures.sylvite, figures.halide))
        note = shortfall(figures.ratio, self.measure.least_target)
        print(f"{app:<28}{ours:>10.2f}{theirs:>10.2f}{figures.ratio:>8.2f}x{note}", flush=True)

    def print_mean(self) -> None:
        mean = geometric_mean(self.ratios)
        print(f"{'geometric mean':<48}{mean:>8.2f}x{shortfall(mean, self.measure.mean_target)}")


def shortfall(ratio: float, target: float) -> str:
    return f"  under {target:g}x" if round(ratio, 2) < target else ""


def write_json(tables: dict[str, Table], setting: dict[str, str], path: Path) -> None:
    measures = {
        key: {
            "unit": "seconds" if table.measure.unit == "ms" else "bytes",
            "geometric_mean": geometric_mean(table.ratios),
            "apps": {app: vars(row) | {"ratio": row.ratio} for app, row in table.rows.items()},
        }
        for key, table in tables.items()
    }
    path.write_text(json.dumps({"version": 1, **setting, "measures": measures}, indent=2) + "\n")


def read_json(measures: dict[str, Measure], path: Path) -> dict[str, Table]:
    tables = {}
    for key, stored in json.loads(path.read_text())["measures"].items():
        rows = {app: Figures(row["sylvite"], row["halide"]) for app, row in stored["apps"].items()}
        tables[key] = Table(measures[key], rows)
    return tables


def draw_chart(tables: dict[str, Table], path: Path) -> None:
    # Slow to import, and not needed for `--help`.
    from matplotlib.figure import Figure  # type: ignore[import-not-found]

    figure = Figure(figsize=(1.5 + 1.9 * len(tables), 4.5), layout="constrained")
    figure.supxlabel("Halide's figure over Sylvite's: Sylvite leads to the right of the line")
    panels = figure.subplots(1, len(tables), sharey=True, squeeze=False)[0]
    panels[0].invert_yaxis()
    for panel, table in zip(panels, tables.values(), strict=True):
        ratios = [*table.ratios, geometric_mean(table.ratios)]
        colours = ["#3b7ea1" if round(ratio, 2) >= 1 else "#c4622d" for ratio in ratios]
        bars = panel.barh([*table.rows, "geometric mean"], ratios, color=colours)
        panel.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set_xlim(0, 1.35 * max(*ratios, 1))
        panel.set_title(table.measure.title, fontsize=10)
    figure.savefig(path)
