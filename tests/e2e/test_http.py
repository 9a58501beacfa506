"""The HTTP interface of a daemon that serves a state folder, and the commands that go through it."""

import contextlib
import json
import re
import select
import signal
import socket
import stat

import jsonschema
import pytest
import yaml

from harness import ROOT, free_port, labelled
from harness.api import Api

CERMAK, OAK, ELM = "55 W Cermak Rd", "14 Oak Ave", "900 Elm St Apt 3"
STRINGS = [CERMAK] * 5 + ["55 West Cermak Road"] * 2 + [OAK] * 3 + ["16 Oak Ave", ELM]
TOKEN = "a-token-of-this-test-only"
OPENAPI = yaml.safe_load((ROOT / "daemon/http/openapi.yaml").read_text())
CHANGES = [
    ("POST", "rules", {"kind": "merge", "a": OAK, "b": ELM}),
    ("DELETE", "rules/1", None),
    ("POST", "import", {"items": ["1 New St"]}),
    ("POST", "forget", {"string": OAK}),
]


@pytest.fixture
def api(serve):
    return serve(STRINGS)


def dereferenced(node):
    """Also turns OpenAPI's `nullable` into JSON Schema, and forbids members that are not described."""
    if isinstance(node, list):
        return [dereferenced(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return dereferenced(OPENAPI["components"][kind][name])
    node = {key: dereferenced(value) for key, value in node.items()}
    if node.get("nullable"):
        node["type"] = [node["type"], "null"]
    return {"additionalProperties": False, **node} if "properties" in node else node


def operations():
    for path, methods in dereferenced(OPENAPI["paths"]).items():
        yield from ((method.upper(), path, found) for method, found in methods.items() if method != "parameters")


def test_openapi_lists_every_route_with_its_parameters_and_access():
    table = (ROOT / "daemon/http/routes.c").read_text().replace('DICTIONARY "', '"/v1/dictionaries/{dictionary}')
    rows = re.findall(r'\{"(\w+)", "([^"]+)", (?:"([^"]*)"|NULL), ACCESS_(\w+),', table)
    access = {"[]": "PUBLIC", "[{'token': []}]": "CHANGE", "None": "READ"}
    assert len(rows) == table.count("ACCESS_")
    assert {(method, path): (set(names.split()), level) for method, path, names, level in rows} == {
        (method, path): ({p["name"] for p in found.get("parameters", [])}, access[str(found.get("security"))])
        for method, path, found in operations()
    }


def test_every_json_operation_answers_as_openapi_says(api):
    described = {
        found["operationId"]: (method, path, found["responses"]["200"]["content"]["application/json"]["schema"])
        for method, path, found in operations()
        if "application/json" in found["responses"]["200"].get("content", {})
    }

    def check(operation, body=None, id="", **query):
        method, path, schema = described.pop(operation)
        reply = api.call(method, path.format(dictionary="addresses", id=id), body, **query)
        assert reply.status == 200, reply.body
        jsonschema.validate(reply.json, schema)
        return reply.json

    check("import", {"items": [{"string": "7 Pier Rd", "reference": "P7"}, ""]})
    rule = check("addRule", {"kind": "merge", "a": OAK, "b": ELM, "note": "a note"})
    check("getCluster", id=check("lookup", q="7 Pier Road")["cluster"])
    check("lookupBatch", {"strings": [OAK, None, {"string": ELM, "scope": "x"}, "x" * 2000]})
    assert check("explain", q="18 Oak Ave")["neighbours"]
    assert check("search", q="oak")["hits"]
    assert {item["kind"] for item in check("export")["items"]} == {"string", "retired", "merge", "issued"}
    for operation in ("closeCalls", "listRules", "listDictionaries", "status"):
        check(operation)
    check("undoRule", id=rule["id"])
    check("forget", {"string": ELM})
    assert not described
    assert yaml.safe_load(api.send("GET", "/openapi.yaml").body) == OPENAPI


def test_lookup_is_fuzzy_and_teaches_nothing(api):
    before = api.get("export")
    answer = api.lookup("55 w. CERMAK road")
    assert (answer["canonical"], answer["match"]) == (CERMAK, "normalised")
    assert api.lookup("55 W Cermak")["cluster"] == answer["cluster"]
    assert api.lookup("1 Nowhere Lane")["cluster"] is None
    assert api.lookup(CERMAK, scope="another tenant")["cluster"] is None
    assert api.get("export") == before


def test_a_batch_answers_as_single_lookups_do_and_names_a_faulty_string(api):
    strings = [CERMAK, "1 Nowhere Lane", "", "14 oak avenue"] * 150
    *results, faulty = api.post("lookup", strings=[*strings, "x" * 1025])["results"]
    assert results == [api.lookup(string) for string in strings[:4]] * 150
    assert faulty["match"] == "unmatched" and "long" in faulty["error"]


def test_a_retired_id_leads_to_its_successor(api):
    ids = {api.lookup(string)["cluster"] for string in (OAK, ELM)}
    api.post("rules", kind="merge", a=OAK, b=ELM)
    survivor = api.lookup(ELM)["cluster"]
    (retired,) = ids - {survivor}
    cluster = api.get(f"clusters/{retired}")
    assert (cluster["id"], cluster["cluster"], cluster["records"]) == (retired, survivor, 4)
    assert [(member["string"], member["count"]) for member in cluster["members"]] == [(OAK, 3), (ELM, 1)]


def test_search_gives_the_most_frequent_clusters_once_each(serve):
    api = serve([f"{n} Birch St" for n in range(1, 60) for _ in range(n)] + ["59 BIRCH STREET", OAK])
    hits = api.get("search", q="bIRCH", limit=3)["hits"]
    assert [(hit["string"], hit["in"]["records"]) for hit in hits] == [
        ("59 Birch St", 60),
        ("58 Birch St", 58),
        ("57 Birch St", 57),
    ]
    assert [hit["string"] for hit in api.get("search", variants="true")["hits"]] == ["59 BIRCH STREET"]


def test_clusters_spelled_almost_alike_are_asked_about_until_a_rule_settles_them(serve):
    usual, odd = "725 Southern Gardens Rd", "725 Sthrn Gardens Rd"
    others = ["727 Southern Gardens Rd", "725 Southern Gardens Rd Rear", "725 Northern Gardens Rd"]
    api = serve([usual] * 5 + [odd] * 2 + others)

    def alike():
        calls = api.get("close-calls")["calls"]
        return [(call["string"], call["other"], call["records"]) for call in calls if call["kind"] == "alike"]

    assert alike() == [(odd, usual, 2)]
    rule = api.post("rules", kind="separate", a=odd.upper(), b=usual)
    assert alike() == []
    api.call("DELETE", f"rules/{rule['id']}")
    assert len(alike()) == 1


def test_no_close_call_is_between_spellings_with_the_same_words(serve):
    strings = labelled.generate("address", 3000, 1).texts()
    api = serve(strings + [string.swapcase() for string in strings])
    joined = [call for call in api.get("close-calls", limit=500)["calls"] if call["kind"] == "joined"]
    assert joined and [call for call in joined if call["string"].upper() == call["other"].upper()] == []


def test_bad_requests_name_their_cause(api):
    cases = [
        ("GET", "lookup", None, 400, "q is missing"),
        ("GET", "lookup?q=a&scop=b", None, 400, 'unknown parameter "scop"'),
        ("GET", "lookup?q=a&q=b", None, 400, "twice"),
        ("GET", "lookup?q=a" + "&x=1" * 20, None, 400, "unknown parameter"),
        ("GET", "lookup?q=%ff", None, 400, "UTF-8"),
        ("GET", "lookup?%ff=1", None, 400, "unknown parameter"),
        ("GET", "lookup?q=" + "x" * 1025, None, 400, "long"),
        ("GET", "search?limit=0", None, 400, "from 1 to 500"),
        ("GET", "search?limit", None, 400, "from 1 to 500"),
        ("GET", "export?shard=1", None, 400, "shard"),
        ("GET", "clusters/zzzzzz", None, 404, "no such cluster"),
        ("GET", "/v1/dictionaries/nope/lookup?q=a", None, 404, "no such dictionary"),
        ("GET", "/page/nope.js", None, 404, "no such file"),
        ("GET", "/nope", None, 404, "no such path"),
        ("PUT", "lookup", None, 405, "GET, POST"),
        ("POST", "lookup", b"", 400, "JSON"),
        ("POST", "lookup", b'{"strings": ["a"', 400, "JSON"),
        ("POST", "lookup", b"[" * 100_000, 400, "nested"),
        ("POST", "lookup", b'["a"]', 400, "object"),
        ("POST", "lookup", {"string": ["a"]}, 400, 'unknown member "string"'),
        ("POST", "lookup", {"strings": ["a", 7]}, 400, "strings[1]"),
        ("POST", "lookup", {"strings": ["a"] * 10_001}, 413, "10000"),
        ("POST", "rules", {"a": OAK, "b": ELM}, 400, "merge, separate or pin"),
        ("POST", "rules", {"kind": "merge", "a": OAK, "b": 5}, 400, '"b" must be a string'),
        ("POST", "rules", {"kind": "merge", "a": OAK}, 400, ""),
        ("DELETE", "rules/zzz", None, 404, "rule"),
        ("POST", "forget", {"string": OAK, "cluster": "yes"}, 400, "true or false"),
        ("POST", "forget", {"string": OAK + "\0 and more"}, 404, "does not hold"),
        ("POST", "import", {"items": [{"kind": "string", "string": "1 A St"}]}, 409, "empty"),
    ]
    before = api.get("export")
    for method, path, body, status, cause in cases:
        reply = api.call(method, path, body)
        assert (reply.status, cause in reply.json["error"]) == (status, True), (method, path[:50], reply.body)
    assert api.get("export") == before


def test_a_body_saved_with_a_byte_order_mark_is_read(api):
    body = json.dumps({"strings": [OAK]}, indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    assert api.call("POST", "lookup", body).json["results"][0]["canonical"] == OAK


def test_changes_need_the_folders_own_token_on_loopback(api):
    assert stat.S_IMODE((api.daemon.state / "token").stat().st_mode) == 0o600
    before = api.send("GET", "export").json
    for wrong in (None, "", api.token[:-1], api.token + api.token):
        for method, path, body in CHANGES:
            reply = api.send(method, path, body, {} if wrong is None else {"Authorization": f"Bearer {wrong}"})
            assert reply.status == 401 and "Bearer" in reply.headers["WWW-Authenticate"]
    assert api.send("GET", "export").json == before

    token = api.token
    api.daemon.restart()
    assert api.wait_ready().token == token
    api.daemon.stop()
    (api.daemon.state / "token").chmod(0o644)
    api.daemon.start()
    assert api.wait_ready().token != token


def test_a_configured_token_guards_reading_too_and_can_be_changed_by_a_reload(serve, tmp_path):
    (tmp_path / "token").write_text(TOKEN + "\r\n")
    api = serve(STRINGS, token={"file": str(tmp_path / "token")})
    for path in ("lookup?q=a", "export", "/metrics", "/v1/status"):
        assert (api.send("GET", path).status, api.call("GET", path).status) == (401, 200)
    assert [api.probe(path) for path in ("/healthz", "/readyz", "/")] == [200] * 3

    (tmp_path / "token").write_text(TOKEN + "-2")
    api.daemon.signal(signal.SIGHUP)
    api.daemon.wait_until(lambda: api.call("GET", "export").status == 200)
    assert api.send("GET", "export", None, {"Authorization": f"Bearer {TOKEN}"}).status == 401
    assert TOKEN not in api.daemon.log


def test_foreign_hosts_and_origins_are_refused(serve):
    api = serve(STRINGS, hosts=["canond.example"])

    def status(path="lookup?q=a", **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return api.send("GET", path, None, {"Authorization": f"Bearer {api.token}", **named}).status

    for host in ("localhost:9", "LOCALHOST", "[::1]:8470", "canond.example"):
        assert status(Host=host) == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "192.0.2.1", ""):
        assert status(Host=host) == status("/", Host=host) == 403
    assert status(Origin=api.url) == status(Sec_Fetch_Site="same-origin") == 200
    for origin in ("http://other.example", "http://127.0.0.1:9", "null"):
        assert status(Origin=origin) == 403
    assert status(Sec_Fetch_Site="cross-site") == status(Sec_Fetch_Site="same-site") == 403
    assert status("/", Sec_Fetch_Site="cross-site") == 200


def test_any_address_but_loopback_needs_a_token(daemon):
    instance = daemon(
        {"dictionaries": {"addresses": {"profile": "address"}}, "http": {"listen": f"0.0.0.0:{free_port()}"}}
    )
    assert instance.wait_exit() != 0
    assert "token" in instance.log


def test_a_port_in_use_is_named(api, daemon):
    second = daemon({key: value for key, value in api.daemon.config.items() if key != "state"})
    assert second.wait_exit() != 0
    assert f"cannot listen on 127.0.0.1:{api.port}: Address already in use" in second.log


def test_bodies_and_connections_are_capped(serve):
    api = serve(STRINGS, max_body="1KiB", max_connections=4, timeout="1s")
    large = json.dumps({"strings": ["x" * 100] * 12}).encode()
    assert api.call("POST", "lookup", large).status == 413
    assert api.call("POST", "lookup", iter([large[:600], large[600:]])).status == 413  # chunked

    with contextlib.ExitStack() as stack:
        opened = [stack.enter_context(socket.create_connection(("127.0.0.1", api.port), 30)) for _ in range(8)]
        for connection in opened:
            connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert all(b"200 OK" in connection.recv(1000) for connection in opened[:5])
        # The fifth had to wait until one of the first four was closed for being idle.
        closed, _, _ = select.select(opened[:4], [], [], 0)
        assert closed and closed[0].recv(1000) == b""


def test_the_log_holds_no_flood_nor_strings_unless_asked(api):
    api.lookup("77 Private Lane")
    api.post("rules", kind="merge", a=OAK, b="77 Private Lane", note="Private note")
    api.post("forget", string="77 Private Lane")
    for _ in range(50):
        api.send(*CHANGES[0])
    log = api.daemon.log
    assert log.count("refused an HTTP request") == 3
    assert "Private" not in log and "Oak" not in log and api.token not in log

    api.daemon.config["log"] = {"strings": True}
    api.daemon.restart()
    api.wait_ready().post("rules", kind="pin", a=OAK)
    assert f'pin "{OAK}"' in api.daemon.log


def test_commands_give_the_same_through_a_server_as_on_its_folder(serve, canond):
    api = serve([*STRINGS, '3 "Quoted" \\ Wäy & Co+', *(f"{n} Birch St" for n in range(300))], max_body="4KiB")
    api.post("rules", kind="merge", a=OAK, b=ELM, note="why")
    lines = "".join(f"{n} birch street\n" for n in range(400)).encode() + b"x" * 2000 + b"\n"

    def outputs(*target):
        commands = [["lookup"], ["explain", "--json", '3 "Quoted" \\ Wäy & Co+'], ["export"], ["rules"]]
        return [canond(*command, *target, input=lines).stdout for command in commands]

    remote = outputs("--server", api.url)
    assert outputs("--state", api.daemon.state) == remote  # through the daemon, which holds the folder
    api.daemon.stop()
    assert outputs("--state", api.daemon.state) == remote
    assert b"299 birch street\t299 Birch St\t" in remote[0]


def test_commands_find_the_token(api, canond):
    refused = canond("pin", "--server", api.url, OAK, check=False)
    assert refused.returncode == 1 and "--token-file" in refused.stderr
    canond("pin", "--server", api.url, OAK, env={"CANOND_TOKEN": api.token})
    canond("pin", "--server", api.url, "--token-file", api.daemon.state / "token", ELM)
    canond("pin", "--state", api.daemon.state, CERMAK)
    assert canond("review", "--state", api.daemon.state).stdout == f"{api.url}/#token={api.token}\n"
    api.daemon.kill()
    assert len(canond("rules", "--state", api.daemon.state).stdout.split("pin")) == 4
    gone = canond("lookup", "--server", api.url, OAK, check=False)
    assert gone.returncode == 1 and api.url in gone.stderr


def test_an_export_goes_through_one_server_into_another(api, daemon, canond):
    api.post("import", items=[{"string": "7 Pier Rd", "reference": "P7"}])
    api.post("rules", kind="merge", a=OAK, b=ELM, note="why")
    exported = canond("export", "--server", api.url).stdout
    http = {"listen": f"127.0.0.1:{free_port()}", "max_body": "1KiB"}
    empty = Api(daemon({"dictionaries": api.daemon.config["dictionaries"], "http": http})).wait_ready()
    canond("import", "--state", empty.daemon.state, "-", input=exported)
    assert sorted(canond("export", "--server", empty.url).stdout.splitlines()) == sorted(exported.splitlines())
    again = canond("import", "--state", empty.daemon.state, "-", input=exported, check=False)
    assert again.returncode == 1 and "empty dictionary" in again.stderr
