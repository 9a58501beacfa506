"""What a user's own producers and consumers do, in one call each."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

from harness.program import Process
from harness.waiting import PATIENCE, wait_until


@dataclass
class Record:
    value: bytes | None
    key: bytes | None = None
    headers: list[tuple[str, bytes | None]] = field(default_factory=list)
    partition: int = -1  # chosen by the producer
    timestamp: int = 0  # now
    offset: int = -1

    @property
    def json(self) -> Any:
        assert self.value is not None
        return json.loads(self.value)

    def header(self, name: str) -> str | None:
        value = dict(self.headers).get(name)
        return None if value is None else value.decode()


def as_record(item: object) -> Record:
    if isinstance(item, Record):
        return item
    if item is None or isinstance(item, bytes):
        return Record(item)
    return Record((item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)).encode())


class Kafka:
    """Clients of the broker at `address`."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._properties = {
            "bootstrap.servers": address,
            "socket.nagle.disable": True,
            "reconnect.backoff.max.ms": 500,
            "topic.metadata.refresh.fast.interval.ms": 20,
            "log_level": 2,
        }
        self.admin = AdminClient(self._properties)

    def producer(self, properties: Mapping[str, object] | None = None) -> Any:
        defaults = {"message.max.bytes": 64 << 20, "partitioner": "murmur2_random", "max.in.flight": 1}
        return Producer({**self._properties, **defaults, **(properties or {})})

    def consumer(self, properties: Mapping[str, object] | None = None) -> Any:
        defaults = {
            "group.id": "reader",
            "enable.auto.commit": False,
            "isolation.level": "read_committed",
            "auto.offset.reset": "earliest",
            "fetch.wait.max.ms": 50,
            "fetch.error.backoff.ms": 50,
        }
        return Consumer({**self._properties, **defaults, **(properties or {})})

    def partitions(self, topic: str) -> int:
        """0 until the topic exists and each partition has a leader. Asking never creates it."""
        found = self.admin.list_topics(timeout=PATIENCE).topics.get(topic)
        return len(found.partitions) if found and all(p.leader >= 0 for p in found.partitions.values()) else 0

    def create_topic(
        self, topic: str, partitions: int = 1, config: Mapping[str, object] | None = None, replication: int = 1
    ) -> str:
        settings = {key: str(value) for key, value in (config or {}).items()}
        request = NewTopic(topic, partitions, replication, config=settings)
        self.admin.create_topics([request], operation_timeout=PATIENCE)[topic].result()
        wait_until(lambda: self.partitions(topic), f"topic {topic}")
        return topic

    def delete_topics(self, prefix: str) -> None:
        if topics := [t for t in self.admin.list_topics(timeout=PATIENCE).topics if t.startswith(prefix)]:
            for outcome in self.admin.delete_topics(topics).values():
                outcome.result()

    def produce(self, topic: str, items: Iterable[object], properties: Mapping[str, object] | None = None) -> None:
        """Sends Records, bytes, text, None (a tombstone) or JSON values, in order, and waits for the broker.
        A missing topic is created with one partition."""
        if not self.partitions(topic):
            self.create_topic(topic)
        failures: list[object] = []
        reports = {"delivery.report.only.error": True, "on_delivery": lambda error, _: failures.append(error)}
        producer = self.producer({**reports, **(properties or {})})
        producer.list_topics(topic, PATIENCE)
        for record in map(as_record, items):
            while len(producer) > 50_000:
                producer.poll(0.01)
            producer.produce(
                topic, record.value, record.key, record.partition, timestamp=record.timestamp, headers=record.headers
            )
        wait_until(lambda: not producer.flush(0.05), f"delivery to {topic}")
        assert not failures, failures[:3]

    def read(
        self, topic: str, count: int = 0, *, timeout: float = PATIENCE, alive: Sequence[Process] = ()
    ) -> list[Record]:
        """Every committed record, once there are at least `count`; each partition's are in order. It waits for
        the topic to exist, and gives up early when all of `alive` have ended."""
        return list(self.stream(topic, count, timeout=timeout, alive=alive))

    def stream(
        self, topic: str, count: int = 0, *, timeout: float = PATIENCE, alive: Sequence[Process] = ()
    ) -> Iterator[Record]:
        def abandoned() -> bool:
            return bool(alive) and not any(process.running for process in alive)

        def logs() -> str:
            return "\n".join(process.log[-4000:] for process in alive)

        def partitions() -> int:
            ended = abandoned()
            found = self.partitions(topic)
            assert found or not ended, f"no topic {topic}, and its writer ended:\n{logs()}"
            return found

        deadline = time.monotonic() + timeout
        total = wait_until(partitions, f"topic {topic}", timeout)
        consumer = self.consumer({"enable.partition.eof": True, "queued.min.messages": 2_000_000})
        consumer.assign([TopicPartition(topic, p, OFFSET_BEGINNING) for p in range(total)])
        unfinished, seen = set(range(total)), 0
        try:
            while unfinished or seen < count:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"{topic} has {seen} committed records, not {count}\n{logs()}")
                message = consumer.poll(1)
                if message is None:
                    assert unfinished or not abandoned(), f"{seen} of {count} in {topic}:\n{logs()}"
                elif not message.error():
                    seen += 1
                    unfinished.add(message.partition())
                    headers, timestamp = message.headers() or [], message.timestamp()[1]
                    yield Record(
                        message.value(), message.key(), headers, message.partition(), timestamp, message.offset()
                    )
                elif message.error().code() == KafkaError._PARTITION_EOF:
                    unfinished.discard(message.partition())
                elif message.error().fatal():
                    raise KafkaException(message.error())
        finally:
            consumer.close()
