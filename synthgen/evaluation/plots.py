"""A report as a chart: error against originals per class, a panel for each judge."""

import io
import warnings

from synthgen.errors import printable
from synthgen.evaluation.report import NONE, Report

SUFFIXES = (".png", ".svg", ".pdf")


def plot(report: Report, suffix: str = ".png") -> bytes:
    """The chart, as a file of that type. Each bar is the 95% interval of the gain over `none`."""
    from matplotlib.figure import Figure

    panels = list(dict.fromkeys((row.preparation, row.judge) for row in report.results))
    recipes = list(dict.fromkeys(row.recipe for row in report.results if row.recipe != NONE))
    figure = Figure(figsize=(4.5 * len(panels), 3.8), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        rows = [row for row in report.results if (row.preparation, row.judge) == panel]
        for name in dict.fromkeys(row.recipe for row in rows):
            line = [row for row in rows if row.recipe == name]
            bars = [(g.high - g.points, g.points - g.low) for row in line if (g := row.gain)]
            axes.errorbar(
                [row.originals for row in line],
                [row.error for row in line],
                list(zip(*bars, strict=True)) or None,
                fmt="o--" if name == NONE else "o-",
                color="grey" if name == NONE else f"C{recipes.index(name)}",
                capsize=3,
                label=_plain("no synthesis" if name == NONE else name),
            )
        sizes = sorted({row.originals for row in rows})
        axes.set(xscale="log", xlabel="originals per class", ylabel="error on real samples, %")
        axes.set_xticks(sizes, [f"{size:g}" for size in sizes])
        axes.minorticks_off()
        axes.set_ylim(bottom=0)
        axes.set_title(_plain(f"{panel[1]} on {panel[0]}"), fontsize="medium")
        axes.legend(frameon=False)
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=suffix.removeprefix("."), dpi=150)
    return file.getvalue()


def _plain(text: str) -> str:
    """Matplotlib reads `$` as maths, and hides a label that starts with `_`."""
    return " " + printable(text).replace("$", r"\$")
