"""The examples in doc/python.md."""

import subprocess
import sys

from support import ROOT


def run_example(tag, path, *command):
    extract = ["awk", "-v", f"tag=python {tag}", "-f", ROOT / "tests/docs/extract.awk", ROOT / "doc/python.md"]
    path.write_bytes(subprocess.run(extract, capture_output=True, check=True).stdout)
    result = subprocess.run([sys.executable, *command, path], cwd=path.parent, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_game(tmp_path):
    output = run_example("play", tmp_path / "play.py")
    assert output.startswith("My hand: ['")
    assert "Winners: [" in output


def test_the_tests(tmp_path):
    assert " passed" in run_example("test", tmp_path / "test_game.py", "-m", "pytest")
