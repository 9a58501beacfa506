"""`clean` and `lookup` on files as people save them."""

import csv
import io
import json
import os
import pty
import random
import subprocess

import pytest

from harness import BINARY

NAMES = ["Acme Corp", "Acme Corp", "ACME, Corp.", 'Joe "Big" Diner', "Müller GmbH", "MÜLLER GMBH", "Müller GmbH"]
CANONICAL = ["Acme Corp"] * 3 + ['Joe "Big" Diner'] + ["Müller GmbH"] * 3
ADDED = ["canonical", "cluster", "match", "confidence", "differs", "reference"]
ROWS = [["id", "Company Name", "note"], *([str(number), name, "x"] for number, name in enumerate(NAMES))]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def parse_csv(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def cells(text):
    return [line.split("\t") for line in text.split("\n")[:-1]]


@pytest.fixture
def clean(canond):
    return lambda *options, **more: canond("clean", "--profile", "name", *options, **more)


def test_every_line_comes_back_in_order(clean):
    rows = cells(clean(input="\n".join([*NAMES, "", "N/A"]) + "\n").stdout)
    assert [row[0] for row in rows[:-2]] == NAMES
    assert [row[1] for row in rows[:-2]] == CANONICAL
    assert len({row[2] for row in rows[:-2]}) == 3
    assert rows[-2:] == [["", "", ""], ["N/A", "N/A", ""]]


def test_the_whole_file_is_learned_before_the_first_answer(clean):
    text = "ACME CORP\n" + "Acme Corp\n" * 5
    assert cells(clean(input=text).stdout)[0][1] == "Acme Corp"
    assert cells(clean("--stream", input=text).stdout)[0][1] == "ACME CORP"


@pytest.mark.parametrize(
    "text",
    [
        "\r\n".join(NAMES) + "\r\n",
        "\r".join(NAMES),
        "\r\r\n".join(NAMES),
        "\n".join(NAMES),
        "\ufeff" + "\n".join(NAMES),
    ],
)
def test_line_ends_and_marks_change_nothing(clean, text):
    assert clean(input=text).stdout == clean(input="\n".join(NAMES) + "\n").stdout


def test_a_tab_inside_a_line_shifts_no_column(clean):
    [row] = cells(clean(input="Acme\tCorp of Boston\n").stdout)
    assert row[:2] == ["Acme Corp of Boston"] * 2 and len(row) == 3


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_other_encodings_must_be_named(clean, encoding):
    data = "\n".join(NAMES).encode(encoding)
    refused = clean(input=data, check=False)
    assert refused.returncode == 1 and refused.stdout == b""
    assert b"--encoding" in refused.stderr and (b"line 1" if encoding == "utf-16" else b"line 5") in refused.stderr
    assert clean("--encoding", encoding, input=data).stdout.decode() == clean(input="\n".join(NAMES)).stdout


def test_text_outside_the_named_encoding_is_refused_by_line(clean):
    done = clean("--stream", "--encoding", "ascii", input=b"one\ntwo\nthr\xe9e\n", check=False)
    assert done.returncode == 1 and b"line 3" in done.stderr and done.stdout.count(b"\n") == 2


def test_a_long_string_keeps_its_row_and_is_reported(clean):
    done = clean(input="Acme\n" + "x" * 1025 + "\n")
    assert cells(done.stdout)[1] == ["x" * 1025, "x" * 1025, ""]
    assert "line 2" in done.stderr and "1024" in done.stderr


def test_an_endless_row_is_refused(clean):
    done = clean(input=b"x" * (18 << 20), check=False)
    assert done.returncode == 1 and b"16 MiB" in done.stderr


@pytest.mark.parametrize(
    ("options", "lines", "answer"),
    [
        ([], ["Acme Corp\n"], "Acme Corp\tAcme Corp\t"),
        (["--field", "name"], ["id,name\n", "1,Acme Corp\n"], "1,Acme Corp,Acme Corp,"),
        (["--field", "name"], ['{"name":"Acme Corp"}\n'], '{"name":"Acme Corp","canond":'),
    ],
)
def test_stream_answers_while_the_pipe_is_open(options, lines, answer):
    command = [BINARY, "clean", "--stream", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        for line in lines:
            child.stdin.write(line)
            child.stdin.flush()
            reply = child.stdout.readline()
        assert reply.startswith(answer)
    assert child.returncode == 0


def test_a_full_disk_or_closed_pipe_is_an_error(clean):
    reading, writing = os.pipe()
    os.close(reading)
    with open("/dev/full", "wb") as full, open(writing, "wb") as closed:
        for output in (full, closed):
            done = clean(input="Acme\n", stdout=output, check=False)
            assert done.returncode == 1 and "cannot write the output" in done.stderr


def test_only_a_terminal_gets_a_summary(canond, clean, tmp_path):
    assert clean(input="\n".join(NAMES)).stderr == ""
    ours, theirs = pty.openpty()
    clean("--state", tmp_path, input="\n".join(NAMES), stderr=theirs)
    canond("lookup", "--state", tmp_path, input="Zebra\n", stderr=theirs)
    os.write(theirs, b"end\n")
    with open(ours) as terminal:
        summary, lookup_summary = iter(terminal.readline, "end\n")
    os.close(theirs)
    assert "7 strings" in summary and "5 spellings in 3 clusters" in summary
    assert "1 of them with no cluster" in lookup_summary


@pytest.mark.parametrize(
    ("before", "dialect"),
    [
        ("", {}),
        ("\ufeff", {"lineterminator": "\r\n"}),
        ("", {"delimiter": ";"}),
        ("sep=;\n", {"delimiter": ";"}),
        ("", {"delimiter": "\t"}),
        ("", {"delimiter": "|", "quoting": csv.QUOTE_ALL}),
        ("", {"lineterminator": "\r"}),
        ('Suppliers, "Q3" report\n\n,,\n', {}),
        ("Company name\n", {}),
    ],
)
def test_csv_comes_back_in_its_own_dialect(clean, before, dialect):
    text, ending = as_csv(ROWS, **dialect), dialect.get("lineterminator", "\n")
    out = clean("--field", "company_name", input=before + text.removesuffix(ending)).stdout
    assert out.startswith(before) and out.endswith(ending)
    out = out.removeprefix(before)
    for given, got in zip(text.split(ending), out.split(ending), strict=True):
        assert got.startswith(given)
    header, *rows = parse_csv(out, **dialect)
    assert header == ROWS[0] + ADDED
    assert [row[3] for row in rows] == CANONICAL


def test_ragged_and_empty_rows_keep_the_answers_in_their_columns(clean):
    out = clean("--field", "name", input='name,note\nAcme\n\n,\nAcme,"two\nlines",,\nname,note\n').stdout
    rows = parse_csv(out)
    assert [row[:3] for row in rows[1:5]] == [["Acme", "", "Acme"], [], ["", "", ""], ["Acme", "two\nlines", "Acme"]]
    assert rows[5] == rows[0] and {len(row) for row in rows} == {0, 8}


@pytest.mark.parametrize(
    ("text", "options", "answers"),
    [
        (",name\n0,Acme\n1,Name\n", [], ["Acme", "Name"]),
        ("Made by,Ann\nMade on,Monday\n\nid,name\n1,Acme\n", [], ["Acme"]),
        ("Made by,Ann\nMade on,Monday\nid,name\n1,Acme\n", ["--header-line", 3], ["Acme"]),
        ("title\n" * 60 + "id,name\n1,Acme\n", ["--header-line", 61], ["Acme"]),
        ("name\nAcme\nBrand, Name\n", ["--header-line", 1], ["Acme", "Brand, Name"]),
        ('name,id\nAcme,1\n"NAME","ID"\r\nBeta,2\n', [], ["Acme", "Beta"]),
        ('name,note\r\nAcme,"a\rb\rc\rd\re"\r\nBeta,x\r\n', [], ["Acme", "Beta"]),
        ('name,note\rAcme,"a\nb\nc\nd\ne"\rBeta,x\r', [], ["Acme", "Beta"]),
    ],
)
def test_the_header_and_the_rows_are_told_apart(clean, text, options, answers):
    rows = parse_csv(clean("--field", "name", *options, input=text).stdout)
    assert [row[-6] for row in rows if row[-4:-3] == ["exact"]] == answers


def test_a_name_is_found_however_its_accents_are_stored(clean):
    assert parse_csv(clean("--field", "SOCIÉTÉ", input="Socie\u0301te\u0301,id\nAcme,1\n").stdout)[1][2] == "Acme"


def test_two_bare_quotes_in_tsv_swallow_no_rows(clean):
    rows = cells(
        clean("--separator", "tab", "-f", "name", input='name\tid\n"Big Joe\t1\nAcme\t2\nPipe 12"\t3\n').stdout
    )
    assert [row[2] for row in rows[1:]] == ['"""Big Joe"', "Acme", '"Pipe 12"""']
    out = clean("--field", "name", input='name\tid\n"Big\nJoe"\t1\n').stdout
    assert parse_csv(out, delimiter="\t")[1][:3] == ["Big\nJoe", "1", "Big\nJoe"]


def test_options_of_csv_are_never_ignored(clean):
    assert "choose a column" in clean("--separator", ";", input="id;name\n1;Acme\n", check=False).stderr


def test_import_leaves_nothing_out_in_silence(canond, tmp_path):
    command = ["import", "--state", tmp_path, "-"]
    for options in ([], ["--separator", ";"]):
        refused = canond(*command, "--format", "csv", *options, input="Acme\nBeta\n", check=False)
        assert refused.returncode == 1 and '"Acme" may be a header' in refused.stderr and not any(tmp_path.iterdir())
    assert canond(*command, "--format", "csv", "--header-line", 1, input="name\nAcme\n").stdout == "imported 1 row\n"
    assert canond(*command, "--format", "csv", "--no-header", input="Acme\nBeta\n").stdout == "imported 2 rows\n"
    assert "one string" in canond(*command, "-f", "names[]", input='{"names":["A","B"]}', check=False).stderr


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id\tname\n1\tAcme\n", [], "holds a tab"),
        ("Our firms\t\r\n\t\r\nid\tname\r\n1\tAcme\r\n", [], "holds a tab"),
        ('{ "id": 1, "name": "Acme" }\n', [], "name the member with --field"),
        ("kind,scope,canonical,cluster,reference,count,match,confidence,time_ms,master\n", [], 'no column "string"'),
        ('{"id":1,"extra":"Acme"}\n{"id":2,"extra":null}\n', ["-f", "extra", "--id", "id"], "line 2"),
        ("id,extra\n1,Acme\n2,\n", ["-f", "extra", "--id", "id"], "line 3"),
    ],
)
def test_import_takes_no_table_for_lines_and_names_an_id_with_no_text(canond, tmp_path, text, options, cause):
    done = canond("import", "--state", tmp_path, "-", *options, input=text, check=False)
    assert done.returncode == 1 and cause in done.stderr
    if not options:
        assert canond("import", "--state", tmp_path, "-", "--format", "lines", input=text).returncode == 0


def test_an_export_is_known_under_a_title_and_with_its_columns_or_members_moved(canond, clean, tmp_path):
    clean("--state", tmp_path / "first", input="\n".join(NAMES))
    exported = canond("export", "--state", tmp_path / "first").stdout
    objects = map(json.loads, canond("export", "--state", tmp_path / "first", "--format", "jsonl").stdout.splitlines())
    moved = {
        "csv": "sep=;\nOur firms\n" + as_csv((row[::-1] for row in parse_csv(exported)), delimiter=";"),
        "jsonl": "\n".join(json.dumps(each, sort_keys=True) for each in objects),
    }
    for name, text in moved.items():
        canond("import", "--state", tmp_path / name, "--profile", "name", "-", input=text)
        assert canond("export", "--state", tmp_path / name).stdout == exported


def test_one_column_may_hold_unquoted_commas(clean):
    rows = parse_csv(clean("--field", "name", input="name\nAcme, Corp\nname\n").stdout)
    assert [row[:2] for row in rows] == [["name", "canonical"], ["Acme, Corp"] * 2, ["name"] * 2]


def test_tsv_may_hold_bare_quotes(clean):
    out = clean("--format", "tsv", "--field", "name", input='name\tid\n"Big" Joe\t1\n').stdout
    assert out.split("\n")[1].startswith('"Big" Joe\t1\t"""Big"" Joe"\t')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id;nom\n1;Acme\n", 'no column "name"; the columns are "id", "nom"'),
        ("name,NAME,name\n", 'several columns are called "name"'),
        ('name,id\n"a\nb",1\nAcme, Corp,2\n', "line 4: the row has 3 cells and the header 2"),
        ('name,id\n"Acme,1\nBeta,2\n', "line 2: a quote opens a cell and is never closed"),
        ('name,id\n"Big" Joe,1\n', "line 2: text follows"),
        ("id,nom\n1,Acme\n2,Name\n3,Beta\n", "line 3 has the named columns"),
        ("name\nAcme\nBrand, Name\nBeta\n", "line 3 has the named columns"),
        ("name,id\nAcme,1\nID,Name\n2,Beta\n", "line 3: the header stands again with its columns in another order"),
        ('{"name":"Acme"}\n["Beta"]\n', "line 2: not a JSON object"),
        ('[{"name":"Acme"}]\n', "JSON Lines has one whole object on each line"),
        ('{"id":1,"nom":"Acme"}\n', 'the first record has "id", "nom"'),
        ('{"name":"Acme"}\n{"name":\n', "line 2: not JSON"),
        ('{"name":"Acme"}\n{"name":"Beta"}}\n', "line 2: not JSON: more follows"),
        ('{"name":"Acme","n":1}\n{"name":"Beta","n":01}\n', "line 2: not JSON at byte"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(clean, text, cause):
    done = clean("--field", "name", input=text, check=False)
    assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr


def test_added_cells_are_no_formulas_and_added_names_are_new(clean):
    header, row = parse_csv(clean("--field", "name", input="name,cluster\n=SUM(A1) Ltd,7\n").stdout)
    assert header[2:] == ["canond_" + name for name in ADDED]
    assert row[:3] == ["=SUM(A1) Ltd", "7", "'=SUM(A1) Ltd"]


def test_columns_go_by_number_without_a_header(clean):
    rows = parse_csv(clean("--no-header", "--field", "2", input=as_csv(ROWS[1:])).stdout)
    assert [row[3] for row in rows] == CANONICAL


def test_a_doubtful_separator_must_be_named(clean):
    options, text = ["--no-header", "--field", "2"], "1;Acme, Beta, Gamma\n"
    assert "--separator" in clean(*options, input=text, check=False).stderr
    assert clean(*options, "--separator", ";", input=text).stdout.split(";")[2] == '"Acme, Beta, Gamma"'


def test_fields_join_and_scopes_keep_apart_alike_in_csv_and_json(clean):
    records = [
        {"tenant": tenant, "first": first, "last": last}
        for tenant, first, last in [("a", "Ann", "Lee"), ("a", "ANN", "LEE"), ("b", "Ann", "Lee"), ("a", "", "Roe")]
    ]
    options = ["--field", "first", "--field", "last", "--scope-field", "tenant"]
    table = parse_csv(clean(*options, input=as_csv([records[0], *(each.values() for each in records)])).stdout)[1:]
    assert [row[3] for row in table] == ["Ann, Lee", "Ann, Lee", "Ann, Lee", "Roe"]
    assert table[0][4] == table[1][4] != table[2][4]
    text = "\n".join(map(json.dumps, records))
    answers = [json.loads(line)["canond"]["first+last"] for line in clean(*options, input=text).stdout.splitlines()]
    assert [[each["canonical"], each["cluster"]] for each in answers] == [row[3:5] for row in table]
    assert '"tennant"' in clean(*options[:-1], "tennant", input=text, check=False).stderr


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_json_lines_keep_their_bytes_and_their_dialect(clean, mark, ending):
    lines = ['{ "n" : 1.10, "who": {"name": "M\\u00fcller GmbH"} }', "", '{"who": {"name": null}}']
    lines += ['{"who": {"name": "Acme"}}'] * 3
    out = clean("--field", "who.name", input=mark + ending.join(lines)).stdout.split(ending)
    assert out[0].startswith(mark + lines[0][:-2]) and out[1:3] == lines[1:3] and out[3:] == [out[3]] * 3 + [""]
    assert json.loads(out[0].removeprefix(mark))["canond"]["who.name"]["canonical"] == "Müller GmbH"
    assert out[3].startswith(lines[3][:-1] + ',"canond":{"who.name":{"canonical":"Acme",')


@pytest.mark.parametrize("options", [["-f", "a"], ["-f", "a", "--scope-field", "t"], ["-f", "list[]"]])
def test_a_json_line_comes_out_the_same_alone_and_among_its_like(canond, clean, tmp_path, options):
    lines = [
        '{"other":"Acme Corp","a":"Acme Corp","t":"x","list":["Acme Corp"]}',
        '{"a":"Acme \\u0043orp","t":"y","list":["Acme Corp","Beta"]}',
        '{"a":"ACME CORP","t":7} ',
        '{"a":"Beta","canond":{"b":1,"a":2}}',
        "",
        '{"a":null}',
        '{"a":12}',
        json.dumps({"long": "x" * 70_000, "a": "Beta"}),
        json.dumps({"a": "x" * 2000}),
        '{"a":"Gamma"}',
    ]
    together = clean("--state", tmp_path, *options, input="\n".join(lines * 2)).stdout
    alone = (
        canond("lookup", "--state", tmp_path, "--format", "jsonl", *options, input=line + "\n", check=False).stdout
        for line in lines
    )
    assert together == "".join(alone) * 2 and '"canonical":"Beta"' in together


def test_a_floor_withholds_the_less_sure_answers(clean):
    text = "Halliburton Energy Services\n" * 30 + "Halliburton Enegry Services\n"
    *_, sure, typo = cells(clean("--details", input=text).stdout)
    assert typo[1:4] == [*sure[1:3], "border"] and float(typo[4]) < 1
    assert cells(clean("--min-confidence", typo[4], input=text).stdout)[-1] == typo[:3]
    assert cells(clean("--min-confidence", "1", input=text).stdout)[-2:] == [sure[:3], [typo[0], typo[0], ""]]


def test_formats_pipes_and_threads_agree_across_many_reads(clean, tmp_path):
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghiklmnoprstué", k=7)) for _ in range(300)]
    pool = [f'{chance.choice(words)} "{chance.choice(words)}", {chance.choice(words)}' for _ in range(1500)]
    names = chance.choices(pool, k=25_000)
    path = tmp_path / "names.txt"
    path.write_text("\n".join(names))
    expected = [row[1:] for row in cells(clean("--threads", 1, path).stdout)]
    assert [row[1:] for row in cells(clean("--threads", 2, input=path.read_text()).stdout)] == expected

    text = as_csv([["note", "name"], *(['a\r\n"b"', name] for name in names)], lineterminator="\r\n")
    out = clean("--field", "name", "--encoding", "utf-16", input=text.encode("utf-16")).stdout.decode()
    assert [row[2:4] for row in parse_csv(out)[1:]] == expected
    out = clean("--field", "name", input="\n".join(json.dumps({"name": name}) for name in names)).stdout
    answers = (json.loads(line)["canond"]["name"] for line in out.splitlines())
    assert [[each["canonical"], each["cluster"]] for each in answers] == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["clena"], "not a command"),
        (["clean", "--formt", "csv"], "unknown option --formt"),
        (["clean", "--format", "xml"], "lines|csv|tsv|jsonl"),
        (["clean", "--threads", "0"], "whole number"),
        (["clean", "--min-confidence", "90"], "from 0 to 1"),
        (["clean", "a", "b"], "too many"),
        (["lookup", "Acme"], "--state DIR or --server URL"),
        (["merge", "--state", "x", "Acme"], "needs A B"),
    ],
)
def test_misuse_is_named(canond, arguments, cause):
    done = canond(*arguments, check=False)
    assert done.returncode == 2 and cause in done.stderr
