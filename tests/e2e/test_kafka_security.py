"""TLS and SASL against a real broker, with Debian's librdkafka and with a current one."""

import ctypes
from types import SimpleNamespace

import pytest

from harness import Broker, Kafka, free_port, unique_name
from harness.certificates import make_certificate
from harness.daemon import pipeline_config
from harness.requirements import require_current_librdkafka, require_kafka

pytestmark = pytest.mark.xdist_group("security")

USER, PASSWORD = "cleaner", "tr0ub4dor-horse"
SCRAM = ["SCRAM-SHA-256", "SCRAM-SHA-512"]
SECURITY = "org.apache.kafka.common.security"


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    """One listener wants a client certificate, and one wants SASL over TLS. The tests themselves use a plain one."""
    require_kafka()
    folder = tmp_path_factory.mktemp("secure")
    authority_key, authority = make_certificate(folder, "authority")
    signed = ["-CA", authority, "-CAkey", authority_key, "-addext", "basicConstraints=CA:FALSE"]
    server = make_certificate(folder, "broker", *signed, "-addext", "subjectAltName=IP:127.0.0.1,DNS:127.0.0.1")
    client_key, client = make_certificate(folder, "client", *signed)
    (folder / "keystore.pem").write_text("".join(path.read_text() for path in server))
    ports = {"SSL": free_port(), "SASL_SSL": free_port()}
    jaas = {
        "plain": f'{SECURITY}.plain.PlainLoginModule required user_{USER}="{PASSWORD}";',
        **{mechanism.lower(): f"{SECURITY}.scram.ScramLoginModule required;" for mechanism in SCRAM},
    }
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "keystore.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": authority,
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": ",".join(["PLAIN", *SCRAM]),
        **{f"listener.name.sasl_ssl.{mechanism}.sasl.jaas.config": entry for mechanism, entry in jaas.items()},
    }
    users = [f"--add-scram={mechanism}=[name={USER},password={PASSWORD}]" for mechanism in SCRAM]
    broker = Broker(folder / "broker", settings, listeners=ports, format_options=users).start()

    def config(protocol, properties):
        properties = {"security.protocol": protocol, "ssl.ca.location": str(authority), **properties}
        return pipeline_config(unique_name(), f"127.0.0.1:{ports[protocol]}", kafka={"properties": properties})

    identity = {"ssl.certificate.location": str(client), "ssl.key.location": str(client_key)}
    stranger = str(make_certificate(folder, "stranger")[1])
    yield SimpleNamespace(kafka=Kafka(broker.address), config=config, identity=identity, stranger=stranger)
    broker.kill()


@pytest.fixture(params=["system", "current"])
def library(request):
    """The environment that selects it."""
    return require_current_librdkafka() if request.param == "current" else {"LD_LIBRARY_PATH": ""}


def login(mechanism, password=PASSWORD):
    return {"sasl.mechanism": mechanism, "sasl.username": USER, "sasl.password": password}


def assert_cleans(secure, daemon, config, env):
    secure.kafka.produce(config["input"]["topics"][0], [{"address": "7 Mill Lane"}, {"address": "7 MILL LANE"}])
    instance = daemon(config, env=env)
    first, second = (
        r.json["canond"]["address"] for r in secure.kafka.read(config["output"]["topic"], 2, alive=[instance])
    )
    assert first["cluster"] == second["cluster"]
    instance.stop()
    assert PASSWORD not in instance.log


def complaint(canond, daemon, config, env=None):
    done = canond("check", "-c", daemon(config, start=False).config_path, env=env, check=False)
    assert done.returncode != 0
    return done.stdout + done.stderr


def test_tls_with_a_client_certificate(secure, daemon, library):
    assert_cleans(secure, daemon, secure.config("SSL", secure.identity), library)


def test_sasl_plain_over_tls(secure, daemon, library):
    assert_cleans(secure, daemon, secure.config("SASL_SSL", login("PLAIN")), library)


@pytest.mark.parametrize("mechanism", SCRAM)
def test_scram_with_a_current_library(secure, daemon, mechanism):
    assert_cleans(secure, daemon, secure.config("SASL_SSL", login(mechanism)), require_current_librdkafka())


@pytest.mark.skipif(ctypes.CDLL("librdkafka.so.1").rd_kafka_version() >= 0x02060100, reason="librdkafka is new enough")
def test_scram_with_an_old_library_says_that_the_library_is_too_old(secure, daemon, canond):
    config, env = secure.config("SASL_SSL", login(SCRAM[0])), {"LD_LIBRARY_PATH": ""}
    daemon(config, env=env).wait_log("too old for SCRAM")
    assert "too old for SCRAM" in complaint(canond, daemon, config, env)


def test_a_wrong_password_is_named_but_not_shown(secure, daemon, canond):
    text = complaint(canond, daemon, secure.config("SASL_SSL", login("PLAIN", "not-the-password")))
    assert "authentication" in text.lower()
    assert "not-the-password" not in text


def test_a_broker_signed_by_another_authority_is_refused(secure, daemon, canond):
    config = secure.config("SSL", {**secure.identity, "ssl.ca.location": secure.stranger})
    assert "certificate" in complaint(canond, daemon, config)
