"""Fixtures of the end-to-end tests."""

import contextlib
import itertools
import os
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from harness import Broker, Daemon, Kafka, RedisServer, free_port, run_canond, unique_name
from harness.api import Api
from harness.broker import kafka_is_installed
from harness.daemon import pipeline_config
from harness.program import CANOND_ENV
from harness.requirements import MISSING, require_current_librdkafka, require_kafka


def start_session_broker(config):
    """Parallel workers find it through the environment that they inherit."""
    folder = tempfile.TemporaryDirectory(prefix="canond-broker-")
    config.add_cleanup(folder.cleanup)
    broker = Broker(Path(folder.name)).start()
    config.add_cleanup(broker.kill)
    os.environ["CANOND_TEST_BROKER"] = broker.address


def pytest_configure(config):
    starts_workers = config.getoption("numprocesses", None) and not hasattr(config, "workerinput")
    if starts_workers and "CANOND_TEST_BROKER" not in os.environ and kafka_is_installed():
        start_session_broker(config)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The slowest go first, so that no worker is left running one alone at the end."""
    for item in items:
        if {"kafka", "start_broker", "fault_run"} & set(item.fixturenames):
            item.add_marker("kafka")
    items.sort(key=lambda item: "fault_run" not in item.fixturenames)


def pytest_terminal_summary(terminalreporter):
    reasons = (report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in Counter(reason for reason in reasons if MISSING in reason).items():
        terminalreporter.write_sep("!", f"{count} TESTS DID NOT RUN", red=True, bold=True)
        terminalreporter.write_line(reason)


@pytest.fixture(scope="session")
def canond():
    """canond("clean", "--profile", "address", input="...") runs a command; check=False lets it fail."""
    return run_canond


@pytest.fixture(scope="session")
def kafka(pytestconfig):
    """Clients of the broker that all tests share."""
    if CANOND_ENV:
        require_current_librdkafka()
    if "CANOND_TEST_BROKER" not in os.environ:
        require_kafka()
        start_session_broker(pytestconfig)
    return Kafka(os.environ["CANOND_TEST_BROKER"])


@pytest.fixture
def name(kafka):
    """A pipeline name of this test's own. Topics that start with it are deleted afterwards."""
    chosen = unique_name()
    yield chosen
    kafka.delete_topics(chosen)


@pytest.fixture
def config(kafka, name):
    """config(**sections) is a pipeline from NAME.in to NAME.out on the shared broker."""
    return lambda **sections: pipeline_config(name, kafka.address, **sections)


@pytest.fixture
def servers(tmp_path):
    """Gives each server a folder, and kills it after the test."""
    numbers = itertools.count(1)
    with contextlib.ExitStack() as cleanup:

        def start(kind, *arguments, **options):
            server = kind(tmp_path / f"{kind.__name__.lower()}-{next(numbers)}", *arguments, **options)
            cleanup.callback(server.kill)
            return server.start()

        yield start


@pytest.fixture
def start_broker(servers):
    """start_broker(settings) starts a private Broker, to restart or reconfigure. It costs seconds of CPU."""
    require_kafka()
    return lambda *arguments, **options: servers(Broker, *arguments, **options)


@pytest.fixture
def start_redis(servers):
    """start_redis("--requirepass", "x") starts a private RedisServer."""
    return lambda *options: servers(RedisServer, *options)


@pytest.fixture
def redis_server(start_redis):
    return start_redis()


@pytest.fixture
def daemon(request, tmp_path):
    """daemon(config) starts a Daemon; start=False only prepares it. Each must stop cleanly after the test."""
    # What a daemon depends on is set up first, so that it is torn down last.
    for earlier in {"name", "servers"} & set(request.fixturenames):
        request.getfixturevalue(earlier)
    numbers = itertools.count(1)
    with contextlib.ExitStack() as cleanup:

        def make(config, start=True, **options):
            instance = Daemon(tmp_path / f"daemon-{next(numbers)}", config, **options)
            cleanup.callback(
                lambda: print(
                    f"--- {instance.log_path}\n{instance.log_path.read_bytes()[-6000:].decode(errors='replace')}"
                )
            )
            cleanup.callback(instance.close)
            return instance.start() if start else instance

        yield make


@pytest.fixture
def serve(daemon):
    """serve(strings, **http) learns the addresses, and returns the Api of a daemon that serves them with no Kafka."""

    def start(strings, **http):
        http = {"listen": f"127.0.0.1:{free_port()}", **http}
        instance = daemon({"dictionaries": {"addresses": {"profile": "address"}}, "http": http}, start=False)
        run_canond("clean", "--profile", "address", "--state", instance.state, input="\n".join(strings))
        return Api(instance.start()).wait_ready()

    return start
