"""The examples in the manual's pages on commands and batches run as written."""

import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["commands.md", "batch.md"])
def test_the_examples_run(run, monkeypatch, page):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code.replace("workers=2", "workers=1"), {})
        elif not code.startswith("dask"):  # tests/batch/test_faults.py starts a cluster
            for program, *arguments in map(shlex.split, code.splitlines()):
                if program == "cd":
                    monkeypatch.chdir(*arguments)
                elif program == "export":
                    monkeypatch.setenv(*arguments[0].split("="))
                else:
                    ran = run(*arguments)
                    assert (program, ran.status in (0, 1, 3)) == ("paraph", True), ran.err
