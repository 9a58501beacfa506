"""Load for the daemon and its peers, and their rate as the broker saw it."""

import contextlib
import itertools
import time
from collections.abc import Iterator

from confluent_kafka import TopicPartition

from bench.session import Bench
from harness import Kafka, Record
from harness.orders import NEW_EVERY, orders
from harness.program import Process

LONG_WAIT = 600  # seconds


def order_records(bench: Bench, count: int) -> Iterator[Record]:
    """A record's key is its number."""
    distinct = bench.strings("address", count // NEW_EVERY + 1).texts()
    for number, order in enumerate(itertools.islice(orders(distinct, bench.seed), count)):
        yield Record(order, b"%d" % number)


def process_seconds(process_id: int) -> float:
    """Finer than /proc, and with the threads that have ended. The id is that of clock_getcpuclockid."""
    return time.clock_gettime((~process_id << 3) | 2)


def cpu_seconds(process: Process) -> float:
    return process_seconds(process.process.pid)


def create_output(kafka: Kafka, topic: str) -> str:
    """The broker stamps each record with the time at which it was written."""
    return kafka.create_topic(topic, config={"message.timestamp.type": "LogAppendTime"})


def steady_rate(kafka: Kafka, worker: Process, output: str, count: int) -> float:
    """Waits for `count` records. Their rate leaves out the first fifth, during which a JVM warms up."""
    with contextlib.closing(kafka.consumer()) as consumer:

        def committed() -> int:
            return int(consumer.get_watermark_offsets(TopicPartition(output, 0))[1])

        def written_at(offset: int) -> float:
            consumer.assign([TopicPartition(output, 0, offset)])
            return float(consumer.poll(LONG_WAIT).timestamp()[1]) / 1000

        # Commit markers take offsets too, but too few to matter.
        worker.wait_until(lambda: committed() >= count, f"{count} records", LONG_WAIT)
        first = count // 5
        return (count - first) / max(written_at(count - 1) - written_at(first), 0.001)
