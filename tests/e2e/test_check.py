"""`canond check`."""

import pytest

from harness import Kafka, free_port
from harness.daemon import pipeline_config


@pytest.fixture
def check(canond, daemon):
    def run(config, **options):
        done = canond("check", "-c", daemon(config, start=False).config_path, check=False, **options)
        assert (done.returncode != 0) == ("FAILED" in done.stdout)
        return done

    return run


def failures(done):
    return [line for line in done.stdout.splitlines() if line.startswith("FAILED")]


def test_a_sound_config_passes_and_nothing_is_created(kafka, name, config, check, redis_server):
    kafka.create_topic(f"{name}.in")
    done = check(config(redis={"url": redis_server.url}))
    assert not failures(done) and f"{name}.changelog will be created" in done.stdout
    assert "Kafka transactions" in done.stdout
    assert not kafka.partitions(f"{name}.changelog")


def test_every_fault_is_named_at_once(kafka, name, config, check):
    kafka.create_topic(f"{name}.changelog", 2, {"cleanup.policy": "compact"})
    kafka.create_topic(f"{name}.clusters")
    kafka.create_topic(f"{name}.events", 1, {"retention.ms": -1})
    kafka.create_topic(f"{name}.out")
    done = check(config(kafka={"manage_topics": False}, redis={"url": f"redis://127.0.0.1:{free_port()}"}))
    expected = [".in does not exist", ".rejected does not exist", "has 2 partitions", "cleanup.policy=compact", "Redis"]
    assert all(text in line for text, line in zip(expected, failures(done), strict=True))
    assert "forgotten text stays" in done.stdout


@pytest.mark.parametrize(("key", "cause"), [("isolation.level", "canond sets this itself"), ("lingre.ms", "No such")])
def test_a_property_that_cannot_work_is_named_with_its_line(config, check, key, cause):
    (line,) = failures(check(config(kafka={"properties": {key: "read_uncommitted"}})))
    assert f"canond.yaml:6: kafka.properties.{key}: {cause}" in line


def test_a_daemon_waits_for_an_absent_broker_and_still_stops(check, daemon):
    config = pipeline_config("orders", f"127.0.0.1:{free_port()}")
    running = daemon(config)
    assert "no answer from Kafka" in failures(check(config))[0]
    running.wait_log("no answer from Kafka")
    assert "ready" not in running.log


def test_a_transaction_timeout_that_the_broker_forbids_is_found(start_broker, check):
    kafka = Kafka(start_broker({"transaction.max.timeout.ms": 10_000}).address)
    kafka.create_topic("orders.in")
    (line,) = failures(check(pipeline_config("orders", kafka.address)))
    assert "timeout is larger than the maximum" in line
