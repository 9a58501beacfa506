"""./dev bench [NAME...]"""

import argparse
import contextlib
import importlib
import os
import pkgutil
import re
import sys
import tempfile
import time
import traceback
from pathlib import Path
from types import ModuleType

from bench import topics
from bench.session import Bench, Unavailable
from harness import BINARY


def summary(topic: ModuleType) -> str:
    return (topic.__doc__ or "").partition("\n")[0]


def parse_options(known: dict[str, ModuleType]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="benchmarks:\n" + "\n".join(f"  {name:<10} {summary(topic)}" for name, topic in known.items()),
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--full", action="store_true", help="the sizes that the targets are set for")
    parser.add_argument("--scale", type=float, default=1, help="multiply every size")
    parser.add_argument("--seed", type=int, default=1, help="of the generated input")
    for kind in ("address", "name"):
        parser.add_argument(
            f"--{kind}-file", type=Path, metavar="FILE", help="ENTITY<tab>STRING rows, in place of generated ones"
        )
    parser.add_argument("--results", type=Path, default=BINARY.parent / "bench", metavar="DIR", help="for plots")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    return options


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else os.uname().machine}, {cores} cores, load {os.getloadavg()[0]:.1f}"


def main() -> int:
    names = [module.name for module in pkgutil.iter_modules(topics.__path__)]
    known = {name: importlib.import_module(f"bench.topics.{name}") for name in names}
    options = parse_options(known)
    options.results.mkdir(parents=True, exist_ok=True)
    print(describe_machine() + ("" if options.full else "; quick sizes: the targets are set for --full"))
    missed, failed = [], []
    for name in options.names or known:
        print(f"\n{name}: {summary(known[name])}", flush=True)
        start = time.monotonic()
        try:
            with tempfile.TemporaryDirectory(prefix="canond-bench-") as folder, contextlib.ExitStack() as cleanup:
                bench = Bench(options, Path(folder), cleanup)
                known[name].run(bench)
                missed += [f"{name}: {what}" for what in bench.missed]
        except Unavailable as cause:
            print(f"  NOT RUN: {cause}")
        except Exception:
            traceback.print_exc()
            failed.append(name)
        print(f"  ({time.monotonic() - start:.0f} s)")
    if missed:
        print("\ntargets missed:", *missed, sep="\n  ")
    if failed:
        print(f"\nbenchmarks that failed to run: {', '.join(failed)}")
    return 1 if failed else 0


sys.exit(main())
