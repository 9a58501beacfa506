"""What a state folder keeps through restarts, kills, damage and a full disk."""

import contextlib
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BINARY
from harness.requirements import require


def companies(count, seed=1):
    chance = random.Random(seed)
    word = lambda: "".join(chance.choices("abcdefghiklmnoprstuvw", k=9)).title()  # noqa: E731
    return "".join(f"{word()} {word()} {word()} Ltd\n" for _ in range(count))


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def filled(canond, state):
    """Enough for the folder to get an image. Gives the input and its answers."""
    text = companies(5000)
    answers = canond("clean", "--profile", "name", "--state", state, input=text).stdout
    assert (state / "0.image").exists()
    return text, answers


@contextlib.contextmanager
def streaming(state):
    command = [BINARY, "clean", "--stream", "--profile", "name", "--state", state]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def ask(line):
            child.stdin.write(line)
            child.stdin.flush()
            return child.stdout.readline()

        yield ask
        child.kill()


def test_runs_in_turn_answer_as_one_run_does(canond, state):
    first = companies(5000)
    parts = [first, first[:2000].rpartition("\n")[0].upper() + "\n", companies(50, 2), first.replace("a", "aa", 300)]
    answers = [canond("clean", "--stream", "--profile", "name", "--state", state, input=parts[0]).stdout]
    answers += [canond("clean", "--stream", "--state", state, input=part).stdout for part in parts[1:]]
    assert "".join(answers) == canond("clean", "--stream", "--profile", "name", input="".join(parts)).stdout


def test_lookup_learns_nothing(canond, state):
    learned = canond("clean", "--state", state, input="Acme Corp\n").stdout
    before = (state / "facts.mdb").read_bytes()
    assert canond("lookup", "--state", state, "Acme Corp", "Zebra").stdout == learned + "Zebra\t\t\n"
    assert (state / "facts.mdb").read_bytes() == before
    assert state.stat().st_mode & 0o077 == 0


def test_kill_loses_no_answer_and_a_second_process_is_refused(canond, state):
    text = companies(20)
    with streaming(state) as ask:
        answers = "".join(map(ask, text.splitlines(keepends=True)))
        for command in ("clean", "lookup"):
            refused = canond(command, "--state", state, input="Acme\n", check=False)
            assert refused.returncode == 1 and "in use" in refused.stderr
    assert canond("lookup", "--state", state, input=text).stdout == answers


def test_facts_after_the_image_are_applied(canond, state, filled):
    text, answers = filled
    with streaming(state) as ask:
        late = ask("Late Arrival Ltd\n")
    assert canond("lookup", "--state", state, input=text + "Late Arrival Ltd\n").stdout == answers + late


def test_a_few_lookups_read_the_image_piecemeal_and_answer_alike(canond, state):
    """The image has blocks to put off, and the facts after it make their memory grow."""
    text, late = companies(25_000), companies(20_000, 2)
    canond("clean", "--profile", "name", "--state", state, input=text)
    image = (state / "0.image").read_bytes()
    canond("clean", "--state", state, input=late)
    sample = (text + late).replace("Ltd", "Limited", 10_000).splitlines()[::150]
    expected = canond("lookup", "--state", state, input="\n".join(sample)).stdout
    assert "\t\t" not in expected
    damaged = bytearray(image)
    damaged[len(image) // 5] ^= 1
    for data in ((state / "0.image").read_bytes(), image, damaged):
        (state / "0.image").write_bytes(data)
        done = canond("lookup", "--state", state, *sample)
        assert done.stdout == expected and ("is damaged" in done.stderr) == (data is damaged)


@pytest.mark.parametrize("harm", ["remove", "truncate", "flip"])
def test_a_bad_image_is_rebuilt_from_the_facts(canond, state, filled, harm):
    text, answers = filled
    image = state / "0.image"
    data = bytearray(image.read_bytes())
    middle = len(data) // 2
    data[middle : middle + 64] = bytes(byte ^ 1 for byte in data[middle : middle + 64])
    image.unlink()
    if harm != "remove":
        image.write_bytes(data if harm == "flip" else data[:middle])
    assert canond("lookup", "--state", state, input=text).stdout == answers
    assert ("0.image is damaged" in canond("clean", "--state", state).stderr) == (harm != "remove")
    assert image.exists() and canond("clean", "--state", state).stderr == ""


@pytest.mark.parametrize("harm", ["remove", "empty", "truncate", "flip"])
def test_damaged_facts_are_named(canond, state, filled, harm):
    facts = state / "facts.mdb"
    data = facts.read_bytes()
    word = filled[0].split()[4].encode()
    facts.unlink()
    if harm != "remove":
        facts.write_bytes({"empty": b"", "truncate": data[:40_000], "flip": data.replace(word, word.lower())}[harm])
    for command in ("lookup", "clean"):
        done = canond(command, "--state", state, input="Acme\n", check=False)
        assert (done.returncode, done.stdout) == (1, "") and "damaged" in done.stderr and "facts.mdb" in done.stderr


@pytest.fixture
def disk(tmp_path):
    """A small file system of this test's own, reached through the process that holds it."""
    script = 'mount -t tmpfs -o size=8m disk "$0" && echo mounted && cat'
    command = ["unshare", "--mount", "--map-root-user", "sh", "-c", script, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        require(holder.stdout.readline() == b"mounted\n", "no mount namespace, which a small disk needs")
        yield Path(f"/proc/{holder.pid}/root{tmp_path}")


@contextlib.contextmanager
def room_for(disk, kibibytes):
    usage = os.statvfs(disk)
    (disk / "ballast").write_bytes(bytes(max(0, usage.f_bavail * usage.f_frsize - kibibytes * 1024)))
    yield
    (disk / "ballast").unlink()


def test_a_disk_that_fills_at_any_step_loses_no_answer(canond, disk):
    """The room runs out while the store is made, in a commit, in the image, and not at all."""
    text, outcomes = companies(5000), set()
    for room in (0, 8, 20, 64, 200, 400, 800, 4000):
        state = disk / "state"
        with room_for(disk, room):
            done = canond("clean", "--profile", "name", "--state", state, input=text, check=False)
        outcomes.add((done.returncode, "no image was saved" in done.stderr))
        assert not list(state.glob("*.new")) and "damaged" not in done.stderr
        if done.returncode:
            assert done.stdout == "" and ("No space" in done.stderr or "disk is full" in done.stderr)
            done = canond("clean", "--profile", "name", "--state", state, input=text)
        assert done.stdout.count("\n") == 5000 and canond("lookup", "--state", state, input=text).stdout == done.stdout
        shutil.rmtree(state)
    assert outcomes == {(1, False), (0, True), (0, False)}


def test_a_full_disk_keeps_what_was_stored_and_puts_off_no_erasure_in_silence(canond, disk):
    state, text = disk / "state", companies(3000)
    answers = canond("clean", "--profile", "name", "--state", state, input=text).stdout
    with room_for(disk, 0):
        done = canond("clean", "--stream", "--state", state, input=companies(3000, 2), check=False)
        assert (done.returncode, done.stdout) == (1, "") and "cannot write" in done.stderr
        assert canond("lookup", "--state", state, input=text).stdout == answers

    secret = text.splitlines()[7]
    (state / "0.image").unlink()
    with room_for(disk, 0):
        done = canond("forget", "--state", state, secret, check=False)
        assert (done.returncode, done.stdout) == (1, "") and "cannot write" in done.stderr
    canond("forget", "--state", state, secret, check=False)
    assert not any(secret.encode() in path.read_bytes() for path in state.iterdir())


def test_a_full_temporary_folder_never_shortens_the_output(canond, disk, tmp_path_factory):
    text, env = "".join(f'{{"a":"Firm {row % 7}"}}\n' for row in range(5000)), {"TMPDIR": str(disk)}
    path = tmp_path_factory.mktemp("input") / "firms.jsonl"
    path.write_text(text)
    with room_for(disk, 16):
        done = canond("clean", "-f", "a", input=text, env=env, check=False)
        assert (done.returncode, done.stdout) == (1, "") and "TMPDIR" in done.stderr
        assert canond("clean", "-f", "a", path, env=env).stdout == canond("clean", "-f", "a", path).stdout


def test_a_refused_file_teaches_nothing(canond, state):
    canond("clean", "--state", state, input="Acme\n")
    assert canond("clean", "--state", state, input=b"Zebra\n\xff\n", check=False).returncode == 1
    assert canond("lookup", "--state", state, "Zebra").stdout == "Zebra\t\t\n"


def test_each_dictionary_remembers_its_profile(canond, state, tmp_path):
    canond("clean", "--state", state, "--profile", "address", input="5 Main Street\n")
    assert "address profile" in canond("clean", "--state", state, "--profile", "name", check=False).stderr
    canond("clean", "--state", state, "--profile", "name", "--dictionary", "firms", input="Acme Corp\n")
    assert "default, firms" in canond("lookup", "--state", state, "x", check=False).stderr

    # The dictionary that was made without a name takes the first that it is given.
    assert "\t5 Main Street\t" in canond("clean", "--state", state, "--dictionary", "homes", input="5 Main St\n").stdout
    assert "homes, firms" in canond("lookup", "--state", state, "--dictionary", "x", "x", check=False).stderr
    assert canond("lookup", "--state", state, "--dictionary", "firms", "5 Main Street").stdout.endswith("\t\t\n")
