"""Topics that are deleted, and perhaps made again, under a pipeline."""

import pytest

from harness import Record, wait_until
from harness.streams import as_orders

OLD = ["1 Old Road", "2 Old Road"]
NEW = [f"{n} New Road" for n in range(1, 6)]


def delete(kafka, topic):
    kafka.delete_topics(topic)
    wait_until(lambda: not kafka.partitions(topic), "the deletion")


@pytest.fixture
def running(kafka, name, config, daemon):
    kafka.produce(f"{name}.in", as_orders(OLD))
    instance = daemon(config())
    kafka.read(f"{name}.out", len(OLD), alive=[instance])
    return instance


def output(kafka, name, count, *alive):
    return [record.json["address"] for record in kafka.read(f"{name}.out", count, alive=alive)]


@pytest.mark.parametrize(("stopped", "new"), [(True, NEW), (True, NEW[:2]), (False, NEW)])
def test_no_record_of_a_new_input_topic_is_passed_over(kafka, name, running, stopped, new):
    if stopped:
        running.stop()
    delete(kafka, f"{name}.in")
    if not stopped:
        running.wait_log("seems to have been deleted")
    kafka.produce(f"{name}.in", as_orders(new))
    if stopped:
        running.start()
    assert running.wait_exit() == 1 and "anew" in running.log
    assert output(kafka, name, 0) == OLD

    running.config["input"]["lost_offsets"] = "continue"
    assert output(kafka, name, len(OLD + new), running.start()) == OLD + new
    running.restart()
    kafka.produce(f"{name}.in", as_orders(["9 Last Road"]))
    assert output(kafka, name, len(OLD + new) + 1, running) == [*OLD, *new, "9 Last Road"]


def test_a_writer_does_not_go_on_in_a_new_changelog(kafka, name, running):
    delete(kafka, f"{name}.changelog")
    kafka.create_topic(f"{name}.changelog", 1, {"cleanup.policy": "compact"})
    kafka.produce(f"{name}.in", as_orders(NEW[:1]))
    assert running.wait_exit() == 1 and "has lost records" in running.log


def test_a_deleted_output_is_named_and_one_with_fewer_partitions_needs_a_restart(kafka, name, config, daemon):
    kafka.create_topic(f"{name}.in", 2)
    running = daemon(config())
    running.wait_log("shard 0: writing")
    delete(kafka, f"{name}.out")
    running.wait_log(f"{name}.out has been deleted")
    kafka.create_topic(f"{name}.out", 1)
    assert running.wait_exit() == 1 and "fewer partitions" in running.log
    kafka.produce(f"{name}.in", [Record(b'{"address": "1 New Road"}', partition=1)])
    assert output(kafka, name, 1, running.start()) == ["1 New Road"]
