"""A broker that enforces access rules."""

import socket
import struct

from harness import Kafka
from harness.daemon import pipeline_config
from harness.streams import as_orders

AUTHORIZER = {
    "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
    "allow.everyone.if.no.acl.found": "true",
}
TOPIC, GROUP, TRANSACTIONAL_ID = 2, 3, 5
LITERAL, PREFIX = 3, 4
READ, WRITE, CREATE, DESCRIBE_CONFIGS = 3, 4, 5, 10
ALLOW = 3


def allow(address, kind, name, pattern, *operations):
    """Whatever has a rule allows nothing else. Debian's Python client cannot send CreateAcls, so this does."""

    def text(value):
        return struct.pack(">h", len(value)) + value.encode()

    rule = bytes([kind]) + text(name) + bytes([pattern]) + text("User:ANONYMOUS") + text("*")
    request = struct.pack(">hhihi", 30, 1, 0, 0, len(operations))
    request += b"".join(rule + bytes([operation, ALLOW]) for operation in operations)
    host, port = address.split(":")
    with socket.create_connection((host, int(port)), timeout=60) as connection, connection.makefile("rb") as replies:
        connection.sendall(struct.pack(">i", len(request)) + request)
        assert struct.unpack(">iiiih", replies.read(18))[3:] == (len(operations), 0)


def test_the_documented_rights_suffice_and_an_unreadable_input_stops_it(start_broker, daemon):
    address = start_broker(AUTHORIZER).address
    kafka = Kafka(address)
    kafka.produce("source", as_orders(["1 First Road"]))
    allow(address, TOPIC, "source", LITERAL, DESCRIBE_CONFIGS)
    allow(address, TOPIC, "orders.", PREFIX, READ, WRITE, CREATE, DESCRIBE_CONFIGS)
    allow(address, GROUP, "orders", LITERAL, READ)
    allow(address, TRANSACTIONAL_ID, "orders.", PREFIX, WRITE)
    kafka.create_topic("orders.later-1")  # the broker learns of rules and topics in order

    running = daemon(pipeline_config("orders", address, input={"topics": ["source"]}))
    assert running.wait_exit() == 1 and "source" in running.log and "authorization failed" in running.log
    allow(address, TOPIC, "source", LITERAL, READ)
    kafka.create_topic("orders.later-2")
    assert len(kafka.read("orders.out", 1, alive=[running.start()])) == 1
