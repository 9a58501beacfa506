"""Streams of addresses, and what a pipeline should make of them."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from confluent_kafka.admin import ConfigResource

from harness.kafka import Kafka, Record
from harness.labelled import generate
from harness.orders import order_addresses
from harness.program import run_canond
from harness.waiting import free_port

Answer = tuple[str, str]  # the canonical form and the cluster

QUICK_FAILOVER = {"session_timeout": "1s"}


def addresses(count: int, seed: int = 7) -> list[str]:
    """With variants and repeats."""
    return list(itertools.islice(order_addresses(generate("address", 4000, seed).texts(), seed), count))


def as_orders(strings: Iterable[str]) -> list[dict[str, str]]:
    return [{"address": string} for string in strings]


def answer(record: Record) -> Any:
    return record.json["canond"]["address"]


def answers(records: Iterable[Record]) -> list[Answer]:
    """As `clean` writes them: a string with no cluster stands for itself."""
    return [(answer(r).get("canonical") or r.json["address"], answer(r).get("cluster") or "") for r in records]


def rows(output: str) -> list[Answer]:
    return [(row[1], row[2]) for row in (line.split("\t") for line in output.split("\n")[:-1])]


def lines(strings: Sequence[str]) -> str:
    return "".join(f"{string}\n" for string in strings)


def streamed(strings: Sequence[str], *options: object) -> list[Answer]:
    """The answers of `canond clean --stream`."""
    return rows(run_canond("clean", "--profile", "address", "--stream", *options, input=lines(strings)).stdout)


def listening() -> dict[str, str]:
    return {"listen": f"127.0.0.1:{free_port()}"}


def topic_settings(kafka: Kafka, topic: str) -> dict[str, str]:
    (future,) = kafka.admin.describe_configs([ConfigResource("topic", topic)]).values()
    return {key: entry.value for key, entry in future.result().items()}


def set_topic_settings(kafka: Kafka, topic: str, settings: Mapping[str, object]) -> None:
    """Those left out return to their defaults."""
    resource = ConfigResource("topic", topic, {key: str(value) for key, value in settings.items()})
    kafka.admin.alter_configs([resource])[resource].result()
