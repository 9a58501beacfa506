"""CSV and JSON Lines against plain lines, for the same addresses."""

import json

from bench.session import Bench
from harness.labelled import write_lines


def run(bench: Bench) -> None:
    data = bench.strings("address", bench.size(200_000, 1_000_000))
    rows = list(enumerate(data.texts()))
    quoted = (f'{row},"{text}",19.90' for row, text in ((row, text.replace('"', '""')) for row, text in rows))
    objects = (json.dumps({"id": row, "address": text, "total": 19.9}, ensure_ascii=False) for row, text in rows)
    files = {
        "csv": write_lines(bench.folder / "in.csv", ["id,address,total", *quoted]),
        "jsonl": write_lines(bench.folder / "in.jsonl", objects),
    }
    for clean in (["clean", "--stream"], ["clean"]):
        mode, command = " ".join(clean), [*clean, "--profile", "address"]
        lines = bench.canond(*command, data.strings)
        bench.report(f"{mode}: lines", data.count / lines.cpu, "a CPU second")
        bench.report(f"{mode}: F1", data.f1(lines.output))
        for name, path in files.items():
            usage = bench.canond(*command, "--format", name, "--field", "address", path)
            bench.report(f"{mode}: {name} against lines", usage.cpu / lines.cpu, "times", at_most=1.5)
