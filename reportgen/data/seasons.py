"""A date's month, quarter or weekday, as a category."""

from dataclasses import replace
from functools import cache

import numpy as np

from reportgen.config.analysis import Analysis, Cycle
from reportgen.data.table import Column, Floats, Integers, Labels, Numbers, Table
from reportgen.errors import DataError

ROUNDING = 0.07  # of a month: 1960.08 is February


@cache
def levels_of(cycle: Cycle, language: str) -> tuple[str, ...]:
    """In the document's language, as the levels of any other category would be."""
    from babel import dates

    if cycle == "quarter":
        names = dates.get_quarter_names("abbreviated", "format", language)
    else:
        names = (dates.get_month_names if cycle == "month" else dates.get_day_names)("wide", "stand-alone", language)
    return tuple(names[key] for key in sorted(names))


def months_of(days: Floats) -> Integers:
    """Counted from January 1970."""
    return np.floor(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def is_in_years(times: Floats) -> bool:
    return not ((times <= 1000) | (times >= 2200)).any()


def months_of_years(years: Floats) -> Integers:
    """Those of decimal years, counted likewise."""
    return np.floor((years - 1970) * 12 + ROUNDING).astype(np.int64)


def first_days(months: Floats | Integers) -> Floats:
    return months.astype(np.int64).astype("datetime64[M]").astype("datetime64[D]").astype(np.float64)


def place_in_month(column: Column) -> float | None:
    """For decimal years that stand for months or quarters: 0 if they mark the start of a month, or ½ its middle."""
    if not isinstance(column, Numbers) or column.is_date or not is_in_years(column.values):
        return None
    years = column.values[~column.missing()]
    if not (years % 1).any():
        return None
    places = (years - 1970) * 12 - months_of_years(years)
    return next((place for place in (0, 0.5) if np.abs(places - place).max() < ROUNDING), None)


def is_monthly(column: Column) -> bool:
    if not (isinstance(column, Numbers) and column.is_date):
        return False
    days = column.values[~column.missing()]
    return bool(np.all(first_days(months_of(days)) == days))


def weekdays_of(days: Floats) -> Integers:
    """Monday is 0."""
    return (np.floor(days).astype(np.int64) + 3) % 7


def with_seasons(table: Table, analysis: Analysis, language: str) -> Table:
    columns = dict(table.columns)
    for part in (*analysis.parts, *analysis.rival_parts):
        if part.season is None or part.season not in columns:
            continue
        dates = columns[part.season]
        if not (
            isinstance(dates, Numbers) and (dates.is_date or (part.cycle != "weekday" and is_in_years(dates.values)))
        ):
            raise DataError(
                f"{table.source}: a season needs dates, and '{part.season}' holds none. "
                f"Set data.date_format, or write {{categorical: {part.season}}}."
            )
        times = np.nan_to_num(dates.values)
        months = months_of(times) if dates.is_date else months_of_years(times)
        codes = weekdays_of(times) if part.cycle == "weekday" else months % 12
        codes = np.where(dates.missing(), -1, codes // 3 if part.cycle == "quarter" else codes)
        columns[part.name] = Labels(codes, levels_of(part.cycle, language)).take(slice(None))
    return replace(table, columns=columns, language=language)
