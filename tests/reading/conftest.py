import pytest

from tests.reading.made_up import save


@pytest.fixture
def file(tmp_path):
    """Saves content under a name in the test's folder."""
    return lambda content, name="cases.csv", encoding="utf-8": save(tmp_path / name, content, encoding)
