"""Master lists, rules, erasure and exports, on a state folder and through a daemon."""

import csv
import ctypes
import io
import json
import random
import struct

import pytest

from harness import free_port, wait_until
from harness.api import Api

LEARNED = ["Acme Corp"] * 5 + ["ACME CORP", "Apex Tools", "Halliburton Energy Services"] * 3
LEARNED += ["Halliburton Energy Services"] * 30 + ["Halliburton Enegry Services"]


class Dictionary:
    """Runs commands against one target."""

    def __init__(self, canond, state, *target):
        self.canond, self.state, self.target = canond, state, target or ("--state", state)

    def __call__(self, command, *arguments, **more):
        return self.canond(command, *self.target, *arguments, **more)

    def answers(self, *strings):
        """Canonical form, cluster, match, confidence, differing parts and reference of each."""
        return [line.split("\t")[1:] for line in self("lookup", "--details", "--", *strings).stdout.splitlines()]

    def together(self, *strings):
        clusters = {answer[1] for answer in self.answers(*strings)}
        return len(clusters) == 1 and "" not in clusters


def through_server(canond, server):
    api = Api(server).wait_ready()
    return Dictionary(canond, server.state, "--server", api.url, "--token-file", server.state / "token")


@pytest.fixture
def folder(canond, tmp_path):
    dictionary = Dictionary(canond, tmp_path / "state")
    dictionary("clean", "--profile", "name", input="\n".join(LEARNED))
    return dictionary


@pytest.fixture(params=["folder", "server"])
def firms(request, canond, folder, daemon):
    if request.param == "folder":
        return folder
    config = {"name": "firms", "state": str(folder.state), "http": {"listen": f"127.0.0.1:{free_port()}"}}
    return through_server(canond, daemon(config))


def test_merge_holds_for_later_variants_until_it_is_undone(firms):
    [_, (_, retired, *_)] = firms.answers("Acme Corp", "Apex Tools")
    rule = firms("merge", "Acme Corp", "Apex Tools", "--note", "bought in 2019").stdout
    assert firms.together("Acme Corp", "Apex Tools", "APEX TOOLS")
    assert firms("rules").stdout == rule
    rule_id, time, *rest = rule.rstrip("\n").split("\t")
    assert rest == ["merge", "Acme Corp", "Apex Tools", "bought in 2019", ""] and time.endswith("Z")

    refused = firms("separate", "Apex Tools", "Acme Corp", check=False)
    assert refused.returncode == 1 and rule_id in refused.stderr
    firms("rules", "--undo", rule_id)
    assert firms.answers("Apex Tools")[0][:2] == ["Apex Tools", retired]
    assert firms("rules").stdout == "" and firms("rules", "--undo", rule_id, check=False).returncode == 1


def test_separate_and_pin_outrank_the_counts(folder):
    pair = "Halliburton Energy Services", "Halliburton Enegry Services"
    assert folder.together(*pair)
    folder("separate", *pair)
    folder("pin", "ACME CORP")
    folder("clean", input="\n".join(LEARNED * 20))
    assert not folder.together(*pair)
    assert folder.answers("Acme Corp")[0][0] == "ACME CORP"


def test_a_master_list_sets_forms_and_ids_and_a_newer_one_updates_them(firms):
    options = "-", "--field", "name", "--id", "no"
    firms("import", *options, input="No;Name\r\n7;Acme Corporation\r\n8;Beta Foods\r\n9;BETA FOODS\r\n")
    acme, lower, upper = firms.answers("ACME CORPORATION", "Beta Foods", "BETA FOODS")
    assert (acme[0], acme[-1], lower[-1], upper[-1]) == ("Acme Corporation", "7", "8", "9")
    assert firms("merge", "Beta Foods", "BETA FOODS", check=False).returncode == 1

    firms("import", *options, input='{"no": 7, "name": "Zenith Holdings"}\n')
    [renamed] = firms.answers("Zenith Holdings")
    assert (renamed[0], renamed[1], renamed[-1]) == ("Zenith Holdings", acme[1], "7")


def test_a_newer_list_may_move_strings_between_ids_but_not_give_one_two(folder):
    options = "import", "-", "--field", "name", "--id", "no"
    folder(*options, input="no,name\n1,Acme Corp\n2,Apex Tools\n3,Beta Foods\n")
    clusters = [answer[1] for answer in folder.answers("ACME CORP", "Apex Tools", "Beta Foods")]
    done = folder(*options, input="no,name\n1,Apex Tools\n4,Apex Tools\n2,Beta Foods\n3,Acme Corp\n", check=False)
    assert done.returncode == 1 and "line 3: line 2 gives the same string" in done.stderr
    answers = folder.answers("ACME CORP", "Apex Tools", "Beta Foods")
    assert [(answer[1], answer[-1]) for answer in answers] == list(zip(clusters, "312", strict=True))


def test_an_imported_export_goes_on_as_the_original_would(canond, tmp_path):
    original, copy = (Dictionary(canond, tmp_path / name) for name in ("original", "copy"))
    torn = [f"5 {side}Main St, Marlow Bay" for side in ("N ", "S ", "")]
    original("clean", "--profile", "address", input="\n".join([*torn, "14 Oak Ave", "9 Elm St"]))
    [(_, retired, *_)] = original.answers("9 Elm St")
    rule = original("merge", "14 Oak Ave", "9 Elm St").stdout.split()[0]
    copy("import", "--profile", "address", "-", input=original("export").stdout)
    for each in (original, copy):
        each("rules", "--undo", rule)
        each("clean", input="5 N Main St, Marlow Bay 01101\n" * 9)
        assert each.answers("9 Elm St")[0][1] == retired and not each.together(torn[0], torn[2])
    assert copy("export").stdout == original("export").stdout


def test_an_export_keeps_the_id_of_an_erased_cluster_from_being_used_again(canond, folder, tmp_path):
    erased = folder("clean", input="Gamma Works\n").stdout.split()[-1]
    folder("forget", "Gamma Works")
    copy = Dictionary(canond, tmp_path / "copy")
    copy("import", "--profile", "name", "-", input=folder("export").stdout)
    assert copy("clean", input="Delta Mills\n").stdout.split()[-1] != erased


def test_a_closed_dictionary_opens_nothing(canond, tmp_path):
    closed = Dictionary(canond, tmp_path / "closed")
    closed("import", "--profile", "name", "-", input="Acme Corp \n\nBeta Foods\n")
    out = closed("clean", "--closed", input="ACME CORP\nGamma Works\n").stdout.splitlines()
    assert out[0].startswith("ACME CORP\tAcme Corp\t") and out[1] == "Gamma Works\tGamma Works\t"
    assert "Gamma" not in closed("export").stdout


def test_a_faulty_list_changes_nothing_and_a_refused_row_is_named(folder):
    before = folder("export").stdout
    options = "import", "-", "--field", "name", "--id", "no"
    for text, cause in [('no,name\n1,Beta\n2,"Gamma\n', "line 3"), ("no,name\n1,Beta\n1,Gamma\n", "lines 2 and 3")]:
        done = folder(*options, input=text, check=False)
        assert done.returncode == 1 and cause in done.stderr and folder("export").stdout == before
    done = folder(*options, input="no,name\n1,N/A\n2,Beta\n", check=False)
    assert done.returncode == 1 and "line 2" in done.stderr and folder.answers("Beta")[0][-1] == "2"


AWKWARD = ["=cmd|' /C calc'!A0", "'=quoted once", "'t Hooft BV", " +padded ", "@at;=1+1", 'two\r\n"lines"', "-dash"]


@pytest.mark.parametrize(("firms", "format"), [("folder", "jsonl"), ("server", "csv")], indirect=["firms"])
def test_an_export_comes_back_intact(canond, firms, tmp_path, format):
    firms("merge", "Acme Corp", "Apex Tools", "--note", "=1+1")
    firms("separate", "Acme Corp", "Acme Carp")
    firms("import", "-", "--field", "name", "--id", "no", "--scope", "+44", input="no,name\n-7,Beta Foods\n")
    for string in AWKWARD:
        firms("pin", "--", string)
    exported = firms("export", "--format", format).stdout

    copy = Dictionary(canond, tmp_path / "copy")
    copy("import", "--profile", "name", "-", input=exported)
    items = sorted(copy("export", "--format", "jsonl").stdout.splitlines())
    assert items == sorted(firms("export", "--format", "jsonl").stdout.splitlines())
    items = list(map(json.loads, items))
    assert {item["kind"] for item in items} == {"string", "retired", "issued", "merge", "separate", "pin"}
    counts = {item["string"]: item["count"] for item in items if item["kind"] == "string"}
    assert counts["Acme Corp"] == 5 and counts.keys() >= set(AWKWARD)

    used = {item.get(key) for item in items for key in ("id", "cluster")}
    assert copy("clean", input="Gamma Works\n").stdout.split()[-1] not in used
    assert "empty" in copy("import", "-", input=exported, check=False).stderr


def test_no_cell_of_an_export_is_a_formula(folder):
    for string in AWKWARD:
        folder("pin", "--note", string, "--scope", string, "--", string)
    cells = [cell for row in csv.reader(io.StringIO(folder("export").stdout, newline="")) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@\t\r"))]
    assert "'t Hooft BV" in cells and "'-dash" in cells


def unpack_image(data):
    lz4, plain, at = ctypes.CDLL("liblz4.so.1"), [], 48
    while at < len(data):
        size, stored = struct.unpack_from("II", data, at)
        block, room = data[at + 16 : at + 16 + stored], ctypes.create_string_buffer(size)
        assert stored == size or lz4.LZ4_decompress_safe(block, room, stored, size) == size
        plain.append(block if stored == size else room.raw)
        at += 16 + stored
    return b"".join(plain)


def files_holding(state, word):
    """Each half counts, since a piece of the log may end inside the word."""
    halves = [half.lower().encode() for half in (word[: len(word) // 2], word[len(word) // 2 :])]
    found = set()
    for path in filter(lambda path: path.is_file(), list(state.rglob("*"))):
        data = (unpack_image(path.read_bytes()) if path.suffix == ".image" else path.read_bytes()).lower()
        found |= {path.name for half in halves if half in data}
    return found


@pytest.fixture
def secret(folder):
    """A word in two spellings and a rule, among enough strings for the folder to have an image."""
    word, chance = "Xyzzyqwfplughvkj", random.Random(1)
    others = [" ".join("".join(chance.choices("abcdeilmnorst", k=9)) for _ in range(4)) for _ in range(5000)]
    folder("clean", input="\n".join([*others[:2500], f"{word} Ltd", f"{word.upper()} LTD", *others[2500:]]))
    folder("pin", f"{word} Ltd", "--note", f"as {word} asked")
    assert files_holding(folder.state, word) == {"facts.mdb", "0.image"}
    return word


def test_forget_leaves_no_byte_behind(secret, firms):
    assert firms("forget", "--cluster", f"{secret} Ltd").stdout == "erased 2 strings\n"
    assert files_holding(firms.state, secret) == set()
    assert secret.lower() not in (firms("export").stdout + firms("rules").stdout).lower()
    assert firms.answers(f"{secret} Ltd")[0][:2] == ["", ""]
    assert firms.together("Acme Corp", "ACME CORP")
    assert firms("forget", f"{secret} Ltd", check=False).returncode == 1


def test_forget_scrubs_a_string_that_has_already_left_the_dictionary(folder):
    word = "Xyzzyqwfplughvkj"
    folder("rules", "--undo", folder("pin", word).stdout.split()[0])
    assert files_holding(folder.state, word)
    assert "does not hold that string" in folder("forget", word, check=False).stderr
    assert files_holding(folder.state, word) == set()
    assert "holds others like it" in folder("forget", "acme corp", check=False).stderr


def test_forgetting_the_canonical_form_promotes_another(firms):
    [(_, cluster, *_)] = firms.answers("Acme Corp")
    firms("forget", "Acme Corp")
    assert firms.answers("ACME CORP")[0][:2] == ["ACME CORP", cluster]


def test_corrections_reach_the_standby_and_outlive_the_writer(canond, kafka, name, config, daemon, secret, folder):
    kafka.create_topic(f"{name}.in", 1)
    fields = [{"path": "firm", "dictionary": "firms", "profile": "name"}]

    def start(**more):
        http = {"listen": f"127.0.0.1:{free_port()}"}
        return daemon(config(fields=fields, http=http, kafka={"session_timeout": "2s"}, **more))

    first = start(state=str(folder.state))
    Api(first).wait_ready("writer")
    second = start()
    Api(second).wait_ready("standby")
    writer, standby = through_server(canond, first), through_server(canond, second)
    wait_until(lambda: standby.together(f"{secret} Ltd"), "the standby to catch up")

    writer("import", "-", "--field", "name", "--id", "no", input="no,name\n7,Beta Foods\n")
    rule = writer("merge", "Acme Corp", "Apex Tools").stdout
    writer("forget", "--cluster", f"{secret} Ltd")
    exported = writer("export").stdout
    first.kill()
    Api(second).wait_ready("writer")
    assert standby("export").stdout == exported and standby("rules").stdout == rule

    kafka.produce(f"{name}.in", [{"firm": "APEX TOOLS"}, {"firm": "beta foods"}])
    merged, listed = (record.json["canond"]["firm"] for record in kafka.read(f"{name}.out", 2, alive=[second]))
    assert (merged["cluster"], listed["reference"]) == (standby.answers("Acme Corp")[0][1], "7")

    Api(first.start()).wait_ready("standby")
    wait_until(lambda: writer("export").stdout == standby("export").stdout, "the old writer to catch up")
    for instance in (first, second):
        instance.stop()
        assert files_holding(instance.state, secret) == set()
    assert "bound to a Kafka changelog" in folder("pin", "Acme Corp", check=False).stderr
