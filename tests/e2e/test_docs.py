"""Runs the manual's samples, page by page, with this test's own names, ports and folders in place of the usual ones.

A `sh` block must succeed, and a `console` block must print what it shows, where `...` stands for anything. A `yaml`
block that starts with a file's name is saved; any other is a part of a config.
"""

import contextlib
import os
import re
import shutil
import subprocess

import pytest
import yaml

from harness import BINARY, ROOT, free_port, wait_until
from harness.program import CANOND_ENV, Process, assert_no_sanitizer_report
from harness.requirements import require

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS_ROOT_OR_BUILDS = re.compile(r"\bsudo |\./dev ")
READY = r"ready|#token="


def blocks_of(text, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    return [(kind, body) for kind, body in found if kind in languages and not NEEDS_ROOT_OR_BUILDS.search(body)]


def pages_with(*languages):
    chosen = [page for page in PAGES if blocks_of(page.read_text(), *languages)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.stem)


def commands_of(kind, body):
    """Each with the pattern of its output."""
    body = body.replace("\\\n", "").replace("|\n ", "| ")
    if kind == "sh":
        return [(line, ".*") for line in body.splitlines()]
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE)
    return [(line, ".*".join(map(re.escape, re.split(r"(?<!\.)\.{3}(?!\.)", shown.strip())))) for line, shown in steps]


def file_name_of(body):
    found = re.match(r"# (\w+\.ya?ml)\n", body)
    return found and found[1]


def substitute(text, replacements):
    return re.sub("|".join(map(re.escape, replacements)), lambda found: str(replacements[found[0]]), text)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The working folder, with what the samples take for granted."""
    (tmp_path / "build").symlink_to(BINARY.parent)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    for name in ("addresses.txt", "history.txt", "names.txt"):
        shutil.copy(ROOT / "tests/demo/addresses.txt", tmp_path / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BINARY.parent}:{os.environ['PATH']}")
    return tmp_path


def output_of(command):
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command], input="", capture_output=True, text=True, check=False
    )
    assert_no_sanitizer_report(done.stderr)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout.strip()


@contextlib.contextmanager
def serving(command, log):
    server = Process(log)
    server.spawn(["bash", "-c", f"exec {command.removesuffix('&')}"], CANOND_ENV)
    try:
        server.wait_log(READY)
        yield
        assert server.terminate() == 0, server.log
    finally:
        server.kill()


@pages_with("sh", "console")
def test_commands_do_what_the_page_shows(page, checkout, kafka, name, redis_server):
    require(shutil.which("kcat") and shutil.which("curl"), "no kcat or no curl")
    own = {
        "localhost:9092": kafka.address,
        "localhost:6379": f"localhost:{redis_server.port}",
        "redis-cli": f"redis-cli -p {redis_server.port}",
        ":8470": f":{free_port()}",
        "orders.yaml": "orders.yaml",
        "orders": name,
    }
    kafka.create_topic(name)  # ./dev broker would do so on first use
    with contextlib.ExitStack() as servers:
        for kind, body in blocks_of(substitute(page.read_text(), own), "sh", "console", "yaml"):
            if kind == "yaml":
                (checkout / (file_name_of(body) or "unnamed.yaml")).write_text(body)
                continue
            for command, pattern in commands_of(kind, body):
                if "canond review" in command:
                    with serving(command, checkout / "review.log"):
                        continue
                if command.endswith("&"):
                    servers.enter_context(serving(command, checkout / "daemon.log"))
                    continue
                if command.startswith("redis-cli"):
                    wait_until(lambda command=command: output_of(command), "the mirror")
                printed = output_of(command)
                assert re.fullmatch(pattern, printed, re.DOTALL), f"{command}\n{printed}"


@pages_with("yaml")
def test_configs_and_profiles_are_accepted(page, checkout, canond):
    for name in ("token", "kafka", "ca.pem"):
        (checkout / name).write_text("a secret of the test's own")
    environment = {"CREDENTIALS_DIRECTORY": str(checkout), "REDIS_PASSWORD": "x", "REGISTRY_PASSWORD": "x"}
    (_, least), *_ = blocks_of((ROOT / "docs/configuration.md").read_text(), "yaml")
    for _, body in blocks_of(page.read_text().replace("/etc/canond", str(checkout)), "yaml"):
        sample = yaml.load(body, yaml.BaseLoader)
        if "extends" in sample:
            (checkout / "profile.yaml").write_text(body)
            canond("clean", "--profile", "profile.yaml", "addresses.txt")
        elif "scrape_configs" not in sample:
            config = {} if file_name_of(body) else yaml.load(least, yaml.BaseLoader)
            for key, value in sample.items():
                config[key] = {**config.get(key, {}), **value} if isinstance(value, dict) else value
            (checkout / "canond.yaml").write_text(yaml.safe_dump(config))
            # It reads the config, and refuses the number before it connects to anything.
            done = canond("reshard", "-c", "canond.yaml", "--from", "1024", env=environment, check=False)
            assert "more shards than" in done.stderr, body + done.stderr


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}, page.name
