"""`clean --method gpc|closs`."""

import json

import pytest

from bench.misspelling import far_clusters
from harness.labelled import pair_f1

NAMES = ["jacop", "jacob", "jakob", "sydny", "sydni", "sydney", "jacob", "sydney"]
CLEANED = ["jacob"] * 3 + ["sydney"] * 3 + ["jacob", "sydney"]


def clean(canond, strings, *options):
    result = canond("clean", *options, input="".join(f"{string}\n" for string in strings))
    return [row.split("\t") for row in result.stdout.splitlines()]


def column(rows, index):
    return [row[index] for row in rows]


@pytest.mark.parametrize("method", ["gpc", "closs"])
def test_the_most_frequent_string_stands_for_its_cluster(canond, method):
    rows = clean(canond, NAMES, "--method", method)
    assert column(rows, 0) == NAMES
    assert column(rows, 1) == CLEANED


@pytest.mark.parametrize("options", [(), ("--q", 3), ("--sample", 100)])
def test_gpc_finds_the_clusters_of_the_papers_data(canond, options):
    entities, strings = zip(*far_clusters(seed=5), strict=True)
    rows = clean(canond, strings, "--method", "gpc", *options)
    assert pair_f1(entities, column(rows, 2)) >= 0.99


def test_a_sample_follows_its_seed(canond):
    strings = column(far_clusters(seed=6, clusters=20), 1)
    first, again, other = (clean(canond, strings, "--method", "gpc", "--sample", 1, "--seed", n) for n in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("option", [("--q", 3), ("--smoothing", 8), ("--degree", 2), ("--margin", 12)])
def test_each_closs_option_takes_effect(canond, option):
    strings = column(far_clusters(seed=7, clusters=20, radius=8), 1)
    assert clean(canond, strings, "--method", "closs", *option) != clean(canond, strings, "--method", "closs")


def test_no_guard_applies_and_blank_lines_stay_out(canond):
    strings = ["14 Kensington Park Road", "", "16 Kensington Park Road", "   ", "14 Kensington Park Road"]
    rows = clean(canond, strings, "--method", "gpc", "--profile", "address")
    assert rows[2][1] == strings[0]
    assert column(rows, 2) == [rows[0][2], "", rows[0][2], "", rows[0][2]]
    assert clean(canond, [], "--method", "closs") == []


def test_scopes_are_grouped_apart(canond):
    records = [("a", "jacob"), ("b", "jacop"), ("a", "jacop"), ("b", "jacob"), ("a", "jacob"), ("b", "jacop")]
    lines = "".join(json.dumps({"tenant": tenant, "name": name}) + "\n" for tenant, name in records)
    result = canond(
        "clean", "--method", "gpc", "--format", "jsonl", "--field", "name", "--scope-field", "tenant", input=lines
    )
    answers = [json.loads(line)["canond"]["name"]["canonical"] for line in result.stdout.splitlines()]
    assert answers == ["jacob", "jacop"] * 3


@pytest.mark.parametrize("method", ["gpc", "closs"])
def test_the_daemon_carries_on_from_the_clusters(canond, method, kafka, name, config, daemon, tmp_path):
    state = tmp_path / "state"
    rows = clean(canond, NAMES, "--method", method, "--profile", "name", "--state", state)
    assert canond("lookup", "--state", state, *NAMES).stdout.splitlines() == ["\t".join(row) for row in rows]

    kafka.produce(f"{name}.in", [{"who": who} for who in ["sydni", "JAKOB", "margaret"]])
    running = daemon(config(state=str(state), fields=[{"path": "who", "dictionary": "people", "profile": "name"}]))
    answers = [record.json["canond"]["who"] for record in kafka.read(f"{name}.out", 3, alive=[running])]
    assert [[answer["canonical"], answer["cluster"]] for answer in answers[:2]] == [rows[4][1:], rows[2][1:]]
    assert answers[2]["cluster"] not in column(rows, 2)


def test_a_second_batch_adds_to_the_first(canond, tmp_path):
    options = ("--method", "gpc", "--state", tmp_path / "state")
    first = clean(canond, NAMES, *options)
    assert {row[2] for row in clean(canond, ["jacob", "jacob", "jacub"], *options)} == {first[0][2]}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--method gpc --stream", "--stream needs --method auto"),
        ("--q 3", "--q needs"),
        ("--method closs --sample 5", "--sample needs"),
        ("--method gpc --seed 5", "--seed needs"),
        ("--method gpc --smoothing 1", "need --method closs"),
        ("--method gpc --q 9", "--q"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(canond, options, complaint):
    result = canond("clean", *options.split(), check=False)
    assert result.returncode == 2
    assert complaint in result.stderr
