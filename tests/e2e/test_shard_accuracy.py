"""Four shards on two instances that come and go are as accurate as one shard."""

import json

import pytest

from harness import ROOT, Record, labelled
from harness.daemon import BY_HOUSE_NUMBER

REAL_DATA = ROOT.parent / "shared" / "data"


@pytest.fixture(params=["generated", "polling_ohio"])
def addresses(request, tmp_path):
    if request.param == "generated":
        return labelled.generate("address", 12_000, seed=6)
    if not REAL_DATA.exists():
        pytest.skip("the labelled sets are not beside this checkout")
    return labelled.load(REAL_DATA / f"{request.param}.tsv", 12_000, tmp_path)


def test_four_shards_score_within_a_hundredth_of_one(addresses, canond, kafka, name, config, daemon):
    texts, entities = addresses.texts(), addresses.entities()
    settings = config(shards=4, routing=BY_HOUSE_NUMBER, kafka={"session_timeout": "2s"})
    kafka.create_topic(f"{name}.in")
    first, second = daemon(settings), daemon(settings, start=False)
    changes = [second.start, first.kill, first.start, second.stop, second.start, first.stop]
    records = [Record(json.dumps({"address": text}).encode(), b"%d" % row) for row, text in enumerate(texts)]
    share = len(records) // len(changes) + 1
    for step, change in enumerate(changes):
        kafka.read(f"{name}.out", step * share, alive=[first, second])
        kafka.produce(f"{name}.in", records[step * share :][:share])
        change()

    output = sorted(kafka.read(f"{name}.out", len(texts), alive=[second]), key=lambda record: int(record.key))
    assert [record.key for record in output] == [record.key for record in records]
    sharded = labelled.pair_f1(entities, [r.json["canond"]["address"].get("cluster") or r.key for r in output])
    with (result := first.log_path.with_name("one-shard.tsv")).open("wb") as file:
        canond("clean", "--stream", "--profile", "address", addresses.strings, stdout=file)
    single = addresses.f1(result)
    print(f"F1 {sharded:.4f} on four shards, {single:.4f} on one")
    assert single > 0.7
    assert sharded >= single - 0.01
