"""The public evaluation sets. They are no part of the project: a folder `shared` beside it holds them,
unless $CANOND_PUBLIC_DATA names the folder of the data files."""

import csv
import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.labelled import read_lines
from harness.program import ROOT, run_canond

FOLDER = Path(os.environ.get("CANOND_PUBLIC_DATA", ROOT.parent / "shared" / "data"))
TARGETS = FOLDER / "targets.tsv"
PAIRS = FOLDER.parent / "cases" / "pairs.tsv"


@dataclass(frozen=True)
class Row:
    entity: str
    string: str

    @property
    def held_out(self) -> bool:
        """Half of the entities, by a hash of the label."""
        return bool(zlib.crc32(self.entity.encode()) & 1)


@dataclass(frozen=True)
class Answer:
    canonical: str
    cluster: str
    match: str
    confidence: str


@dataclass(frozen=True)
class Score:
    f1: float  # over pairs of distinct (entity, string) items, so repeats earn nothing
    wrong: float  # the share of records whose canonical form is a string of other entities only


def targets() -> list[dict[str, str]]:
    return list(csv.DictReader(read_lines(TARGETS), delimiter="\t"))


def read_set(name: str) -> list[Row]:
    """In a .txt file, every line is a thing of its own."""
    lines = read_lines(FOLDER / name)
    if name.endswith(".txt"):
        return [Row(str(number), line) for number, line in enumerate(lines)]
    return [Row(*line.split("\t")) for line in lines]


def clean(strings: Sequence[str], profile: str, *options: str) -> list[Answer]:
    """A string with no cluster gets one of its own."""
    text = "".join(f"{string}\n" for string in strings)
    lines = run_canond("clean", "--details", "--profile", profile, *options, input=text).stdout.split("\n")[:-1]
    rows = (line.split("\t") for line in lines)
    return [Answer(row[1], row[2] or f"row {number}", row[3], row[4]) for number, row in enumerate(rows)]


def are_right(rows: Sequence[Row], answers: Sequence[Answer]) -> list[bool]:
    owners = defaultdict(set)
    for row in rows:
        owners[row.string.strip()].add(row.entity)
    return [row.entity in owners[answer.canonical.strip()] for row, answer in zip(rows, answers, strict=True)]


def score(rows: Sequence[Row], answers: Sequence[Answer], held_out: bool | None = None) -> Score:
    """Of all rows, or of one half. A half is charged for its pairs with the other half too."""
    clusters = {row: answer.cluster for row, answer in zip(rows, answers, strict=True)}
    in_both = Counter((row.entity, cluster) for row, cluster in clusters.items())
    in_entity, in_cluster = Counter(row.entity for row in clusters), Counter(clusters.values())
    items = [(row, cluster) for row, cluster in clusters.items() if held_out in (None, row.held_out)]
    right = sum(in_both[row.entity, cluster] - 1 for row, cluster in items)
    claimed = sum(in_entity[row.entity] + in_cluster[cluster] - 2 for row, cluster in items)
    verdicts = [ok for row, ok in zip(rows, are_right(rows, answers), strict=True) if held_out in (None, row.held_out)]
    return Score(2 * right / claimed if claimed else 1, verdicts.count(False) / len(verdicts))
