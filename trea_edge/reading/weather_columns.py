"""Which columns hold temperature and rain, and their values in °C and mm."""

import re
from dataclasses import dataclass

import numpy as np

from trea_edge.arrays import Floats
from trea_edge.errors import InputError
from trea_edge.reading.names import folded
from trea_edge.reading.notes import Notes
from trea_edge.reading.numerals import is_number, read_numbers
from trea_edge.reading.options import ReadOptions
from trea_edge.reading.tables import Column, Table
from trea_edge.reading.time_columns import narrowed
from trea_edge.reading.vocabulary import words
from trea_edge.remarks import Problem, Remark, listing

_UNIT_IN_CELL = {"temp_c": r"[°º] ?C?|C|℃", "precip_mm": "mm"}
_PLAUSIBLE = {"temp_c": (-60, 50), "precip_mm": (0, 5000)}
_MILLIMETRES = {"mm": 1, "m": 1000, "in": 25.4}
_NO_VALUE = (-99, -99.9, -999, -999.9, -9999, 9999, 99999)


@dataclass(frozen=True)
class WeatherColumns:
    """temperature: one column, or the lowest and the highest, which are averaged."""

    temperature: tuple[Column, ...] = ()
    rain: Column | None = None

    @property
    def all(self) -> list[Column]:
        return [*self.temperature, *([self.rain] if self.rain else [])]


def find_weather(table: Table, options: ReadOptions, notes: Notes, *, required: bool) -> WeatherColumns:
    """Doubt stops the run for a file that is `required` to give weather. Beside cases, the column is left out."""
    usable = [
        column
        for column in table.columns
        if column.mentions("temperature", "precipitation", "rain")
        and not column.mentions("not_weather")
        and any(is_number(re.sub(r"[^\d.,-]", "", text)) for text in column.sample)
    ]

    def choose(columns: list[Column], named: str | None, option: str) -> tuple[Column, ...]:
        if named:
            return (column,) if named != "none" and (column := table.find(named)) else ()
        if len(columns) <= 1:
            return tuple(columns)
        names = listing([column.name for column in columns])
        if required:
            raise InputError(
                f'{table.name} has several columns of one kind: {names}. Choose with {option} "{columns[0].name}".'
            )
        notes.add(
            Problem("Columns {columns} are alike and were left out; {option} picks one.", columns=names, option=option)
        )
        return ()

    temperatures = [column for column in usable if column.mentions("temperature")]
    extremes = [[column for column in temperatures if column.mentions(topic)] for topic in ("lowest", "highest")]
    means = [column for column in temperatures if not column.mentions("lowest", "highest")]
    means = narrowed(means, lambda one: one.mentions("mean"), lambda one: "c" in words(one.name))
    temperature = choose(means, options.temp_column, "--temp-column")
    if not means and not options.temp_column and all(len(columns) == 1 for columns in extremes):
        temperature = (extremes[0][0], extremes[1][0])
    rains = [column for column in usable if column not in temperatures and not column.mentions("lowest", "highest")]
    rains = narrowed(rains, lambda one: one.mentions("precipitation"), lambda one: "mm" in words(one.name))
    rain = choose(rains, options.rain_column, "--rain-column")
    return WeatherColumns(temperature, rain[0] if rain else None)


def read_weather(
    table: Table, columns: WeatherColumns, options: ReadOptions, notes: Notes
) -> tuple[dict[str, Floats], bool]:
    """Each row's values, and whether the rain is per day even in a row that stands for a week."""
    values, per_day = {}, False
    if columns.temperature:
        values["temp_c"] = np.mean([_celsius(table, column, notes) for column in columns.temperature], axis=0)
    if columns.rain:
        values["precip_mm"], per_day = _millimetres(table, columns.rain, options.rain_unit, notes)
    for name, column in zip(values, (*columns.temperature[:1], columns.rain), strict=False):
        low, high = _PLAUSIBLE[name]
        if column and (impossible := (values[name] < low) | (values[name] > high)).any():
            if impossible.sum() > 0.2 * np.isfinite(values[name]).sum() and name == "temp_c":
                raise InputError(
                    f"{table.at(impossible.argmax())}: column {column.name} is not in °C or kelvin. If it is in "
                    "Fahrenheit, add (F) to its name. To do without it, pass --temp-column none."
                )
            values[name][impossible] = np.nan
            notes.add(
                Problem(
                    "{file}: impossible values in column {column}, left out: {count}.",
                    file=table.file,
                    column=column.name,
                    count=int(impossible.sum()),
                )
            )
    return values, per_day


def _numbers(table: Table, column: Column, variable: str) -> Floats:
    numbers = read_numbers(column, table.at, whole=False, unit=_UNIT_IN_CELL[variable])
    return np.where(np.isin(numbers, _NO_VALUE), np.nan, numbers)


def _celsius(table: Table, column: Column, notes: Notes) -> Floats:
    numbers = _numbers(table, column, "temp_c")
    if {"f", "fahrenheit"} & set(words(column.name)):
        notes.add(Remark("Column {column} was converted from {unit}.", column=column.name, unit="°F"))
        return (numbers - 32) / 1.8
    kelvin = (numbers > 230) & (numbers < 325)
    if kelvin.sum() > 0.8 * np.isfinite(numbers).sum():
        notes.add(Remark("Column {column} was converted from {unit}.", column=column.name, unit="K"))
        return numbers - 273.15
    return numbers


def _millimetres(table: Table, column: Column, unit: str | None, notes: Notes) -> tuple[Floats, bool]:
    numbers = _numbers(table, column, "precip_mm")
    named = set(words(column.name))
    stated = "mm" if "mm" in named else "in" if named & {"inch", "inches"} else "m" if "m" in named else None
    rate = bool(re.search(r"/ ?(d|day|dia|jour)\b|_day$|prectot", folded(column.name)))
    if stated is None and unit:
        stated, rate = unit.removesuffix("/day"), unit.endswith("/day")
    elif stated is None and 0 < np.nanmax(numbers, initial=0) < 0.9 and np.count_nonzero(numbers > 0) >= 5:
        # Under 8 mm a week would be a desert, so such figures are a day's.
        stated, rate = "m", bool(np.nanmean(numbers) < 0.008) and "sum" not in named
        notes.add(
            Remark(
                "Column {column} gives no unit and was read as {unit}; --rain-unit changes that.",
                column=column.name,
                unit="m/day" if rate else "m",
            )
        )
    elif stated in ("m", "in"):
        notes.add(Remark("Column {column} was converted from {unit}.", column=column.name, unit=stated))
    millimetres = numbers * _MILLIMETRES[stated or "mm"]
    # Reanalyses give slightly negative rain for none.
    return np.where((millimetres < 0) & (millimetres > -0.5), 0, millimetres), rate
