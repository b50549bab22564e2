import pytest
from click.testing import CliRunner
from trea_edge.cli.main import trea_edge


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run():
    return lambda *words: CliRunner().invoke(trea_edge, [str(word) for word in words], catch_exceptions=False)
