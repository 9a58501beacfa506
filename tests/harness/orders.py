"""A seeded stream of order records, for load."""

import json
import random
from collections.abc import Iterator, Sequence

NEW_EVERY = 5  # one record in five has an address that no earlier one had
ITEMS = ["lamp", "kettle", "notebook", "cable", "blanket", "trowel", "helmet", "teapot"]


def order_addresses(distinct: Sequence[str], seed: int) -> Iterator[str]:
    """Repeats favour early addresses. Once all of `distinct` have come, there are only repeats."""
    uniform = random.Random(seed).random
    known = 0
    while True:
        if known < len(distinct):
            known += 1
            yield distinct[known - 1]
        for _ in range(NEW_EVERY - 1):
            yield distinct[int(known * uniform() ** 2)]


def orders(distinct: Sequence[str], seed: int) -> Iterator[bytes]:
    """JSON objects of about 300 bytes, with the members "address" and "tenant"."""
    bits = random.Random(seed).getrandbits
    for number, address in enumerate(order_addresses(distinct, seed)):
        yield (
            f'{{"id":{number},"tenant":"shop-{bits(4)}","customer":{{"id":"{bits(64):016x}","tier":"standard"}},'
            f'"items":[{{"sku":"{bits(32):08x}","title":"{ITEMS[bits(3)]}","quantity":{1 + bits(2)},'
            f'"price":{bits(7)}.90}}],"address":{json.dumps(address)},"currency":"USD",'
            f'"placed":"2026-03-14T09:{bits(5):02}:{bits(5):02}Z","gift":false,"via":"storefront","status":"paid"}}'
        ).encode()
