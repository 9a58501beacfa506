"""The daemon's throughput, beside a bare transactional copy loop and a Kafka Streams job.

Records are 300 bytes, and one address in five is new. All read the same topic, which is full before they start, and
they share the machine with the broker. The Streams job only looks exact strings up; it is timed with its default
store, RocksDB, and with a store in memory.
"""

from pathlib import Path

from bench.session import Bench
from bench.streaming import cpu_seconds, create_output, order_records, steady_rate
from harness.broker import JAVA
from harness.daemon import pipeline_config
from harness.program import Process

STREAMS_JOB = Path(__file__).parent.parent / "ExactLookup.java"


def run(bench: Bench) -> None:
    kafka, name, count = bench.kafka, bench.pipeline_name(), bench.size(400_000, 2_000_000)
    source = f"{name}.in"
    kafka.produce(source, order_records(bench, count), {"compression.type": "lz4"})

    def finish(label: str, worker: Process, output: str) -> float:
        rate = steady_rate(kafka, worker, output, count)
        cost = cpu_seconds(worker) / count * 1e6
        worker.kill()
        kafka.delete_topics(output)
        bench.report(label, rate, "records a second")
        bench.report(f"{label}, with start-up", cost, "CPU µs a record")
        return rate

    def peer(label: str, program: list[object], *options: object) -> float:
        output = create_output(kafka, f"{name}.{len(rates)}-peer")
        worker = bench.keep(Process(bench.folder / f"{output}.log"))
        worker.spawn([*program, kafka.address, source, output, *options])
        return finish(label, worker, output)

    rates: dict[str, float] = {}
    for key, label in (("warm-up", "copy loop, while the broker warms up"), ("copy", "copy loop")):
        rates[key] = peer(label, [bench.program("copy")])
    for store in ("rocksdb", "memory"):
        rates[store] = peer(f"Kafka Streams, {store}", [*JAVA, STREAMS_JOB], bench.folder / store, store)
    output = create_output(kafka, f"{name}.out")
    rate = finish("canond", bench.daemon(pipeline_config(name, kafka.address)).start(), output)
    bench.report("canond against the copy loop", rate / max(rates["warm-up"], rates["copy"]), "times", at_least=0.6)
    bench.report("canond against Kafka Streams, rocksdb", rate / rates["rocksdb"], "times", at_least=2)
    bench.report("canond against Kafka Streams, memory", rate / rates["memory"], "times")
