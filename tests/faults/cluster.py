"""The brokers of a fault run. Each holds a copy of every partition, canond's by its own choice."""

import contextlib
from pathlib import Path
from typing import Any

from harness import Broker, Kafka, free_port, wait_until
from harness.waiting import PATIENCE


class Cluster:
    def __init__(self, folder: Path, size: int, cleanup: contextlib.ExitStack) -> None:
        majority = size // 2 + 1
        settings = {
            "broker.session.timeout.ms": 3000,  # a killed broker keeps its partitions, and cannot come back, so long
            "log.retention.ms": -1,
            "offsets.topic.replication.factor": size,
            "transaction.state.log.replication.factor": size,
            "min.insync.replicas": majority,
            "transaction.state.log.min.isr": majority,
        }
        controllers = [free_port() for _ in range(size)]
        self.brokers = [
            Broker(folder / str(node), settings, node=node, controllers=controllers) for node in range(1, size + 1)
        ]
        for broker in self.brokers:
            cleanup.callback(broker.kill)
            broker.launch()
        self.kafka = Kafka(",".join(broker.wait_ready().address for broker in self.brokers))

    def _topics(self) -> Any:
        return self.kafka.admin.list_topics(timeout=PATIENCE).topics

    def leader_of(self, topic: str) -> Broker:
        """Of its first partition."""

        def leader() -> Broker | None:
            node: int = self._topics()[topic].partitions[0].leader
            return self.brokers[node - 1] if node > 0 else None

        return wait_until(leader, f"a leader of {topic}")

    def is_in_sync(self) -> bool:
        partitions = (partition for topic in self._topics().values() for partition in topic.partitions.values())
        return all(len(partition.isrs) == len(self.brokers) for partition in partitions)
