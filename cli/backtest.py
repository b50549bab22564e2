from typing import Any

import click

import trea_edge

from .alert_options import alert_options
from .model_options import model_options
from .output_options import FORMATS, output_options

MEASURES = {
    "mae": ("Mean absolute error (MAE), in cases", "{:.1f}"),
    "wis": ("Weighted interval score (WIS), in cases", "{:.1f}"),
    "cover50": ("Coverage of the 50% interval, for forecasts made from 5 cases or more", "{:.0%}"),
    "cover90": ("Coverage of the 90% interval, likewise", "{:.0%}"),
}
ALERT_TABLES = {
    "by_question": "Alerts on the next 4 weeks: Brier scores of the forecast, of observed counts, and of the base rate",
    "by_level": "Alerts that came true",
    "by_signal": "Outbreaks, by what raises the alert on high",
}


@click.command()
@click.argument("data", nargs=-1, required=True)
@output_options(FORMATS)
@alert_options
@model_options
def backtest(data: tuple[str, ...], **options: Any) -> None:
    """Replay past weeks, and show how good the forecasts would have been.

    Adapts on the first 78 weeks, or half of them if that is less, unless --K says otherwise. Saves no state.
    """
    result = trea_edge.backtest(data, **options)
    skill, alerts = result.skill, result.alert_scores
    for measure, (title, pattern) in MEASURES.items() if skill.origins else ():
        table = skill.by_horizon[measure].unstack(sort=False).rename_axis(index=None, columns="weeks ahead")
        click.echo(f"{title}\n{table.to_string(float_format=pattern.format, na_rep='-')}\n")
    for name, title in ALERT_TABLES.items() if alerts and alerts.by_question["scored"].any() else ():
        table = getattr(alerts, name).rename(columns=lambda column: column.replace("_", " "))
        click.echo(f"{title}\n{table.to_string(float_format='{:.3f}'.format, na_rep='-', index_names=False)}\n")
    click.echo(skill.verdict())
    if alerts and skill.origins:
        click.echo(alerts.verdict())
