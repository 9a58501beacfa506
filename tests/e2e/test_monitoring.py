"""Metrics, alert rules, the probes and `canond status`."""

import re
import shutil
import signal
import socket
import subprocess

import pytest
import yaml

from harness import ROOT, Kafka, free_port
from harness.api import Api
from harness.daemon import pipeline_config
from harness.program import CACHE
from harness.requirements import require

ALERTS = ROOT / "conf/alerts.yaml"


@pytest.fixture
def promtool():
    program = shutil.which("promtool") or shutil.which("promtool", path=CACHE)
    require(program, "no promtool: ./dev test takes it from Debian's prometheus package")

    def run(*arguments, input=None):
        done = subprocess.run([program, *arguments], input=input, capture_output=True, check=False)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()

    return run


def metrics(api):
    lines = api.send("GET", "/metrics").body.decode().splitlines()
    return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[0] != "#")}


def listening():
    return {"listen": f"127.0.0.1:{free_port()}"}


def test_metrics_and_status_count_the_stream(kafka, name, config, daemon, canond):
    addresses = ["14 Oak Ave", "14 Oak Ave", "14 OAK AVENUE", "9 Elm St", "n/a"]
    kafka.produce(f"{name}.in", [*({"address": address} for address in addresses), b"{broken"])
    api = Api(daemon(config(http=listening()))).wait_ready("writer")
    api.daemon.wait_until(
        lambda: metrics(api)["canond_rejected_records_total"] and not metrics(api)["canond_lag_records"]
    )
    found, shard = metrics(api), f'pipeline="{name}",dictionary="addresses",shard="0"'
    assert found["canond_records_total"] == 5
    kinds = {
        kind: found[f'canond_answers_total{{match="{kind}"}}'] for kind in ("new", "exact", "normalised", "unmatched")
    }
    assert kinds == {"new": 2, "exact": 1, "normalised": 1, "unmatched": 1}
    assert (found[f"canond_dictionary_strings{{{shard}}}"], found[f"canond_dictionary_clusters{{{shard}}}"]) == (3, 2)
    assert found[f'canond_shard_role{{pipeline="{name}",shard="0",role="writer"}}'] == found["canond_ready"] == 1
    assert found["canond_commit_seconds_count"] >= 1 and found["canond_resident_memory_bytes"] > 1e6

    shown = canond("status", "--server", api.url).stdout
    for part in (f"{name}: ready", "Shard 0: writer", "3 strings in 2 clusters", "5, and 1 rejected", "2 new"):
        assert part in shown


def test_promtool_accepts_the_metrics_and_alerts_name_only_those(serve, promtool):
    api = serve(["14 Oak Ave"])
    promtool("check", "metrics", input=api.send("GET", "/metrics").body)
    promtool("check", "rules", "--lint-fatal", ALERTS)
    served = {name.partition("{")[0] for name in metrics(api)}
    assert set(re.findall(r"canond_\w+", ALERTS.read_text())) <= served
    manual = (ROOT / "docs/monitoring.md").read_text()
    names = {re.sub("_(bucket|sum|count)$", "", name) for name in served}
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_alerts_fire_for_a_stall_and_a_lost_writer_but_not_for_an_idle_stream(promtool, tmp_path):
    def series(name, values):
        return {"series": name, "values": values}

    def expect(alert, *firing):
        samples = [{"labels": f'{{__name__="ALERTS",{labels}}}', "value": 1} for labels in firing]
        return {"expr": f'ALERTS{{alertname="{alert}"}}', "eval_time": "15m", "exp_samples": samples}

    role = 'canond_shard_role{{instance="{}",pipeline="p",shard="{}",role="writer"}}'.format
    firing = 'alertname="{}",alertstate="firing",severity="critical",{}'.format
    case = {
        "interval": "1m",
        "input_series": [
            *(series(f'canond_commit_seconds_count{{instance="{who}"}}', "7+0x20") for who in ("stuck", "idle")),
            series('canond_lag_records{instance="stuck"}', "5+0x20"),
            series('canond_lag_records{instance="idle"}', "0+0x20"),
            series(role("a", 0), "1+0x20"),
            *(series(role(*where), "0+0x20") for where in (("b", 0), ("a", 1), ("b", 1))),
        ],
        "promql_expr_test": [
            expect("CanondStalled", firing("CanondStalled", 'instance="stuck"')),
            expect("CanondNoWriter", firing("CanondNoWriter", 'pipeline="p",shard="1"')),
        ],
    }
    (tmp_path / "test.yaml").write_text(yaml.safe_dump({"rule_files": [str(ALERTS)], "tests": [case]}))
    promtool("test", "rules", tmp_path / "test.yaml")


def test_without_a_broker_it_is_alive_but_not_ready(daemon, canond):
    api = Api(daemon(pipeline_config("orphan", f"127.0.0.1:{free_port()}", http=listening())))
    api.daemon.wait_until(lambda: api.probe("/healthz") == 200)
    assert api.probe("/readyz") == 503
    assert api.send("GET", "lookup", q="14 Oak Ave").status == 503
    assert api.call("POST", "rules", {"kind": "pin", "a": "14 Oak Ave"}).status == 503
    shown = canond("status", "--state", api.daemon.state, check=False)
    assert shown.returncode == 1 and "NOT READY" in shown.stdout


def test_readiness_follows_the_broker(start_broker, daemon):
    broker = start_broker()
    Kafka(broker.address).create_topic("probe.in")
    api = Api(daemon(pipeline_config("probe", broker.address, http=listening())))
    api.wait_ready("writer")
    broker.signal(signal.SIGSTOP)
    api.daemon.wait_until(lambda: api.probe("/readyz") == 503)
    assert api.probe("/healthz") == 200
    broker.signal(signal.SIGCONT)
    api.wait_ready("writer")


def test_a_stream_that_hangs_fails_both_probes_until_it_moves_again(kafka, name, config, daemon):
    with socket.create_server(("127.0.0.1", free_port())) as mute_registry:
        registry = {"url": f"http://127.0.0.1:{mute_registry.getsockname()[1]}", "timeout": "1m"}
        settings = config(input={"format": "registry"}, registry=registry, http=listening())
        kafka.create_topic(f"{name}.in")
        api = Api(daemon(settings, env={"WATCHDOG_USEC": "1800000"})).wait_ready("writer")
        kafka.produce(f"{name}.in", [b"\0\0\0\0\1{}"])
        api.daemon.wait_until(lambda: b"stopped making progress" in api.send("GET", "/readyz").body)
        api.daemon.wait_until(lambda: api.probe("/healthz") == 503)
    api.daemon.wait_until(lambda: api.probe("/healthz") == 200)


def test_a_redis_outage_is_shown_and_leaves_it_ready(kafka, name, config, redis_server, daemon, canond):
    kafka.produce(f"{name}.in", [{"address": "14 Oak Ave"}])
    redis_server.stop()
    api = Api(daemon(config(http=listening(), redis={"url": redis_server.url}))).wait_ready("writer")
    api.daemon.wait_until(lambda: metrics(api)['canond_fault{part="redis"}'])
    assert "FAULT in redis" in canond("status", "--server", api.url).stdout
    redis_server.start()
    api.daemon.wait_until(lambda: not metrics(api)['canond_fault{part="redis"}'])
