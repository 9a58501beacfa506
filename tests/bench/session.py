"""What every benchmark is given: sizes, input, a way to time a command, servers, and a table to report in."""

import argparse
import contextlib
import functools
import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from harness import BINARY, Broker, Daemon, Kafka, labelled, unique_name
from harness.broker import FULL_SPEED, kafka_is_installed
from harness.labelled import Labelled
from harness.program import CACHE, Process

P = TypeVar("P", bound=Process)

PEERS_PYTHON = CACHE / "peers" / "bin" / "python"


class Unavailable(Exception):
    """A benchmark cannot run here; the message says what it lacks."""


@dataclass(frozen=True)
class Usage:
    cpu: float  # seconds, user and system
    wall: float
    peak_bytes: int
    output: Path


def format_figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path, cleanup: contextlib.ExitStack) -> None:
        self.full: bool = options.full
        self.seed: int = options.seed
        self.results: Path = options.results  # for plots and other files to keep
        self.folder = folder  # deleted after this benchmark
        self.cleanup = cleanup
        self.missed: list[str] = []
        self._options = options

    def size(self, quick: int, full: int) -> int:
        return max(1, round((full if self.full else quick) * float(self._options.scale)))

    def strings(self, kind: str, count: int) -> Labelled:
        """Distinct addresses or names: generated, or from the user's file, which may hold fewer."""
        if path := getattr(self._options, f"{kind}_file"):
            return labelled.load(path, count, self.folder)
        return labelled.generate(kind, count, self.seed)

    def program(self, name: str) -> Path:
        """The build of tests/bench/NAME.c."""
        return BINARY.parent / f"bench_{name}"

    def measure(self, *command: object, stdin: Path | None = None) -> Usage:
        """Runs a command to its end. Its output stays in a file until the benchmark is over."""
        output, errors, peak = (self.folder / unique_name(kind) for kind in ("output", "errors", "peak"))
        # A child of this process would inherit its peak memory, so time(1) stands between.
        timed = ["/usr/bin/time", "-f", "%M", "-o", str(peak), *map(str, command)]
        with output.open("wb") as out, errors.open("wb") as err, open(stdin or os.devnull, "rb") as source:
            start = time.perf_counter()
            with subprocess.Popen(timed, stdin=source, stdout=out, stderr=err) as child:
                _, status, used = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
        if status:
            raise RuntimeError(f"{command} failed:\n{errors.read_text(errors='replace')[-4000:]}")
        return Usage(used.ru_utime + used.ru_stime, wall, int(peak.read_text()) * 1024, output)

    def canond(self, *arguments: object) -> Usage:
        return self.measure(BINARY, *arguments)

    def with_peers(self, script: str, *arguments: object) -> Usage:
        """Runs tests/bench/SCRIPT with the Python that has RapidFuzz, datasketch and matplotlib."""
        if not PEERS_PYTHON.exists():
            raise Unavailable("the peers are not installed")
        return self.measure(PEERS_PYTHON, "-P", Path(__file__).parent / script, *arguments)

    def keep(self, process: P) -> P:
        """Kills the process when this benchmark is over."""
        self.cleanup.callback(process.kill)
        return process

    @functools.cached_property
    def kafka(self) -> Kafka:
        """A private broker at full speed, unless CANOND_TEST_BROKER names one."""
        if address := os.environ.get("CANOND_TEST_BROKER"):
            return Kafka(address)
        if not kafka_is_installed():
            raise Unavailable("Apache Kafka is not installed")
        return Kafka(self.keep(Broker(self.folder / "broker", jvm=FULL_SPEED)).start().address)

    def pipeline_name(self) -> str:
        """Topics that start with it are deleted when this benchmark is over."""
        name = unique_name("bench")
        self.cleanup.callback(self.kafka.delete_topics, name)
        return name

    def daemon(self, config: dict[str, Any]) -> Daemon:
        """Not yet started."""
        return self.keep(Daemon(self.folder / unique_name("daemon"), config))

    def report(
        self, what: str, value: float, unit: str = "", *, at_least: float | None = None, at_most: float | None = None
    ) -> None:
        verdict = ""
        if at_least is not None or at_most is not None:
            met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
            bounds = [(">=", at_least), ("<=", at_most)]
            target = " ".join(f"{sign} {format_figure(bound)}" for sign, bound in bounds if bound is not None)
            verdict = f"{'met' if met else 'MISSED'} ({target})"
            if not met:
                self.missed.append(what)
        print(f"  {what:<62} {format_figure(value):>11} {unit:<16} {verdict}".rstrip(), flush=True)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str | float]]) -> None:
        cells = [header, *([cell if isinstance(cell, str) else format_figure(cell) for cell in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            print("  | " + " | ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) + " |")
