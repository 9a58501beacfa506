"""Checks the promise from the topics alone: every input record comes out once, whole and in order."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator

from harness import Record


def parse(value: bytes | None) -> object:
    """Raises ValueError for what belongs on the rejected topic."""
    return None if value is None else json.loads(value.decode())


def is_valid(value: bytes | None) -> bool:
    try:
        parse(value)
    except ValueError:
        return False
    return True


def is_enriched(source: Record, result: Record) -> bool:
    """The source's bytes with one member added where it has an address; else the very same bytes."""
    if source.value is None or result.value is None or "address" not in source.json:
        return result.value == source.value
    return result.value.startswith(source.value[:-1]) and bool(result.json["canond"]["address"]["match"])


def check_exactly_once(
    inputs: Iterable[Record], output: Iterable[Record], rejected: Iterable[Record], *, by_tenant: bool = False
) -> Iterator[str]:
    """Yields each violation. Keys identify records. With `by_tenant`, order is promised within a tenant only."""
    sources: dict[bytes | None, Record] = {}
    for record in inputs:
        assert sources.setdefault(record.key, record) is record, f"the input holds {record.key!r} twice"
    arrivals: Counter[bytes | None] = Counter()
    for topic, records in (("output", output), ("rejected", rejected)):
        latest: dict[object, int] = {}
        for result in records:
            source = sources.get(result.key)
            if source is None:
                yield f"invented: {result.key!r} in {topic} was never sent"
                continue
            arrivals[result.key] += 1
            if arrivals[result.key] > 1:
                yield f"duplicate: {result.key!r} again at {topic} offset {result.offset}"
                continue
            if is_valid(source.value) != (topic == "output"):
                yield f"misplaced: {result.key!r} is in {topic}"
            elif not (is_enriched(source, result) if topic == "output" else result.value == source.value):
                yield f"altered: {result.key!r} in {topic} became {result.value!r}"
            elif topic == "output" and (result.headers, result.timestamp) != (source.headers, source.timestamp):
                yield f"altered: {result.key!r} has other headers or another timestamp"
            lane = (source.partition, source.header("tenant") if by_tenant else None)
            if source.offset < latest.get(lane, -1):
                yield f"out of order: {result.key!r} at {topic} offset {result.offset}"
            latest[lane] = source.offset
    yield from (f"lost: {key!r}" for key in sources if key not in arrivals)


def check_identical(topic: str, found: Iterable[Record], expected: Iterable[Record]) -> Iterator[str]:
    """Yields the first difference in key, value or headers. Offsets differ, as aborted records use them up."""
    contents = (((r.key, r.value, r.headers) for r in records) for records in (found, expected))
    for number, (one, other) in enumerate(itertools.zip_longest(*contents)):
        if one != other:
            yield f"differs: record {number} of {topic} is {one!r}, but without faults {other!r}"
            return
