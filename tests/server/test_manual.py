"""The manual's examples run as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs/server.md").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_curl_examples(site, tmp_path):
    site.registry.erase("alice")
    script = re.search(r"```sh\n(.*?)```", MANUAL, re.DOTALL)[1]
    environment = {
        "API": f"{site.url}/v1",
        "KEY": site.keys["root"],
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    run = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert '"note":"Not her hand."' in run.stdout
    assert site.registry.people() == ["bob"]
