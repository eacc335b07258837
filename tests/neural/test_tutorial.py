"""The tutorial's code runs, prints what its comments say, and makes the pictures it shows."""

import re
from pathlib import Path

import matplotlib

DOCS = Path(__file__).parents[2] / "docs"


def run(page, capsys):
    text = (DOCS / page).read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    exec(compile(code, page, "exec"), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*\)  # (.*)", code, re.M)
    return text


def test_the_tutorial(tmp_path, monkeypatch, capsys):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    shown = re.findall(r"\]\(pictures/(.*?)\)", run("tutorial.md", capsys))
    assert {path.name for path in tmp_path.glob("*.png")} == {n for n in shown if "tutorial" in n}
    assert all((DOCS / "pictures" / name).is_file() for name in shown)


def test_the_reference(capsys):
    assert "print(" in run("neural.md", capsys)
