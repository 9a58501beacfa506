"""What a second core gives `clean`, whose output must stay the same."""

import filecmp
import os
from operator import attrgetter

from bench.session import Bench, Unavailable
from harness import BINARY

RUNS = 3  # the median counts


def run(bench: Bench) -> None:
    cores = [str(core) for core in sorted(os.sched_getaffinity(0))]
    if len(cores) < 2:
        raise Unavailable("this machine has one core")
    for kind in ("address", "name"):
        data = bench.strings(kind, bench.size(200_000, 1_000_000))
        command = (BINARY, "clean", "--profile", kind, data.strings)
        turns = [[bench.measure("taskset", "-c", ",".join(cores[:n]), *command) for n in (1, 2)] for _ in range(RUNS)]
        one, two = (sorted(runs, key=attrgetter("wall"))[RUNS // 2] for runs in zip(*turns, strict=True))
        assert filecmp.cmp(one.output, two.output, shallow=False), "the second core changed the output"
        bench.report(f"{kind}: one core", data.count / one.wall, "a second")
        bench.report(f"{kind}: two cores", data.count / two.wall, "a second")
        bench.report(f"{kind}: two against one", one.wall / two.wall, "times", at_least=1.5)
        bench.report(f"{kind}: F1", data.f1(two.output))
