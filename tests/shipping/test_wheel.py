import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement

SOURCES = {"trea_edge": "trea_edge", "cli": "trea_edge/cli", "artifacts": "trea_edge/artifacts"}


@pytest.fixture(scope="module")
def names(checkout, tmp_path_factory):
    """What is in a wheel built from a copy, where no earlier build can lend it files."""
    copy = tmp_path_factory.mktemp("source")
    for folder in (*SOURCES, "export", "licenses"):
        shutil.copytree(checkout / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(checkout / file, copy)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=copy, check=True)
    with zipfile.ZipFile(next(copy.glob("dist/*.whl"))) as wheel:
        return set(wheel.namelist())


def test_the_wheel_holds_every_module_and_data_file_and_nothing_else(checkout, names):
    expected = {
        f"{package}/{path.relative_to(checkout / folder).as_posix()}"
        for folder, package in SOURCES.items()
        for path in (checkout / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert {name for name in names if ".dist-info/" not in name} == expected


def test_the_wheel_holds_the_licences(names):
    held = {name.rpartition("/")[2] for name in names if ".dist-info/licenses/" in name}
    assert {"LICENSE", "NOTICE", "NXAI-Community-License.txt"} <= held


def test_the_bundles_lock_meets_the_requirements(checkout):
    lines = (checkout / "bundle/locks/wheels.txt").read_text().splitlines()
    locked = dict(line.split()[0].split("==") for line in lines if "==" in line)
    needs = map(Requirement, tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["dependencies"])
    assert [str(need) for need in needs if locked.get(need.name, "0") not in need.specifier] == [], "run `make lock`"


def test_the_locks_name_no_host(checkout):
    assert {"://" in lock.read_text() for lock in (checkout / "bundle/locks").iterdir()} == {False}
