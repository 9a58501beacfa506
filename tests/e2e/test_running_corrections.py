"""Master lists, corrections, erasure and limits on running daemons: each change reaches the stream, the standby, Redis
and the events topic, and outlives a restart and a failover."""

import contextlib
import shutil
import time

import pytest
from confluent_kafka import OFFSET_BEGINNING, TopicPartition
from confluent_kafka.admin import ConfigResource

from harness import Record, free_port, wait_until
from harness.api import Api

TOKEN = "a-token-of-this-test-only"
DAY_MS = 86_400_000


class Pipeline:
    """A writer and, unless there are shards, its standby, with one Redis."""

    def __init__(self, kafka, name, canond, redis):
        self.kafka, self.name, self.canond, self.redis = kafka, name, canond, redis
        self.instances, self.sent = [], 0

    writer = property(lambda self: self.instances[0])
    standby = property(lambda self: self.instances[1])

    def command(self, *arguments, **options):
        """Through the standby, which must redirect a change."""
        return self.canond(*arguments, "--server", self.instances[-1].url, env={"CANOND_TOKEN": TOKEN}, **options)

    def send(self, *addresses, at=0):
        """Returns the answers on the output topic."""
        values = [b'{"address": "%s"}' % address.encode() for address in addresses]
        self.kafka.produce(
            f"{self.name}.in", [Record(value, timestamp=at and at + i) for i, value in enumerate(values)]
        )
        self.sent += len(addresses)
        output = self.kafka.read(f"{self.name}.out", self.sent, alive=[api.daemon for api in self.instances])
        return [record.json["canond"]["address"] for record in output[-len(addresses) :]]

    def events(self):
        return [record.json for record in self.kafka.read(f"{self.name}.events")]

    def wait_event(self, **members):
        return wait_until(lambda: [event for event in self.events() if members.items() <= event.items()], str(members))

    def expect(self, canonical_forms):
        """Every instance and Redis come to give each string its form; None means that it is unknown."""
        for string, canonical in canonical_forms.items():
            sources = [lambda api=api, s=string: api.lookup(s)["canonical"] for api in self.instances]
            sources.append(lambda s=string: self.redis.hget(f"canond:addresses:s:{s}", "canonical") or None)
            wanted = (canonical, canonical and canonical.encode())
            wait_until(lambda s=sources, w=wanted: all(source() in w for source in s), f"{string} as {canonical}")

    def fail_over(self, crash=False):
        """A crash costs the session timeout."""
        if crash:
            self.writer.daemon.kill()
        else:
            self.writer.daemon.stop()
        self.instances.reverse()
        self.writer.wait_ready("writer")
        self.standby.daemon.start()
        self.standby.wait_ready("standby")

    def restart(self):
        """The writer keeps its folder, and the standby loses its own."""
        for api in reversed(self.instances):
            api.daemon.stop()
        shutil.rmtree(self.standby.daemon.state)
        for api, role in zip(self.instances, ("writer", "standby"), strict=True):
            api.daemon.start()
            api.wait_ready(role)

    def upheavals(self, crash=False):
        """Yields now, after a failover and after a restart."""
        yield
        self.fail_over(crash)
        yield
        self.restart()
        yield


@pytest.fixture
def start(kafka, name, config, redis_server, daemon, canond, tmp_path):
    (tmp_path / "token").write_text(TOKEN)

    def start_pipeline(roles=(["writer"], ["standby"]), dictionary=(), **sections):
        for topic in ("in", "out"):
            kafka.create_topic(f"{name}.{topic}", config={"retention.ms": -1})  # some records are dated long ago
        pipeline = Pipeline(kafka, name, canond, redis_server.client())
        for role in roles:
            settings = config(
                kafka={"session_timeout": "2s"},
                redis={"url": redis_server.url},
                http={"listen": f"127.0.0.1:{free_port()}", "token": {"file": str(tmp_path / "token")}},
                dictionaries={"addresses": {"profile": "address", **dict(dictionary)}},
                **sections,
            )
            pipeline.instances.append(Api(daemon(settings)).wait_ready(*role))
        return pipeline

    return start_pipeline


def test_rules_hold_everywhere_until_they_are_undone(start):
    pipeline = start()
    oak, in_full, house, elm, elm_typo = "14 Oak Ave", "14 Oak Avenue", "Rose Cottage", "9 Elmwood St", "9 ELMWOOD ST"
    first = pipeline.send(oak, oak, oak, in_full, house, elm, elm, elm_typo)
    assert first[7]["cluster"] == first[5]["cluster"]

    change = {"kind": "merge", "a": oak, "b": house}
    assert pipeline.standby.send("POST", "rules", change).status == 401
    redirect = wait_until(lambda: (reply := pipeline.standby.call("POST", "rules", change)).status != 503 and reply)
    assert (redirect.status, redirect.headers["Location"]) == (
        307,
        f"{pipeline.writer.url}/v1/dictionaries/addresses/rules",
    )

    pipeline.command("merge", oak, house, "--note", "the same house")
    pipeline.command("pin", in_full)
    pipeline.command("separate", elm, elm_typo)
    pipeline.wait_event(event="merged", cluster=first[0]["cluster"], **{"from": first[4]["cluster"]})
    pipeline.wait_event(event="canonical", canonical=in_full)
    pipeline.wait_event(event="split", string=elm_typo)
    rules = pipeline.writer.get("rules")["rules"]
    for _ in pipeline.upheavals(crash=True):
        answers = pipeline.send(oak, "ROSE COTTAGE", elm_typo)
        assert [answer["canonical"] for answer in answers] == [in_full, in_full, elm_typo]
        pipeline.expect({oak: in_full, house: in_full, elm: elm, elm_typo: elm_typo})
        assert pipeline.standby.get("rules")["rules"] == rules
        refused = pipeline.command("separate", oak, house, check=False)
        assert refused.returncode == 1 and rules[0]["id"] in refused.stderr

    pipeline.command("rules", "--undo", rules[0]["id"])
    revived = wait_until(lambda: (found := pipeline.standby.lookup(house))["canonical"] != in_full and found)
    assert revived["cluster"] == first[4]["cluster"]
    pipeline.expect({oak: in_full, house: revived["canonical"]})


def test_a_closed_dictionary_answers_from_its_master_list_alone(start, tmp_path):
    pipeline = start(dictionary={"closed": True})
    masters = tmp_path / "masters.csv"
    masters.write_text("id,address\nA1,14 Oak Ave\nB2,9 Elm St\n")
    pipeline.command("import", masters, "--field", "address", "--id", "id")
    oak, stranger = pipeline.send("14 OAK AVENUE", "77 Stranger Rd")
    assert (oak["canonical"], oak["reference"], stranger["match"]) == ("14 Oak Ave", "A1", "unmatched")

    masters.write_text("id,address\nA1,14 Oak Avenue\nB2,9 Elm St\n")
    pipeline.command("import", masters, "--field", "address", "--id", "id")
    pipeline.wait_event(event="canonical", cluster=oak["cluster"], canonical="14 Oak Avenue")
    for _ in pipeline.upheavals():
        again, stranger = pipeline.send("14 OAK AVENUE", "77 Stranger Rd")
        assert (again["cluster"], again["reference"], stranger["match"]) == (oak["cluster"], "A1", "unmatched")
        assert {**pipeline.writer.lookup("14 OAK AVENUE"), "version": 0} == {**again, "version": 0}
        pipeline.expect({"14 OAK AVENUE": "14 Oak Avenue", "9 Elm St": "9 Elm St", "77 Stranger Rd": None})
        assert pipeline.redis.hget("canond:addresses:s:9 Elm St", "reference") in ("B2", b"B2")


def folder_bytes(folder):
    found = b""
    for path in folder.rglob("*"):
        with contextlib.suppress(FileNotFoundError, IsADirectoryError):
            found += path.read_bytes()
    return found


def redis_bytes(redis):
    return repr([(key, redis.hgetall(key)) for key in redis.scan_iter(_type="hash")]).encode()


def topic_bytes(kafka, topic):
    """Aborted records too."""
    found, partitions = b"", kafka.partitions(topic)
    with contextlib.closing(
        kafka.consumer({"isolation.level": "read_uncommitted", "enable.partition.eof": True})
    ) as consumer:
        consumer.assign([TopicPartition(topic, number, OFFSET_BEGINNING) for number in range(partitions)])
        unfinished = set(range(partitions))
        while unfinished:
            message = consumer.poll(60)
            if message.error():
                unfinished.discard(message.partition())
            else:
                found += (message.key() or b"") + (message.value() or b"")
    return found


def test_forgotten_text_leaves_every_file_key_and_topic(start, kafka, name):
    pipeline = start()
    secret, variant, kept = "71 Zanzibarquux Rd", "71 ZANZIBARQUUX ROAD", "14 Oak Ave"
    pipeline.send(secret, secret, variant, kept, "Xylophonia House", "Xylophonia House")
    pipeline.command("merge", kept, "Xylophonia House", "--note", "as Xylophonia told us")
    pipeline.command("pin", variant)
    pipeline.command("pin", "Xylophonia House")
    pipeline.restart()  # so that the folders hold all of it
    pipeline.expect({secret: variant, kept: "Xylophonia House"})

    def holds_any(found):
        return b"zanzibarquux" in found.lower() or b"xylophonia" in found.lower()

    topics = [f"{name}.changelog", f"{name}.clusters"]
    places = {
        "Redis": lambda: redis_bytes(pipeline.redis),
        **{f"the folder of {api.url}": lambda api=api: folder_bytes(api.daemon.state) for api in pipeline.instances},
        **{f"the export of {api.url}": lambda api=api: api.call("GET", "export").body for api in pipeline.instances},
    }
    for place, read in places.items():
        wait_until(lambda read=read: holds_any(read()), f"the text in {place}")
    assert all(holds_any(topic_bytes(kafka, topic)) for topic in topics)
    earlier_events = len(pipeline.events())

    pipeline.command("forget", "--cluster", secret)
    pipeline.command("forget", "Xylophonia House")
    for place, read in places.items():
        wait_until(lambda read=read: not holds_any(read()), f"the text to leave {place}")
    later_events = pipeline.events()[earlier_events:]
    assert {"forgotten", "closed", "canonical"} <= {event["event"] for event in later_events}
    assert not holds_any(repr(later_events).encode())

    eager = {"cleanup.policy": "compact", "segment.ms": "100", "min.cleanable.dirty.ratio": "0"}
    for outcome in kafka.admin.alter_configs([ConfigResource("topic", topic, eager) for topic in topics]).values():
        outcome.result()

    def compacted():
        pipeline.send(f"{pipeline.sent} Filler St")  # Kafka never compacts the newest segment
        return not any(holds_any(topic_bytes(kafka, topic)) for topic in topics)

    wait_until(compacted, "compaction")
    for _ in pipeline.upheavals(crash=True):
        pipeline.expect({secret: None, variant: None, "Xylophonia House": None, kept: kept})
        assert [place for place, read in places.items() if holds_any(read())] == []
    assert not any(holds_any(api.daemon.log_path.read_bytes()) for api in pipeline.instances)


def test_retention_drops_only_what_is_old_and_unprotected(start):
    pipeline = start(dictionary={"retention": "30d"})
    old, pinned, master, busy = "1 Old St", "2 Pinned St", "3 Master St", "4 Busy St"
    long_ago = int(time.time() * 1000) - 100 * DAY_MS
    pipeline.send(old, pinned, *[busy] * 20, at=long_ago)
    pipeline.command("pin", pinned)
    pipeline.command("import", "-", input=master)
    pipeline.send("5 Wild St", at=long_ago + 99 * DAY_MS)
    pipeline.send(*[busy] * 20, at=long_ago + DAY_MS)
    pipeline.expect({old: old})

    pipeline.fail_over()
    for day in (20, 40, 60):
        pipeline.send(*[busy] * 20, at=long_ago + day * DAY_MS)
    pipeline.wait_event(event="forgotten")
    expected = {old: None, pinned: pinned, master: master, busy: busy}
    pipeline.expect(expected)
    pipeline.restart()
    pipeline.expect(expected)


def test_at_its_size_limit_it_answers_says_so_and_learns_no_more(start, name):
    pipeline = start(dictionary={"max_strings": 3})
    pipeline.send("1 Ash St", "2 Birch St", "3 Cedar St")
    for _ in pipeline.upheavals():
        variant, stranger = pipeline.send("1 ASH STREET", "4 Dogwood St")
        assert (variant["canonical"], stranger["match"]) == ("1 Ash St", "unmatched")
        pipeline.expect({"3 Cedar St": "3 Cedar St", "4 Dogwood St": None})
        pipeline.writer.daemon.wait_log("stopped learning")
        for api in pipeline.instances:
            assert (
                f'canond_dictionary_full{{pipeline="{name}",dictionary="addresses",shard="0"}} 1'.encode()
                in api.call("GET", "/metrics").body
            )
        assert "3 strings in 3 clusters" in (shown := pipeline.command("status").stdout) and "FULL" in shown


def test_any_instance_leads_to_the_shard_that_holds_a_string(start):
    routing = {"by": "house_number", "accept_reordering": True}
    pipeline = start(roles=([], [], []), shards=3, routing=routing)
    wait_until(
        lambda: all(api.probe("/readyz") == 200 and api.roles().count("writer") == 1 for api in pipeline.instances)
    )
    masters = [f"{number} Oak Ave" for number in range(1, 31)]
    pipeline.command("import", "-", input="\n".join(masters))
    for master in masters[:6]:
        pipeline.command("merge", master, master.replace("Oak Ave", "Acorn Walk"))
    refusals = [pipeline.command("separate", masters[0], other, check=False).stderr for other in masters[1:9]]
    assert any("different shards" in refusal for refusal in refusals)

    def lookups():
        rows = pipeline.command("lookup", input="\n".join(masters).upper()).stdout.splitlines()
        return [row.split("\t")[1:] for row in rows]

    wait_until(lambda: [canonical for canonical, _ in lookups()] == masters)
    wait_until(lambda: pipeline.command("export").stdout.count("Oak Ave,") >= len(masters))
    by_url = {api.url: api for api in pipeline.instances}

    def follow(api, path):
        while (reply := api.call("GET", path)).status == 307:
            url, _, rest = reply.headers["Location"].partition("/v1/")
            api, path = by_url[url], f"/v1/{rest}"
        return reply

    for api in pipeline.instances:
        assert [follow(api, f"clusters/{cluster}").json["canonical"] for _, cluster in lookups()] == masters
        assert follow(api, "clusters/zzzzzz").status == 404
    for rule in pipeline.command("rules").stdout.splitlines():
        pipeline.command("rules", "--undo", rule.split("\t")[0])
    wait_until(lambda: pipeline.command("rules").stdout == "")


def test_no_shard_gives_out_an_id_that_an_export_brought_to_another(start, canond, tmp_path):
    canond(
        "clean",
        "--profile",
        "address",
        "--state",
        tmp_path / "one",
        input="\n".join(f"{n} Oak Ave" for n in range(1, 41)),
    )
    rows = canond("export", "--state", tmp_path / "one", "--format", "jsonl").stdout
    pipeline = start(roles=(["writer"] * 4,), shards=4, routing={"by": "house_number", "accept_reordering": True})
    pipeline.command("import", "-", input=rows)
    fresh = {answer["cluster"] for answer in pipeline.send(*(f"{n} Elm St" for n in range(1, 41)))}
    assert len(fresh) == 40 and [cluster for cluster in fresh if f'"{cluster}"' in rows] == []
