"""What some tests need. Where it is missing they are skipped loudly, and in CI they fail."""

import os

import pytest

from harness.broker import kafka_is_installed
from harness.program import CURRENT_LIBRDKAFKA

MISSING = "this machine has"


def require(present: object, lack: str) -> None:
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{MISSING} {lack}", pytrace=False)
    pytest.skip(f"{MISSING} {lack}")


def require_kafka() -> None:
    require(kafka_is_installed(), "no Apache Kafka: ./dev test fetches its jars from Maven Central, and needs Java")


def require_current_librdkafka() -> dict[str, str]:
    """Returns the environment in which canond loads it in place of the system's."""
    require(CURRENT_LIBRDKAFKA.exists(), "no current librdkafka: ./dev test takes it from conda-forge, with micromamba")
    return {"LD_LIBRARY_PATH": str(CURRENT_LIBRDKAFKA)}
