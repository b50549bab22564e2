import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def fresh_python(tmp_path):
    """Runs code in a new interpreter, in an empty folder, and gives the last line that it prints."""

    def last_line(code, *words, **options):
        result = subprocess.run(
            [sys.executable, "-c", code, *words], cwd=tmp_path, capture_output=True, text=True, **options
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()[-1]

    return last_line
