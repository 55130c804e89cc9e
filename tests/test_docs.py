import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("page", "expected"),
    [("README.md", "beekeeping"), ("docs/writing.md", "beekeeping"), ("docs/evaluation.md", "lead")],
)
def test_the_python_examples_run(page, expected, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    exec(code, {})
    assert expected in capsys.readouterr().out
