"""Records as people have them, through the daemon: envelopes, headers, and Schema Registry frames."""

import base64
import http.server
import io
import json
import ssl
import threading

import avro.io
import avro.schema
import pytest

from harness.certificates import make_certificate

PLACE = {
    "type": "record",
    "name": "Place",
    "namespace": "shop",
    "fields": [{"name": "number", "type": "int"}, {"name": "street", "type": ["null", "string"], "default": None}],
}
ORDER = {
    "type": "record",
    "name": "Order",
    "namespace": "shop",
    "connect.name": "shop.Order",
    "fields": [
        {"name": "placed", "type": {"type": "long", "connect.name": "org.apache.kafka.connect.data.Timestamp"}},
        {"name": "total", "type": "double"},
        {"name": "weight", "type": "float"},
        {"name": "gift", "type": "boolean"},
        {"name": "photo", "type": "bytes"},
        {"name": "id", "type": {"type": "fixed", "name": "Id", "size": 3}},
        {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "PAID"]}},
        {"name": "tags", "type": {"type": "map", "values": {"type": "string", "avro.java.string": "String"}}},
        {"name": "earlier", "type": ["null", "Order"]},
        {"name": "stops", "type": {"type": "array", "items": "shop.Place"}},
    ],
}
CHANGE = {
    "type": "record",
    "name": "Envelope",
    "namespace": "server.public.orders",
    "fields": [
        {"name": "before", "type": ["null", {"type": "record", "name": "Value", "fields": PLACE["fields"]}]},
        {"name": "after", "type": ["null", "Value"], "default": None},
        {"name": "source", "type": {"type": "record", "name": "Value", "namespace": "io.debezium", "fields": []}},
    ],
}
CHAIN = {"type": "record", "name": "Link", "fields": [{"name": "next", "type": ["null", "Link"]}]}
REPLIES = {
    "/schemas/ids/7": {"schema": json.dumps(CHAIN)},
    "/schemas/ids/8": {"schema": '{"type": "array", "items": "null"}'},
    "/schemas/ids/5": {"schema": json.dumps(CHANGE)},
    "/schemas/ids/6": {
        "schema": '["null", "server.public.orders.Envelope"]',
        "references": [{"name": "server.public.orders.Envelope", "subject": "change", "version": 1}],
    },
    "/subjects/change/versions/1": {"schema": json.dumps(CHANGE)},
    "/schemas/ids/1": {
        "schema": json.dumps(ORDER),
        "references": [{"name": "shop.Place", "subject": "shop/place", "version": 2}],
    },
    "/subjects/shop%2Fplace/versions/2": {"schema": json.dumps(PLACE)},
    "/schemas/ids/2": {"schemaType": "JSON", "schema": "{}"},
    "/schemas/ids/3": {"schemaType": "PROTOBUF", "schema": 'syntax = "proto3";'},
}
FIELD = {"path": ["stops[].number", "stops[].street"], "separator": " ", "name": "stop"}
ADDRESSES = {"dictionary": "addresses", "profile": "address"}


def frame(schema_id, body):
    return b"\0" + schema_id.to_bytes(4, "big") + body


def encode(schema, datum, names=None):
    body = io.BytesIO()
    avro.io.DatumWriter(avro.schema.make_avsc_object(schema, names)).write(datum, avro.io.BinaryEncoder(body))
    return body.getvalue()


def avro_order(*stops):
    names = avro.schema.Names()
    avro.schema.make_avsc_object(PLACE, names)
    order = {"placed": -(2**40), "total": 1.5, "weight": 2, "gift": True, "photo": b"\xff", "id": b"abc"}
    order |= {"state": "PAID", "tags": {"a": "é", "b": ""}, "earlier": None}
    order |= {"stops": [{"number": number, "street": street} for number, street in stops]}
    return frame(1, encode(ORDER, {**order, "earlier": order}, names))


class Registry(http.server.BaseHTTPRequestHandler):
    """Answers as Confluent's does, unless the server has an `outage`: a status and a body."""

    def do_GET(self):
        self.server.asked.append(self.path)
        reply = REPLIES.get(self.path.partition("?")[0])
        status, body = (200, json.dumps(reply)) if reply else (404, '{"error_code": 40403}')
        if self.headers["Authorization"] != f"Basic {base64.b64encode(b'me:hunter2').decode()}":
            status, body = 401, '{"error_code": 401}'
        status, body = self.server.outage or (status, body)
        self.send_response(status)
        self.send_header("Content-Length", len(body.encode()))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def registry(request, tmp_path):
    """With the parameter "https" it has a `certificate` for 127.0.0.1, which nobody trusts."""
    with http.server.HTTPServer(("127.0.0.1", 0), Registry) as server:
        scheme = getattr(request, "param", "http")
        server.asked, server.outage, server.url = [], None, f"{scheme}://127.0.0.1:{server.server_port}"
        if scheme == "https":
            key, server.certificate = make_certificate(tmp_path, "registry", "-addext", "subjectAltName=IP:127.0.0.1")
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(server.certificate, key)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def read_frames(config, daemon, registry):
    def start(field=FIELD, reach=(), **input_settings):
        login = {"url": registry.url, "user": "me", "password": {"env": "PASSWORD"}, **dict(reach)}
        settings = config(input={"format": "registry", **input_settings}, registry=login, fields=[field | ADDRESSES])
        return daemon(settings, env={"PASSWORD": "hunter2"})

    return start


def test_frames_keep_their_bytes_and_get_answers_in_headers(kafka, name, registry, read_frames):
    order = avro_order((7, "Mill Lane"), (9, "Oak Road"))
    good = [order, avro_order((7, "MILL LANE")), frame(2, b'{"stops": [{"street": "9 oak road"}]}'), avro_order(), None]
    bad = [
        (order[:-3], "invalid_avro"),
        (order + b"\0", "invalid_avro"),
        (order.replace(b"Oak", b"\xffak"), "invalid_utf8"),
        (frame(2, b"{"), "invalid_json"),
        (frame(3, b"\0\x08\x01"), "unsupported_framing"),
        (frame(4, b""), "unknown_schema"),
        (b'{"stops": []}', "unsupported_framing"),
        (frame(7, b"\2" * 200_000 + b"\0"), "too_deep"),
        (frame(8, b"\x80" * 8 + b"\1\0"), "too_large"),
    ]
    kafka.produce(f"{name}.in", [*(value for value, _ in bad), *good])
    instance = read_frames()
    output = kafka.read(f"{name}.out", len(good), alive=[instance])
    assert [record.value for record in output] == good
    canonical = [record.header("canond.stop.0.canonical") for record in output]
    assert canonical == ["7 Mill Lane", "7 Mill Lane", "9 Oak Road", None, None]
    assert output[0].header("canond.stop.1.cluster") == output[2].header("canond.stop.0.cluster")
    rejected = kafka.read(f"{name}.rejected", len(bad))
    assert [(record.value, record.header("canond.cause")) for record in rejected] == bad
    assert "PROTOBUF" in rejected[4].header("canond.error")
    assert registry.asked.count("/schemas/ids/1") == 1


def test_debezium_rows_in_avro_alone_or_in_a_union_of_events(kafka, name, read_frames):
    change = {"before": {"number": 1, "street": "Old Way"}, "after": {"number": 7, "street": "Mill Lane"}, "source": {}}
    values = [frame(5, encode(CHANGE, change)), frame(6, encode(["null", CHANGE], change))]
    kafka.produce(f"{name}.in", [*values, frame(5, encode(CHANGE, change | {"after": None}))])
    instance = read_frames({"path": "street"}, envelope="debezium")
    output = kafka.read(f"{name}.out", 3, alive=[instance], timeout=20)
    assert [record.header("canond.street.canonical") for record in output] == ["Mill Lane", "Mill Lane", None]


def test_a_registry_outage_pauses_the_stream_and_rejects_nothing(kafka, name, registry, read_frames):
    values = [None, avro_order((7, "Mill Lane")), None]
    kafka.produce(f"{name}.in", values)
    registry.outage = (503, "")
    instance = read_frames()
    instance.wait_log("HTTP 503")
    for outage in [(404, "<html>"), (200, "{}")]:
        registry.outage, registry.asked = outage, []
        instance.wait_until(lambda: len(registry.asked) >= 2)
    assert len(kafka.read(f"{name}.out", 1)) == 1
    registry.outage = None
    assert [record.value for record in kafka.read(f"{name}.out", 3, alive=[instance])] == values
    assert not kafka.read(f"{name}.rejected")
    assert "hunter2" not in instance.log


@pytest.mark.parametrize("registry", ["https"], indirect=True)
def test_a_registry_over_https_gets_the_password_only_once_it_is_trusted(kafka, name, registry, read_frames):
    kafka.produce(f"{name}.in", [avro_order((7, "Mill Lane"))])
    trusted = {"ca_file": str(registry.certificate)}
    misnamed = trusted | {"url": registry.url.replace("127.0.0.1", "localhost")}
    for reach, cause in [({}, "self-signed"), (misnamed, "host ?name")]:
        instance = read_frames(reach=reach)
        instance.wait_log(cause)
        instance.stop()
    assert not registry.asked
    [record] = kafka.read(f"{name}.out", 1, alive=[read_frames(reach=trusted)])
    assert record.header("canond.stop.0.canonical") == "7 Mill Lane"


def test_debezium_rows_are_cleaned_in_place_with_a_shared_dictionary(kafka, name, config, daemon):
    def change(after):
        return {"schema": {"type": "struct"}, "payload": {"before": {"ship": "1 Old Way"}, "after": after, "op": "u"}}

    fields = [{"path": "ship", **ADDRESSES}, {"path": "bill", "dictionary": "addresses", "replace": True}]
    kafka.produce(f"{name}.in", [change({"ship": "7 Mill Lane", "bill": "7 MILL LANE"}), change(None)])
    instance = daemon(config(input={"envelope": "debezium"}, fields=fields))
    update, delete = (record.json for record in kafka.read(f"{name}.out", 2, alive=[instance]))
    answers = update["payload"].pop("canond")
    assert update == change({"ship": "7 Mill Lane", "bill": "7 Mill Lane"})
    assert answers["bill"]["original"] == "7 MILL LANE"
    assert answers["bill"]["cluster"] == answers["ship"]["cluster"]
    assert delete == change(None)


@pytest.mark.parametrize(("path", "warns"), [("adress", True), ("address", False)])
def test_a_path_that_finds_nothing_is_pointed_out(kafka, name, config, daemon, path, warns):
    kafka.produce(f"{name}.in", [{"address": "7 Mill Lane"}, *['[{"address": "9 Oak Road"}]'] * 100])
    instance = daemon(config(fields=[{"path": path, **ADDRESSES}]))
    assert kafka.read(f"{name}.out", 101, alive=[instance])[-1].json == [{"address": "9 Oak Road"}]
    assert ("check each `path`" in instance.log) == warns
