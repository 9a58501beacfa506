"""CSV and JSON Lines against plain lines, for the same addresses."""

import json
import random

from bench.session import Bench
from harness.labelled import write_lines


def compare(bench: Bench, label: str, texts: list[str]) -> None:
    quoted = (f'{row},"{text}",19.90' for row, text in enumerate(text.replace('"', '""') for text in texts))
    objects = (
        json.dumps({"id": row, "address": text, "total": 19.9}, ensure_ascii=False) for row, text in enumerate(texts)
    )
    plain = write_lines(bench.folder / "in.txt", texts)
    files = {
        "csv": write_lines(bench.folder / "in.csv", ["id,address,total", *quoted]),
        "jsonl": write_lines(bench.folder / "in.jsonl", objects),
    }
    for clean in (["clean", "--stream"], ["clean"]):
        mode, command = f"{' '.join(clean)}, {label}", [*clean, "--profile", "address"]
        lines = bench.canond(*command, plain)
        bench.report(f"{mode}: lines", len(texts) / lines.cpu, "a CPU second")
        for name, path in files.items():
            usage = bench.canond(*command, "--field", "address", path)
            bench.report(f"{mode}: {name} against lines", usage.cpu / lines.cpu, "times", at_most=1.5)


def run(bench: Bench) -> None:
    texts = list(bench.strings("address", bench.size(200_000, 1_000_000)).texts())
    compare(bench, "all distinct", texts)
    compare(bench, "98% repeats", random.Random(1).choices(texts[: len(texts) // 50], k=len(texts)))
