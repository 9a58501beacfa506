"""The things that go wrong. Each returns with the brokers and both instances started."""

import os
import shutil
import signal
from collections.abc import Callable

from faults.rig import Rig, ballast_of, remove
from harness import Broker, Daemon

SESSION_TIMEOUT = 1.5  # seconds
TRANSACTION_TIMEOUT = 4


def end_somehow(rig: Rig, victim: Daemon) -> None:
    """A clean stop leaves other files behind than a crash does."""
    rig.random.choice([Daemon.kill, stop_once_started])(victim)


def stop_once_started(victim: Daemon) -> None:
    """A process that has not yet set up its signals dies of SIGTERM, and one that refused its folder is gone."""
    status = victim.terminate()
    assert status in (0, 1, -signal.SIGTERM), victim.log[-3000:]


def kill(_: Rig, victim: Daemon) -> None:
    victim.kill()
    victim.start()


def stop(_: Rig, victim: Daemon) -> None:
    stop_once_started(victim)
    victim.start()


def freeze(rig: Rig, victim: Daemon) -> None:
    """It wakes after the other has taken over, and sometimes after its transaction has timed out too."""
    victim.signal(signal.SIGSTOP)
    rig.run_for(rig.random.choice([SESSION_TIMEOUT, SESSION_TIMEOUT, TRANSACTION_TIMEOUT + 1]))
    rig.catch_up()
    victim.signal(signal.SIGCONT)


def stutter(rig: Rig, victim: Daemon) -> None:
    """It wakes just before, during or just after the election."""
    victim.signal(signal.SIGSTOP)
    rig.run_for(SESSION_TIMEOUT * rig.random.uniform(0.6, 1.5))
    victim.signal(signal.SIGCONT)


def take_down(rig: Rig, broker: Broker, end: Callable[[Broker], None]) -> None:
    """Where there are other brokers, the stream must go on without it."""
    end(broker)
    if len(rig.cluster.brokers) == 1:
        broker.start()
        return
    rig.run_for(0.5)
    rig.catch_up()
    broker.start()
    rig.run_until(rig.cluster.is_in_sync, "the brokers to be in sync")


def restart_broker(rig: Rig, _: Daemon) -> None:
    take_down(rig, rig.random.choice(rig.cluster.brokers), Broker.stop)


def kill_broker(rig: Rig, _: Daemon) -> None:
    take_down(rig, rig.random.choice(rig.cluster.brokers), Broker.kill)


def leader_of_some_topic(rig: Rig) -> Broker:
    name, shards = rig.config["name"], rig.config.get("shards")
    changelog = f"{name}.changelog-{shards}" if shards else f"{name}.changelog"
    return rig.cluster.leader_of(rig.random.choice([f"{name}.in", f"{name}.out", changelog]))


def kill_leader(rig: Rig, _: Daemon) -> None:
    take_down(rig, leader_of_some_topic(rig), Broker.kill)


def kill_transaction_coordinator(rig: Rig, _: Daemon) -> None:
    take_down(rig, rig.cluster.leader_of("__transaction_state"), Broker.kill)


def kill_group_coordinator(rig: Rig, _: Daemon) -> None:
    take_down(rig, rig.cluster.leader_of("__consumer_offsets"), Broker.kill)


def freeze_leader(rig: Rig, _: Daemon) -> None:
    """It wakes up deposed, perhaps with records that the new leader never got."""
    leader = leader_of_some_topic(rig)
    leader.signal(signal.SIGSTOP)
    rig.run_for(rig.random.uniform(4, 8))
    leader.signal(signal.SIGCONT)
    rig.catch_up()
    rig.run_until(rig.cluster.is_in_sync, "the brokers to be in sync")


def wipe_state(rig: Rig, victim: Daemon) -> None:
    end_somehow(rig, victim)
    remove(victim.state)
    victim.start()


def corrupt_state(rig: Rig, victim: Daemon) -> None:
    end_somehow(rig, victim)
    files = sorted(path for path in victim.state.rglob("*") if path.is_file() and path.stat().st_size)
    for path in rig.random.sample(files, min(len(files), rig.random.choice([1, 2, len(files)]))):
        content = bytearray(path.read_bytes())
        at = rig.random.randrange(len(content))
        damage = rig.random.choice(["bits", "zeros", "noise", "cut", "gone"])
        if damage == "bits":
            for _ in range(20):
                content[rig.random.randrange(len(content))] ^= 1 << rig.random.randrange(8)
        elif damage in ("zeros", "noise"):
            size = len(content[at : at + 16384])
            content[at : at + size] = bytes(size) if damage == "zeros" else rig.random.randbytes(size)
        print(f"       {damage}: {path.relative_to(victim.state)}", flush=True)
        path.write_bytes(content[:at] if damage == "cut" else content)
        if damage == "gone":
            path.unlink()
    rig.may_refuse.add(victim)
    victim.start()


def stale_state(rig: Rig, victim: Daemon) -> None:
    """The folder comes back from a backup, taken at the last fault of this kind or a moment ago."""
    backup, newer = victim.log_path.parent / "backup", victim.log_path.parent / "newer"
    end_somehow(rig, victim)
    victim.state.mkdir(exist_ok=True)
    shutil.copytree(victim.state, newer)
    if not backup.exists():
        shutil.copytree(newer, backup)
        victim.start()
        rig.catch_up()
        rig.run_for(1)
        end_somehow(rig, victim)
    remove(victim.state)
    shutil.move(backup, victim.state)
    newer.rename(backup)
    rig.may_refuse.add(victim)
    victim.start()


def fill_disk(rig: Rig, victim: Daemon) -> None:
    """The stream must go on. Half the time the instance is also started afresh on the full disk."""
    ballast = ballast_of(victim)
    space = os.statvfs(ballast.parent)
    with ballast.open("wb", buffering=0) as file:
        os.posix_fallocate(file.fileno(), 0, space.f_bavail * space.f_frsize * 9 // 10)
        file.seek(0, os.SEEK_END)
        try:
            while True:
                file.write(bytes(1 << 20))
        except OSError:
            pass
    if not victim.is_ready():
        rig.may_refuse.add(victim)
    rig.run_for(rig.random.uniform(1, 2))
    rig.catch_up()
    if rig.random.random() < 0.5:
        end_somehow(rig, victim)
        rig.may_refuse.add(victim)
        victim.start()
        rig.run_for(1)
    ballast.unlink(missing_ok=True)


Fault = Callable[[Rig, Daemon], None]

# Dealt in shuffled rounds, so that even a short run has every kind.
DECK: list[Fault] = [
    *[kill] * 3,
    *[freeze, corrupt_state] * 2,
    *[stutter, stop, restart_broker, kill_broker, wipe_state, stale_state, fill_disk],
]
# Added where there are several brokers.
CLUSTER_DECK: list[Fault] = [*[kill_leader, kill_transaction_coordinator, freeze_leader] * 2, kill_group_coordinator]
