import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "registry.md"


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)), {})
    assert "Contents(people=2, references=10," in capsys.readouterr().out
