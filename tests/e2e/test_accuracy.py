"""Keeps the accuracy reached on the public sets from slipping. Skipped where those sets are absent."""

import csv

import pytest

from harness import ROOT, public_sets
from harness.labelled import read_lines
from harness.public_sets import clean, read_set, score

pytestmark = pytest.mark.skipif(not public_sets.TARGETS.exists(), reason="the public evaluation sets are absent")

REACHED = list(csv.DictReader(read_lines(ROOT / "tests/data/accuracy_reached.tsv"), delimiter="\t"))


@pytest.mark.parametrize("reached", REACHED, ids=lambda reached: reached["set"])
def test_a_set_keeps_its_figures(reached):
    rows = read_set(reached["set"])
    strings = [row.string for row in rows]
    for prefix, options in [("", []), ("arrival_", ["--stream"])]:
        found = score(rows, clean(strings, reached["profile"], *options))
        assert found.wrong <= float(reached[f"{prefix}wrong"]) * 1.1 + 0.0003
        if reached[f"{prefix}f1"] != "-":
            assert found.f1 >= float(reached[f"{prefix}f1"]) - 0.005


def test_every_set_is_covered():
    assert [reached["set"] for reached in REACHED] == [target["set"] for target in public_sets.targets()]


def test_each_pair_alone_gets_its_verdict():
    same, missed = 0, []
    for line in read_lines(public_sets.PAIRS):
        verdict, profile, _, a, b = line.split("\t")
        runs = [clean(order, profile) for order in ([a, b], [b, a])]
        merges = [first.cluster == second.cluster for first, second in runs]
        assert verdict == "same" or not any(merges), line
        same += verdict == "same"
        if verdict == "same" and not all(merges):
            missed.append(line)
    assert same
    assert not missed
