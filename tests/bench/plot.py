"""Draws cost against size.

usage: plot.py OUTPUT.svg JSON, where JSON is {measure: {line: [[strings, value], ...]}}: one panel a measure.
"""

import json
import sys

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter


def main(output: str, text: str) -> None:
    panels = json.loads(text)
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "canond"})
    figure = Figure(figsize=(3.4 * len(panels), 3), layout="constrained")
    for axes, (measure, lines) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for label, points in lines.items():
            axes.semilogx(*zip(*points, strict=True), marker="o", label=label)
        axes.set(title=measure, xlabel="distinct strings", ylim=(0, 1.1 * axes.get_ylim()[1]))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)
    figure.savefig(output, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
