"""Every command and HTTP endpoint, on a small and a large dictionary of addresses with a rule for each 1,000.

A cell is wall-clock / CPU milliseconds; with --server, the daemon's CPU time is added. The last column is the longest
that a single look-up had to wait meanwhile. Commands that take a file get as many strings as the dictionary has.
"""

import contextlib
import json
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bench.session import Bench, format_figure
from bench.streaming import process_seconds
from harness import BINARY, free_port
from harness.api import Api
from harness.labelled import write_lines

BATCH = 1000
RULE_EVERY = 1000
PROBE_PAUSE = 0.005  # seconds


@contextlib.contextmanager
def probing(api: Api, waits: list[float]) -> Iterator[None]:
    done = threading.Event()

    def probe() -> None:
        while not done.wait(PROBE_PAUSE):
            start = time.perf_counter()
            api.send("GET", "lookup", q="1 Main St")
            waits.append(time.perf_counter() - start)

    thread = threading.Thread(target=probe)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


class Timings:
    def __init__(self, bench: Bench, count: int) -> None:
        self.bench, self.folder = bench, bench.folder / str(count)
        self.folder.mkdir()
        texts = bench.strings("address", 2 * count).texts()
        self.known, self.unseen = texts[::2], texts[1::2]
        self.cells: dict[str, dict[str, str]] = defaultdict(dict)
        self.waits: dict[str, list[float]] = defaultdict(list)
        self.known_file = write_lines(self.folder / "known.txt", self.known)
        self.unseen_file = write_lines(self.folder / "unseen.txt", self.unseen)
        self.api: Api | None = None

    @contextlib.contextmanager
    def timing(self, label: str) -> Iterator[list[float]]:
        """The body adds its own CPU seconds to the list."""
        spent: list[float] = []
        with contextlib.ExitStack() as stack:
            if self.api:
                stack.enter_context(probing(self.api, self.waits[label]))
                spent.append(-process_seconds(self.api.daemon.process.pid))
            start = time.perf_counter()
            yield spent
            wall = time.perf_counter() - start
            if self.api:
                spent.append(process_seconds(self.api.daemon.process.pid))
        figures = (format_figure(round(seconds * 1000, 1)) for seconds in (wall, sum(spent)))
        self.cells[label]["server" if self.api else "state"] = " / ".join(figures)

    def command(self, label: str, *arguments: object, stdin: Path | None = None) -> Path:
        with self.timing(label) as spent:
            usage = self.bench.measure(BINARY, *arguments, stdin=stdin)
            spent.append(usage.cpu)
        return usage.output

    def target(self, state: Path) -> list[object]:
        return ["--server", self.api.url, "--token-file", state / "token"] if self.api else ["--state", state]

    @contextlib.contextmanager
    def serving(self, state: Path) -> Iterator[Api]:
        listen = {"listen": f"127.0.0.1:{free_port()}"}
        daemon = self.bench.daemon(
            {
                "name": "commands",
                "state": str(state),
                "dictionaries": {"addresses": {"profile": "address"}},
                "http": listen,
            }
        )
        with self.timing("run, until ready") as spent:
            api = Api(daemon.start()).wait_ready()
            spent.append(process_seconds(daemon.process.pid))
        self.api = api
        yield api
        self.api = None
        daemon.stop()

    def reads(self, state: Path) -> dict[str, Path]:
        """Returns the exports by format."""
        target = self.target(state)
        self.command("lookup STRING", "lookup", *target, self.known[-1])
        self.command("lookup < one line", "lookup", *target, stdin=write_lines(self.folder / "one", self.known[:1]))
        self.command("lookup < known", "lookup", *target, stdin=self.known_file).unlink()
        self.command("lookup < unseen", "lookup", *target, stdin=self.unseen_file).unlink()
        self.command("explain", "explain", *target, self.unseen[-1])
        self.command("rules", "rules", *target)
        return {kind: self.command(f"export {kind}", "export", *target, "--format", kind) for kind in ("csv", "jsonl")}

    def corrections(self, state: Path, strings: list[str]) -> None:
        target = self.target(state)
        self.command("merge", "merge", *target, strings[0], strings[1])
        self.command("separate", "separate", *target, strings[2], strings[3])
        rule = self.command("pin", "pin", *target, strings[4]).read_text().split()[0]
        self.command("rules --undo", "rules", *target, "--undo", rule)
        self.command("forget", "forget", *target, strings[5])

    def imports(self, lists: dict[str, tuple[object, ...]]) -> None:
        for number, (label, arguments) in enumerate(lists.items()):
            state = self.folder / f"imported-{number}"
            self.command(label, "import", "--profile", "address", *self.target(state), *arguments)
            with self.serving(self.folder / f"served-{number}"):
                self.command(label, "import", *self.target(self.folder / f"served-{number}"), *arguments)

    def review(self, state: Path) -> None:
        with self.timing("review, until its link") as spent:
            command = [str(part) for part in (BINARY, "review", *self.target(state))]
            review = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            assert review.stdout and review.stdout.readline().startswith(b"http")
            spent.append(process_seconds(review.pid))
        review.terminate()
        review.communicate()

    def endpoints(self, api: Api, strings: list[str]) -> None:
        def ask(method: str, path: str, body: object = None, label: str = "", **query: object) -> bytes:
            with self.timing(f"{method} {label or path}"):
                reply = api.call(method, path, body, **query)
            assert reply.status == 200, reply.body
            return reply.body

        cluster = json.loads(ask("GET", "lookup", q=self.known[0]))["cluster"]
        ask("POST", "lookup", {"strings": self.unseen[:BATCH]}, f"lookup, {BATCH:,} unseen")
        ask("GET", "explain", q=self.unseen[0])
        ask("GET", f"clusters/{cluster}", label="clusters/ID")
        ask("GET", "search", q="1234 w")
        for path in ("close-calls", "export", "rules"):
            ask("GET", path)
        rule = json.loads(ask("POST", "rules", {"kind": "merge", "a": strings[0], "b": strings[1]}))["id"]
        ask("DELETE", f"rules/{rule}", label="rules/ID")
        ask("POST", "import", {"items": self.unseen[:BATCH]}, f"import, {BATCH:,} entries")
        ask("POST", "forget", {"string": strings[2]})
        for path in ("/v1/dictionaries", "/v1/status", "/metrics", "/healthz", "/readyz", "/openapi.yaml", "/"):
            ask("GET", path)

    def run(self) -> "Timings":
        state, spare = self.folder / "state", self.known[-RULE_EVERY // 2 :]
        clean = ("clean", "--profile", "address", "--dictionary", "addresses", "--state", state)
        self.command("clean", *clean, self.known_file).unlink()
        self.command("clean, one more line", *clean, write_lines(self.folder / "one", self.unseen[:1]))
        pins = (
            json.dumps({"kind": "pin", "a": f"{row + 1} Pinned Road"}) for row in range(len(self.known) // RULE_EVERY)
        )
        self.bench.canond("import", "--state", state, write_lines(self.folder / "rules.jsonl", pins))
        exports = self.reads(state)
        self.corrections(state, spare[:6])
        self.review(state)
        with self.serving(state) as api:
            for export in self.reads(state).values():
                export.unlink()
            self.corrections(state, spare[6:12])
            self.review(state)
            self.command("status", "status", *self.target(state))
            self.command("check", "check", "-c", api.daemon.config_path)
            self.endpoints(api, spare[12:])
        started = self.cells["run, until ready"].copy()
        masters = (json.dumps({"id": number, "text": text}) for number, text in enumerate(self.known))
        listed = write_lines(self.folder / "masters.jsonl", masters)
        self.imports(
            {
                "import a list": (listed, "--field", "text", "--id", "id"),
                **{f"import an export, {kind}": (path, "--format", kind) for kind, path in exports.items()},
            }
        )
        self.cells["run, until ready"] = started
        return self


def run(bench: Bench) -> None:
    sizes = bench.size(1000, 1000), bench.size(100_000, 1_000_000)
    small, large = (Timings(bench, count).run() for count in sizes)
    ways = ("state", "server")
    bench.table(
        ["", *(f"{count:,}, --{way}" for count in sizes for way in ways), "wait, ms"],
        [
            [
                label,
                *(timings.cells[label].get(way, "") for timings in (small, large) for way in ways),
                round(max(large.waits[label]) * 1000) if large.waits[label] else "",
            ]
            for label in large.cells
        ],
    )
