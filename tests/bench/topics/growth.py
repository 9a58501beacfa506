"""Time, peak memory, disk and time to open as the dictionary grows, with a plot.

Each size is one `clean --stream --state`, so its time includes writing the state folder.
"""

import json
import shutil
from typing import NamedTuple

from bench.session import Bench
from harness.labelled import read_lines

ALLOWED_GROWTH = {"address": 2, "name": 3}


class Cost(NamedTuple):
    strings: int
    microseconds: float
    memory: float
    disk: float
    open_seconds: float
    f1: float


def measure(bench: Bench, kind: str, count: int) -> Cost:
    data, state = bench.strings(kind, count), bench.folder / "state"
    learning = bench.canond("clean", "--stream", "--profile", kind, "--state", state, data.strings)
    disk = sum(path.stat().st_blocks * 512 for path in state.rglob("*"))
    lookup = bench.canond("lookup", "--state", state, "--", next(read_lines(data.strings)))
    assert lookup.output.read_text().rstrip("\n").split("\t")[-1], "a learned string was not found"
    f1 = data.f1(learning.output)
    shutil.rmtree(state)
    learning.output.unlink()
    n = data.count
    return Cost(n, learning.cpu / n * 1e6, learning.peak_bytes / n, disk / n, lookup.wall, f1)


def run(bench: Bench) -> None:
    largest = bench.size(500_000, 10_000_000)
    costs = {}
    for kind, allowed in ALLOWED_GROWTH.items():
        costs[kind] = [measure(bench, kind, largest * percent // 100) for percent in (3, 10, 30, 100)]
        bench.table(
            [kind, "CPU µs a string", "peak bytes a string", "disk bytes a string", "open, s", "F1"], costs[kind]
        )
        small, large = costs[kind][1], costs[kind][-1]
        growth = large.microseconds / small.microseconds
        bench.report(
            f"{kind}: time a string, {large.strings:,} against {small.strings:,}", growth, "times", at_most=allowed
        )
        bench.report(f"{kind}: peak memory", large.memory, "bytes a string", at_most=250)
        bench.report(f"{kind}: disk", large.disk, "bytes a string", at_most=250)
        bench.report(f"{kind}: open, and one look-up", large.open_seconds, "s", at_most=2)
    titles = {
        "microseconds": "CPU µs a string",
        "memory": "peak memory, bytes a string",
        "disk": "disk, bytes a string",
    }
    panels = {
        title: {kind: [(cost.strings, getattr(cost, key)) for cost in rows] for kind, rows in costs.items()}
        for key, title in titles.items()
    }
    bench.with_peers("plot.py", bench.results / "growth.svg", json.dumps(panels))
    print(f"  plot: {bench.results / 'growth.svg'}")
