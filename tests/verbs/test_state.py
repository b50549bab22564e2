import json
import shutil
import zipfile

import pandas as pd
import pytest

import trea_edge
from tests.synthetic import country, first_weeks

TABLE = country(weeks=100, climate=False)


def export(name, weeks, table=TABLE):
    first_weeks(table, weeks).to_csv(name, index=False)
    return name


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_weekly_runs_on_newly_named_exports_are_never_stale(run, folder):
    adapted = []
    for weeks in range(70, 100, 2):
        result = run("forecast", export(f"export {weeks}.csv", weeks), "--out", "out.csv")
        assert pd.read_csv("out.csv", parse_dates=["origin"])["origin"].max() == first_weeks(TABLE, weeks)["date"].max()
        adapted += [weeks] * ("Adapted on" in result.stderr)
    assert adapted == [70, 84, 98]
    assert len(list(folder.glob("trea-edge-archive/*/*.zip"))) == 15


def test_running_again_changes_nothing(run, folder):
    run("forecast", export("a.csv", 70), "--out", "out.csv")
    before = snapshot(folder)
    run("forecast", "--out", "out.csv")
    assert snapshot(folder) == before


def test_the_archive_holds_the_counts_and_the_forecast(folder):
    issued = trea_edge.forecast(export("a.csv", 70)).table("quantiles")
    with zipfile.ZipFile(next(folder.glob("trea-edge-archive/*/*.zip"))) as entry:
        counts = pd.read_csv(entry.open("counts.csv"), index_col="region")
        assert pd.read_csv(entry.open("forecast.csv"))["q0.5"].tolist() == issued["q0.5"].tolist()
    assert counts.to_numpy().sum() == first_weeks(TABLE, 70)["cases"].sum()


def test_a_fit_on_k_weeks_is_kept(run):
    run("adapt", export("a.csv", 70), "--K", 60)
    assert "Adapt" not in run("forecast", export("b.csv", 100), "--out", "out.csv").stderr


def test_a_large_revision_brings_a_new_fit(run):
    run("adapt", export("a.csv", 70))
    revised = TABLE.assign(cases=TABLE["cases"] * 13 // 10)
    assert "much revised" in run("forecast", export("a.csv", 71, revised), "--out", "out.csv").stderr


def test_new_models_bring_a_new_fit(run, monkeypatch):
    from dataclasses import replace

    from trea_edge.verbs import job

    run("adapt", export("a.csv", 70), "--K", 60)
    upgraded = replace(job.load_models(), version="newer")
    monkeypatch.setattr(job, "load_models", lambda: upgraded)
    assert "new models" in run("forecast", "--out", "out.csv").stderr


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (TABLE.assign(cases=TABLE["cases"] // 5), "counts differ"),
        (TABLE.assign(region="Other " + TABLE["region"]), "its regions are"),
        (first_weeks(TABLE, 60), "it ends on"),
        (TABLE[TABLE["date"] > "2022-10-01"], "weeks, and had 80"),
    ],
)
def test_another_series_or_less_history_stops_the_run(run, folder, other, cause):
    run("forecast", export("a.csv", 80), "--out", "out.csv")
    other.to_csv("b.csv", index=False)
    before = snapshot(folder)
    result = run("forecast", "b.csv", "--out", "out.csv")
    assert result.exit_code == 1 and cause in result.stderr and "trea-edge adapt" in result.stderr
    assert snapshot(folder) == before


def test_adapting_to_another_series_gives_it_its_own_archive(run, folder):
    run("forecast", export("a.csv", 80), "--out", "out.csv")
    assert "another series" in run("adapt", export("b.csv", 80, TABLE.assign(cases=TABLE["cases"] // 5))).stderr
    run("forecast", "--out", "out.csv")
    assert len(list((folder / "trea-edge-archive").iterdir())) == 2


def test_a_moved_folder_still_works(run, folder):
    (folder / "año 1").mkdir()
    run("forecast", export("año 1/a.csv", 70), "--state", "año 1/s.json", "--out", "first.csv")
    shutil.move(folder / "año 1", folder / "elsewhere")
    assert run("forecast", "--state", "elsewhere/s.json", "--out", "second.csv").exit_code == 0
    assert (folder / "first.csv").read_bytes() == (folder / "second.csv").read_bytes()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"gamma": ', '"gamma": 1'), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 99}), "newer release"),
    ],
)
def test_a_bad_state_is_never_used(run, folder, damage, cause):
    run("adapt", export("a.csv", 30))
    state = folder / "trea-edge.json"
    state.write_text(damage(state.read_text()))
    result = run("forecast", "--out", "out.csv")
    assert result.exit_code == 1 and cause in result.stderr
    assert not (folder / "out.csv").exists()
