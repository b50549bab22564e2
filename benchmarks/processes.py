"""What whole processes cost."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

HERE = Path(__file__).resolve().parent
Command = Sequence[str | Path]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class Installed:
    """The environment whose trea-edge is timed."""

    prefix: Path

    @property
    def python(self) -> Path:
        return self.prefix / "bin" / "python"

    def command(self, line: str) -> Command:
        return [self.prefix / "bin" / "trea-edge", *line.split()]


def run(folder: Path, *commands: Command) -> Cost:
    """The cost of the commands, one after another."""
    costs = []
    for command in commands:
        watched = [sys.executable, "-I", "-S", HERE / "stopwatch.py", *command]
        result = subprocess.run(watched, cwd=folder, capture_output=True, text=True)
        if result.returncode:
            raise click.ClickException(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
        costs.append([float(number) for number in result.stdout.split()])
    seconds, cpu_seconds, peaks = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(peaks) / 1e6)


def run_in_copy(folder: Path, *commands: Command) -> Cost:
    """So that no run finds its work done by an earlier one."""
    with tempfile.TemporaryDirectory() as temporary:
        copy = shutil.copytree(folder, Path(temporary, "copy"))
        # Or the command's own fsync would wait for the copy.
        os.sync()
        return run(copy, *commands)
