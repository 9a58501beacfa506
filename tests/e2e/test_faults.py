"""A short fault run, and proof that its checker can fail."""

import os
import subprocess
import sys
import tempfile

import pytest

from faults.checker import check_exactly_once, check_identical
from harness import BINARY, ROOT, Record
from harness.requirements import require, require_kafka


@pytest.fixture
def fault_run(tmp_path):
    require_kafka()
    probe = subprocess.run(["unshare", "--mount", "--map-root-user", "true"], check=False)
    require(probe.returncode == 0, "no mount namespace, which the fault run needs for its small disks")

    def run(*options, binary=BINARY):
        command = [sys.executable, "-m", "faults", "--logs", tempfile.mkdtemp(dir=tmp_path), "--rate", "500", *options]
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests"), "CANOND_BINARY": str(binary)}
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


def test_the_checker_fails_when_transactions_are_switched_off(fault_run):
    without = BINARY.with_name("canond_without_transactions")
    assert "PASSED" in fault_run("--faults", "1", "--only", "stop", binary=without)
    report = fault_run("--faults", "3", "--only", "freeze", binary=without)
    assert "FAILED" in report and "duplicate" in report, report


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
