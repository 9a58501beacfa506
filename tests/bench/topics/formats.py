"""CSV and JSON Lines against plain lines, for the same addresses.

The output goes to a file. Each figure is the best of three runs in a row, with that file deleted between them, since
a virtual machine may charge 2 s a gigabyte for page cache that it has not touched lately.
"""

import json
import random

from bench.session import Bench
from harness.labelled import write_lines


def cpu(bench: Bench, *arguments: object) -> float:
    usage = bench.canond(*arguments)
    usage.output.unlink()
    return usage.cpu


def compare(bench: Bench, label: str, texts: list[str]) -> None:
    quoted = (f'{row},"{text}",19.90' for row, text in enumerate(text.replace('"', '""') for text in texts))
    objects = (
        json.dumps({"id": row, "address": text, "total": 19.9}, ensure_ascii=False) for row, text in enumerate(texts)
    )
    inputs: dict[str, list[object]] = {
        "lines": [write_lines(bench.folder / "in.txt", texts)],
        "csv": ["--field", "address", write_lines(bench.folder / "in.csv", ["id,address,total", *quoted])],
        "jsonl": ["--field", "address", write_lines(bench.folder / "in.jsonl", objects)],
    }
    for clean in (["clean", "--stream"], ["clean"]):
        mode, command = f"{' '.join(clean)}, {label}", [*clean, "--profile", "address"]
        seconds = {name: min(cpu(bench, *command, *given) for _ in range(3)) for name, given in inputs.items()}
        lines = seconds.pop("lines")
        bench.report(f"{mode}: lines", len(texts) / lines, "a CPU second")
        for name, spent in seconds.items():
            bench.report(f"{mode}: {name} against lines", spent / lines, "times", at_most=1.5)


def run(bench: Bench) -> None:
    texts = list(bench.strings("address", bench.size(200_000, 1_000_000)).texts())
    compare(bench, "all distinct", texts)
    compare(bench, "98% repeats", random.Random(1).choices(texts[: len(texts) // 50], k=len(texts)))
