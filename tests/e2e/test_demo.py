"""What ./dev demo shows a newcomer."""

import os
import re
import subprocess
import sys

from harness import ROOT


def test_the_demo_needs_no_java_and_shows_input_beside_canonical_form():
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests"), "PATH": ""}
    done = subprocess.run([sys.executable, "-m", "demo"], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    canonical = dict(re.split(r"  +", line)[:2] for line in done.stdout.splitlines() if "  " in line)
    assert canonical["742 Lindne Ave., Dayton, Ohio 45403"] == "742 Linden Avenue, Dayton, OH 45403"
    assert canonical["744 Linden Avenue, Dayton, OH 45403"] == "744 Linden Avenue, Dayton, OH 45403"
