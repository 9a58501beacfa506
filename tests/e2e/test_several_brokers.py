"""What one broker cannot show. `./dev faults --brokers 3` goes further."""

import contextlib
import select
import socket
import socketserver
import threading

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewTopic

from faults.checker import check_exactly_once
from harness import Kafka, Record, free_port, wait_until
from harness.daemon import pipeline_config
from harness.waiting import PATIENCE


class Carry(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as far:
            other = {self.request: far, far: self.request}
            # The first request's header names its client, and that name ends in the node's number.
            header = self.request.recv(256, socket.MSG_PEEK)
            is_second_node = header[14 : 14 + int.from_bytes(header[12:14])].endswith(b"2")
            while True:
                ready = select.select(other, [], [])[0][0]
                data = ready.recv(1 << 16)
                if not data or (is_second_node and self.server.is_cut):
                    return
                other[ready].sendall(data)


@pytest.fixture
def cable():
    """Carries connections from its `port` to the port `target`, except node 2's while it `is_cut`."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Carry) as server:
        server.daemon_threads, server.is_cut = True, False
        server.port, server.target = server.server_address[1], free_port()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def start_second(start_broker, controller):
    port = free_port()
    role = {"process.roles": "broker", "node.id": 2, "listeners": f"PLAINTEXT://127.0.0.1:{port}"}
    return start_broker(role, controllers=[controller], port=port)


def test_its_topics_are_replicated_like_the_input(start_broker, daemon):
    controller = free_port()
    kafka = Kafka(start_broker(controllers=[controller]).address)
    start_second(start_broker, controller)
    kafka.create_topic("copies.in", replication=2)
    daemon(pipeline_config("copies", kafka.address)).wait_log("writing")
    topics = kafka.admin.list_topics(timeout=PATIENCE).topics
    roles = ("out", "rejected", "changelog", "clusters", "events")
    assert {len(topics[f"copies.{role}"].partitions[0].replicas) for role in roles} == {2}


def test_a_new_writer_does_not_trust_a_cut_off_broker(cable, start_broker, daemon):
    """One that has lost its controller, but not its clients, goes on believing that it leads the changelog."""
    port = free_port()
    clients = f"PLAINTEXT://127.0.0.1:{port}"
    behind_cable = {
        "listeners": f"{clients},CONTROLLER://127.0.0.1:{cable.target}",
        "advertised.listeners": f"{clients},CONTROLLER://127.0.0.1:{cable.port}",
    }
    sound = start_broker({**behind_cable, "broker.session.timeout.ms": 3000}, controllers=[cable.port], port=port)
    kafka = Kafka(sound.address)
    # Everything but the changelog is placed now, while there is only this broker.
    for topic, policy in {
        "in": "delete",
        "out": "delete",
        "rejected": "delete",
        "events": "delete",
        "clusters": "compact",
    }.items():
        kafka.create_topic(f"cut.{topic}", config={"cleanup.policy": policy})
    kafka.producer({"transactional.id": "first"}).init_transactions(PATIENCE)
    with contextlib.closing(kafka.consumer()) as consumer:
        consumer.committed([TopicPartition("cut.in", 0)], PATIENCE)

    lonely = start_second(start_broker, cable.port)
    changelog = NewTopic("cut.changelog", 1, replica_assignment=[[2, 1]], config={"cleanup.policy": "compact"})
    kafka.admin.create_topics([changelog])["cut.changelog"].result()

    def send(numbers):
        kafka.produce("cut.in", [Record(b'{"address": "%d Mill Lane"}' % n, b"%d" % n) for n in numbers])

    send(range(10))
    first = daemon(pipeline_config("cut", sound.address))
    kafka.read("cut.out", 10, alive=[first])
    first.stop()

    cable.is_cut = True
    wait_until(
        lambda: kafka.admin.list_topics(timeout=PATIENCE).topics["cut.changelog"].partitions[0].leader == 1,
        "a new leader",
    )
    send(range(10, 20))
    kafka.read("cut.out", 20, alive=[first.start()])
    first.stop()

    second = daemon(pipeline_config("cut", lonely.address, kafka={"properties": {"message.timeout.ms": 3000}}))
    # librdkafka picks the broker that it asks, so either its first write fails or its reader falls short.
    second.wait_log("timed out|may be cut off|writing")
    cable.is_cut = False
    send([20])
    second.wait_until(lambda: b"20" in {record.key for record in kafka.read("cut.out")}, "the last record")
    assert list(check_exactly_once(*(kafka.read(f"cut.{topic}") for topic in ("in", "out", "rejected")))) == []
