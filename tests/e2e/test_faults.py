"""A short fault run, and proof that its checker can fail."""

import contextlib
import os
import subprocess
import sys

import pytest
from confluent_kafka import TopicPartition

from faults.checker import check_exactly_once, check_identical
from harness import BINARY, ROOT, Record
from harness.requirements import require, require_kafka


@pytest.fixture
def fault_run(tmp_path):
    require_kafka()
    probe = subprocess.run(["unshare", "--mount", "--map-root-user", "true"], check=False)
    require(probe.returncode == 0, "no mount namespace, which the fault run needs for its small disks")

    def run(*options):
        command = [sys.executable, "-m", "faults", "--logs", tmp_path, "--rate", "500", *options]
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests")}
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as child:
            try:
                return child.communicate()[0]
            finally:
                child.terminate()

    return run


def test_every_kind_of_fault_leaves_the_output_as_it_is_without_faults(fault_run):
    report = fault_run("--faults", "14")
    assert "compared byte for byte" in report and "PASSED" in report, report


@pytest.mark.parametrize(("program", "verdicts"), [("canond", set()), ("canond_without_transactions", {"duplicate"})])
def test_the_checker_fails_only_when_transactions_are_switched_off(kafka, name, config, daemon, program, verdicts):
    """The kill falls inside a batch that is held open, once some of its output has reached the broker."""
    sent = [source(number) for number in range(3000)]
    kafka.produce(f"{name}.in", sent)
    settings = config(batch={"wait": "10s"}, kafka={"session_timeout": "2s"})
    instance = daemon(settings, binary=BINARY.with_name(program))
    instance.wait_log("writing")
    with contextlib.closing(kafka.consumer({"isolation.level": "read_uncommitted"})) as consumer:
        consumer.assign([TopicPartition(f"{name}.out", 0, 0)])
        instance.wait_until(lambda: consumer.poll(0.1) is not None, "uncommitted output")
    instance.kill()

    del instance.config["batch"]
    kafka.produce(f"{name}.in", [source(len(sent))])
    instance.start().wait_log("writing")
    instance.wait_until(lambda: b"%d" % len(sent) in {r.key for r in kafka.read(f"{name}.out")}, "the last record")
    violations = check_exactly_once(*(kafka.read(f"{name}.{topic}") for topic in ("in", "out", "rejected")))
    assert {violation.partition(":")[0] for violation in violations} == verdicts


def source(number):
    return Record(b'{"address": "%d Elm St"}' % number, b"%d" % number, partition=0, offset=number)


def enriched(number, canonical=b"x"):
    answer = b', "canond": {"address": {"canonical": "%s", "match": "new"}}}' % canonical
    return Record(source(number).value[:-1] + answer, b"%d" % number)


@pytest.mark.parametrize(
    ("output", "rejected", "verdicts"),
    [
        ([enriched(0), enriched(1)], [], []),
        ([enriched(0)], [], ["lost"]),
        ([enriched(0), enriched(1), enriched(1)], [], ["duplicate"]),
        ([enriched(0), enriched(1)], [source(1)], ["duplicate"]),
        ([enriched(1), enriched(0)], [], ["out of order"]),
        ([enriched(0), enriched(1), enriched(2)], [], ["invented"]),
        ([enriched(0)], [source(1)], ["misplaced"]),
        ([enriched(0), Record(enriched(0).value, b"1")], [], ["altered"]),
    ],
)
def test_the_checker_names_each_kind_of_violation(output, rejected, verdicts):
    violations = check_exactly_once([source(0), source(1)], output, rejected)
    assert [violation.partition(":")[0] for violation in violations] == verdicts


def test_the_comparison_sees_one_changed_byte_and_a_missing_end():
    assert not list(check_identical("out", [enriched(0)], [enriched(0)]))
    assert list(check_identical("out", [enriched(0, b"y")], [enriched(0)]))
    assert list(check_identical("out", [enriched(0)], [enriched(0), enriched(1)]))
