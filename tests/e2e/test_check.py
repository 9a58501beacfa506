"""`canond check`, and brokers that want TLS or a login."""

import subprocess

import pytest

from harness import Kafka, free_port, unique_name
from harness.daemon import pipeline_config
from harness.requirements import require_current_librdkafka
from harness.streams import as_orders


@pytest.fixture
def check(canond, daemon):
    def run(config, **options):
        done = canond("check", "-c", daemon(config, start=False).config_path, check=False, **options)
        assert (done.returncode != 0) == ("FAILED" in done.stdout)
        return done

    return run


def failures(done):
    return [line for line in done.stdout.splitlines() if line.startswith("FAILED")]


def test_a_sound_config_passes_and_nothing_is_created(kafka, name, config, check, redis_server):
    kafka.create_topic(f"{name}.in")
    done = check(config(redis={"url": redis_server.url}))
    assert not failures(done) and f"{name}.changelog will be created" in done.stdout
    assert "Kafka transactions" in done.stdout
    assert not kafka.partitions(f"{name}.changelog")


def test_every_fault_is_named_at_once(kafka, name, config, check):
    kafka.create_topic(f"{name}.changelog", 2, {"cleanup.policy": "compact"})
    kafka.create_topic(f"{name}.clusters")
    kafka.create_topic(f"{name}.events", 1, {"retention.ms": -1})
    kafka.create_topic(f"{name}.out")
    done = check(config(kafka={"manage_topics": False}, redis={"url": f"redis://127.0.0.1:{free_port()}"}))
    expected = [".in does not exist", ".rejected does not exist", "has 2 partitions", "cleanup.policy=compact", "Redis"]
    assert all(text in line for text, line in zip(expected, failures(done), strict=True))
    assert "forgotten text stays" in done.stdout


@pytest.mark.parametrize(("key", "cause"), [("isolation.level", "canond sets this itself"), ("lingre.ms", "No such")])
def test_a_property_that_cannot_work_is_named_with_its_line(config, check, key, cause):
    (line,) = failures(check(config(kafka={"properties": {key: "read_uncommitted"}})))
    assert f"canond.yaml:6: kafka.properties.{key}: {cause}" in line


def test_a_daemon_waits_for_an_absent_broker_and_still_stops(check, daemon):
    config = pipeline_config("orders", f"127.0.0.1:{free_port()}")
    running = daemon(config)
    assert "no answer from Kafka" in failures(check(config))[0]
    running.wait_log("no answer from Kafka")
    assert "ready" not in running.log


def test_tls_with_plain_and_scram(start_broker, daemon, check, tmp_path):
    key, certificate, store = tmp_path / "key.pem", tmp_path / "certificate.pem", tmp_path / "store.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
    names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
    subprocess.run(["openssl", *request.split(), *names, "-keyout", key, "-out", certificate], check=True)
    store.write_text(key.read_text() + certificate.read_text())
    port, listener, modules = free_port(), "listener.name.sasl_ssl", "org.apache.kafka.common.security"
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": store,
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256",
        f"{listener}.plain.sasl.jaas.config": f'{modules}.plain.PlainLoginModule required user_app="open-sesame";',
        f"{listener}.scram-sha-256.sasl.jaas.config": f"{modules}.scram.ScramLoginModule required;",
    }
    scram_user = ["--add-scram", "SCRAM-SHA-256=[name=app,password=open-sesame]"]
    settings["transaction.max.timeout.ms"] = 40_000
    kafka = Kafka(start_broker(settings, listeners={"SASL_SSL": port}, format_options=scram_user).address)

    def config(mechanism):
        properties = {
            "security.protocol": "SASL_SSL",
            "ssl.ca.location": str(certificate),
            "sasl.mechanism": mechanism,
            "sasl.username": "app",
            "sasl.password": {"env": "PASSWORD"},
        }
        made = pipeline_config(unique_name(), f"127.0.0.1:{port}", kafka={"properties": properties})
        kafka.produce(made["input"]["topics"][0], as_orders(["1 Secure Road"]))
        return made

    right = {"PASSWORD": "open-sesame"}
    for mechanism, env in (("PLAIN", right), ("SCRAM-SHA-256", right | require_current_librdkafka())):
        running = daemon(config(mechanism), env=env)
        kafka.read(running.config["output"]["topic"], 1, alive=[running])
        running.stop()
        assert "open-sesame" not in running.log

    assert "Authentication failed" in failures(check(config("PLAIN"), env={"PASSWORD": "guess-again"}))[0]
    patient = config("PLAIN")
    patient["kafka"]["transaction_timeout"] = "50s"
    assert "timeout is larger than the maximum" in failures(check(patient, env=right))[0]
    system = check(config("SCRAM-SHA-256"), env=right)
    assert not failures(system) or "too old for SCRAM" in failures(system)[0]
