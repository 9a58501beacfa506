"""What `cmake --install` and the Debian package deliver, used from outside the checkout."""

import os
import re
import subprocess

import pytest

from harness import BINARY, ROOT

BUILD = BINARY.parent
UNITS = ["canond.service", "canond@.service"]


def output(*command, **more):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture(scope="module")
def options_of(canond):
    commands = re.findall(r"^  ([a-z]+) ", canond("--help").stdout, re.MULTILINE)
    assert {"run", "clean", "explain"} <= set(commands)
    pattern = re.compile(r"^  (?:-\w, | {4})(--[a-z-]+)", re.MULTILINE)
    return {command: set(pattern.findall(canond(command, "--help").stdout)) for command in commands}


def does_the_main_job(program, folder):
    strings = "14 N Main St\n14 N Main St\n14 north main street\n16 N Main St\n"
    rows = output(program, "clean", "--profile", "address", input=strings, cwd=folder).splitlines()
    return [row.split("\t")[1] for row in rows] == ["14 N Main St"] * 3 + ["16 N Main St"]


def test_the_installed_program_cleans_addresses(prefix, tmp_path):
    assert does_the_main_job(prefix / "bin/canond", tmp_path)


def test_the_example_builds_against_the_installed_library(prefix, tmp_path):
    libraries = next(prefix.rglob("libcanond.so")).parent
    environment = {**os.environ, "PKG_CONFIG_PATH": f"{libraries}/pkgconfig", "LD_LIBRARY_PATH": str(libraries)}
    flags = output("pkg-config", "--cflags", "--libs", "canond", env=environment).split()
    if "CANOND_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text():
        flags.append("-fsanitize=address,undefined")
    every_header = [f"-include{header}" for header in prefix.glob("include/*.h")]
    example = prefix / "share/doc/canond/example.c"
    output("cc", "-std=c17", "-Wall", "-Werror", *every_header, example, *flags, "-o", "example", cwd=tmp_path)
    assert output(tmp_path / "example", env=environment) == "14 N Main St, Springfield\n"
    assert output(tmp_path / "example", "18 N Main St, Springfield", env=environment) == "no match\n"


def test_the_library_exports_exactly_what_its_headers_declare(prefix):
    exported = output("nm", "--dynamic", "--defined-only", "--just-symbols", next(prefix.rglob("libcanond.so")))
    headers = "".join(header.read_text() for header in prefix.glob("include/*.h"))
    assert set(exported.split()) == set(re.findall(r"^\w.*\b(canond_\w+)\(", headers, re.MULTILINE))


@pytest.mark.parametrize("unit", UNITS)
def test_units_score_2_or_less(unit):
    output("systemd-analyze", "security", "--offline=true", "--threshold=20", ROOT / "systemd" / unit)


def test_the_template_differs_only_in_names():
    plain, template = ((ROOT / "systemd" / unit).read_text().splitlines() for unit in UNITS)
    differing = [line.split("=")[0] for line, other in zip(plain, template[1:], strict=True) if line != other]
    assert differing == ["Description", "ExecStart", "StateDirectory", "SyslogIdentifier"]


def test_the_man_page_has_every_command_and_option(prefix, options_of):
    page = prefix / "share/man/man1/canond.1"
    assert output("mandoc", "-T", "lint", "-W", "error", page) == ""
    text = re.sub(".\b", "", output("mandoc", "-T", "ascii", page))
    sections = dict(re.findall(r"^   canond (\w+) .*\n((?:(?: {7}.*)?\n)*)", text, re.MULTILINE))
    assert sections.keys() == options_of.keys()
    for command, options in options_of.items():
        assert options - {"--help"} <= set(re.findall(r"^ {7}(?:-\w, )?(--[a-z-]+)", sections[command], re.MULTILINE))


def test_completion_offers_every_command_and_option(prefix, options_of):
    def offers(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _canond; echo "${COMPREPLY[@]}"'
        completion = prefix / "share/bash-completion/completions/canond"
        return set(output("bash", "-c", script, completion, prefix / "bin/canond", *words).split())

    assert offers("") == {*options_of, "--help", "--version"}
    for command, options in options_of.items():
        assert offers(command, "--") == options
    assert offers("clean", "--method", "") == offers("clean", "--method", "=") == {"auto", "gpc", "closs"}
    assert offers("clean", "--profile", "a") == {"address"}
    assert offers("run", "-c", "") == offers("clean", "") == set(), "the shell then offers files"


def test_the_debian_package_holds_a_working_program(tmp_path):
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (package,) = tmp_path.glob("*.deb")
    assert "librdkafka1" in output("dpkg-deb", "--field", package, "Depends")
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert does_the_main_job(usr / "bin/canond", tmp_path)
    for unit in UNITS:
        assert (usr / "lib/systemd/system" / unit).read_text() == (ROOT / "systemd" / unit).read_text()
    for path in ["lib/sysusers.d/canond.conf", "share/canond/canond.yaml", "share/doc/canond/operations.md"]:
        assert (usr / path).is_file()
