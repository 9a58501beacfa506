"""Strings whose true entities are known, and the score of a clustering of them."""

import hashlib
import os
import subprocess
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.program import BINARY, CACHE, ROOT

INPUTS = CACHE / "inputs"


def read_lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", newline="\n") as lines:
        yield from (line.rstrip("\n") for line in lines)


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    with draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
    return draft.replace(path)


def pair_f1(entities: Sequence[Hashable], clusters: Sequence[Hashable]) -> float:
    """F1 over all pairs of rows."""

    def pairs(groups: Iterable[Hashable]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(groups).values())

    right = pairs(zip(entities, clusters, strict=True))
    return 2 * right / (pairs(entities) + pairs(clusters) or 1)


def clusters_in(result: Path) -> list[str]:
    """The last column of what `canond clean` wrote. A row with no cluster gets one of its own."""
    return [line.rpartition("\t")[2] or f"row {row}" for row, line in enumerate(read_lines(result))]


@dataclass(frozen=True)
class Labelled:
    """`count` distinct strings, one a line in `strings`, with the entity of each on that line of `labels`."""

    strings: Path
    labels: Path
    count: int

    def texts(self) -> list[str]:
        return list(read_lines(self.strings))

    def entities(self) -> list[str]:
        return list(read_lines(self.labels))

    def f1(self, result: Path) -> float:
        return pair_f1(self.entities(), clusters_in(result))


def generate(kind: str, count: int, seed: int = 1) -> Labelled:
    """Addresses or names from tests/bench/generate.c, cached until that file changes."""
    version = hashlib.sha256((ROOT / "tests/bench/generate.c").read_bytes()).hexdigest()[:8]
    stem = INPUTS / f"{kind}-{count}-{seed}-{version}"
    made = Labelled(stem.with_suffix(".txt"), stem.with_suffix(".labels"), count)
    if not made.strings.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        rows, draft = stem.with_suffix(f".rows{os.getpid()}"), stem.with_suffix(f".draft{os.getpid()}")
        with rows.open("wb") as file:
            subprocess.run([BINARY.parent / "bench_generate", kind, str(count), str(seed)], stdout=file, check=True)
        for column, path in enumerate([made.labels, made.strings], 1):
            with draft.open("wb") as file:
                subprocess.run(["cut", f"-f{column}", rows], stdout=file, check=True)
            draft.replace(path)
        rows.unlink()
    return made


def load(path: Path, limit: int, folder: Path) -> Labelled:
    """The first `limit` distinct strings of a file of ENTITY<tab>STRING rows, copied into `folder`."""
    entities: dict[str, str] = {}
    for number, row in enumerate(read_lines(path), 1):
        if len(entities) == limit:
            break
        if "\t" not in row:
            raise SystemExit(f"{path}:{number}: expected ENTITY<tab>STRING")
        entity, string = row.split("\t")[:2]
        entities.setdefault(string, entity)
    stem = folder / f"{path.stem}-{limit}"
    strings = write_lines(stem.with_name(f"{stem.name}.txt"), entities)
    return Labelled(strings, write_lines(stem.with_name(f"{stem.name}.labels"), entities.values()), len(entities))
