#!/usr/bin/python3
"""Runs the Debian package under a real systemd, with the very units that it ships.

usage: sudo XDG_CACHE_HOME=~/.cache tests/under_systemd.py build/canond_*.deb

It needs debootstrap and systemd-container, and Kafka's jars from `./dev test`. The first run fetches a minimal
Debian 12 into the cache. The container shares this machine's loopback, and forgets every change when it ends.
It takes five minutes, most of them in waiting for the unit's own watchdog, so CI leaves it out.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml

from harness import Broker, Kafka, RedisServer, free_port, unique_name, wait_until
from harness.daemon import pipeline_config
from harness.program import CACHE, Process

IMAGE = CACHE / "debian-12"
TEMPLATE = "canond@second"
VARIANT = "14 n. main st"


def prepare_image(package: Path) -> None:
    """A minimal system with only what the package depends on, so that a missing dependency shows."""
    if not (IMAGE / "usr/bin/systemctl").exists():
        subprocess.run(["debootstrap", "--variant=minbase", "--include=systemd,dbus", "bookworm", IMAGE], check=True)
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True).strip()
    subprocess.run(["chroot", IMAGE, "apt-get", "satisfy", "-qqy", "--no-install-recommends", depends], check=True)


class Container(Process):
    def boot(self, package: Path) -> None:
        options = ["--boot", "--quiet", "--register=no", "--link-journal=no", "--volatile=overlay", "--console=pipe"]
        if not Path("/run/systemd/system").exists():
            options.append("--keep-unit")
        options.append(f"--bind-ro={package}:/canond.deb")
        self.spawn(["systemd-nspawn", "-D", IMAGE, *options, "--", "systemd.mask=timers.target"])
        self.wait_until(lambda: self.run("systemctl is-system-running", check=False) == "running", "the boot")

    def run(self, script: str, text: str = "", check: bool = True) -> str:
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()
        if not children or Path(f"/proc/{children[0]}/comm").read_text() != "systemd\n":
            assert not check, "the container is not running"
            return ""
        command = ["nsenter", "--all", "--target", children[0], "sh", "-ec", script]
        path = {"PATH": "/usr/sbin:/usr/bin"}
        done = subprocess.run(command, input=text, capture_output=True, text=True, env=path, check=False)
        assert not check or done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout.strip()

    def show(self, name: str, unit: str = "canond") -> str:
        return self.run(f"systemctl show --value --property={name} {unit}")

    def journal(self) -> str:
        return self.run("journalctl --no-pager --quiet --unit='canond*'", check=False)

    def configure(self, name: str, config: dict[str, Any]) -> None:
        self.run(f"install -m 640 -g canond /dev/stdin /etc/canond/{name}.yaml", yaml.safe_dump(config))


class Stream:
    """One pipeline's topics, and a count of what was sent."""

    def __init__(self, kafka: Kafka, **sections: Any) -> None:
        self.kafka, self.sections = kafka, sections
        self.cluster = ""
        self.rename()

    def rename(self) -> None:
        self.name, self.sent = unique_name("systemd"), 0
        by_name = self.kafka.address.replace("127.0.0.1", "localhost")  # so that the resolver runs too
        self.config = pipeline_config(self.name, by_name, **self.sections)
        self.kafka.create_topic(f"{self.name}.in")

    def flows(self) -> None:
        """One more record gets the first one's canonical form and cluster, and none has come out twice."""
        records = [VARIANT] if self.cluster else ["14 N Main St"] * 20
        self.kafka.produce(f"{self.name}.in", [{"address": address} for address in records])
        self.sent += len(records)
        output = self.kafka.read(f"{self.name}.out", self.sent, timeout=120)
        assert len(output) == self.sent
        answer = output[-1].json["canond"]["address"]
        self.cluster = self.cluster or answer["cluster"]
        assert (answer["canonical"], answer["cluster"]) == ("14 N Main St", self.cluster), answer


def step(text: str) -> None:
    print(f"{time.strftime('%T')} {text}", flush=True)


def install_and_start(system: Container, stream: Stream, redis: RedisServer) -> None:
    step("install")
    system.run("echo 127.0.0.1 localhost > /etc/hosts")
    system.run("dpkg -i /canond.deb; systemd-analyze verify --man=no canond.service")
    assert system.show("ActiveState") == "inactive"
    step(system.run("systemd-analyze security --threshold=20 canond | tail -n 1"))

    step("check and start")
    system.configure("canond", stream.config)
    system.run("runuser -u canond -- canond check -c /etc/canond/canond.yaml; systemctl enable --now canond")
    stream.flows()
    stream.flows()
    assert system.run(f"grep Seccomp: /proc/{system.show('MainPID')}/status").split() == ["Seccomp:", "2"]
    step("status line: " + wait_until(lambda: system.show("StatusText"), "a status line"))
    wait_until(lambda: bool(redis.client().exists(f"canond:addresses:s:{VARIANT}")), "the mirror in Redis")
    assert "14 N Main St" in system.run("canond lookup --state /var/lib/canond '14 N MAIN ST'")
    system.run("canond status --state /var/lib/canond")


def reload(system: Container, stream: Stream) -> None:
    step("reload a bad config, then a good one")
    process = system.show("MainPID")
    system.configure("canond", {**stream.config, "no_such_key": 1})
    system.run("systemctl reload canond", check=False)
    wait_until(lambda: "no_such_key" in system.journal(), "the complaint")
    stream.flows()
    system.configure("canond", {**stream.config, "log": {"level": "debug"}})
    system.run("systemctl reload canond")
    wait_until(lambda: "reloaded" in system.journal(), "the reload")
    stream.flows()
    assert (system.show("MainPID"), system.show("ActiveState")) == (process, "active")


def watchdog(system: Container, stream: Stream, second: Stream, broker: Broker) -> None:
    step("start the template beside it, with a secret as a credential")
    system.configure("second", second.config)
    system.run("install -m 600 /dev/stdin /etc/canond/token", "a-token-that-only-root-can-read\n")
    drop_in = f"/etc/systemd/system/{TEMPLATE}.service.d/token.conf"
    system.run(f"install -D -m 644 /dev/stdin {drop_in}", "[Service]\nLoadCredential=token:/etc/canond/token\n")
    as_service = "-p User=canond -p StateDirectory=canond-second -p LoadCredential=token:/etc/canond/token"
    system.run(f"systemd-run --pipe --wait {as_service} canond check -c /etc/canond/second.yaml")
    system.run(f"systemctl daemon-reload; systemctl start {TEMPLATE}")
    second.flows()

    step("stop the broker and freeze the first: the watchdog must restart that one alone")
    broker.stop()
    system.run("systemctl kill --signal=STOP canond")
    wait_until(lambda: "Watchdog timeout" in system.journal(), "the watchdog", timeout=240)
    broker.start()
    wait_until(lambda: system.show("NRestarts") == "1" and system.show("ActiveState") == "active", "the restart")
    stream.flows()
    second.flows()
    assert system.show("NRestarts", TEMPLATE) == "0"


def back_up_and_upgrade(system: Container, stream: Stream, second: Stream, redis: RedisServer) -> None:
    step("stop, copy the state folder, start")
    system.run("systemctl stop canond")
    assert (system.show("Result"), system.show("ExecMainStatus")) == ("success", "0")
    system.run("cp -a /var/lib/canond /var/backups/canond; systemctl start canond")
    stream.flows()

    step("restore the older copy, then lose the folder")
    system.run("systemctl stop canond; rm -r /var/lib/canond; cp -a /var/backups/canond /var/lib/canond")
    system.run("systemctl start canond")
    stream.flows()
    system.run("systemctl stop canond; rm -r /var/lib/canond; systemctl start canond")
    stream.flows()

    step("export, and seed a pipeline of another name from that")
    system.run("canond export --state /var/lib/canond --format jsonl > /var/backups/addresses.jsonl")
    system.run("systemctl stop canond; rm -r /var/lib/canond; install -d -m 700 -o canond -g canond /var/lib/canond")
    restore = "canond import --state /var/lib/canond --dictionary addresses --profile address --format jsonl -"
    system.run(f"runuser -u canond -- {restore} < /var/backups/addresses.jsonl")
    stream.rename()
    assert redis.client().delete("canond::owner:addresses")
    system.configure("canond", stream.config)
    system.run("systemctl start canond")
    stream.flows()
    wait_until(lambda: bool(redis.client().exists("canond::owner:addresses")), "the new pipeline in Redis")

    step("upgrade")
    before = {system.show("MainPID", unit) for unit in ("canond", TEMPLATE)} | {"0"}
    system.run("dpkg -i /canond.deb")
    wait_until(lambda: not before & {system.show("MainPID", unit) for unit in ("canond", TEMPLATE)}, "new processes")
    stream.flows()
    second.flows()


def grow(system: Container, stream: Stream) -> None:
    step("learn enough for a child process to save the index")
    system.run("rm -f /var/lib/canond-second/*.image")
    street = "Professor Wilhelmina Featherstonehaugh Memorial Boulevard, Northampton, Massachusetts"
    stream.kafka.produce(f"{stream.name}.in", ({"address": f"{house} {street}"} for house in range(1_000_000)))
    wait_until(lambda: system.run("ls /var/lib/canond-second/*.image", check=False), "an image", timeout=180)
    assert system.show("NRestarts", TEMPLATE) == "0"


def purge(system: Container) -> None:
    step("purge")
    system.run("dpkg --purge canond")
    assert system.run("systemctl list-units --no-legend --type=service --state=active,failed 'canond*'") == ""
    system.run("test ! -e /usr/bin/canond; test -d /var/lib/canond; test -d /var/lib/canond-second")
    assert "not permitted" not in system.journal()


def main(package: Path) -> None:
    prepare_image(package)
    with contextlib.ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="canond-systemd-")))
        broker = Broker(folder / "broker").start()
        cleanup.callback(broker.kill)
        kafka = Kafka(broker.address)
        redis = RedisServer(folder / "redis").start()
        cleanup.callback(redis.kill)
        system = Container(folder / "container.log")
        cleanup.callback(lambda: system.running and system.terminate())
        system.boot(package)

        http = {"listen": f"127.0.0.1:{free_port()}"}
        stream = Stream(kafka, state="/var/lib/canond", redis={"url": redis.url}, http=http)
        guarded = {
            "listen": f"127.0.0.1:{free_port()}",
            "token": {"credential": "token"},
        }
        second = Stream(kafka, http=guarded)
        try:
            install_and_start(system, stream, redis)
            reload(system, stream)
            watchdog(system, stream, second, broker)
            back_up_and_upgrade(system, stream, second, redis)
            grow(system, second)
            purge(system)
        except BaseException:
            print(system.journal())
            raise
    step("passed")


if __name__ == "__main__":
    if len(sys.argv) != 2 or os.geteuid() != 0:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
