"""Look-ups over HTTP: their rate beside an empty handler, their delay beside the stream, and the review page's scans.

wrk asks for known strings over 16 connections, and shares the machine. The empty handler runs in both of
libmicrohttpd's threading modes, and the faster counts. Each rate is the best of three turns.
"""

import itertools
import re
import socket
import statistics
import subprocess
import threading
import time
from collections.abc import Sequence
from urllib.parse import parse_qsl, quote

from bench.session import Bench
from bench.streaming import cpu_seconds, create_output, order_records, steady_rate
from harness import free_port
from harness.api import Api
from harness.daemon import pipeline_config
from harness.program import Process
from harness.waiting import accepts_connections

PATH = "/v1/dictionaries/addresses/lookup?q="
ASKED_A_SECOND = 500
WRK_SCRIPT = """
local requests, at = {}, 0
function init(args) for path in io.lines(args[1]) do requests[#requests + 1] = wrk.format("GET", path) end end
function request() at = at % #requests + 1 return requests[at] end
"""


def start_empty(bench: Bench, mode: str) -> tuple[Process, int]:
    server, port = bench.keep(Process(bench.folder / f"{mode}.log")), free_port()
    server.spawn([bench.program("empty_server"), port, mode])
    server.wait_until(lambda: accepts_connections(port))
    return server, port


def hammer(bench: Bench, server: Process, port: int) -> tuple[float, float]:
    """Requests a second, and the server's CPU µs for each."""
    before, seconds = cpu_seconds(server), 3 if bench.full else 1
    script, paths = bench.folder / "ask.lua", bench.folder / "paths"
    run = bench.measure("wrk", "-t1", "-c16", f"-d{seconds}s", "-s", script, f"http://127.0.0.1:{port}", "--", paths)
    report = run.output.read_text()
    found = re.search(r"(\d+) requests in.*Requests/sec: +([\d.]+)", report, re.DOTALL)
    assert found and "Non-2xx" not in report and "Socket errors" not in report, report
    return float(found[2]), (cpu_seconds(server) - before) / int(found[1]) * 1e6


def rates(bench: Bench, api: Api, strings: Sequence[str]) -> None:
    (bench.folder / "ask.lua").write_text(WRK_SCRIPT)
    (bench.folder / "paths").write_text("".join(f"{PATH}{quote(string)}\n" for string in strings))
    servers = {f"empty handler, {mode}": start_empty(bench, mode) for mode in ("epoll", "threads")}
    servers["canond"] = (api.daemon, api.port)
    turns = [{label: hammer(bench, *server) for label, server in servers.items()} for _ in range(3)]
    best = {label: max(turn[label] for turn in turns) for label in servers}
    bench.table(["server", "requests a second", "CPU µs each"], [[label, *figures] for label, figures in best.items()])
    ours = best.pop("canond")[0]
    bench.report("canond against the empty handler", ours / max(best.values())[0], "times", at_least=0.7)

    batches = [strings[at : at + 1000] for at in range(0, len(strings), 1000)]
    before = cpu_seconds(api.daemon)
    for batch in batches * 5:
        api.post("lookup", strings=batch)
    spent = max(cpu_seconds(api.daemon) - before, 0.01)
    bench.report("in batches of 1,000", 5 * len(strings) / spent, "a CPU second")


def scans(bench: Bench, api: Api) -> None:
    def timed(label: str, endpoint: str, **query: object) -> None:
        start = time.perf_counter()
        page = api.get(endpoint, limit=100, **query)
        bench.report(f"{label}: first results", (time.perf_counter() - start) * 1000, "ms")
        if page["next"]:
            while page["next"]:
                page = api.get(endpoint, limit=100, **query, **dict(parse_qsl(page["next"])))
            bench.report(f"{label}: all", (time.perf_counter() - start) * 1000, "ms")

    timed("close calls", "close-calls")
    timed("search for a rare text", "search", q="1234 w")
    timed("search for a common text", "search", q="st")


def delays(ports: Sequence[int], strings: Sequence[str], seconds: float) -> list[list[float]]:
    """Asks each server in turn, so that all meet the same load."""
    connections = [socket.create_connection(("127.0.0.1", port)) for port in ports]
    measured: list[list[float]] = [[] for _ in ports]
    end = time.monotonic() + seconds
    for string in itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(strings)):
        request = f"GET {PATH}{quote(string)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        for connection, times in zip(connections, measured, strict=True):
            time.sleep(1 / ASKED_A_SECOND / len(ports))
            start = time.perf_counter()
            connection.sendall(request)
            reply = connection.recv(65536)
            times.append((time.perf_counter() - start) * 1000)
            assert reply.startswith(b"HTTP/1.1 200"), reply
    for connection in connections:
        connection.close()
    return measured


def feed(brokers: str, topic: str, lines: Sequence[bytes], rate: float) -> None:
    command = ["kcat", "-P", "-b", brokers, "-t", topic, "-z", "lz4"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as kcat:
        assert kcat.stdin
        start, step = time.monotonic(), max(1, int(rate / 200))
        for at in range(0, len(lines), step):
            time.sleep(max(0, start + at / rate - time.monotonic()))
            kcat.stdin.write(b"".join(lines[at : at + step]))


def beside_the_stream(bench: Bench, strings: Sequence[str]) -> None:
    kafka, name, history = bench.kafka, bench.pipeline_name(), bench.size(300_000, 600_000)
    records = order_records(bench, history + bench.size(400_000, 1_000_000))
    kafka.produce(f"{name}.in", itertools.islice(records, history), {"compression.type": "lz4"})
    live = [record.value + b"\n" for record in records if record.value]
    output = create_output(kafka, f"{name}.out")
    api = Api(bench.daemon(pipeline_config(name, kafka.address, http={"listen": f"127.0.0.1:{free_port()}"})).start())
    rate = steady_rate(kafka, api.daemon, output, history) / 2
    _, empty_port = start_empty(bench, "threads")

    feeder = threading.Thread(target=feed, args=(kafka.address, f"{name}.in", live, rate))
    before, start = api.get("/v1/status")["records"], time.monotonic()
    feeder.start()
    ours, empty = delays([api.port, empty_port], strings, len(live) / rate)
    reached = (api.get("/v1/status")["records"] - before) / (time.monotonic() - start)
    feeder.join()
    bench.report("half the stream's top rate", rate, "records a second")
    bench.report("the stream while look-ups were timed", reached, "records a second", at_least=0.9 * rate)
    bench.report(f"median of {len(ours):,} look-ups", statistics.median(ours), "ms")
    bench.report("p99 of look-ups", statistics.quantiles(ours, n=100)[98], "ms", at_most=2)
    bench.report("p99 of the empty handler, at the same time", statistics.quantiles(empty, n=100)[98], "ms")


def run(bench: Bench) -> None:
    addresses, state = bench.strings("address", bench.size(200_000, 1_000_000)), bench.folder / "state"
    bench.canond("clean", "--stream", "--profile", "address", "--state", state, addresses.strings).output.unlink()
    config = {
        "name": "serving",
        "state": str(state),
        "dictionaries": {"addresses": {"profile": "address"}},
        "http": {"listen": f"127.0.0.1:{free_port()}"},
    }
    api = Api(bench.daemon(config).start()).wait_ready()
    texts = addresses.texts()
    strings = texts[:: max(1, len(texts) // 50_000)]
    rates(bench, api, strings)
    scans(bench, api)
    api.daemon.stop()
    beside_the_stream(bench, strings)
