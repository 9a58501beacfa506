"""One daemon between two topics."""

import json
import random

import pytest
from confluent_kafka.admin import ConfigResource, NewPartitions

from harness import ROOT, Record, wait_until
def answer(r): return r.json["canond"]["address"]

CHICAGO = ROOT.parent / "shared/data/chicago.tsv"


def test_a_record_comes_out_whole_with_its_answer(kafka, name, config, daemon):
    kafka.create_topic(f"{name}.in", 3, {"retention.ms": -1})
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
