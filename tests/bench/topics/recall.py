"""Matches that the search loses, against comparing each string with every other.

A string's match is the nearest form that it could join. The text profile is given the names.
"""

import json

from bench.session import Bench


def run(bench: Bench) -> None:
    for profile, kind in [("address", "address"), ("name", "name"), ("text", "name")]:
        data = bench.strings(kind, bench.size(10_000, 40_000))
        usage = bench.measure(bench.program("recall"), profile, data.strings, bench.size(1_000, 3_000))
        score = json.loads(usage.output.read_text())
        what = f"{profile}: lost of {score['matched']:,} nearest matches among {score['forms']:,} forms"
        bench.report(what, 100 - 100 * score["found"] / score["matched"], "%", at_most=0.5)
        bench.report(f"{profile}: lost of all near pairs", 100 - 100 * score["pairs_found"] / score["pairs"], "%")
