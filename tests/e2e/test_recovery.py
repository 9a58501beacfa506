"""Lost, stale and foreign state folders, standbys, and backfill."""

import shutil
import signal

import pytest

from harness import Record, wait_until
from harness.api import Api
from harness.streams import (
    QUICK_FAILOVER,
    addresses,
    answers,
    as_orders,
    lines,
    listening,
    streamed,
)


@pytest.fixture
def send(kafka, name):
    """send(count, *alive) sends the next strings, and holds all output so far to what `clean --stream` answers."""
    strings, sent = addresses(6000), 0

    def more(count, *alive):
        nonlocal sent
        kafka.produce(f"{name}.in", as_orders(strings[sent : sent + count]))
        sent += count
        assert answers(kafka.read(f"{name}.out", sent, alive=alive)) == streamed(strings[:sent])

    return more


def scramble(folder):
    for path in folder.iterdir():
        content = path.read_bytes()
        path.write_bytes(content[:64] + bytes(byte ^ 0x55 for byte in content[64:]))


def test_a_lost_damaged_or_stale_folder_is_restored_from_a_compacted_changelog(
    kafka, name, config, daemon, send, tmp_path
):
    changelog = f"{name}.changelog"
    eager = {"cleanup.policy": "compact", "segment.ms": 50, "min.cleanable.dirty.ratio": 0, "delete.retention.ms": 0}
    kafka.create_topic(changelog, 1, eager)
    running = daemon(config(batch={"records": 100}))
    send(500, running)
    running.stop()
    stale = shutil.copytree(running.state, tmp_path / "stale")
    old_end = kafka.read(changelog)[-1].offset
    send(3000, running.start())
    running.restart()
    send(100, running)
    wait_until(lambda: all(r.key != b"marker" for r in kafka.read(changelog) if r.offset <= old_end), "compaction")

    for spoil in (
        shutil.rmtree,
        scramble,
        lambda folder: (shutil.rmtree(folder), shutil.copytree(stale, folder)),
    ):
        running.stop()
        spoil(running.state)
        send(500, running.start())
    assert "compacted past the folder's place" in running.log


def test_it_refuses_to_go_on_with_another_dictionary(kafka, name, config, daemon, send, canond, tmp_path):
    running = daemon(config())
    send(200, running)
    second = daemon({**config(), "state": str(running.state)})
    assert second.wait_exit() == 1 and "in use by another canond" in second.log
    running.stop()
    assert "changelog" in canond("clean", "--state", running.state, input="1 A St\n", check=False).stderr

    def refusal(**sections):
        refused = daemon({**config(), **sections})
        assert refused.wait_exit() == 1
        return refused.log

    other = daemon(config(input={"topics": [f"{name}.other.in"]}) | {"name": f"{name}.other"})
    other.wait_log("shard 0: writing")
    other.stop()
    assert "belongs to another pipeline" in refusal(state=str(other.state))

    canond("clean", "--profile", "address", "--state", tmp_path / "offline", input="1 Offline Road\n")
    assert "filled offline" in refusal(state=str(tmp_path / "offline"))
    assert "profile" in refusal(fields=[{"path": "address", "dictionary": "addresses", "profile": "name"}])

    assert "cannot be renamed" in refusal(fields=[{"path": "address", "dictionary": "places", "profile": "address"}])

    fact = next(record for record in kafka.read(f"{name}.changelog") if record.key != b"marker")
    kafka.produce(f"{name}.changelog", [Record(fact.value[:-1] + bytes([fact.value[-1] ^ 1]), fact.key)])
    assert "checksum is wrong" in refusal()

    kafka.delete_topics(f"{name}.changelog")
    wait_until(lambda: not kafka.partitions(f"{name}.changelog"))
    assert "has lost records" in refusal(state=str(running.state))
    assert "has read the input before" in refusal()
    assert len(kafka.read(f"{name}.out")) == 200


@pytest.mark.parametrize("lost", [0, -2])
def test_a_changelog_that_has_lost_a_fact_is_refused(kafka, name, config, daemon, send, lost):
    changelog = f"{name}.changelog"
    running = daemon(config())
    send(3000, running)
    running.stop()
    records = list({record.key: record for record in kafka.read(changelog)}.values())
    records.sort(key=lambda record: record.offset)
    del records[lost]
    kafka.delete_topics(changelog)
    wait_until(lambda: not kafka.partitions(changelog))
    kafka.produce(kafka.create_topic(changelog, 1, {"cleanup.policy": "compact"}), records)
    fresh = daemon(config())
    assert fresh.wait_exit() == 1 and "is damaged or has lost records" in fresh.log


def test_a_standby_joins_quietly_takes_over_and_fences_a_frozen_writer(kafka, name, config, daemon, send):
    first = daemon(config(kafka=QUICK_FAILOVER, http=listening()))
    send(500, first)
    second = daemon(config(kafka=QUICK_FAILOVER, http=listening()))
    second.wait_log("standing by")
    wait_until(lambda: Api(second).get("/v1/status")["shards"][0].get("writer"), "the standby's joining")
    send(500, first)
    assert "no longer writing" not in first.log

    first.signal(signal.SIGSTOP)
    send(500, second)
    first.signal(signal.SIGCONT)
    Api(first).wait_ready("standby")
    send(500, second)

    second.stop()
    send(500, first)
    second.start().wait_log("standing by")
    first.kill()
    send(500, second)


def test_backfill_goes_live_from_a_chosen_offset_with_the_same_ids_on_a_standby(kafka, name, config, daemon, canond):
    strings = addresses(3000)
    kafka.produce(f"{name}.in", as_orders(strings[:2500]))
    first = daemon(config(input={"start": {f"{name}.in": {0: 2000}}}), start=False)
    canond("clean", "--profile", "address", "--state", first.state, input=lines(strings[:2000]))
    kafka.read(f"{name}.out", 500, alive=[first.start()])
    standby = daemon(config())
    standby.wait_log("standing by")
    first.stop()
    kafka.produce(f"{name}.in", as_orders(strings[2500:]))
    out = answers(kafka.read(f"{name}.out", 1000, alive=[standby]))
    assert out == streamed(strings)[2000:]
    assert {cluster for _, cluster in out} <= {record.json["cluster"] for record in kafka.read(f"{name}.clusters")}


def test_a_first_start_that_is_not_what_was_meant_commits_nothing(kafka, name, config, daemon, canond):
    kafka.produce(f"{name}.in", as_orders(["1 First Road", "2 Second Road"]))
    running = daemon(config(input={"start": {f"{name}.in": {0: 11}}}))
    assert running.wait_exit() == 1 and "from offset 0 to 2, not 11" in running.log

    backfilled = daemon(config(), start=False)
    canond("clean", "--profile", "text", "--state", backfilled.state, input="1 Offline Road\n")
    assert backfilled.start().wait_exit() == 1 and "which the config does not name" in backfilled.log

    running.config["input"]["start"] = {f"{name}.in": {0: 1}}
    assert [r.json["address"] for r in kafka.read(f"{name}.out", 1, alive=[running.start()])] == ["2 Second Road"]


def test_an_empty_changelog_is_refused_after_the_group_has_expired_too(kafka, name, config, daemon):
    kafka.produce(kafka.create_topic(f"{name}.clusters", 1, {"cleanup.policy": "compact"}), [Record(b"{}", b"old")])
    running = daemon(config())
    assert running.wait_exit() == 1 and "has read the input before" in running.log
