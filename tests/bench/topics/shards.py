"""Four shards on two instances against one shard: cost a record, balance and accuracy.

Addresses are routed by house number. CPU time is that of the instances together, with their standby copies.
"""

import contextlib

from confluent_kafka import TopicPartition

from bench.session import Bench
from bench.streaming import LONG_WAIT, cpu_seconds, create_output, order_records, steady_rate
from harness.daemon import BY_HOUSE_NUMBER, pipeline_config
from harness.labelled import pair_f1
from harness.orders import NEW_EVERY

SHARDS = 4


def run_pipeline(bench: Bench, source: str, count: int, shards: int, instances: int) -> tuple[float, float]:
    """Returns CPU microseconds a record, and the F1 of each address's first answer."""
    kafka, name = bench.kafka, bench.pipeline_name()
    sharding = {"shards": shards, "routing": BY_HOUSE_NUMBER} if shards > 1 else {}
    config = pipeline_config(name, kafka.address, input={"topics": [source]}, **sharding)
    output = create_output(kafka, f"{name}.out")
    daemons = [bench.daemon(config).start() for _ in range(instances)]
    label = f"{shards} shard{'s' * (shards > 1)} on {instances}"
    bench.report(label, steady_rate(kafka, daemons[0], output, count), "records a second")
    cost = sum(map(cpu_seconds, daemons)) / count * 1e6
    bench.report(label, cost, "CPU µs a record")

    firsts = (r for r in kafka.stream(output, count, timeout=LONG_WAIT) if int(r.key or 0) % NEW_EVERY == 0)
    clusters = {int(r.key or 0) // NEW_EVERY: r.json["canond"]["address"].get("cluster") or r.key for r in firsts}
    entities = bench.strings("address", count // NEW_EVERY + 1).entities()
    if shards > 1:
        with contextlib.closing(kafka.consumer()) as consumer:
            sizes = [
                consumer.get_watermark_offsets(TopicPartition(f"{name}.routed-{shards}", p))[1] for p in range(shards)
            ]
        bench.report(f"{label}: records of the busiest shard", max(sizes) * shards / sum(sizes), "times the mean")
    for daemon in daemons:
        daemon.kill()
    return cost, pair_f1(entities[: len(clusters)], [clusters[row] for row in range(len(clusters))])


def run(bench: Bench) -> None:
    count = (bench.strings("address", bench.size(40_000, 200_000) + 1).count - 1) * NEW_EVERY
    source = f"{bench.pipeline_name()}.in"
    bench.kafka.produce(source, order_records(bench, count), {"compression.type": "lz4"})
    one_cost, one_f1 = run_pipeline(bench, source, count, 1, 1)
    cost, f1 = run_pipeline(bench, source, count, SHARDS, 2)
    bench.report("cost against one shard", cost / one_cost, "times")
    bench.report("F1 of one shard", one_f1)
    bench.report(f"F1 of {SHARDS} shards", f1, at_least=one_f1 - 0.01)
