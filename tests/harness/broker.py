"""An Apache Kafka node on loopback, from the jars that ./dev fetches."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.program import CACHE, Process
from harness.waiting import free_port

JARS = CACHE / "kafka"
JAVA = ["java", "-cp", f"{JARS}/*", "-XX:-UsePerfData", "-Dorg.slf4j.simpleLogger.showDateTime=true"]
# Tests are short: a quick start and little CPU matter more than top speed.
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m", "-Xmx1g"]
FULL_SPEED = ["-Xms1g", "-Xmx1g", "-XX:MaxGCPauseMillis=20"]

SETTINGS = {
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    "auto.create.topics.enable": "false",
    "log.cleaner.backoff.ms": 500,
    "log.cleaner.dedupe.buffer.size": 32 << 20,
    "log.retention.check.interval.ms": 1000,
    "log.initial.task.delay.ms": 1000,
    "log.index.size.max.bytes": 1 << 20,
    "broker.heartbeat.interval.ms": 500,
}


def kafka_is_installed() -> bool:
    return any(JARS.glob("kafka_*.jar")) and shutil.which("java") is not None


class Broker(Process):
    """`listeners` maps more security protocols (SSL, SASL_PLAINTEXT, SASL_SSL) to their ports.
    In a cluster, `controllers` has a port for every node, and `node` counts from 1."""

    def __init__(
        self,
        folder: Path,
        settings: Mapping[str, object] | None = None,
        *,
        port: int | None = None,
        listeners: Mapping[str, int] | None = None,
        format_options: Sequence[str] = (),
        jvm: Sequence[str] = tuple(QUICK_START),
        node: int = 1,
        controllers: Sequence[int] = (),
    ) -> None:
        super().__init__(folder / "broker.log")
        ports = {"PLAINTEXT": port or free_port(), **(listeners or {})}
        self.address = f"127.0.0.1:{ports['PLAINTEXT']}"
        voters = [f"127.0.0.1:{number}" for number in controllers or [free_port()]]
        advertised = ",".join(f"{protocol}://127.0.0.1:{number}" for protocol, number in ports.items())
        properties = {
            **SETTINGS,
            "log.dirs": folder / "data",
            "node.id": node,
            "controller.quorum.voters": ",".join(f"{number}@{voter}" for number, voter in enumerate(voters, 1)),
            "listeners": f"{advertised},CONTROLLER://{voters[node - 1]}",
            "advertised.listeners": advertised,
            "listener.security.protocol.map": ",".join(["CONTROLLER:PLAINTEXT", *(f"{p}:{p}" for p in ports)]),
            **(settings or {}),
        }
        config = folder / "server.properties"
        config.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
        self._command = [*JAVA, *jvm, "kafka.Kafka", config]
        storage = ["kafka.tools.StorageTool", "format", "-t", "canond-test-cluster-0A", "-c", str(config)]
        with self.log_path.open("ab") as log:
            done = subprocess.run([*JAVA, *QUICK_START, *storage, *format_options], stdout=log, stderr=log, check=False)
        assert done.returncode == 0, self.log

    def launch(self) -> None:
        """Returns at once, since a node of a new cluster is not ready before the others run."""
        self.spawn(self._command)

    def start(self) -> "Broker":
        self.launch()
        return self.wait_ready()

    def wait_ready(self) -> "Broker":
        try:
            self.wait_log("Kafka Server started", timeout=180)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self) -> None:
        self.terminate()

    def restart(self) -> None:
        self.stop()
        self.start()
