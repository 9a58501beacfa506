"""Brokers, two instances under a supervisor, and load."""

import contextlib
import random
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from faults.cluster import Cluster
from faults.load import Load
from harness import Daemon, free_port
from harness.waiting import PATIENCE

DISK_SIZE = "512m"


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def ballast_of(instance: Daemon) -> Path:
    """The file that fills its disk."""
    return instance.state.parent / "ballast"


class Rig:
    def __init__(
        self,
        folder: Path,
        cluster: Cluster,
        config: dict[str, Any],
        load: Load,
        seed: int,
        cleanup: contextlib.ExitStack,
    ) -> None:
        self.cluster, self.load = cluster, load
        self.config = config
        self.random = random.Random(seed)
        self.refusals = 0
        self.instances: list[Daemon] = []
        for label in "ab":
            disk = folder / label / "disk"
            disk.mkdir(parents=True)
            subprocess.check_call(["mount", "-t", "tmpfs", "-o", f"size={DISK_SIZE}", "tmpfs", disk])
            cleanup.callback(subprocess.check_call, ["umount", disk])
            own = {"state": str(disk / "state"), "http": {"listen": f"127.0.0.1:{free_port()}"}}
            self.instances.append(Daemon(folder / label, {**config, **own}))
            cleanup.callback(self.instances[-1].kill)
        self.may_refuse: set[Daemon] = set()  # a fault has given them cause not to start

    def supervise(self) -> None:
        """Does what an operator would for an instance that refuses its folder. Any other end is a failure."""
        for instance in self.instances:
            if not instance.running:
                status = instance.wait_exit()
                if status != 1 or instance not in self.may_refuse:
                    raise AssertionError(f"{instance.log_path} ended with {status}:\n{instance.log[-3000:]}")
                self.refusals += 1
                self.may_refuse.remove(instance)
                print(f"       refused: {instance.log.splitlines()[-1]}", flush=True)
                ballast_of(instance).unlink(missing_ok=True)
                remove(instance.state)
                instance.start()

    def run_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {PATIENCE:g} s for {what}; {self.load.done} of {self.load.sent} are out")
            self.load.step()
            self.supervise()

    def run_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.run_until(lambda: time.monotonic() >= end, "time to pass")

    def catch_up(self) -> None:
        """Runs until all that has been sent so far has come out."""
        self.load.step()
        sent = self.load.sent
        self.run_until(lambda: self.load.done >= sent, "the stream to go on")

    def note_recoveries(self) -> None:
        """An instance that has come up has no more cause to end."""
        self.may_refuse = {instance for instance in self.may_refuse if not instance.is_ready()}

    def victim(self) -> Daemon:
        """Mostly an instance that is writing."""
        first, second = self.random.sample(self.instances, 2)
        return second if self.random.random() < 0.6 and not first.is_writer() else first
