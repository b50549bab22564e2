"""What Forecast.cmd runs: the bulletin and the workbook of whatever was dropped on it."""

import ctypes
import itertools
import locale
import os
import shlex
import sys
import tomllib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click
from trea_edge.cli.main import trea_edge

HERE = Path(__file__).resolve().parent
MESSAGES = tomllib.loads((HERE / "messages.toml").read_text(encoding="utf-8"))
BULLETIN, WORKBOOK = "bulletin.html", "forecast.xlsx"
FIXED_OPTIONS = ("--state", "--out", "--format")


def launch(dropped: list[str], home: Path, language: str) -> list[Path]:
    """The files written: none after a refusal. `home` keeps the state, the archive and the results."""
    says, state = MESSAGES[language], home / "trea-edge.json"
    if not dropped and not state.exists():
        click.echo(says["drop"])
        return []
    # Once there is a state, it knows the language.
    first_options = [] if state.exists() else ["--lang", language]
    typed = [] if dropped else _ask("again", says)
    try:
        folder = _new_folder(home / "results")
    except OSError:
        click.echo(says["unwritable"].format(folder=home))
        return []
    common = [*dropped, "--state", str(state)]
    try:
        while not _succeeds("bulletin", *common, "--out", str(folder / BULLETIN), *first_options, *typed):
            typed = _ask("answer", says)
            if not typed:
                return []
        # The bulletin has saved the options, so the workbook is of the same forecast.
        if not _succeeds("forecast", *common, "--out", str(folder / WORKBOOK)):
            return []
    finally:
        with suppress(OSError):
            folder.rmdir()
    click.echo(says["done"].format(folder=folder))
    return [folder / WORKBOOK, folder / BULLETIN]


def _new_folder(results: Path) -> Path:
    """A folder for each run, so that no input, and no workbook that is open in Excel, is ever in the way."""
    results.mkdir(exist_ok=True)
    now = f"{datetime.now():%Y-%m-%d %H.%M}"
    folder, numbers = results / now, itertools.count(2)
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        folder = results / f"{now} ({next(numbers)})"


def _succeeds(*words: str) -> bool:
    try:
        # Given the words, click does not take a name such as "casos [1].csv" for a pattern.
        trea_edge.main(words, prog_name="trea-edge", standalone_mode=False)
    except click.ClickException as error:
        click.echo(f"\n{error.format_message()}\n", err=True)
        return False
    return "--help" not in words


def _ask(question: str, says: dict[str, str]) -> list[str]:
    while True:
        click.echo(says[question])
        words = shlex.shlex(sys.stdin.readline(), posix=True)
        # Backslashes are in paths, and apostrophes in names.
        words.whitespace_split, words.escape, words.quotes, words.commenters = True, "", '"', ""
        try:
            typed = list(words)
        except ValueError:
            click.echo(says["quotes"])
            continue
        if not any(word.partition("=")[0] in FIXED_OPTIONS for word in typed):
            return typed
        click.echo(says["fixed"])


def main() -> None:
    if sys.platform == "win32":
        sys.stdout.reconfigure(errors="replace")
        language = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "en")[:2]
        written = launch(sys.argv[1:], HERE.parent, language if language in MESSAGES else "en")
        unopened = list(written)
        for path in written:
            with suppress(OSError):
                os.startfile(path)
                unopened.remove(path)
        # Any other status than 0 keeps the window open, with the refusal or the folder's name in it.
        sys.exit(1 if unopened or not written else 0)


if __name__ == "__main__":
    main()
