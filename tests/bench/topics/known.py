"""Strings seen before, in the engine and in a bare hash table.

Every string comes again in random order, which is the worst case for the caches. A growing count makes the engine
decide a string again, so learning is timed over the early and the later repeats.
"""

import json
import random

from bench.session import Bench
from harness.labelled import write_lines


def measure(bench: Bench, kind: str) -> None:
    data = bench.strings(kind, bench.size(200_000, 1_000_000))
    again = write_lines(bench.folder / "again", random.Random(bench.seed).sample(data.texts(), data.count))
    cost = json.loads(bench.measure(bench.program("known"), kind, data.strings, again).output.read_text())
    bench.report(f"{kind}: bare hash table, {data.count:,} strings", cost["bare"], "ns a string")
    repeats = {"early": "1-4", "later": "5-8", "settled": "9-64"}
    for key, what in [("lookup", "look-up"), *((key, f"learning, repeats {span}") for key, span in repeats.items())]:
        bench.report(f"{kind}: {what}", cost[key], "ns a string")
        bench.report(f"{kind}: {what}, against the bare table", cost[key] / cost["bare"], "times", at_most=2)


def run(bench: Bench) -> None:
    for kind in ("address", "name"):
        measure(bench, kind)
