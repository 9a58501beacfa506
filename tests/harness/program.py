"""The binary under test, and child processes that write to a log file."""

import os
import re
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from harness.waiting import PATIENCE, wait_until

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CANOND_BINARY", ROOT / "build" / "canond")).resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "canond"

CURRENT_LIBRDKAFKA = CACHE / "librdkafka" / "lib"
# Only canond gets the other library, so that the tests' own clients stay the same.
CANOND_ENV = {"LD_LIBRARY_PATH": str(CURRENT_LIBRDKAFKA)} if os.environ.get("LIBRDKAFKA") == "current" else {}

SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: |Assertion `.*' failed")


def assert_no_sanitizer_report(text: str) -> None:
    if found := SANITIZER_REPORT.search(text):
        raise AssertionError(text[max(0, found.start() - 300) :][:6000])


def run_canond(
    *arguments: object, input: str | bytes = "", check: bool = True, env: Mapping[str, str] | None = None, **more: Any
) -> subprocess.CompletedProcess[Any]:
    """Runs one command to its end. Output is bytes if `input` is, else text with its line ends untouched."""
    more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 2 * PATIENCE, **more}
    done: subprocess.CompletedProcess[Any] = subprocess.run(
        [BINARY, *map(str, arguments)],
        input=input if isinstance(input, bytes) else input.encode(),
        env={**os.environ, **CANOND_ENV, **(env or {})},
        check=False,
        **more,
    )
    errors = (done.stderr or b"").decode(errors="replace")
    assert_no_sanitizer_report(errors)
    if check and done.returncode != 0:
        raise AssertionError(f"canond {arguments} ended with {done.returncode}:\n{errors}")
    if isinstance(input, str):
        done.stdout, done.stderr = (done.stdout or b"").decode(), errors
    return done


class Process:
    """A child that can be started again after it ends. Every run appends to the same log."""

    def __init__(self, log_path: Path) -> None:
        log_path.parent.mkdir(parents=True, exist_ok=True)
        log_path.touch()
        self.log_path = log_path
        self._log_start = 0
        self._child: subprocess.Popen[bytes] | None = None

    def spawn(self, command: Sequence[object], env: Mapping[str, str] | None = None) -> None:
        assert not self.running
        self._log_start = self.log_path.stat().st_size
        with self.log_path.open("ab") as log:
            self._child = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, **(env or {})},
            )

    @property
    def process(self) -> subprocess.Popen[bytes]:
        assert self._child, "not started"
        return self._child

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def log(self) -> str:
        """What the latest run has written."""
        with self.log_path.open("rb") as log:
            log.seek(self._log_start)
            return log.read().decode(errors="replace")

    def wait_until(self, condition: Callable[[], T | None], what: str = "a condition", timeout: float = PATIENCE) -> T:
        """Waits for a condition, but fails at once if the process ends first."""

        def attempt() -> T | None:
            alive = self.running
            value = condition()
            if not value and not alive:
                raise AssertionError(f"ended with {self.process.returncode} before {what}:\n{self.log[-4000:]}")
            return value

        return wait_until(attempt, what, timeout)

    def wait_log(self, pattern: str, timeout: float = PATIENCE) -> re.Match[str]:
        return self.wait_until(lambda: re.search(pattern, self.log), f"logging {pattern!r}", timeout)

    def signal(self, number: int) -> None:
        self.process.send_signal(number)

    def wait_exit(self, timeout: float = PATIENCE) -> int:
        return self.process.wait(timeout)

    def kill(self) -> None:
        if self.running:
            self.process.kill()
            self.process.wait()

    def terminate(self) -> int:
        """Sends SIGTERM and returns the exit status. A process that ignores it is killed, and that raises."""
        self.signal(signal.SIGCONT)  # first: during the leak check at exit, it would hang the process
        self.signal(signal.SIGTERM)
        try:
            return self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"SIGTERM did not end it:\n{self.log[-2000:]}\n{self.stacks()}") from None
        finally:
            self.kill()

    def stacks(self) -> str:
        """Where each thread stands, if gdb is installed."""
        return subprocess.getoutput(f"gdb -nx -batch -ex 'thread apply all backtrace' -p {self.process.pid}")
