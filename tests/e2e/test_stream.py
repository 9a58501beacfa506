"""One daemon between two topics."""

import json
import random
import time

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewPartitions

from harness import Record, public_sets, wait_until
from harness.api import Api
from harness.requirements import require_current_librdkafka
from harness.streams import (
    addresses,
    answer,
    answers,
    as_orders,
    listening,
    set_topic_settings,
    streamed,
    topic_settings,
)

CHICAGO = public_sets.FOLDER / "chicago.tsv"


def test_a_record_comes_out_whole_with_its_answer(kafka, name, config, daemon):
    kafka.create_topic(f"{name}.in", 3, {"retention.ms": -1, "message.timestamp.after.max.ms": 10**9})
    value = b'{"id": 1.10,  "address": "55 W Cermak Rd"}'
    sent = Record(value, b"k", [("trace", b"\x00\xff"), ("trace", None)], partition=2, timestamp=1_700_000_000_000)
    kafka.produce(f"{name}.in", [sent])
    (got,) = kafka.read(f"{name}.out", 1, alive=[daemon(config())])
    assert got.value.startswith(value[:-1])
    assert (got.key, got.headers, got.partition, got.timestamp) == (sent.key, sent.headers, 2, sent.timestamp)
    assert (answer(got)["canonical"], answer(got)["match"]) == ("55 W Cermak Rd", "new")
    (cluster,) = kafka.read(f"{name}.clusters", 1)
    assert cluster.key.decode() == f"addresses:{answer(got)['cluster']}"
    assert cluster.json["canonical"] == "55 W Cermak Rd"

    settings = topic_settings(kafka, f"{name}.out")
    assert (settings["retention.ms"], settings["message.timestamp.after.max.ms"]) == ("-1", str(10**9))
    for topic in ("changelog", "clusters"):
        settings = topic_settings(kafka, f"{name}.{topic}")
        assert (settings["cleanup.policy"], settings["max.compaction.lag.ms"]) == ("compact", str(2 * 86_400_000))
    for topic in ("events", "rejected"):
        assert int(topic_settings(kafka, f"{name}.{topic}")["retention.ms"]) > 0


@pytest.mark.parametrize("source", ["generated", "generated, current librdkafka", "chicago"])
def test_a_restart_changes_no_answer(kafka, name, config, daemon, source):
    if source == "chicago" and not CHICAGO.exists():
        pytest.skip("the labelled sets are not beside the project")
    strings = addresses(4000)
    if source == "chicago":
        strings = [row.split("\t")[1] for row in CHICAGO.read_text().splitlines()]
    half = len(strings) // 2
    kafka.produce(f"{name}.in", as_orders(strings[:half]), {"compression.type": "zstd"})
    running = daemon(config(batch={"records": 333}), env=require_current_librdkafka() if "current" in source else {})
    kafka.read(f"{name}.out", half, alive=[running])
    kafka.produce(f"{name}.in", as_orders(strings[half:]), {"compression.type": "gzip"})
    running.config["batch"] = {"records": 50_000}
    running.restart()
    assert answers(kafka.read(f"{name}.out", len(strings), alive=[running])) == streamed(strings)


def test_early_output_with_the_events_equals_a_fresh_lookup(kafka, name, config, daemon):
    # Rare spellings come first, so that later ones take over.
    strings = addresses(12_000)
    random.Random(1).shuffle(strings)
    kafka.produce(f"{name}.in", as_orders(strings))
    running = daemon(config(http=listening()))
    early = kafka.read(f"{name}.out", len(strings), alive=[running])
    api = Api(running)
    api.post("rules", kind="merge", a=strings[0], b=strings[1])
    spellings = {}
    for record in early:
        spellings.setdefault(answer(record).get("cluster"), set()).add(record.json["address"])
    pair = sorted(max(spellings.values(), key=len))[:2]
    api.post("rules", kind="separate", a=pair[0], b=pair[1])
    events = [record.json for record in kafka.read(f"{name}.events", 1)]
    assert {"merged", "split", "canonical"} <= {event["event"] for event in events}

    def repair(record):
        first = answer(record)
        cluster, canonical = first.get("cluster"), first.get("canonical")
        for event in (event for event in events if event["version"] > first["version"]):
            moved = event["event"] == "merged" or event.get("string") == record.json["address"]
            if moved and event["from"] == cluster:
                cluster = event["cluster"]
            if event.get("cluster") == cluster:
                canonical = event["canonical"]
        return canonical, cluster

    firsts = list({record.json["address"]: record for record in reversed(early)}.values())
    fresh = api.post("lookup", strings=[record.json["address"] for record in firsts])["results"]
    assert [repair(record) for record in firsts] == [(found["canonical"], found["cluster"]) for found in fresh]

    table = {record.json["cluster"]: record.json for record in kafka.read(f"{name}.clusters") if record.value}
    assert all(table[found["cluster"]]["canonical"] == found["canonical"] for found in fresh)
    assert {id for id, row in table.items() if "canonical" in row} == {found["cluster"] for found in fresh} - {None}
    retired = [row["merged_into"] for row in table.values() if "canonical" not in row]
    assert retired and all(successor in table for successor in retired)


def test_bad_records_are_rejected_whole_and_teach_nothing(kafka, name, config, daemon):
    kafka.create_topic(f"{name}.in", 1, {"message.timestamp.after.max.ms": 10**9})
    kafka.create_topic(f"{name}.out", 1, {"max.message.bytes": 20_000, "cleanup.policy": "compact"})

    def order(address, size=0):
        return json.dumps({"address": address, "pad": "x" * size}).encode()

    bad = {
        3: (Record(b'{"address": "1 Broken Road"', b"3", [("own", b"1")]), "invalid_json"),
        4: (Record(b'{"address": "2 Latin Stra\xdfe"}', b"4"), "invalid_utf8"),
        9: (Record(order("3 Huge Road", 900_000), b"9"), "too_large"),
        20: (Record(order("4 Nearly Road", 19_820), b"20"), "too_large"),
        21: (Record(order("5 Nearly Road", 19_820), b"21"), "too_large"),
        30: (Record(order("6 Keyless Road")), "missing_key"),
        40: (Record(order("7 Future Road"), b"40", timestamp=int(time.time() + 7200) * 1000), "refused_by_broker"),
    }
    unchanged = {5: None, 6: b"{}", 7: b'{"address": null}', 8: b'{"address": ""}'}
    strings = addresses(60)
    sent = [
        bad[n][0] if n in bad else Record(unchanged.get(n, order(string)), str(n).encode())
        for n, string in enumerate(strings)
    ]
    kafka.produce(f"{name}.in", sent)
    out = kafka.read(f"{name}.out", len(sent) - len(bad), alive=[daemon(config())])
    assert [int(record.key) for record in out] == [n for n in range(len(sent)) if n not in bad]
    assert {int(r.key): r.value for r in out if int(r.key) in unchanged} == unchanged
    good = [string for n, string in enumerate(strings) if n not in bad and n not in unchanged]
    assert answers(record for record in out if int(record.key) not in unchanged) == streamed(good)

    rejected = kafka.read(f"{name}.rejected", len(bad))
    assert [(int(r.header("canond.offset")), r.header("canond.cause"), r.key, r.value) for r in rejected] == [
        (offset, cause, record.key, record.value) for offset, (record, cause) in bad.items()
    ]
    assert (rejected[0].header("own"), rejected[0].header("canond.topic")) == ("1", f"{name}.in")
    assert "with its answers" in rejected[3].header("canond.error")


def test_it_stops_at_a_record_that_not_even_the_rejected_topic_takes(kafka, name, config, daemon):
    kafka.create_topic(f"{name}.rejected", 1, {"max.message.bytes": 5000})
    noise = random.Random(1).randbytes(20_000)
    kafka.produce(f"{name}.in", [*as_orders(addresses(5)), noise, {"address": "9 Last Lane"}])
    running = daemon(config())
    assert running.wait_exit() == 1
    assert f"offset 5 of {name}.in partition 0" in running.log
    assert len(kafka.read(f"{name}.out")) == 5

    set_topic_settings(kafka, f"{name}.rejected", {})
    assert len(kafka.read(f"{name}.out", 6, alive=[running.start()])) == 6
    assert [record.value for record in kafka.read(f"{name}.rejected")] == [noise]


def test_inputs_may_appear_grow_and_be_written_in_transactions(kafka, name, config, daemon):
    kafka.create_topic(f"{name}.out", 5)
    running = daemon(config(input={"format": "text"}, fields=[{"dictionary": "addresses", "profile": "address"}]))
    running.wait_log("shard 0: writing")
    kafka.create_topic(f"{name}.in", 1)
    producer = kafka.producer({"transactional.id": name})
    producer.init_transactions()
    for text, end in (("1 Aborted Road", producer.abort_transaction), ("2 Kept Road", producer.commit_transaction)):
        producer.begin_transaction()
        producer.list_topics(f"{name}.in")
        producer.produce(f"{name}.in", text)
        producer.flush()
        end()
    kafka.read(f"{name}.out", 1, alive=[running])
    kafka.admin.create_partitions([NewPartitions(f"{name}.in", 2)])[f"{name}.in"].result()
    wait_until(lambda: kafka.partitions(f"{name}.in") == 2)
    keyed = [Record(b"3 Added Road", f"key-{n}".encode(), partition=1) for n in range(20)]
    kafka.produce(f"{name}.in", keyed)

    out = kafka.read(f"{name}.out", 21, alive=[running])
    assert sorted((r.value, r.header("canond.canonical")) for r in out) == [
        (b"2 Kept Road", "2 Kept Road"),
        *[(b"3 Added Road", "3 Added Road")] * 20,
    ]
    kafka.produce(kafka.create_topic(f"{name}.java", 5), [Record(b"", record.key) for record in keyed])
    assert {r.key: r.partition for r in out if r.key} == {r.key: r.partition for r in kafka.read(f"{name}.java")}

    # Lag monitors see the very end, past the last transaction's marker.
    group = kafka.consumer({"group.id": name})
    wait_until(lambda: group.committed([TopicPartition(f"{name}.in", 0)])[0].offset == 4, "the group's offset")
    group.close()


def test_records_that_left_retention_unread_stop_it_unless_told_otherwise(kafka, name, config, daemon):
    source = f"{name}.in"
    kafka.produce(source, as_orders(["1 First Road"]))
    running = daemon(config())
    kafka.read(f"{name}.out", 1, alive=[running])
    running.stop()
    kafka.produce(source, as_orders(["2 Lost Road"]))
    set_topic_settings(kafka, source, {"retention.ms": 1})
    wait_until(lambda: not kafka.read(source), "the input's expiry")
    set_topic_settings(kafka, source, {})
    kafka.produce(source, as_orders(["3 Left Road"]))

    assert running.start().wait_exit() == 1
    assert "deleted before canond read them" in running.log
    running.config["input"]["lost_offsets"] = "continue"
    out = kafka.read(f"{name}.out", 2, alive=[running.start()])
    assert [record.json["address"] for record in out] == ["1 First Road", "3 Left Road"]


@pytest.mark.parametrize("kind", ["latest", "time"])
def test_a_first_start_may_skip_history(kafka, name, config, daemon, kind):
    hour_ago = int(time.time()) - 3600
    old = [Record(b'{"address": "%d Old Road"}' % n, timestamp=(hour_ago + n) * 1000) for n in range(3)]
    kafka.produce(f"{name}.in", old)
    start = "latest" if kind == "latest" else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(hour_ago + 2))
    running = daemon(config(input={"start": start}))
    running.wait_log("shard 0: writing")
    running.stop()
    kafka.produce(f"{name}.in", as_orders(["3 New Road"]))
    expected = ["3 New Road"] if kind == "latest" else ["2 Old Road", "3 New Road"]
    assert [r.json["address"] for r in kafka.read(f"{name}.out", len(expected), alive=[running.start()])] == expected
