"""Restoring an empty folder from the changelog, and a standby's takeover, with default timeouts.

A takeover lasts from the signal until a record sent after the writer's end is read committed.
"""

import contextlib
import signal
import time
from collections.abc import Callable

from confluent_kafka import OFFSET_BEGINNING, TopicPartition

from bench.session import Bench
from bench.streaming import LONG_WAIT, cpu_seconds
from harness import Daemon, free_port
from harness.daemon import pipeline_config


def poll(daemon: Daemon, condition: Callable[[Daemon], bool]) -> None:
    """Asks at a steady pace, since the wait is being timed."""
    deadline = time.monotonic() + LONG_WAIT
    while not condition(daemon):
        assert daemon.running and time.monotonic() < deadline, daemon.log
        time.sleep(0.02)


def run(bench: Bench) -> None:
    kafka, name = bench.kafka, bench.pipeline_name()
    data = bench.strings("address", bench.size(200_000, 1_000_000))
    texts = data.texts()
    # The changelog is written by a stream, with every revision, and not compacted: the slow case.
    kafka.produce(f"{name}.in", ({"address": text} for text in texts))
    output = kafka.create_topic(f"{name}.out")
    first, second = (
        bench.daemon(pipeline_config(name, kafka.address, http={"listen": f"127.0.0.1:{free_port()}"})) for _ in "ab"
    )
    consumer = bench.cleanup.enter_context(contextlib.closing(kafka.consumer()))
    consumer.assign([TopicPartition(output, 0, OFFSET_BEGINNING)])
    producer = kafka.producer({"linger.ms": 0})

    def probe(writer: Daemon, key: str) -> None:
        producer.produce(f"{name}.in", b'{"address": "1 Probe Street"}', key)
        deadline = time.monotonic() + LONG_WAIT
        while not any(message.key() == key.encode() for message in consumer.consume(10_000, 0.01)):
            assert writer.running and time.monotonic() < deadline, writer.log

    def become_ready(standby: Daemon) -> float:
        start = time.monotonic()
        poll(standby.start(), Daemon.is_ready)
        return time.monotonic() - start

    def take_over(writer: Daemon, standby: Daemon, number: signal.Signals) -> float:
        assert writer.is_writer() and not standby.is_writer()
        start = time.monotonic()
        writer.signal(number)
        poll(standby, Daemon.is_writer)
        probe(standby, number.name)
        seconds = time.monotonic() - start
        writer.wait_exit()
        return seconds

    probe(first.start(), "loaded")
    seconds = become_ready(second)
    bench.report(
        f"restore of {data.count:,} strings, from start to ready", data.count / seconds, "a second", at_least=5e5
    )
    bench.report("restore", data.count / cpu_seconds(second), "a CPU second")
    probe(first, "joined")
    bench.report("takeover after a clean stop", take_over(first, second, signal.SIGTERM), "s", at_most=2)
    bench.report("start on a current folder", become_ready(first), "s")
    probe(second, "rejoined")
    bench.report("takeover after kill -9", take_over(second, first, signal.SIGKILL), "s", at_most=10)
