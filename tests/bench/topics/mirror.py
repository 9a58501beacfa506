"""The Redis mirror: a refill against redis-cli --pipe, and what it adds to the daemon's CPU time.

redis-cli gets the same HSET commands, read back from Redis into a file. The stream has the daemon benchmark's
300-byte records, and its topic is full before the daemon starts.
"""

import itertools
import subprocess
import time
from pathlib import Path
from typing import Any

from bench.session import Bench
from bench.streaming import LONG_WAIT, cpu_seconds, create_output, steady_rate
from harness import RedisServer, free_port
from harness.api import Api
from harness.daemon import pipeline_config
from harness.orders import orders

CHUNK = 10_000


def write_commands(client: Any, path: Path) -> int:
    keys = client.keys("canond:addresses:*")
    with path.open("wb") as file:
        for start in range(0, len(keys), CHUNK):
            batch = client.pipeline(transaction=False)
            for key in keys[start : start + CHUNK]:
                batch.hgetall(key)
            for key, fields in zip(keys[start : start + CHUNK], batch.execute(), strict=True):
                words = [b"HSET", key, *(word for pair in fields.items() for word in pair)]
                file.write(b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%b\r\n" % (len(w), w) for w in words))
    return len(keys)


def seconds_to_hold(client: Any, count: int) -> float:
    """From the first key to the last."""
    start = time.perf_counter()
    while (size := client.dbsize()) < count:
        start = start if size else time.perf_counter()
        time.sleep(0.005)
    return time.perf_counter() - start


def refill(bench: Bench, server: RedisServer) -> None:
    client = server.client(decode_responses=False)
    listen = {"listen": f"127.0.0.1:{free_port()}"}
    dictionaries = {"addresses": {"profile": "address"}}
    daemon = bench.daemon({"dictionaries": dictionaries, "http": listen, "redis": {"url": server.url}})
    strings = bench.strings("address", bench.size(100_000, 300_000)).strings
    bench.canond("clean", "--stream", "--profile", "address", "--state", daemon.state, strings)
    daemon.start().wait_log("is filled", LONG_WAIT)
    daemon.stop()
    commands = bench.folder / "commands"
    count = write_commands(client, commands)

    ours, theirs, swept = [], [], []
    for _ in range(3):
        client.flushall()
        daemon.start()
        ours.append(seconds_to_hold(client, count))
        start = time.perf_counter()
        daemon.wait_log("is filled", LONG_WAIT)
        swept.append(time.perf_counter() - start)
        daemon.stop()
        memory = client.info("memory")["used_memory"]
        client.flushall()
        pipe = ["redis-cli", "-p", str(server.port), "--pipe"]
        with commands.open("rb") as file, subprocess.Popen(pipe, stdin=file, stdout=subprocess.DEVNULL):
            theirs.append(seconds_to_hold(client, count))
    bench.report("refill, best of 3", count / min(ours), "keys a second")
    bench.report("redis-cli --pipe, best of 3", count / min(theirs), "keys a second")
    bench.report("refill against redis-cli --pipe", min(theirs) / min(ours), "times", at_least=0.7)
    bench.report("the sweep for stale keys that follows", count / min(swept), "keys a second")
    bench.report("Redis's memory", memory / count, "bytes a key")


def thread_seconds(process_id: int, name: str) -> float:
    threads = Path(f"/proc/{process_id}/task").iterdir()
    named = (thread for thread in threads if (thread / "comm").read_text().strip() == name)
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in named) / 1e9


def cost(bench: Bench, server: RedisServer, new_every: int) -> None:
    kafka, name, count = bench.kafka, bench.pipeline_name(), bench.size(300_000, 1_000_000)
    server.client().flushall()
    distinct = bench.strings("address", count // new_every).texts()
    kafka.produce(f"{name}.in", itertools.islice(orders(distinct, bench.seed), count), {"compression.type": "lz4"})
    output = create_output(kafka, f"{name}.out")
    listen = {"listen": f"127.0.0.1:{free_port()}"}
    daemon = bench.daemon(pipeline_config(name, kafka.address, http=listen, redis={"url": server.url})).start()
    steady_rate(kafka, daemon, output, count)
    daemon.wait_until(lambda: not Api(daemon).get("/v1/status")["redis_backlog_bytes"], "the mirror", LONG_WAIT)
    total, mirror = cpu_seconds(daemon), thread_seconds(daemon.process.pid, "redis")
    daemon.stop()
    label = f"one string in {new_every} new"
    bench.report(f"{label}: the daemon's other threads", (total - mirror) / count * 1e6, "CPU µs a record")
    bench.report(f"{label}: the mirror's thread adds", 100 * mirror / (total - mirror), "%", at_most=10)


def run(bench: Bench) -> None:
    server = bench.keep(RedisServer(bench.folder / "redis")).start()
    refill(bench, server)
    for new_every in (5, 50):
        cost(bench, server, new_every)
