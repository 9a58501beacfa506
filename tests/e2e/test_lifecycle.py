"""What the daemon tells systemd, and how it takes signals."""

import contextlib
import signal
import socket

import pytest

from harness import unique_name, wait_until
from harness.api import Api
from harness.streams import addresses, as_orders, listening
from harness.waiting import PATIENCE


@pytest.fixture
def systemd():
    """Stands in for systemd's socket: `env` is for the daemon, and `expect` waits for a notification."""

    class Notifications:
        address = unique_name("notify")
        env = {"NOTIFY_SOCKET": f"@{address}", "WATCHDOG_USEC": "60000000"}

        def expect(self, start):
            earlier = []
            while not any(line.startswith(start) for line in earlier):
                earlier += inbox.recv(4096).decode().splitlines()
            return earlier

    with contextlib.closing(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)) as inbox:
        inbox.bind(f"\0{Notifications.address}")
        inbox.settimeout(PATIENCE)
        yield Notifications()


def test_ready_watchdog_reload_and_stop(kafka, name, config, daemon, systemd):
    running = daemon(config(), env=systemd.env)
    assert any(line.startswith("EXTEND_TIMEOUT_USEC=") for line in systemd.expect("READY=1"))
    running.wait_log("restored")
    systemd.expect("WATCHDOG=1")

    def reload(**sections):
        running.config = {"state": str(running.state), **config(**sections)}
        running.write_config()
        running.signal(signal.SIGHUP)
        systemd.expect("RELOADING=1")
        systemd.expect("READY=1")

    reload(batch={"records": "many"})
    assert "not reloaded" in running.log and "batch.records" in running.log
    reload(output={"topic": f"{name}.elsewhere"})
    assert "a change of output.topic needs a restart" in running.log
    reload(batch={"records": 1})
    kafka.produce(f"{name}.in", as_orders(addresses(4)))
    # A commit marker stands between each two.
    assert [record.offset for record in kafka.read(f"{name}.out", 4, alive=[running])] == [0, 2, 4, 6]

    running.signal(signal.SIGTERM)
    systemd.expect("STOPPING=1")
    assert running.wait_exit() == 0


def test_a_standby_is_ready_too_and_says_what_it_is(config, daemon, systemd):
    writer = daemon(config())
    writer.wait_log("shard 0: writing")
    daemon(config(), env=systemd.env)
    assert "STATUS=shards: 0 writing, 1 standing by, 0 restoring" in systemd.expect("READY=1")
    writer.stop()
    systemd.expect("STATUS=shards: 1 writing")


def test_a_member_that_has_had_no_deal_yet_stops_cleanly(config, daemon):
    frozen = daemon(config(kafka={"session_timeout": "2s"}))
    frozen.wait_log("shard 0: writing")
    frozen.signal(signal.SIGSTOP)
    joining = daemon(config())
    joining.wait_log("ready")
    joining.stop()


def test_a_writer_that_cannot_commit_is_not_ready_until_it_can(kafka, name, config, daemon):
    running = daemon(config(http=listening(), kafka={"transaction_timeout": "1s"}))
    api = Api(running).wait_ready("writer")
    kafka.delete_topics(f"{name}.out")
    wait_until(lambda: not kafka.partitions(f"{name}.out"))
    kafka.produce(f"{name}.in", as_orders(addresses(3)))
    running.wait_until(lambda: api.probe("/readyz") == 503, "being unready")
    kafka.create_topic(f"{name}.out")
    assert len(kafka.read(f"{name}.out", 3, alive=[running])) == 3
    api.wait_ready("writer")
