"""Requests generated from the OpenAPI document cause no server error."""

import os
import subprocess
import sys

import pytest

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"


def test_generated_requests_get_documented_answers(start, tmp_path):
    pytest.importorskip("schemathesis")
    site = start(admin_key="cannot-be-revoked")
    arguments = f"--checks {CHECKS} --phases fuzzing --max-examples 5 --seed 1 --no-color"
    run = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/openapi.json"),
            *("--header", "Authorization: Bearer cannot-be-revoked", *arguments.split()),
        ],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    counts = site.client("cannot-be-revoked").get("/metrics").text
    assert 'paraph_requests_total{route="verify",' in counts
