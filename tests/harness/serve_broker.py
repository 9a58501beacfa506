"""./dev broker [PORT]: a throw-away broker in the foreground."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from harness.broker import Broker


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev broker", description="A throw-away Apache Kafka on loopback.")
    parser.add_argument("port", type=int, nargs="?", default=9092)
    parser.add_argument("--no-auto-create", action="store_true", help="do not create topics on first use")
    options = parser.parse_args()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(0))
    with tempfile.TemporaryDirectory(prefix="canond-broker-") as folder:
        settings = {"auto.create.topics.enable": str(not options.no_auto_create).lower()}
        broker = Broker(Path(folder), settings, port=options.port)
        try:
            broker.start()
            print(f"Kafka is ready on {broker.address}; its log is {broker.log_path}. Ctrl-C ends it.", flush=True)
            sys.exit(f"Kafka ended with {broker.process.wait()}:\n{broker.log[-4000:]}")
        except AssertionError as failure:
            sys.exit(f"Kafka {failure}")
        finally:
            broker.kill()


if __name__ == "__main__":
    main()
