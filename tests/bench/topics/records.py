"""What a 300-byte JSON record costs to read and to write again, without the engine or Kafka."""

from bench.session import Bench
from bench.streaming import order_records


def run(bench: Bench) -> None:
    path = bench.folder / "orders.jsonl"
    with path.open("wb") as file:
        file.writelines((record.value or b"") + b"\n" for record in order_records(bench, bench.size(50_000, 300_000)))
    reading, rendering = map(float, bench.measure(bench.program("records"), path).output.read_text().split())
    bench.report("checking a record and finding its field", reading, "CPU ns a record")
    bench.report("writing it with its answer", rendering, "CPU ns a record")
