"""A private redis-server on loopback."""

from pathlib import Path
from typing import Any

import redis

from harness.program import Process
from harness.waiting import free_port


class RedisServer(Process):
    """`options` are redis-server's own. It keeps its port and folder through restarts, and saves only when told."""

    def __init__(self, folder: Path, *options: object) -> None:
        super().__init__(folder / "redis.log")
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._options = ["--port", self.port, "--bind", "127.0.0.1", "--dir", folder, "--save", "", *options]

    def start(self) -> "RedisServer":
        self.spawn(["redis-server", *self._options])
        self.wait_log("(?i)ready to accept connections")
        return self

    def stop(self) -> None:
        self.terminate()

    def client(self, **options: Any) -> Any:
        return redis.Redis(**{"host": "127.0.0.1", "port": self.port, "decode_responses": True, **options})
