"""The Redis mirror, against a real redis-server."""

import itertools
import json
import random
import signal
from collections import Counter

import pytest

from harness import free_port, labelled
from harness.api import Api
from harness.daemon import BY_HOUSE_NUMBER

MILL = ["7 Mill Lane", "7 Mill Lane", "7 MILL LANE", "9 Oak Road"]
STREET = "12 larkspur road"
KEYS = "canond:addresses:"


def mirrored(client, prefix=KEYS):
    """{string: (canonical, cluster)}"""
    keys = client.keys(f"{prefix}s:*")
    batch = client.pipeline(transaction=False)
    for key in keys:
        batch.hmget(key, "canonical", "cluster")
    return {key.removeprefix(f"{prefix}s:"): tuple(row) for key, row in zip(keys, batch.execute(), strict=True)}


def wait_equal(canond, api, client):
    """Until Redis holds the dictionary's strings and live clusters, and nothing else of theirs."""
    export = canond("export", "--server", api.url, "--format", "jsonl", env={"CANOND_TOKEN": api.token}).stdout
    items = [item for item in map(json.loads, export.splitlines()) if "canonical" in item and "string" in item]
    strings = {item["string"]: (item["canonical"], item["cluster"]) for item in items}
    clusters = {f"{KEYS}c:{cluster}": canonical for canonical, cluster in strings.values()}

    def live_clusters():
        return {key: text for key in client.keys(f"{KEYS}c:*") if (text := client.hget(key, "canonical"))}

    api.daemon.wait_until(lambda: mirrored(client) == strings and live_clusters() == clusters, "an equal mirror")
    return strings


@pytest.fixture
def serve_mirror(canond, daemon):
    """A daemon with no Kafka, which mirrors a folder that has learned the strings."""

    def start(strings=MILL, **redis):
        instance = daemon({"http": {"listen": f"127.0.0.1:{free_port()}"}, "redis": redis}, start=False)
        instance.config["dictionaries"] = {"addresses": {"profile": "address"}}
        instance.env["PASSWORD"] = "hunter2"
        canond("clean", "--profile", "address", "--state", instance.state, input="\n".join(strings))
        return Api(instance.start()).wait_ready()

    return start


@pytest.fixture
def stream_mirror(config, daemon, kafka, name, redis_server):
    def start(**sections):
        sections["redis"] = {"url": redis_server.url, **sections.get("redis", {})}
        return Api(daemon(config(http={"listen": f"127.0.0.1:{free_port()}"}, **sections))).wait_ready()

    kafka.create_topic(f"{name}.in")
    return start


def send(kafka, name, strings, total):
    kafka.produce(f"{name}.in", [{"address": string} for string in strings])
    kafka.read(f"{name}.out", total)


def test_merges_and_new_canonical_forms_reach_every_member(canond, kafka, name, redis_server, stream_mirror):
    api, strings = stream_mirror(), labelled.generate("address", 1500, 3).texts()
    api.daemon.wait_log("is filled")
    send(kafka, name, [*strings, *strings[700:] * 4], 4700)
    assert len(wait_equal(canond, api, redis_server.client())) == 1500
    assert api.daemon.log.count("is filled") == 1


def test_corrections_reach_redis_and_erased_text_leaves_it(canond, redis_server, serve_mirror):
    api, client = serve_mirror(url=redis_server.url), redis_server.client()
    before = wait_equal(canond, api, client)
    assert before["7 MILL LANE"][0] == "7 Mill Lane"
    api.daemon.wait_log("is filled")

    api.post("rules", kind="merge", a="7 Mill Lane", b="9 Oak Road")
    kept = wait_equal(canond, api, client)["9 Oak Road"][1]
    assert client.hmget(f"{KEYS}c:{before['9 Oak Road'][1]}", "cluster", "canonical") == [kept, ""]
    api.post("rules", kind="pin", a="7 MILL LANE")
    assert wait_equal(canond, api, client)["9 Oak Road"][0] == "7 MILL LANE"
    api.post("rules", kind="separate", a="7 Mill Lane", b="7 MILL LANE")
    wait_equal(canond, api, client)
    for reference in ("first", "second"):
        api.post("import", items=[{"string": "1 *Elm\r\nFLUSHALL %s", "reference": reference}])
        key = f"{KEYS}s:1 *Elm\r\nFLUSHALL %s"
        api.daemon.wait_until(lambda key=key, wanted=reference: client.hget(key, "reference") == wanted)
        api.post("forget", string="1 *Elm\r\nFLUSHALL %s")

    api.post("forget", string="7 Mill Lane")
    wait_equal(canond, api, client)
    assert not any("Mill Lane" in f"{key} {client.hgetall(key)}" for key in client.keys(f"{KEYS}*"))


def test_a_new_canonical_form_reaches_all_of_a_large_cluster(canond, redis_server, serve_mirror):
    spellings = ["".join(letters) for letters in itertools.product(*map(set, zip(STREET, STREET.upper(), strict=True)))]
    api = serve_mirror([*MILL, *spellings], url=redis_server.url)
    api.daemon.wait_log("is filled")
    api.post("rules", kind="pin", a=STREET)
    canonical = Counter(form for form, _ in wait_equal(canond, api, redis_server.client()).values())
    assert canonical[STREET] == 4096


def test_a_retired_id_leads_to_its_own_strings_when_the_id_between_is_revived(redis_server, serve_mirror):
    strings = ["1 Ash Road", "2 Elm Road", "3 Oak Road"]
    api, client = serve_mirror(strings, url=redis_server.url), redis_server.client()
    oldest, middle, youngest = (api.lookup(string)["cluster"] for string in strings)

    def wait_leads(retired, live):
        api.daemon.wait_until(lambda: client.hget(f"{KEYS}c:{retired}", "cluster") == live)

    api.daemon.wait_log("is filled")
    rule = api.post("rules", kind="merge", a=strings[1], b=strings[2])
    wait_leads(youngest, middle)
    api.post("rules", kind="merge", a=strings[0], b=strings[2])
    assert api.call("DELETE", f"rules/{rule['id']}").status == 200
    assert [api.lookup(string)["cluster"] for string in strings] == [oldest, middle, oldest]
    wait_leads(middle, middle)
    wait_leads(youngest, oldest)


def test_shards_share_the_keys_and_each_sweeps_only_its_own(canond, kafka, name, redis_server, stream_mirror):
    strings, client = labelled.generate("address", 600, 5).texts(), redis_server.client()
    api = stream_mirror(shards=3, routing=BY_HOUSE_NUMBER)
    send(kafka, name, strings, 600)
    assert len(wait_equal(canond, api, client)) == 600
    owners = {client.hget(f"{KEYS}s:{string}", "writer").partition(".")[0]: string for string in strings}
    assert set(owners) == {"0", "1", "2"}

    client.save()
    redis_server.stop()
    for string in owners.values():
        api.post("forget", string=string)
    redis_server.start()
    assert len(wait_equal(canond, api, client)) == 597
    client.flushall()
    assert len(wait_equal(canond, api, client)) == 597


def test_a_flush_or_an_old_dump_heals(canond, redis_server, serve_mirror):
    api, client = serve_mirror(url=redis_server.url), redis_server.client()
    wait_equal(canond, api, client)
    client.flushall()
    wait_equal(canond, api, client)

    client.hset(f"{KEYS}s:of another shard", mapping={"writer": "10.abc"})
    client.hset(f"{KEYS}invoices:s:under a longer prefix", mapping={"writer": "0.abc"})
    client.set(f"{KEYS}c:not a hash", 1)
    client.save()
    api.post("forget", string="9 Oak Road")
    api.daemon.wait_until(lambda: "9 Oak Road" not in mirrored(client))
    redis_server.stop()
    api.post("rules", kind="pin", a="7 MILL LANE")
    redis_server.start()
    api.daemon.wait_until(lambda: "9 Oak Road" not in mirrored(client))
    api.daemon.wait_until(lambda: not api.get("/v1/status")["redis_refilling"])
    others = ["s:of another shard", "invoices:s:under a longer prefix", "c:not a hash"]
    assert client.delete(*(KEYS + key for key in others)) == 3
    assert wait_equal(canond, api, client)["7 Mill Lane"][0] == "7 MILL LANE"


def test_a_full_or_read_only_redis_is_reported_and_catches_up(canond, redis_server, serve_mirror):
    api, client = serve_mirror(url=redis_server.url), redis_server.client()
    faults = [
        ("OOM", "7 MILL LANE", ["CONFIG", "SET", "maxmemory", 1], ["CONFIG", "SET", "maxmemory", 0]),
        ("READONLY", "9 OAK ROAD", ["REPLICAOF", "127.0.0.1", free_port()], ["REPLICAOF", "NO", "ONE"]),
    ]
    api.daemon.wait_log("is filled")
    for cause, string, start, end in faults:
        client.execute_command(*start)
        api.post("rules", kind="pin", a=string)
        api.daemon.wait_until(lambda cause=cause: cause in json.dumps(api.get("/v1/status")))
        client.execute_command(*end)
        assert wait_equal(canond, api, client)[string][0] == string
        api.daemon.wait_until(lambda cause=cause: cause not in json.dumps(api.get("/v1/status")))
    assert api.daemon.log.count("is filled") == 1


def test_the_stream_outruns_a_frozen_redis_in_bounded_memory(canond, kafka, name, redis_server, stream_mirror):
    api = stream_mirror(redis={"max_backlog": "4KiB", "timeout": "200ms"}, batch={"records": 20})
    api.daemon.wait_log("is filled")
    redis_server.signal(signal.SIGSTOP)
    send(kafka, name, [f"{number} Mill Lane" for number in range(1, 301)], 300)
    api.daemon.wait_log("no reply within redis.timeout")
    status = api.get("/v1/status")
    assert status["redis_backlog_bytes"] <= 4096
    assert status["redis_refilling"]
    redis_server.signal(signal.SIGCONT)
    assert len(wait_equal(canond, api, redis_server.client())) == 300


def test_an_older_writer_cannot_overwrite_a_newer_one(canond, redis_server, serve_mirror):
    client, old = redis_server.client(), serve_mirror(url=redis_server.url)
    wait_equal(canond, old, client)
    old.daemon.signal(signal.SIGSTOP)
    new = serve_mirror(url=redis_server.url)
    new.post("rules", kind="pin", a="7 MILL LANE")
    newest = wait_equal(canond, new, client)
    old.daemon.signal(signal.SIGCONT)
    old.post("rules", kind="pin", a="7 mill lane")
    old.daemon.wait_log("a newer writer holds")
    assert mirrored(client) == newest
    assert "lost data" not in new.daemon.log


def test_a_standby_takes_the_mirror_over(canond, kafka, name, redis_server, stream_mirror):
    writer, client = stream_mirror(), redis_server.client()
    send(kafka, name, MILL, 4)
    standby = stream_mirror().wait_ready("standby")
    fence = f"canond::fence:{name}:0"
    epoch = int(client.get(fence).split()[1])
    writer.daemon.stop()
    send(kafka, name, ["3 Elm Street"], 5)
    standby.wait_ready("writer").post("rules", kind="pin", a="7 MILL LANE")
    assert len(wait_equal(canond, standby, client)) == 4
    lineage, later, *_ = client.get(fence).split()
    assert int(later) > epoch

    # A higher epoch wins, even from a machine whose clock is far behind.
    client.set(fence, f"{lineage} {int(later) + 1} 1 1")
    send(kafka, name, ["5 Ash Street"], 6)
    standby.daemon.wait_log("a newer writer holds")
    assert "5 Ash Street" not in mirrored(client)


def test_keys_name_their_scope(kafka, name, redis_server, stream_mirror):
    api, client = stream_mirror(scope="tenant"), redis_server.client()
    kafka.produce(f"{name}.in", [{"address": "7 Mill Lane", "tenant": tenant} for tenant in ("a", "b:s:%")])
    answers = [record.json["canond"]["address"] for record in kafka.read(f"{name}.out", 2)]
    for scope, answer in zip(("a", "b%3As%3A%25"), answers, strict=True):
        expected = {"7 Mill Lane": ("7 Mill Lane", answer["cluster"])}
        api.daemon.wait_until(lambda s=scope, e=expected: mirrored(client, f"{KEYS}in:{s}:") == e)


def test_a_record_that_kafka_refuses_leaves_nothing_in_redis(canond, kafka, name, redis_server, stream_mirror):
    kafka.create_topic(f"{name}.out", config={"max.message.bytes": 2000})
    api = stream_mirror()
    api.daemon.wait_log("is filled")
    large = {"address": "9 Oak Road", "padding": random.Random(1).randbytes(4000).hex()}
    kafka.produce(f"{name}.in", [large, {"address": "7 Mill Lane"}])
    kafka.read(f"{name}.out", 1)
    assert set(wait_equal(canond, api, redis_server.client())) == {"7 Mill Lane"}


def test_each_dictionary_has_its_own_keys(kafka, name, redis_server, stream_mirror):
    api = stream_mirror(fields=[{"path": path, "dictionary": path, "profile": "text"} for path in "ab"])
    api.daemon.wait_log("is filled")
    kafka.produce(f"{name}.in", [{"a": "apple", "b": "banana"}, {"b": "cherry"}, {"a": "damson", "b": "apple"}])
    kafka.read(f"{name}.out", 3)
    Api(api.daemon, "b").post("forget", string="apple")
    expected = {"canond:a:s:apple", "canond:a:s:damson", "canond:b:s:banana", "canond:b:s:cherry"}
    api.daemon.wait_until(lambda: set(redis_server.client().keys("canond:?:s:*")) == expected)


def test_user_password_database_prefix_and_socket(start_redis, serve_mirror, tmp_path_factory):
    folder = tmp_path_factory.mktemp("socket")  # short enough for a socket's name
    commands = ["+select", "+watch", "+multi", "+exec", "+get", "+set", "+hset", "+hget", "+del", "+eval", "+scan"]
    server = start_redis("--unixsocket", folder / "r", "--user", "me", "on", ">hunter2", "~my[[]app:*", *commands)
    client = server.client(db=3)
    client.hset("my[app:addresses:s:stale", "writer", "0.old")
    api = serve_mirror(url=f"unix://{folder}/r", user="me", password={"env": "PASSWORD"}, database=3, prefix="my[app")
    api.daemon.wait_log("is filled")
    assert set(mirrored(client, "my?app:addresses:")) == {f"my[app:addresses:s:{string}" for string in MILL}
    assert "hunter2" not in api.daemon.log


def test_another_pipelines_dictionary_is_left_alone(redis_server, serve_mirror):
    redis_server.client().set("canond::owner:addresses", "billing")
    serve_mirror(url=redis_server.url).daemon.wait_log("the pipeline billing writes the keys")
    assert not mirrored(redis_server.client())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], None),
        (["--requirepass", "x"], "NOAUTH"),
        (["--cluster-enabled", "yes", "--cluster-port", "PORT"], "Redis Cluster"),
        (["--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru"], "maxmemory-policy"),
        (["--rename-command", "EVAL", ""], "unknown command 'EVAL'"),
    ],
)
def test_check_says_whether_redis_suits(canond, daemon, start_redis, options, message):
    server = start_redis(*(free_port() if option == "PORT" else option for option in options))
    instance = daemon({"http": {"listen": f"127.0.0.1:{free_port()}"}, "redis": {"url": server.url}}, start=False)
    canond("clean", "--state", instance.state, input="a")
    done = canond("check", "-c", instance.config_path, check=not message)
    if message:
        assert done.returncode != 0
        assert message in done.stdout + done.stderr
    else:
        assert server.client().dbsize() == 0
