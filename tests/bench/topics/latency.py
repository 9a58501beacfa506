"""From produce to read_committed, at 10,000 records a second.

Each record is timed from when it was due to be sent, so a stall cannot hide. The dictionary is filled first, at top
speed, and the state folder is written throughout.
"""

import contextlib
import gc
import itertools
import statistics
import time

from confluent_kafka import OFFSET_END, TopicPartition

from bench.session import Bench
from bench.streaming import create_output, order_records, steady_rate
from harness import Kafka, Record
from harness.daemon import pipeline_config
from harness.program import Process

RATE = 10_000
WARM_UP = 3  # seconds that are not counted


def delays(kafka: Kafka, daemon: Process, name: str, records: list[Record]) -> list[float]:
    producer = kafka.producer({"linger.ms": 1, "enable.idempotence": True})
    producer.list_topics(f"{name}.in")
    measured: list[float] = []
    with contextlib.closing(kafka.consumer({"enable.partition.eof": True})) as consumer:
        consumer.assign([TopicPartition(f"{name}.out", 0, OFFSET_END)])
        daemon.wait_until(lambda: consumer.poll(1) is not None, "the end of the output")
        start, sent = time.monotonic(), 0
        while len(measured) < len(records):
            elapsed = time.monotonic() - start
            assert daemon.running and elapsed < len(records) / RATE + 60, daemon.log
            while sent < min(elapsed * RATE, len(records)):
                producer.produce(f"{name}.in", records[sent].value, b"due %d" % sent)
                sent += 1
            producer.poll(0)
            keys = [message.key() for message in consumer.consume(1000, 0.001) if not message.error()]
            now = time.monotonic() - start
            measured += (now - int(key[4:]) / RATE for key in keys if key.startswith(b"due "))
    return measured


def run(bench: Bench) -> None:
    kafka, name = bench.kafka, bench.pipeline_name()
    history, timed = bench.size(200_000, 1_000_000), bench.size(5 * RATE, 30 * RATE) + WARM_UP * RATE
    records = order_records(bench, history + timed)
    kafka.produce(f"{name}.in", itertools.islice(records, history), {"compression.type": "lz4"})
    output = create_output(kafka, f"{name}.out")
    daemon = bench.daemon(pipeline_config(name, kafka.address)).start()
    steady_rate(kafka, daemon, output, history)
    live = list(records)
    gc.freeze()  # or this program's own collections would count as delay
    measured = delays(kafka, daemon, name, live)[WARM_UP * RATE :]
    gc.unfreeze()
    cuts = statistics.quantiles(measured, n=1000)
    bench.report(f"median of {len(measured):,}", cuts[499] * 1000, "ms")
    bench.report("p99", cuts[989] * 1000, "ms", at_most=100)
    bench.report("p99.9", cuts[998] * 1000, "ms")
    bench.report("slowest", max(measured) * 1000, "ms")
