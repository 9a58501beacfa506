"""Importing a master list beside cleaning the same strings, and the cost of many rules that name one string."""

import json

from bench.session import Bench
from harness import unique_name


def cpu(bench: Bench, command: str, profile: str, *arguments: object) -> float:
    """The best of two runs, each into a new folder."""
    states = [bench.folder / unique_name("state") for _ in range(2)]
    return min(bench.canond(command, "--profile", profile, "--state", state, *arguments).cpu for state in states)


def run(bench: Bench) -> None:
    listed = bench.folder / "list.csv"
    for kind in ("address", "name"):
        texts = bench.strings(kind, bench.size(200_000, 1_000_000)).texts()
        rows = (f'{number},"{text.replace(chr(34), chr(34) * 2)}"\n' for number, text in enumerate(texts))
        listed.write_text("id,text\n" + "".join(rows))
        cleaning = cpu(bench, "clean", kind, "--field", "text", listed)
        importing = cpu(bench, "import", kind, "--field", "text", "--id", "id", listed)
        bench.report(f"{kind}: import with ids", len(texts) / importing, "a CPU second")
        bench.report(f"{kind}: import's rate against clean's", cleaning / importing, "times")

    for count in (bench.size(10_000, 100_000), bench.size(40_000, 400_000)):
        rules = ({"kind": "merge", "a": "1 Hub St", "b": f"{number} Oak Ave"} for number in range(1, count + 1))
        (bench.folder / "rules.jsonl").write_text("".join(json.dumps(rule) + "\n" for rule in rules))
        spent = cpu(bench, "import", "address", bench.folder / "rules.jsonl")
        bench.report(f"{count:,} merges into one cluster", spent / count * 1e6, "CPU µs each")
