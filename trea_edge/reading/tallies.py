"""Turns one table into a block: finds its layout, then applies it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from trea_edge.arrays import Bools, Floats, Ints
from trea_edge.errors import InputError
from trea_edge.reading import limits
from trea_edge.reading.blocks import Block
from trea_edge.reading.count_columns import find_counts, series_words
from trea_edge.reading.filters import apply_where, keep_dengue
from trea_edge.reading.layout import Layout
from trea_edge.reading.names import match_names
from trea_edge.reading.notes import Notes
from trea_edge.reading.numerals import is_number, read_numbers
from trea_edge.reading.options import ReadOptions
from trea_edge.reading.place_columns import find_places
from trea_edge.reading.regions import WHOLE_AREA, read_places
from trea_edge.reading.reshaping import lengthened
from trea_edge.reading.splits import rows_to_add
from trea_edge.reading.stamps import NO_TIME, Stamps, read_stamps
from trea_edge.reading.tables import Column, NoCounts, Table
from trea_edge.reading.time_columns import TimeColumns, find_time
from trea_edge.reading.vocabulary import is_dash, is_missing, is_total, mentions
from trea_edge.reading.weather_columns import WeatherColumns, find_weather
from trea_edge.reading.weather_units import read_weather
from trea_edge.remarks import Problem, Remark, listing

Year = Callable[[Table], int]

_USUAL_ROW_CAPS = (50_000, 65_535, 1_048_575)
_TOO_BUSY_FOR_ZERO = 30


def tally_cases(table: Table, options: ReadOptions, year: Year, notes: Notes) -> Block:
    if len(table.lines) in _USUAL_ROW_CAPS:
        notes.add(
            Problem(
                "{file} has exactly {count} rows, where exports are often cut off. Check that it is whole.",
                file=table.file,
                count=len(table.lines),
            )
        )
    table = lengthened(table, options, notes)
    find_counts(table, find_time(table, options), options)  # a sheet of notes is no place to look for a filter's column
    table, filtered = apply_where(table, options.where, notes)
    table, subject = keep_dengue(table, options, notes)
    if not len(table.lines):
        raise InputError(f"No row of {table.name} is left by --where. Correct it.")
    time = find_time(table, options)
    counts, rivals = find_counts(table, time, options)
    table, time, counts, stamps = _timed_rows(table, time, counts, options, year, notes, line_list=not counts)
    named = table.named(options.region_column, "--region-column") if options.region_column else None
    place = find_places(table, named, time.all, counts, notes)
    weather = find_weather(table, options, notes, required=False) if counts else WeatherColumns()
    layout = Layout(time, place, counts, weather, wide=bool(table.stacked))
    notes.add(layout.described(), detail=layout.is_tidy or layout.wide)
    if rivals:
        notes.add(
            Remark(
                "Cases are from column {column}, not {others}; --cases-column changes that.",
                column=counts[0].name,
                others=listing([column.name for column in rivals]),
            )
        )
    if not counts:
        notes.add(Remark("Each row was counted as one case."))

    default = {"sheet": table.sheet, "file": PurePath(table.file).stem}.get(options.region_from or "") or WHOLE_AREA
    block, cell = _frame(table, layout, stamps, default, options, notes)
    cases, unsaid = _cases(table, layout, cell, block.unsaid.shape, options, notes)
    return replace(
        block.with_cases(cases),
        unsaid=unsaid,
        tidy=layout.is_tidy,
        line_list=not counts,
        said_cumulative=any(column.mentions("cumulative") for column in counts),
        selection=frozenset({*filtered, *subject, *series_words(counts)}),
    )


def tally_weather(table: Table, regions: Sequence[str], options: ReadOptions, year: Year, notes: Notes) -> Block:
    """A table with no column of places gives one, named as its sheet and file."""
    table = lengthened(table, replace(options, cases_column="-"), notes, subject=table.sheet or table.file)
    time = find_time(table, options)
    figures = find_weather(table, options, notes, required=True).all
    if not figures:
        raise NoCounts(
            f"{table.name} has no column of temperature or rain. {table.header} "
            "Name them with --temp-column and --rain-column."
        )
    table, time, figures, stamps = _timed_rows(table, time, figures, options, year, notes)
    if any(column.mentions("hour") for column in table.columns if len(column.name) <= 5) or (
        not stamps.numbered
        and len({text for text in time.main.texts if ":" in text}) > 1.5 * len(pd.unique(stamps.keys))
    ):
        raise InputError(f"{table.name} is hourly. Download daily figures instead.")
    fits = {
        column: len(match_names(column.values, regions)) - 0.5 * column.mostly(is_number)
        for column in table.columns
        if column not in (*time.all, *figures) and (not column.mostly(is_number) or column.mentions("code", "place"))
    }
    best = max(fits, key=fits.__getitem__) if max(fits.values(), default=0) > 0 else None
    place = find_places(table, best, time.all, figures, Notes())
    layout = Layout(time, place, [], find_weather(table, options, notes, required=True), wide=bool(table.stacked))
    notes.add(layout.described(), detail=True)
    return _frame(table, layout, stamps, f"{PurePath(table.file).stem} {table.sheet}".strip(), options, notes)[0]


def _timed_rows(
    table: Table,
    time: TimeColumns,
    figures: list[Column],
    options: ReadOptions,
    year: Year,
    notes: Notes,
    *,
    line_list: bool = False,
) -> tuple[Table, TimeColumns, list[Column], Stamps]:
    """Without titles, notes and totals. A row of figures whose date cannot be read is never dropped unsaid."""
    stamps = read_stamps(table, time, options, lambda: year(table), notes)
    untimed = stamps.keys == NO_TIME
    if not untimed.any():
        return table, time, figures, stamps
    rest = table.keep(untimed)
    columns = dict(zip(table.columns, rest.columns, strict=True))
    filled = np.sum([column.where(bool) for column in rest.columns], axis=0)
    has_figure = np.any([columns[column].where(is_number) for column in figures], axis=0) if figures else filled > 1
    has_figure &= ~columns[time.main].where(time.main.name.__eq__)  # the header again
    lost = has_figure & ~np.any([column.where(is_total) for column in rest.columns], axis=0)
    described = np.any([one.where(lambda text: text and not is_number(text)) for one in rest.columns], axis=0)
    blank = np.all([columns[column].where(is_missing) for column in time.all], axis=0)
    lost &= described | ~blank | (rest.lines < table.lines[~untimed].max(initial=0))  # a sum under the table
    unknown = columns[time.main].where(
        lambda text: is_missing(text) or mentions(text, "unknown") or text in ("0", "99")
    )
    wrong = lost if lost.sum() > max(0.05 * len(table.lines), 1) or untimed.all() else lost & ~unknown & (not line_list)
    if wrong.any():
        row = int(wrong.argmax())
        shown = (
            "the cell"
            if line_list
            else '"{}"'.format(
                " ".join(columns[one].text(row)[:40] for one in time.all if one in (time.main, time.year))
            )
        )
        raise InputError(
            f"{rest.at(row)}: {shown} in column {time.main.name} is not a date or a week. "
            "Give each row its own, written as 2024-01-31 or 2024-W05."
        )
    if untimed.all():
        raise NoCounts(f"{table.name} has no row with a date or a week in column {time.main.name}.")
    if lost.any():
        notes.add(
            Problem(
                "{file}: rows with no date or week, left out: {count}, the first being row {row}.",
                file=table.file,
                count=int(lost.sum()),
                row=int(rest.lines[lost.argmax()]),
            )
        )
    timed = table.keep(~untimed)
    columns = dict(zip(table.columns, timed.columns, strict=True))
    return (
        timed,
        time.moved(columns),
        [columns[column] for column in figures],
        replace(stamps, keys=stamps.keys[~untimed]),
    )


def _frame(
    table: Table, layout: Layout, stamps: Stamps, default: str, options: ReadOptions, notes: Notes
) -> tuple[Block, Ints]:
    """The block with its weather, and each row's cell in it."""
    period, keys = pd.factorize(stamps.keys, sort=True)
    place, places = read_places(table, layout.place, period, default, notes)
    limits.refuse_large_table(table.name, len(keys), len(places))
    shape, cell = (len(keys), len(places)), period * len(places) + place
    weather, rain = read_weather(table, layout.weather, options, notes)
    means: dict[str, Floats] = {}
    for name, values in weather.items():
        given = ~np.isnan(values)
        rows = _sums(cell[given], None, shape)
        means[name] = _sums(cell[given], values[given], shape) / np.where(rows, rows, np.nan)
    unsaid = np.zeros(shape, dtype=bool)
    timing = (stamps.numbered, stamps.weekday, stamps.cut_short)
    return Block(table.name, (0, table.file), keys, places, means, unsaid, *timing, rain=rain), cell


def _sums(cell: Ints, weights: Floats | Bools | None, shape: tuple[int, ...]) -> Floats:
    return np.bincount(cell, weights, minlength=shape[0] * shape[1]).reshape(shape).astype(float, copy=False)


def _cases(
    table: Table, layout: Layout, cell: Ints, shape: tuple[int, ...], options: ReadOptions, notes: Notes
) -> tuple[Floats, Bools]:
    """The counts, and the cells that were left out by an export that leaves out zeros."""
    numbers = [read_numbers(column, table.at, whole=True) for column in layout.counts] or [np.ones(len(cell))]
    for column, values in zip(layout.counts, numbers, strict=False):
        if (huge := np.abs(values) > limits.COUNT).any():
            raise InputError(
                f"{table.at(huge.argmax())}: the count in column {column.name} is impossibly large. Correct it."
            )
    inferred = options.absent is None and not layout.is_tidy and not any((values == 0).any() for values in numbers)
    ones = sum(int((values == 1).sum()) for values in numbers)
    omits_zeros = options.absent == "zero" or (inferred and (ones >= 3 or not layout.counts))
    dash_is_zero = omits_zeros or (inferred and any((values <= 5).any() for values in numbers))

    dashed, blank = np.zeros(len(cell), dtype=bool), np.full(len(cell), bool(layout.counts))
    for column, values in zip(layout.counts, numbers, strict=False):
        dashes = column.where(is_dash) & dash_is_zero if np.isnan(values).any() else np.zeros(len(cell), dtype=bool)
        empties = (
            column.where(lambda text: not text)
            if omits_zeros and (layout.wide or len(numbers) > 1 or options.absent)
            else False
        )
        values[dashes | empties] = 0
        dashed |= dashes
        blank &= empties
    counts = numbers[0] if len(numbers) == 1 else np.sum(numbers, axis=0)
    kept = rows_to_add(table, layout, cell, shape[1], np.where(blank, np.nan, counts), options, notes) & ~blank
    if not kept.all():
        cell, counts, dashed = cell[kept], counts[kept], dashed[kept]

    rows, cases = _sums(cell, None, shape), _sums(cell, counts, shape)
    cases.flat[cell[counts < 0]] = counts[counts < 0]  # a correction must not vanish in a sum
    cases[rows == 0] = np.nan
    if dashed.any():
        _doubt_dashes(cases, (_sums(cell, dashed, shape) == rows) & (rows > 0))
        notes.add(Remark("A dash was read as zero."), detail=True)
    if not omits_zeros and rows.max() > 1:
        _drop_partial_sums(table, cases, rows, notes)
    return cases, (rows == 0) & omits_zeros


def _doubt_dashes(cases: Floats, dashed: Bools) -> None:
    """Dashes after the last figure, or between two busy weeks, are no zeros."""
    last = np.flatnonzero((~np.isnan(cases) & ~dashed).any(axis=1)).max(initial=-1)
    cases[last + 1 :] = np.nan
    cases[1:-1][dashed[1:-1] & (np.minimum(cases[:-2], cases[2:]) >= _TOO_BUSY_FOR_ZERO)] = np.nan


def _drop_partial_sums(table: Table, cases: Floats, rows: Floats, notes: Notes) -> None:
    """Where a region has the same parts week after week, a week with fewer is not its whole count."""
    usual = np.array([np.median(column[column > 0]) if column.any() else 0 for column in rows.T])
    short = (rows > 0) & (rows < usual) & ((rows == usual).sum(axis=0) >= 0.7 * (rows > 0).sum(axis=0))
    if short.any():
        cases[short] = np.nan
        notes.add(
            Problem(
                "{file}: counts that lack some of their usual rows, left out: {count}.",
                file=table.file,
                count=int(short.sum()),
            )
        )
