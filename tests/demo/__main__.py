"""Sends messy addresses through the real daemon, on the broker that is built into librdkafka."""

import contextlib
import ctypes
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Daemon, Kafka
from harness.daemon import pipeline_config

NAME = "demo"
TOPICS = [f"{NAME}.{suffix}" for suffix in ("in", "out", "changelog", "clusters", "events", "rejected")]


@contextlib.contextmanager
def built_in_broker(topics: list[str]) -> Iterator[str]:
    """Yields its address. It cannot create topics on request, so they are made here."""
    library = ctypes.CDLL("librdkafka.so.1")
    for maker in (library.rd_kafka_conf_new, library.rd_kafka_new, library.rd_kafka_mock_cluster_new):
        maker.restype = ctypes.c_void_p
    library.rd_kafka_mock_cluster_bootstraps.restype = ctypes.c_char_p
    settings = ctypes.c_void_p(library.rd_kafka_conf_new())
    library.rd_kafka_conf_set(settings, b"log_level", b"3", None, ctypes.c_size_t(0))
    owner = ctypes.c_void_p(library.rd_kafka_new(0, settings, None, ctypes.c_size_t(0)))
    cluster = ctypes.c_void_p(library.rd_kafka_mock_cluster_new(owner, 1))
    try:
        for topic in topics:
            library.rd_kafka_mock_topic_create(cluster, topic.encode(), 1, 1)
        yield library.rd_kafka_mock_cluster_bootstraps(cluster).decode()
    finally:
        library.rd_kafka_mock_cluster_destroy(cluster)
        library.rd_kafka_destroy(owner)


def main() -> None:
    addresses = (Path(__file__).parent / "addresses.txt").read_text(encoding="utf-8").splitlines()
    print(f"Sending {len(addresses)} orders: {NAME}.in -> canond run -> {NAME}.out\n", flush=True)
    with built_in_broker(TOPICS) as brokers, tempfile.TemporaryDirectory(prefix="canond-demo-") as folder:
        kafka = Kafka(brokers)
        kafka.produce(f"{NAME}.in", ({"order": number, "address": text} for number, text in enumerate(addresses, 1)))
        config = pipeline_config(NAME, brokers, kafka={"manage_topics": False})
        with contextlib.closing(Daemon(Path(folder), config).start()) as daemon:
            records = kafka.read(f"{NAME}.out", len(addresses), alive=[daemon])

    rows: list[tuple[str, ...]] = [("input", "canonical form", "cluster", "match")]
    for record in records:
        answer = record.json["canond"]["address"]
        rows.append(
            (record.json["address"], answer.get("canonical") or "", answer.get("cluster") or "", answer["match"])
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    print(f"\nOne record, as it stands on {NAME}.out:\n{(records[3].value or b'').decode()}")


main()
