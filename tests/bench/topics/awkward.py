"""Awkward inputs: CPU time a byte, against that of usual input for the same profile."""

import random
import re
import string
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.session import Bench
from harness.labelled import clusters_in, write_lines

LONGEST = 1024  # bytes
PREFIX = "The Regional Office of the Department for Environment Food and Rural Affairs Licensing Division "
PLACE = "Washington Harbour Boulevard, Northampton, Massachusetts 01060"
FIRM = "Washington Harbour Kestrelwood Manufacturing Incorporated"

Source = Callable[[random.Random, list[str]], Iterator[str]]


def flats(_: random.Random, usual: list[str]) -> Iterator[str]:
    return (f"100 Harbour Point Dr Apt {flat + 1}, Boston MA 02125" for flat in range(len(usual)))


def long_prefix(_: random.Random, usual: list[str]) -> Iterator[str]:
    return (PREFIX + text for text in usual[: len(usual) // 3])


def no_numbers(_: random.Random, usual: list[str]) -> Iterator[str]:
    numbers = re.compile(r"(?i)(apt |apartment |#)?\d\w* ?")
    return (numbers.sub("", text).strip() for text in usual)


def misspellings(rng: random.Random, right: str, count: int) -> Iterator[str]:
    """The right spelling, often, among spellings with up to three wrong letters, no two in one word."""
    words = right.split()
    for number in range(count):
        typed = list(words)
        for word in rng.sample(range(len(words) - 1), rng.randint(2, 3)):
            at = rng.randrange(1, len(words[word]) - 1)
            typed[word] = words[word][:at] + rng.choice(string.ascii_lowercase) + words[word][at + 1 :]
        yield " ".join(typed) if number % 20 else right


def one_address(rng: random.Random, usual: list[str]) -> Iterator[str]:
    return (f"1600 {text}" for text in misspellings(rng, PLACE, len(usual) // 9))


def one_name(rng: random.Random, usual: list[str]) -> Iterator[str]:
    return misspellings(rng, FIRM, len(usual) // 9)


def han_words(rng: random.Random, count: int) -> Callable[[], str]:
    """Draws from `count` words of two or three characters. A few characters and words are far the most common."""
    words = [
        "".join(chr(0x4E00 + int(2500 * rng.random() ** 3)) for _ in range(rng.randint(2, 3))) for _ in range(count)
    ]
    return lambda: words[int(count * rng.random() ** 2)]


def cjk_addresses(rng: random.Random, usual: list[str]) -> Iterator[str]:
    city, district, road = (han_words(rng, count) for count in (100, 1000, 20_000))
    return (f"{city()}市{district()}区{road()}路{rng.randint(1, 300)}号" for _ in usual)


def cjk_names(rng: random.Random, usual: list[str]) -> Iterator[str]:
    city, brand, trade = (han_words(rng, count) for count in (100, 50_000, 50))
    return (f"{city()}{brand()}{trade()}{rng.choice(['有限公司', '股份有限公司', '公司'])}" for _ in usual)


def longest(rng: random.Random, usual: list[str]) -> Iterator[str]:
    for _ in range(len(usual) // 30):
        yield " ".join(rng.choices(usual, k=80)).encode()[:LONGEST].decode(errors="ignore")


CASES: dict[str, dict[str, Source]] = {
    "address": {
        "flats at one house number": flats,
        "a long common prefix": long_prefix,
        "no numbers": no_numbers,
        "spellings of one cluster": one_address,
        "CJK": cjk_addresses,
        "at the length limit": longest,
    },
    "name": {
        "a long common prefix": long_prefix,
        "spellings of one cluster": one_name,
        "CJK": cjk_names,
        "at the length limit": longest,
    },
    "text": {"a long common prefix": long_prefix, "CJK": cjk_names, "at the length limit": longest},
}


def nanoseconds_a_byte(bench: Bench, profile: str, path: Path) -> tuple[float, int]:
    usage = bench.canond("clean", "--stream", "--profile", profile, path)
    clusters = len(set(clusters_in(usage.output)))
    usage.output.unlink()
    return usage.cpu / path.stat().st_size * 1e9, clusters


def run(bench: Bench) -> None:
    for profile, cases in CASES.items():
        count = bench.size(50_000, 1_000_000 if profile == "address" else 300_000)
        data = bench.strings("address" if profile == "address" else "name", count)
        texts = data.texts()
        usual, _ = nanoseconds_a_byte(bench, profile, data.strings)
        bench.report(f"{profile}: usual, {data.count:,} strings", usual, "ns a byte")
        for what, source in cases.items():
            lines = list(source(random.Random(bench.seed), texts))
            # Repeats are cheap and would flatter the figure. One cluster needs them, to have a centre.
            repeats = source in (one_address, one_name)
            path = write_lines(bench.folder / "awkward", lines if repeats else dict.fromkeys(lines))
            cost, clusters = nanoseconds_a_byte(bench, profile, path)
            label = f"{profile}: {what}, {len(set(lines)):,} in {clusters:,} clusters"
            bench.report(label, cost / usual, "times", at_most=10)
