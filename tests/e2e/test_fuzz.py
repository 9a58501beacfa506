"""Replays each fuzz target's corpus: its seeds, and every input that once broke it."""

import subprocess

import pytest

from harness import BINARY, ROOT


@pytest.mark.parametrize("corpus", sorted((ROOT / "tests/fuzz/corpus").iterdir()), ids=lambda folder: folder.name)
def test_a_corpus_breaks_no_promise(corpus):
    inputs = sorted(corpus.iterdir())
    result = subprocess.run([BINARY.parent / "fuzz", f"--target={corpus.name}", *inputs], capture_output=True)
    report = result.stderr.decode(errors="replace")
    assert result.returncode == 0, report[-4000:]
    assert str(inputs[-1]) in report
