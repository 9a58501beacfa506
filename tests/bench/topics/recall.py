"""Matches that the search loses, against comparing each string with every other.

A string's match is the nearest form that it could join.
"""

import json
import random
from collections.abc import Iterator

from bench.session import Bench
from harness.labelled import write_lines


def titles(rng: random.Random, names: list[str]) -> Iterator[str]:
    """Titles of four to twelve words, a few of them far the most common, each with two variants."""
    words = list(dict.fromkeys(name.split()[0].lower() for name in names))

    def draw(count: int) -> list[str]:
        return [words[int(len(words) ** rng.random()) - 1] for _ in range(count)]

    for _ in range(len(names) // 3):
        title = draw(rng.randint(4, 12))
        yield " ".join(title)
        for _ in range(2):
            at = rng.randrange(len(title))
            cut = rng.randrange(len(title[at]))
            mistyped = [*title[:at], title[at][:cut] + title[at][cut + 1 :], *title[at + 1 :]]
            cited = [*draw(rng.randint(0, 3)), ":", *mistyped, ",", *draw(rng.randint(0, 4))]
            yield " ".join(rng.choice([mistyped, cited, title[:at] + title[at + 1 :], title[: max(at, 3)]]))


def run(bench: Bench) -> None:
    count = bench.size(10_000, 40_000)
    names = bench.strings("name", count)
    inputs = {
        "address": bench.strings("address", count).strings,
        "name": names.strings,
        "text": write_lines(bench.folder / "titles", titles(random.Random(bench.seed), names.texts())),
    }
    for profile, path in inputs.items():
        usage = bench.measure(bench.program("recall"), profile, path, bench.size(1_000, 2_000))
        score = json.loads(usage.output.read_text())
        what = f"{profile}: lost of {score['matched']:,} nearest matches among {score['forms']:,} forms"
        bench.report(what, 100 - 100 * score["found"] / score["matched"], "%", at_most=0.5)
        bench.report(f"{profile}: lost of all near pairs", 100 - 100 * score["pairs_found"] / score["pairs"], "%")
