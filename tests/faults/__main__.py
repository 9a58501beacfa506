"""Runs seeded faults against two instances under load, and checks what a read_committed reader gets."""

import argparse
import contextlib
import itertools
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from faults import kinds
from faults.checker import check_exactly_once, check_identical
from faults.cluster import Cluster
from faults.load import Load
from faults.rig import Rig
from harness import Daemon, Kafka
from harness.daemon import pipeline_config

NAME = "faults"
IN_NAMESPACE = "CANOND_FAULTS_IN_NAMESPACE"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="of the input and the faults; timing still varies")
    names = sorted({kind.__name__ for kind in kinds.DECK + kinds.CLUSTER_DECK})
    parser.add_argument("--only", action="append", choices=names, metavar="KIND", help=", ".join(names))
    parser.add_argument("--brokers", type=int, default=1, choices=(1, 3), help="3 adds the loss of leaders")
    parser.add_argument("--partitions", type=int, default=1, help="of the input")
    parser.add_argument("--shards", type=int, default=1, help="routed by tenant")
    parser.add_argument("--rate", type=int, default=2000, help="records a second")
    parser.add_argument("--logs", type=Path, metavar="DIR", help="default: a temporary folder, kept on failure")
    return parser.parse_args()


def enter_mount_namespace() -> None:
    """The small disks are mounted where no one else sees them, and vanish with this process."""
    if IN_NAMESPACE not in os.environ:
        os.environ[IN_NAMESPACE] = "1"
        as_user = ["--map-root-user"] if os.geteuid() else []
        os.execvp("unshare", ["unshare", "--mount", *as_user, *sys.orig_argv])


def deal(options: argparse.Namespace) -> Iterator[kinds.Fault]:
    deck = kinds.DECK + (kinds.CLUSTER_DECK if options.brokers > 1 or options.only else [])
    deck = [kind for kind in deck if not options.only or kind.__name__ in options.only]
    shuffler = random.Random(options.seed)
    while True:
        yield from shuffler.sample(deck, len(deck))


def configure(name: str, kafka: Kafka, shards: int) -> dict[str, Any]:
    timeouts = {
        "session_timeout": f"{kinds.SESSION_TIMEOUT * 1000:.0f}ms",
        "transaction_timeout": f"{kinds.TRANSACTION_TIMEOUT}s",
    }
    sharding = {"shards": shards, "scope": "tenant", "routing": {"by": "scope"}} if shards > 1 else {}
    return pipeline_config(name, kafka.address, kafka=timeouts, input={"topics": [f"{NAME}.in"]}, **sharding)


def inflict(rig: Rig, options: argparse.Namespace) -> None:
    start = time.monotonic()
    for instance in rig.instances:
        instance.start()
    rig.run_for(0.5)
    rig.catch_up()
    for number, fault in enumerate(itertools.islice(deal(options), options.faults), 1):
        rig.note_recoveries()
        victim = rig.victim()
        line = f"{number:4} at {time.monotonic() - start:5.1f} s, record {rig.load.sent}: {fault.__name__}"
        print(f"{line}, instance {victim.log_path.parent.name}", flush=True)
        for instance in rig.instances:
            with instance.log_path.open("a") as log:
                print(f"=== {line}{' (this instance)' * (instance is victim)}", file=log)
        fault(rig, victim)
        # One fault in four strikes while the last is still being mended.
        if rig.random.random() < 0.75:
            rig.catch_up()
        rig.run_for(rig.random.uniform(0, 0.4))
    rig.load.rate = 0
    rig.catch_up()
    for instance in rig.instances:
        kinds.stop_once_started(instance)


def compare_with_calm_run(folder: Path, kafka: Kafka) -> Iterator[str]:
    expected = sum(1 for _ in kafka.stream(f"{NAME}.out"))
    with contextlib.closing(Daemon(folder, configure("calm", kafka, 1)).start()) as calm:
        sum(1 for _ in kafka.stream("calm.out", expected, alive=[calm]))
    for topic in ("out", "rejected", "events"):
        yield from check_identical(topic, kafka.stream(f"{NAME}.{topic}"), kafka.stream(f"calm.{topic}"))


def run(options: argparse.Namespace, folder: Path) -> list[str]:
    with contextlib.ExitStack() as cleanup:
        cluster = Cluster(folder / "brokers", options.brokers, cleanup)
        kafka = cluster.kafka
        for topic, partitions in (("in", options.partitions), ("out", options.partitions), ("rejected", 1)):
            kafka.create_topic(f"{NAME}.{topic}", partitions, replication=options.brokers)
        with contextlib.closing(Load(kafka, NAME, options.partitions, options.rate, options.seed)) as load:
            rig = Rig(folder, cluster, configure(NAME, kafka, options.shards), load, options.seed, cleanup)
            inflict(rig, options)
        print(f"{options.faults} faults, {load.sent} records, {rig.refusals} refusals to start; checking", flush=True)
        topics = (kafka.stream(f"{NAME}.{topic}") for topic in ("in", "out", "rejected"))
        violations = list(check_exactly_once(*topics, by_tenant=options.shards > 1))
        if not violations and options.shards == options.partitions == 1:
            violations += compare_with_calm_run(folder / "calm", kafka)
            print("compared byte for byte with a run without faults")
    return violations


def main() -> int:
    options = parse_options()
    enter_mount_namespace()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    folder = options.logs or Path(tempfile.mkdtemp(prefix="canond-faults-"))
    if folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} is not empty")
    print(f"seed {options.seed}, logs in {folder}", flush=True)
    if violations := run(options, folder):
        counts = Counter(violation.partition(":")[0] for violation in violations)
        print(*violations[:10], f"FAILED: {dict(counts)}", sep="\n")
        return 1
    for finished in list(folder.glob("brokers/*/data")) if options.logs else [folder]:
        shutil.rmtree(finished)
    print("PASSED: every record came out once, whole and in order")
    return 0


sys.exit(main())
