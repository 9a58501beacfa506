"""New addresses and names a CPU second, beside RapidFuzz, datasketch and SimString.

canond's time is that of the whole process, with reading and writing. The slow peers get a head start: datasketch
runs on the first strings only, and building SimString's index is not counted. canond's F1 beside each peer's is
over the same pairs of strings.
"""

import functools
import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from operator import itemgetter

from bench.session import Bench
from harness.labelled import Labelled, clusters_in, pair_f1, read_lines, write_lines

DATASKETCH_STRINGS = 20_000
RUNS = 3  # of canond and of each Python peer; the median counts


@dataclass
class Contest:
    bench: Bench
    kind: str
    data: Labelled

    def __post_init__(self) -> None:
        command = ("clean", "--stream", "--profile", self.kind, self.data.strings)
        runs = sorted((self.bench.canond(*command) for _ in range(RUNS)), key=lambda run: run.cpu)
        usage = runs[RUNS // 2]
        self.rate = self.data.count / usage.cpu
        self.entities, self.clusters = self.data.entities(), clusters_in(usage.output)
        self.bench.report(f"{self.kind}: canond, {self.data.count:,} distinct", self.rate, "a CPU second")
        self.bench.report(f"{self.kind}: canond, its slowest run", self.data.count / runs[-1].cpu, "a CPU second")
        self.bench.report(f"{self.kind}: canond F1", pair_f1(self.entities, self.clusters))

    def judge(self, peer: str, rate: float, times: int, peer_f1: float, own_f1: float) -> None:
        report = self.bench.report
        report(f"{self.kind}: {peer}", rate, "a CPU second")
        report(f"{self.kind}: canond against {peer}", self.rate / rate, "times", at_least=times)
        report(f"{self.kind}: {peer} F1", peer_f1)
        report(f"{self.kind}: canond F1 on the same pairs", own_f1, at_least=peer_f1)

    def against_python(self, peer: str, count: int, times: int) -> None:
        runs = (self.bench.with_peers("peers.py", peer, self.data.strings, count) for _ in range(RUNS))
        result = sorted((json.loads(run.output.read_text()) for run in runs), key=itemgetter("seconds"))[RUNS // 2]
        count = len(result["clusters"])
        f1 = functools.partial(pair_f1, self.entities[:count])
        self.judge(peer, count / result["seconds"], times, f1(result["clusters"]), f1(self.clusters[:count]))

    def against_simstring(self, times: int) -> None:
        """The last strings are looked up among the others. F1 is over pairs of one of each."""
        texts = [text.casefold() for text in self.data.texts()]
        stored = len(texts) - min(self.bench.size(1000, 2000), len(texts) // 2)
        rate, found = self.simstring(texts[:stored], texts[stored:])

        def stored_rows(keys: list[str], wanted: list[list[str]]) -> set[tuple[int, int]]:
            rows = defaultdict(list)
            for row in range(stored):
                rows[keys[row]].append(row)
            return {(query, row) for query, values in enumerate(wanted) for key in values for row in rows[key]}

        truth, own = (stored_rows(keys, [[key] for key in keys[stored:]]) for keys in (self.entities, self.clusters))
        scores = (2 * len(truth & pairs) / (len(truth) + len(pairs) or 1) for pairs in (stored_rows(texts, found), own))
        self.judge("SimString", rate, times, *scores)

    def simstring(self, stored: list[str], queries: list[str]) -> tuple[float, list[list[str]]]:
        folder = self.bench.folder
        command = f"simstring -d {folder}/simstring"
        with write_lines(folder / "stored", stored).open() as lines:
            subprocess.run([*command.split(), "-q", "-b", "-m"], stdin=lines, stdout=subprocess.DEVNULL, check=True)
        query_file = write_lines(folder / "queries", queries)
        usage = self.bench.measure("sh", "-c", f"exec {command} -s cosine -t 0.8 <{query_file}")
        # Each match has a line that starts with a tab, and a line of statistics ends each query.
        found: list[list[str]] = [[]]
        for line in read_lines(usage.output):
            if line.startswith("\t"):
                found[-1].append(line[1:])
            else:
                found.append([])
        assert len(found) == len(queries) + 1
        return len(queries) / usage.cpu, found[:-1]


def run(bench: Bench) -> None:
    count = bench.size(200_000, 1_000_000)
    Contest(bench, "address", bench.strings("address", count)).against_python("rapidfuzz", count, times=2)
    names = Contest(bench, "name", bench.strings("name", count))
    names.against_python("datasketch", DATASKETCH_STRINGS, times=10)
    names.against_simstring(times=100)
