"""Times one peer on a file of strings, and prints a JSON object.

usage: peers.py rapidfuzz|datasketch FILE COUNT

"seconds" is the CPU time to cluster the first COUNT strings on arrival, without reading or writing.
"clusters" has, for each string, the row of the string that leads its cluster.
"""

import itertools
import json
import re
import sys
import time

from datasketch import MinHash, MinHashLSH
from rapidfuzz import fuzz, process


def rapidfuzz(strings: list[str]) -> tuple[float, list[int]]:
    """Compares each string only with the leaders that have the very same numbers."""
    separators, numbers = re.compile(r"[\W_]+"), re.compile(r"\d+")
    blocks: dict[tuple[str, ...], list[str]] = {}
    leaders = []
    start = time.process_time()
    for string in strings:
        tidy = separators.sub(" ", string.casefold())
        block = blocks.setdefault(tuple(numbers.findall(tidy)), [])
        if nearest := process.extractOne(tidy, block, scorer=fuzz.ratio, score_cutoff=84):
            leaders.append(nearest[0])
        else:
            block.append(tidy)
            leaders.append(tidy)
    seconds = time.process_time() - start
    rows: dict[str, int] = {}
    return seconds, [rows.setdefault(leader, row) for row, leader in enumerate(leaders)]


def datasketch(strings: list[str]) -> tuple[float, list[int]]:
    """MinHash over trigrams: a string joins the oldest leader that the index returns, or becomes one."""
    index = MinHashLSH(threshold=0.7, num_perm=128)
    clusters = []
    start = time.process_time()
    folded = (string.casefold() for string in strings)
    trigrams = ([text[at : at + 3].encode() for at in range(len(text) - 2)] for text in folded)
    for row, sketch in enumerate(MinHash.generator(trigrams, num_perm=128)):
        clusters.append(min(index.query(sketch), default=row))
        if clusters[-1] == row:
            index.insert(row, sketch)
    return time.process_time() - start, clusters


def main(peer: str, path: str, count: str) -> None:
    with open(path, encoding="utf-8", newline="\n") as lines:
        strings = [line.rstrip("\n") for line in itertools.islice(lines, int(count))]
    seconds, clusters = {"rapidfuzz": rapidfuzz, "datasketch": datasketch}[peer](strings)
    json.dump({"seconds": seconds, "clusters": clusters}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
