"""The workbench's plots, each as the address of a picture that a page can embed."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import special

from oracy.evaluation.acceptance.thresholds import MAX_GROUP_SMD
from oracy.fitting.levels import on_levels
from oracy.scoring.predictors import Vector

MACHINE, HUMAN, BAD, MUTED, SOFT = "#14606e", "#d99a2b", "#a8321f", "#566372", "#e2f2e7"
MOST_POINTS = 1200
MOST_GROUPS = 30
_STYLE: Any = {
    # Text stays text, so the browser finds a font for any script, and a $ is no formula.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "oracy",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8b96a1",
    "axes.labelcolor": MUTED,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
}


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _address(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type", "Format")))
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _plot(draw: Callable[[Axes], object], size: tuple[float, float] = (4.6, 3.3)) -> str:
    with _styled():
        figure = Figure(figsize=size, layout="tight")
        draw(figure.subplots())
        return _address(figure)


def _label(name: object) -> str:
    text = "".join(filter(str.isprintable, str(name)))
    return text if len(text) <= 24 else text[:23] + "…"


def scatter(human: Vector, machine: Vector, step: float) -> str:
    random = np.random.default_rng(0)
    rows = random.permutation(len(human))[:MOST_POINTS]
    spread = random.uniform(-0.2, 0.2, len(rows)) * step * on_levels(human, step)

    def draw(axes: Axes) -> None:
        opacity = 0.6 if len(rows) < 300 else 0.3
        axes.plot(human[rows] + spread, machine[rows], "o", ms=3.5, mew=0, c=MACHINE, alpha=opacity)
        ends = [human.min(), human.max()]
        axes.plot(ends, ends, color=HUMAN)
        axes.set(xlabel="Rating", ylabel="Machine score")

    return _plot(draw)


def _level_ticks(axes: Axes, levels: "pd.Series[float]") -> None:
    every = 1 + len(levels) // 12
    axes.set_xticks(np.arange(len(levels))[::every], [f"{each:g}" for each in levels[::every]])


def distributions(levels: pd.DataFrame) -> str:
    def draw(axes: Axes) -> None:
        at = np.arange(len(levels))
        axes.bar(at - 0.2, levels["human_percent"], 0.4, color=HUMAN, label="Rater")
        axes.bar(at + 0.2, levels["machine_percent"], 0.4, color=MACHINE, label="Machine")
        _level_ticks(axes, levels["level"])
        axes.set(xlabel="Score", ylabel="% of responses")
        axes.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 0.98))

    return _plot(draw)


def error_by_level(levels: pd.DataFrame) -> str:
    def draw(axes: Axes) -> None:
        axes.axhline(0, color=HUMAN)
        at = np.arange(len(levels))
        axes.errorbar(at, levels["mean_error"], levels["error_sd"], fmt="o", c=MACHINE, capsize=3)
        _level_ticks(axes, levels["level"])
        axes.set(xlabel="Rating", ylabel="Machine minus rater")

    return _plot(draw)


def group_differences(groups: pd.DataFrame) -> str:
    groups = groups.head(MOST_GROUPS)[::-1]

    def draw(axes: Axes) -> None:
        axes.axvspan(-MAX_GROUP_SMD, MAX_GROUP_SMD, color=SOFT)
        axes.axvline(0, color=MUTED, linewidth=0.6)
        for at, row in enumerate(groups.to_dict("records")):
            colour = BAD if row["flagged"] else MACHINE
            axes.plot([row["smd_low"], row["smd_high"]], [at, at], color=colour)
            axes.plot(row["smd"], at, "o", color=colour, mfc="white" if row["small"] else colour)
        axes.set_yticks(range(len(groups)), list(map(_label, groups["group"])))
        axes.set(xlabel="SMD: machine lower ← 0 → machine higher", ylim=(-0.6, len(groups) - 0.4))

    return _plot(draw, (9.4, 0.9 + 0.3 * len(groups)))


def correlation_map(correlations: pd.DataFrame) -> str:
    names = list(map(_label, correlations.columns))
    size, font = min(11.0, 3.5 + 0.25 * len(names)), min(10.0, 560 / len(names))

    def draw(axes: Axes) -> None:
        picture = axes.imshow(correlations, cmap="BrBG", vmin=-1, vmax=1, interpolation="none")
        axes.set_xticks(range(len(names)), names, rotation=90, fontsize=font)
        axes.set_yticks(range(len(names)), names, fontsize=font)
        axes.figure.colorbar(picture, ax=axes, shrink=0.6, label="r")

    return _plot(draw, (size, size * 0.85))


def shapes(columns: Mapping[str, Vector]) -> dict[str, str]:
    """For each feature that varies, a histogram beside a normal Q-Q plot."""
    pictures = {}
    with _styled():
        # One figure is drawn again and again, since making its axes is most of the work.
        figure = Figure(figsize=(4.6, 1.9))
        figure.subplots_adjust(left=0.04, right=0.98, bottom=0.14, top=0.95, wspace=0.3)
        left, right = figure.subplots(1, 2)
        bars = left.stairs([0], [0, 1], fill=True, color=MACHINE)
        (line,) = right.plot([], [], color=HUMAN)
        (dots,) = right.plot([], [], "o", ms=2.5, mew=0, color=MACHINE)
        left.set_yticks([])
        left.spines.left.set_visible(False)
        for axis in (left.xaxis, right.xaxis, right.yaxis):
            axis.set_major_locator(MaxNLocator(3))
        for name, values in columns.items():
            values = np.sort(values[~np.isnan(values)])
            if len(values) < 3 or values[-1] - values[0] <= 1e-9 * np.abs(values).max():
                continue
            is_count = on_levels(values, 1) and values[-1] - values[0] < 60
            bins: Any = np.arange(values[0] - 0.5, values[-1] + 1) if is_count else 30
            bars.set_data(*np.histogram(values, bins))
            z = (values - values.mean()) / values.std(ddof=1)
            normal = special.ndtri((np.arange(len(values)) + 0.5) / len(values))
            shown = np.unique(normal.searchsorted(np.linspace(normal[0], normal[-1], 80)))
            dots.set_data(normal[shown], z[shown])
            line.set_data(normal[[0, -1]], normal[[0, -1]])
            for axes in (left, right):
                axes.relim()
                axes.autoscale_view()
            pictures[name] = _address(figure)
    return pictures
