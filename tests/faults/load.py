"""A steady stream into the pipeline, and a count of what has come out committed."""

import json
import time

from confluent_kafka import OFFSET_BEGINNING, TopicPartition

from harness import Kafka, labelled
from harness.orders import orders

DISTINCT = 200_000


class Load:
    """A record's key is its number. One in a hundred each is broken, a tombstone, or without an address."""

    def __init__(self, kafka: Kafka, name: str, partitions: int, rate: int, seed: int) -> None:
        self.sent = 0
        self.done = 0  # every record below this number has come out
        self.rate = rate
        self._topic = f"{name}.in"
        self._orders = orders(labelled.generate("address", DISTINCT, seed).texts(), seed)
        self._start = time.monotonic()
        self._ahead: set[int] = set()
        self._producer = kafka.producer({"enable.idempotence": True, "message.timeout.ms": 0, "linger.ms": 2})
        self._consumer = kafka.consumer()
        outputs = [(f"{name}.out", partition) for partition in range(partitions)] + [(f"{name}.rejected", 0)]
        self._consumer.assign([TopicPartition(*output, OFFSET_BEGINNING) for output in outputs])

    def _send(self) -> None:
        order = next(self._orders)
        tenant = json.loads(order)["tenant"]
        without_address = json.dumps({"id": self.sent, "tenant": tenant}).encode()
        oddities = {17: (order[:-9], "none"), 53: (None, "none"), 89: (without_address, tenant)}
        value, tenant = oddities.get(self.sent % 100, (order, tenant))
        headers = [("tenant", tenant)]  # for the checker
        # Timestamps are the present: a restarted broker forgets a producer of old ones, and takes its retries twice.
        self._producer.produce(self._topic, value, str(self.sent), headers=headers)
        self.sent += 1

    def step(self) -> None:
        """Sends what is due, and reads for a few milliseconds."""
        due = int((time.monotonic() - self._start) * self.rate)
        while self.sent < due and len(self._producer) < 50_000:
            self._send()
        self._producer.poll(0)
        self._ahead.update(int(m.key()) for m in self._consumer.consume(10_000, 0.005) if not m.error())
        while self.done in self._ahead:
            self._ahead.remove(self.done)
            self.done += 1

    def close(self) -> None:
        self._consumer.close()
