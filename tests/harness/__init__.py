"""Real servers and the real binary on loopback, for the end-to-end tests, the fault run and the benchmarks."""

from harness.broker import Broker
from harness.daemon import Daemon
from harness.kafka import Kafka, Record
from harness.program import BINARY, ROOT, run_canond
from harness.redis_server import RedisServer
from harness.waiting import free_port, unique_name, wait_until

__all__ = [
    "BINARY",
    "ROOT",
    "Broker",
    "Daemon",
    "Kafka",
    "Record",
    "RedisServer",
    "free_port",
    "run_canond",
    "unique_name",
    "wait_until",
]
