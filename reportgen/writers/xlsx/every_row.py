"""The table of every source row. A fitted row's cells are formulas wherever they can be."""

import math
import textwrap
from datetime import date
from itertools import accumulate
from typing import Any

from reportgen.document.live import LiveWorking
from reportgen.fitting.design import Factor
from reportgen.prose.names import Names
from reportgen.writers.xlsx.formulas import ROW, in_row, spelt
from reportgen.writers.xlsx.sheets import FIRST_ROW, SYMBOLS, Sheets
from reportgen.writers.xlsx.styles import Styles, write_text

OWN_UNITS = "_in_own_units"
SHARE = "residual_in_per_cent"
RESIDUAL_DIGITS = 4  # of the largest; whatever is in its units gets as many places
MOST_DATA_PLACES = 6
WIDTH, LINE_HEIGHT = 15, 16  # characters; points
_PLACES = {SHARE: 1, "std_residual": 2, "leverage": 4, "cooks_distance": 4}
_IN_RESPONSE_UNITS = ("fitted", "residual", "conf_low", "conf_high", "pred_low", "pred_high")


def _own_units_first(columns: dict[str, list[Any]], names: Names) -> dict[str, list[Any]]:
    """A reader takes the figures beside the data to be in its units, so those on a transformed scale go last."""
    response = names.result.design.response
    if not response.transform:
        return columns
    own = ["fitted" + OWN_UNITS, "residual" + OWN_UNITS]
    if response.natural_logs:
        pairs = zip(*(columns[name] for name in own), strict=True)
        columns[SHARE] = [100 * miss / fitted if fitted and miss is not None else None for fitted, miss in pairs]
        own.append(SHARE)
    given = list(columns)[: list(columns).index("status")]
    limits = [name + OWN_UNITS for name in _IN_RESPONSE_UNITS[2:]]
    return {name: columns[name] for name in (*given, *own, "flags", "status", *limits, *columns)}


def _label(names: Names, column: str) -> str:
    column = column.removesuffix(" (data)")
    return names.column(column) if names.origin(column) else names.with_unit(Factor(column))


def _headers(columns: list[str], names: Names) -> list[str]:
    words, response = names.words, names.result.design.response
    ours = {
        "source_row": words.plain("Source row"),
        "status": words.plain("Status"),
        "fitted": words.plain("Fitted"),
        "residual": words.plain("Residual"),
        "conf_low": words.plain("Lower limit of the mean"),
        "conf_high": words.plain("Upper limit of the mean"),
        "pred_low": words.plain("Lower prediction limit"),
        "pred_high": words.plain("Upper prediction limit"),
        "std_residual": words.plain("Standardised residual"),
        "leverage": words.plain("Leverage"),
        "cooks_distance": words.plain("Cook's distance"),
        "flags": words.plain("Remark"),
    }
    if response.transform:
        unit = names.unit(Factor(response.column))
        plain = ours | {"fitted": words.plain("Expected"), "residual": words.plain("Difference")}
        ours[SHARE] = words.plain("Difference (%)")
        for name in _IN_RESPONSE_UNITS:
            ours[name + OWN_UNITS] = f"{plain[name]} ({unit})" if unit else plain[name]
            ours[name] = words.plain("{name}, as {scale}", name=ours[name], scale=names.y)
    return [ours.get(name) or _label(names, name) for name in columns]


def _pattern(columns: dict[str, list[Any]], name: str) -> str:
    """One number format for the whole column."""

    def numbers(name: str) -> list[float]:
        return [value for value in columns.get(name, ()) if isinstance(value, float)]

    def places_for(values: list[float], digits: int) -> int:
        return max(digits - 1 - math.floor(math.log10(max(map(abs, values), default=0) or 1)), 0)

    if name in _PLACES:
        whole, places = "0", _PLACES[name]
    elif name.removesuffix(OWN_UNITS) in _IN_RESPONSE_UNITS:
        ending = OWN_UNITS if name.endswith(OWN_UNITS) else ""
        fitted, residuals = numbers("fitted" + ending), numbers("residual" + ending)
        whole = "#,##0"
        places = min(places_for(residuals if any(residuals) else fitted, RESIDUAL_DIGITS), places_for(fitted, 15))
    else:  # data, which may be years or ids, and so is not grouped
        values = numbers(name)
        most = max(places_for(values, MOST_DATA_PLACES), MOST_DATA_PLACES)
        enough = (places for places in range(most) if all(round(value, places) == value for value in values))
        whole, places = "0", next(enough, most)
    return f"{whole}.{'0' * places}" if places else whole


def _note(names: Names) -> str:
    note = names.words.plain("Grey cells are fixed: they do not follow the data.")
    if not (groups := list(names.result.design.levels)):
        return note
    gaps = names.words.plain(
        "The model already allows for {groups}, so its misses do not show the gaps between those groups.",
        groups=names.listed(groups),
    )
    return f"{gaps} {note}"


def write_rows(sheet: Any, table: Any, names: Names, working: LiveWorking, sheets: Sheets, styles: Styles) -> None:
    write_text(sheet, 1, 0, _note(names), styles.note)
    columns = _own_units_first(table.to_pydict(), names)
    is_used = [status == "used" for status in columns["status"]]
    data_rows = list(accumulate(is_used, initial=FIRST_ROW))  # where each fitted row is in the calculation table
    headers = _headers(list(columns), names)
    for column, (name, header) in enumerate(zip(columns, headers, strict=True)):
        definition, pattern = working.of_each_row.get(name), _pattern(columns, name)
        write_text(sheet, SYMBOLS, column, header, styles.filter)
        formula = ""  # spelt only if a cell needs it, since that adds its operands to the steps
        for at, value in enumerate(columns[name]):
            if value is None or value == "":
                continue
            if definition and is_used[at] and not isinstance(value, date):
                # Absolute, so that a row still reads its own data once the sheet is sorted.
                formula = formula or "=" + spelt(definition, sheets, is_by_row=True).replace(ROW, f"${ROW}")
                style = styles.symbol if isinstance(value, str) else styles.with_pattern(pattern, "plain")
                sheet.write_formula(FIRST_ROW + at, column, in_row(formula, data_rows[at]), style, value)
            elif isinstance(value, float):
                sheet.write_number(FIRST_ROW + at, column, value, styles.with_pattern(pattern, "fixed"))
            else:
                styles.write_value(sheet, FIRST_ROW + at, column, value, "fixed")
    sheet.set_column(0, len(columns), WIDTH)
    lines = max(len(textwrap.wrap(each, WIDTH - 3)) for each in headers)  # the filter's button takes some room
    sheet.set_row(SYMBOLS, LINE_HEIGHT * min(max(lines, 3), 8))
    sheet.autofilter(SYMBOLS, 0, SYMBOLS + table.num_rows, len(columns) - 1)
    sheet.freeze_panes(FIRST_ROW, 1)
    sheet.repeat_rows(SYMBOLS)
