"""The manual's examples run, and the type stubs accept them."""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs/python.md").read_text()
EXAMPLES = "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", MANUAL))


def test_the_examples_run(tmp_path):
    assert "assert" in EXAMPLES
    (tmp_path / "examples.py").write_text(EXAMPLES)
    subprocess.run([sys.executable, "-W", "error", "examples.py"], cwd=tmp_path, check=True)


def test_mypy_accepts_the_examples_and_finds_mistakes(tmp_path):
    (tmp_path / "examples.py").write_text(EXAMPLES)
    (tmp_path / "wrong.py").write_text(
        "import sylvite as hl\n"
        "hl.Func().vectorize('x', 8)\n"
        "hl.Func().compute_root().paralel(hl.Var())\n"
        "count: int = hl.Var() + 1\n"
    )
    files = ["examples.py", "wrong.py", HERE / "sample_generators.py"]
    command = [sys.executable, "-m", "mypy", "--strict", *files]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    errors = re.findall(r"(?m)^(\S+): error:", report.stdout)
    assert errors == ["wrong.py:2", "wrong.py:3", "wrong.py:4"], report.stdout
