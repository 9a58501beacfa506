"""`canond explain`."""

import json
import re

import pytest

from harness import free_port
from harness.waiting import accepts_connections

ADDRESSES = ["14 Kensington Rd"] * 9 + ["16 Kensington Rd", "5 N Main St", "5 S Main St"]
TYPO = "14 Kensingtn Road"


@pytest.fixture
def state(canond, tmp_path):
    canond("clean", "--profile", "address", "--state", tmp_path / "book", input="\n".join(ADDRESSES))
    return tmp_path / "book"


def explain(canond, state, string):
    return json.loads(canond("explain", "--json", "--state", state, string).stdout)


def test_names_the_chosen_cluster_and_the_reason_against_another(canond, state):
    told = explain(canond, state, TYPO)
    assert (told["answer"]["canonical"], told["answer"]["match"]) == ("14 Kensington Rd", "border")
    assert [word["text"] for word in told["words"]][:2] == ["14", "kensingtn"]
    near = {neighbour["canonical"]: neighbour for neighbour in told["neighbours"]}
    assert near["14 Kensington Rd"]["verdict"] == "chosen"
    assert near["14 Kensington Rd"]["overlap"] == told["graph"]["border"]
    assert near["16 Kensington Rd"]["verdict"] == "refused"
    assert near["16 Kensington Rd"]["reason"] == "house number 14 is not 16"


@pytest.mark.parametrize("string", [TYPO, "14 Kensington Rd", "5 Main St", "nothing like it", ""])
def test_the_drawing_the_json_and_lookup_agree(canond, state, string):
    told = explain(canond, state, string)
    _, canonical, cluster = canond("lookup", "--state", state, string).stdout.rstrip("\n").split("\t")
    assert (told["answer"]["canonical"] or "", told["answer"]["cluster"] or "") == (canonical, cluster)

    drawing = canond("explain", "--state", state, string).stdout
    assert told["summary"] in " ".join(drawing.split())
    for neighbour in told["neighbours"]:
        assert re.search(f'{neighbour["overlap"]}  {neighbour["verdict"]} +"{neighbour["canonical"]}"', drawing)
        assert (neighbour["reason"] or "") in drawing
    rows = re.findall(r"^ *(\d+) \|([.#]*)", drawing, re.MULTILINE)
    sizes = [max(int(size) for size, bar in rows if len(bar) > overlap) for overlap in range(65)]
    assert sizes == told["graph"]["sizes"]
    assert re.search(r"^ +\+([-^]+)$", drawing, re.MULTILINE)[1].index("^") == told["graph"]["border"]


def test_learns_nothing(canond, state):
    assert not explain(canond, state, TYPO)["known"]
    assert not explain(canond, state, TYPO)["known"]
    assert explain(canond, state, "5 N Main St")["known"]


def test_control_characters_do_not_reach_the_terminal(canond, state):
    string = "7 Elm\x1b[2J St\u202e\x9b"
    canond("clean", "--state", state, input=string)
    drawing = canond("explain", "--state", state, string).stdout
    assert "7 Elm\\u001b[2J St\\u202e\\u009b" in drawing
    assert not set(drawing) & set("\x1b\u202e\x9b")
    assert explain(canond, state, string)["input"] == string


def test_a_string_past_the_limit_is_refused_by_name(canond, state):
    result = canond("explain", "--state", state, "x" * 2000, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "long" in result.stderr


def test_a_server_gives_the_same(canond, state, daemon):
    def both_forms(*target):
        return [canond("explain", *target, *form, TYPO).stdout for form in ([], ["--json"])]

    offline, port = both_forms("--state", state), free_port()
    server = daemon({"name": "book", "state": str(state), "http": {"listen": f"127.0.0.1:{port}"}})
    url = f"http://127.0.0.1:{port}"
    server.wait_until(
        lambda: accepts_connections(port) and not canond("status", "--server", url, check=False).returncode
    )
    assert both_forms("--server", url) == offline
