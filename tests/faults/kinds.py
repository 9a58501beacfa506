"""The things that go wrong. Each returns with the broker and both instances started."""

import os
import shutil
import signal
from collections.abc import Callable

from faults.rig import Rig, ballast_of, remove
from harness import Daemon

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


def restart_broker(rig: Rig, _: Daemon) -> None:
    rig.broker.restart()


def kill_broker(rig: Rig, _: Daemon) -> None:
    rig.broker.kill()
    rig.broker.start()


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
