"""`canond run` with a config file, a log and a checked shutdown."""

import contextlib
import http.client
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from harness.program import BINARY, CANOND_ENV, Process, assert_no_sanitizer_report

BY_HOUSE_NUMBER = {"by": "house_number", "accept_reordering": True}


def pipeline_config(name: str, brokers: str, /, **sections: Any) -> dict[str, Any]:
    """Reads NAME.in, cleans the member "address", writes NAME.out. A section given as a dict adds to the default
    one, and None removes it."""
    config: dict[str, Any] = {
        "name": name,
        "kafka": {"brokers": brokers},
        "input": {"topics": [f"{name}.in"]},
        "output": {"topic": f"{name}.out"},
        "fields": [{"path": "address", "dictionary": "addresses", "profile": "address"}],
    }
    for key, value in sections.items():
        config[key] = {**config.get(key, {}), **value} if isinstance(value, dict) else value
    return {key: value for key, value in config.items() if value is not None}


class Daemon(Process):
    """One instance. `config` may be changed between runs; its state folder is FOLDER/state unless it names one."""

    def __init__(
        self,
        folder: Path,
        config: Mapping[str, Any],
        env: Mapping[str, str] | None = None,
        prefix: Sequence[object] = (),
        binary: Path = BINARY,
    ) -> None:
        super().__init__(folder / "canond.log")
        self.config: dict[str, Any] = {"state": str(folder / "state"), **config}
        self.config_path = folder / "canond.yaml"
        self.env = {**CANOND_ENV, **(env or {})}
        self._program = [*prefix, binary]
        self._end_was_seen = True
        self.write_config()

    @property
    def state(self) -> Path:
        return Path(self.config["state"])

    def write_config(self) -> None:
        self.config_path.write_text(yaml.safe_dump(self.config, sort_keys=False))

    def start(self) -> "Daemon":
        """Returns at once: wait for output, a log line or /readyz."""
        self.write_config()
        self.spawn([*self._program, "run", "-c", self.config_path], self.env)
        self._end_was_seen = False
        return self

    def wait_exit(self, timeout: float = 60) -> int:
        status = super().wait_exit(timeout)
        self._check_end()
        return status

    def kill(self) -> None:
        super().kill()
        self._check_end()

    def stop(self) -> None:
        """SIGTERM, which must lead to status 0 and no sanitizer report."""
        status = self.terminate()
        assert status == 0, f"canond ended with {status}:\n{self.log[-4000:]}"

    def restart(self) -> None:
        self.stop()
        self.start()

    def _get(self, path: str) -> str:
        """The body of a successful answer, else "". The config needs `http.listen`."""
        with contextlib.closing(http.client.HTTPConnection(self.config["http"]["listen"], timeout=5)) as connection:
            try:
                connection.request("GET", path)
                response = connection.getresponse()
                return response.read().decode() if response.status == 200 else ""
            except (OSError, http.client.HTTPException):
                return ""

    def is_ready(self) -> bool:
        return bool(self._get("/readyz"))

    def is_writer(self) -> bool:
        """Of any shard."""
        return 'role="writer"} 1' in self._get("/metrics")

    def close(self) -> None:
        """Stops a running daemon, and fails for one that ended unnoticed."""
        if not self._end_was_seen:
            self.stop()

    def _check_end(self) -> None:
        self._end_was_seen = True
        assert_no_sanitizer_report(self.log)
