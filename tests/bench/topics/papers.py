"""The experiments of the GPC and CLOSS papers, with the default method beside them.

Public lists are read from the folder of the evaluation sets, which $CANOND_PUBLIC_DATA may name:
clean/cyclones.txt with a name a line, and birkbeck.tsv and dblp_scholar_titles.tsv with ENTITY<tab>STRING rows.
Without them, invented names stand in for the cyclones, and the other two are left out.
"""

from collections import Counter
from statistics import mean
from typing import NamedTuple

from bench.misspelling import Rows, corrupted, far_clusters, invented_names
from bench.session import Bench
from harness import public_sets
from harness.labelled import clusters_in, pair_f1, read_lines, write_lines

PUBLIC = public_sets.FOLDER
GPC = ("--method", "gpc")
CLOSS = ("--method", "closs")


class Score(NamedTuple):
    f1: float  # over pairs of different rows, so that repeats earn nothing
    misclustered: float  # share of rows outside their entity's main cluster, or in one that another entity leads
    wrong: float  # share of rows whose canonical form is no string of their entity
    cpu: float


def misclustered(entities: list[str], clusters: list[str]) -> float:
    matched_entities, matched_clusters, right = set(), set(), 0
    for (entity, cluster), rows in Counter(zip(entities, clusters, strict=True)).most_common():
        if entity not in matched_entities and cluster not in matched_clusters:
            matched_entities.add(entity)
            matched_clusters.add(cluster)
            right += rows
    return 1 - right / len(entities)


def score(bench: Bench, rows: Rows, *options: object) -> Score:
    usage = bench.canond("clean", *options, write_lines(bench.folder / "strings", (string for _, string in rows)))
    clusters = clusters_in(usage.output)
    canonicals = [line.split("\t")[-2] for line in read_lines(usage.output)]
    usage.output.unlink()
    distinct = dict(zip(rows, clusters, strict=True))
    f1 = pair_f1([entity for entity, _ in distinct], list(distinct.values()))
    entities = [entity for entity, _ in rows]
    wrong = sum(answer not in distinct for answer in zip(entities, canonicals, strict=True)) / len(rows)
    return Score(f1, misclustered(entities, clusters), wrong, usage.cpu)


def vary_gpc_data(bench: Bench, parameter: str, values: list[int]) -> None:
    methods: dict[str, tuple[object, ...]] = {f"sample {size}": (*GPC, "--sample", size) for size in (2, 10, 20, 100)}
    methods |= {"exact": GPC, "default method": ("--profile", "name")}
    table = []
    for value in values:
        rows = far_clusters(bench.seed, **{parameter: value})
        scores = [score(bench, rows, *options) for options in methods.values()]
        table.append([f"{value:,}", *(f"{s.misclustered:.1%}, {s.cpu:.2f} s" for s in scores)])
    print(f"\n  GPC: misclustered rows and CPU time, by {parameter}")
    bench.table([parameter, *methods], table)


def read_public(name: str) -> Rows:
    if not (PUBLIC / name).exists():
        print(f"  left out: there is no {PUBLIC / name}")
        return []
    return [(line.partition("\t")[0], line.rpartition("\t")[2]) for line in read_lines(PUBLIC / name)]


def closs_data(bench: Bench) -> dict[str, Rows]:
    cyclones = [name.lower() for _, name in read_public("clean/cyclones.txt")]
    kind, names = ("cyclones", cyclones) if cyclones else ("invented names", invented_names(bench.seed, 200))
    sets = {
        f"{kind}, 1 mistake": corrupted(bench.seed, names, 1),
        f"{kind}, up to 3": corrupted(bench.seed, names, 3),
        "Birkbeck": read_public("birkbeck.tsv"),
        "titles": read_public("dblp_scholar_titles.tsv"),
        "30 random letters": far_clusters(bench.seed),
    }
    return {name: rows for name, rows in sets.items() if rows}


def compare_methods(bench: Bench, sets: dict[str, Rows]) -> None:
    table = []
    for name, rows in sets.items():
        scores = [
            score(bench, rows, *GPC),
            score(bench, sorted(rows, key=lambda row: -len(row[1])), *GPC),
            *(score(bench, rows, *CLOSS, "--smoothing", fixed) for fixed in (0, 1, 3)),
            score(bench, rows, *CLOSS),
            score(bench, rows, "--profile", "text" if name == "titles" else "name"),
        ]
        table.append([name, *(f"{s.f1:.3f}, {s.wrong:.1%}" for s in scores)])
    print("\n  F1 and wrong canonical forms")
    methods = ["GPC", "GPC, longest first", "CLOSS, r 0", "CLOSS, r 1", "CLOSS, r 3", "CLOSS, adaptive"]
    bench.table(["", *methods, "default method"], table)


def choose_closs_settings(bench: Bench, sets: dict[str, Rows]) -> None:
    def mean_f1(degree: int, margin: int) -> str:
        options = (*CLOSS, "--degree", degree, "--margin", margin)
        return f"{mean(score(bench, rows, *options).f1 for rows in sets.values()):.3f}"

    degrees = (2, 3, 4, 5, 6, 8)
    print("\n  CLOSS: mean F1 of those sets, by k and the polynomial's degree")
    bench.table(["k", *map(str, degrees)], [[str(k), *(mean_f1(degree, k) for degree in degrees)] for k in (1, 2, 3)])


def try_addresses(bench: Bench) -> None:
    methods = {"GPC": GPC, "CLOSS": CLOSS, "default method": ("--profile", "address")}
    table = []
    for count in (5_000, 20_000):
        data = bench.strings("address", count)
        rows = list(zip(data.entities(), data.texts(), strict=True))
        scores = [score(bench, rows, *options) for options in methods.values()]
        table.append([f"{count:,}", *(f"{s.f1:.3f}, {s.cpu:.2f} s" for s in scores)])
    print("\n  F1 and CPU time on addresses in dense streets")
    bench.table(["addresses", *methods], table)


def run(bench: Bench) -> None:
    for clusters in (100, bench.size(5_000, 50_000)):
        result = score(bench, far_clusters(bench.seed, clusters), *GPC)
        bench.report(f"exact GPC on {clusters:,} clusters of 50 strings", result.f1, "F1", at_least=0.99)
    bench.report("the larger of them", result.cpu, "CPU s", at_most=300)
    vary_gpc_data(bench, "clusters", [10, 100, bench.size(500, 2_000)])
    vary_gpc_data(bench, "size", [5, 50, 500])
    vary_gpc_data(bench, "radius", [1, 3, 5, 8])
    try_addresses(bench)
    sets = closs_data(bench)
    compare_methods(bench, sets)
    choose_closs_settings(bench, sets)
