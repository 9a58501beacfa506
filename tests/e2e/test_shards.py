"""Several shards: routing, instances that come and go, and moving to more."""

import json
import random
from collections import Counter

import pytest

from harness import Record, public_sets, wait_until
from harness.api import Api
from harness.daemon import BY_HOUSE_NUMBER
from harness.labelled import generate, pair_f1, read_lines
from harness.streams import QUICK_FAILOVER, addresses, answer, answers, as_orders, lines, listening, rows, streamed


def numbered(strings, first=0):
    return [Record(json.dumps({"address": s}).encode(), str(n).encode()) for n, s in enumerate(strings, first)]


def by_number(records):
    return sorted(records, key=lambda record: int(record.key))


def test_four_shards_are_as_accurate_as_one_while_instances_come_and_go(kafka, name, config, daemon):
    data = generate("address", 4000, 7)
    strings, entities = data.texts(), data.entities()
    kafka.create_topic(f"{name}.in", 3)
    first, second = (
        daemon(config(kafka=QUICK_FAILOVER, shards=4, routing=BY_HOUSE_NUMBER, batch={"records": 100}), start=False)
        for _ in "ab"
    )
    steps = [first.start, second.start, first.kill, first.start, second.stop]
    size = len(strings) // len(steps)
    for done, step in enumerate(steps):
        kafka.produce(f"{name}.in", numbered(strings[done * size : (done + 1) * size], done * size))
        step()
        if step in (first.start, second.start):
            step.__self__.wait_log("writing")
        kafka.read(f"{name}.out", (done + 1) * size, alive=[first, second])

    out = by_number(kafka.read(f"{name}.out"))
    assert [record.json["address"] for record in out] == strings
    assert all(not record.headers for record in out)
    assert [r.partition for r in out] == [r.partition for r in by_number(kafka.read(f"{name}.in"))]
    sharded, single = ([cluster for _, cluster in found] for found in (answers(out), streamed(strings)))
    assert pair_f1(entities, sharded) >= pair_f1(entities, single) - 0.01


def test_routing_by_house_number_costs_no_accuracy_on_real_addresses(kafka, name, config, daemon):
    """With -s it prints the figures of docs/scaling.md."""
    if not public_sets.FOLDER.exists():
        pytest.skip("the labelled sets are not beside the project")
    sets = {
        title: [row.split("\t")[:2] for row in read_lines(public_sets.FOLDER / f"{title}.tsv")]
        for title in ("chicago", "polling_ohio", "geoer_edinburgh", "geoer_pittsburgh", "postalcrawl", "ehdc")
    }
    sent = [{"set": title, "entity": entity, "address": text} for title in sets for entity, text in sets[title]]
    kafka.produce(f"{name}.in", sent)
    running = daemon(config(scope="set", shards=4, routing=BY_HOUSE_NUMBER))
    out = [record.json for record in kafka.read(f"{name}.out", len(sent), alive=[running])]
    load = Counter((record.json["set"], record.partition) for record in kafka.read(f"{name}.routed-4"))
    for title, labelled in sets.items():
        entities, strings = zip(*labelled, strict=True)
        one = pair_f1(entities, [cluster or text for text, cluster in streamed(strings)])
        found = [value for value in out if value["set"] == title]
        clusters = [value["canond"]["address"].get("cluster") or value["address"] for value in found]
        four = pair_f1([value["entity"] for value in found], clusters)
        busiest = max(load[title, shard] for shard in range(4)) * 4 / len(strings)
        print(f"{title}: F1 {one:.3f} on one shard, {four:.3f} on four; the busiest has {busiest:.2f} times the mean")
        assert four >= one - 0.01, title


def test_scopes_never_meet_and_a_key_keeps_its_order_with_its_tombstones(kafka, name, config, daemon):
    chooser = random.Random(3)
    sent = []
    for number in range(600):
        key = chooser.randrange(40)
        value = json.dumps({"n": number, "tenant": f"t{key % 8}", "address": "7 Mill Lane"}).encode()
        sent.append(Record(None if chooser.random() < 0.2 else value, str(key).encode(), [("n", b"%d" % number)]))
    kafka.produce(f"{name}.in", [*sent, b"not json"])
    running = daemon(config(scope="tenant", shards=3, routing={"by": "scope"}, batch={"records": 150}))
    out = kafka.read(f"{name}.out", len(sent), alive=[running])

    def by_key(records):
        return [(r.key, r.headers, r.value is None) for r in sorted(records, key=lambda record: record.key)]

    assert by_key(out) == by_key(sent)
    pairs = {(record.json["tenant"], answer(record)["cluster"]) for record in out if record.value}
    assert len(pairs) == len({cluster for _, cluster in pairs}) == 8
    assert kafka.read(f"{name}.rejected", 1)[0].header("canond.offset") == "600"


def test_an_instance_holds_only_its_own_shards_and_those_it_stands_by_for(config, daemon):
    sections = {"kafka": QUICK_FAILOVER, "shards": 3, "routing": BY_HOUSE_NUMBER}
    apis = [Api(daemon(config(http=listening(), **sections))).wait_ready() for _ in range(3)]

    def settled():
        shards = zip(*(api.roles() for api in apis), strict=True)
        return all(sorted(roles) == ["absent", "standby", "writer"] for roles in shards)

    wait_until(settled, "one writer and one standby for each shard")
    assert all(api.roles().count("writer") == 1 for api in apis)


def test_resharding_keeps_ids_rules_and_offsets(kafka, name, config, redis_server, daemon, canond):
    strings = addresses(3000)
    running = daemon(config(http=listening(), redis={"url": redis_server.url}), start=False)
    api = Api(running)

    def reshard(shards, earlier, **options):
        running.config.update(shards=shards, routing=BY_HOUSE_NUMBER)
        running.write_config()
        return canond("reshard", "-c", running.config_path, "--from", earlier, **options)

    def look_up():
        return rows(canond("lookup", "--server", api.url, input=lines(strings[:1000])).stdout)

    kafka.produce(f"{name}.in", numbered(strings[:1000]))
    kafka.read(f"{name}.out", 1000, alive=[running.start()])
    api.post("rules", kind="merge", a="12 Quince Road", b="12 The Old Orchard")
    rules, before = canond("rules", "--server", api.url).stdout, look_up()
    elsewhere = daemon(config(shards=2, routing=BY_HOUSE_NUMBER), start=False)
    assert "stop them all" in canond("reshard", "-c", elsewhere.config_path, "--from", 1, check=False).stderr
    running.stop()
    running.config.update(elsewhere.config, state=str(running.state))
    assert running.start().wait_exit() == 1 and "canond reshard" in running.log

    earlier_events = len(kafka.read(f"{name}.events"))
    summary = reshard(2, 1).stdout
    running.start()
    api.wait_ready("writer", "writer")
    events = [record.json for record in kafka.read(f"{name}.events")[earlier_events:]]
    strays = {event["string"]: (event["canonical"], event["cluster"]) for event in events}
    assert f"; {len(strays)} of them had to leave" in summary and len(strays) < 10
    assert look_up() == [strays.get(string, found) for string, found in zip(strings, before, strict=False)]
    assert canond("rules", "--server", api.url).stdout == rules
    assert api.lookup("12 Quince Road")["cluster"] == api.lookup("12 The Old Orchard")["cluster"]

    # Stopped in full flow, so that routed records are left over.
    kafka.produce(f"{name}.in", numbered(strings[1000:], 1000))
    running.stop()
    reshard(5, 2)
    out = by_number(kafka.read(f"{name}.out", len(strings), alive=[running.start()]))
    assert [record.json["address"] for record in out] == strings
    api.wait_ready(*["writer"] * 5)
    opened = {r.json["address"]: answer(r)["cluster"] for r in reversed(out) if answer(r)["match"] == "new"}
    numbers = {(cluster, api.lookup(string)["cluster"]) for string, cluster in opened.items()}
    assert len(numbers) == len({cluster for cluster, _ in numbers}), "an id was used for two things"

    mirror = redis_server.client()

    def mirrored(string):
        return mirror.hget(f"canond:addresses:s:{string}", "cluster") == api.lookup(string)["cluster"]

    running.wait_until(lambda: all(map(mirrored, opened)), "the mirror's refill")

    old = daemon(config())
    assert old.wait_exit() == 1 and "needs `shards: 2`" in old.log


def test_a_folder_that_was_filled_offline_is_dealt_out(kafka, name, config, daemon, canond):
    strings = addresses(1000)
    kafka.produce(f"{name}.in", as_orders(["1 History Road"]))
    running = daemon(config(shards=2, routing=BY_HOUSE_NUMBER, input={"start": "latest"}), start=False)
    learned = rows(canond("clean", "--profile", "address", "--state", running.state, input=lines(strings)).stdout)
    assert running.start().wait_exit() == 1 and "reshard --from 1" in running.log
    canond("reshard", "-c", running.config_path, "--from", 1)
    kafka.produce(f"{name}.in", as_orders(strings[:1]))
    assert answers(kafka.read(f"{name}.out", 1, alive=[running.start()])) == learned[:1]


def test_the_topics_follow_strings_that_resharding_parts_and_a_rule_joins_again(kafka, name, config, daemon, canond):
    whole, stray, ruled = "Unit 3, 12 High Street", "3/12 High Street", "3/12 Old Orchard"
    kafka.produce(f"{name}.in", as_orders([whole] * 9 + [stray]))
    running = daemon(config(http=listening()))
    api = Api(running)
    kafka.read(f"{name}.out", 10, alive=[running])
    api.post("rules", kind="merge", a=stray, b=ruled)
    running.stop()
    earlier_events = len(kafka.read(f"{name}.events"))
    running.config.update(shards=3, routing=BY_HOUSE_NUMBER)
    running.write_config()
    assert "; 2 of them had to leave" in canond("reshard", "-c", running.config_path, "--from", 1).stdout

    running.start()
    api.wait_ready(*["writer"] * 3)
    fresh = {found["cluster"]: found["canonical"] for found in map(api.lookup, (whole, stray, ruled))}
    table = {record.key: record.json for record in kafka.read(f"{name}.clusters")}
    assert {row["cluster"]: row["canonical"] for row in table.values() if "canonical" in row} == fresh
    events = [record.json["event"] for record in kafka.read(f"{name}.events")[earlier_events:]]
    assert events[:3] == ["split", "split", "merged"]
