"""The workbook as a whole: a few sheets for each analysis."""

import io
from datetime import datetime
from functools import partial
from typing import Any

import xlsxwriter

from reportgen.document.live import LiveWorking
from reportgen.document.model import Document
from reportgen.i18n.wording import Wording
from reportgen.prose.names import Names
from reportgen.writers.office_zip import repeatable
from reportgen.writers.order import Order
from reportgen.writers.xlsx.every_row import write_rows
from reportgen.writers.xlsx.sheets import NAMES, SHOWN, Sheets
from reportgen.writers.xlsx.styles import Styles, write_text

_PAPERS = {"a4": 9, "letter": 1}
_ALWAYS = datetime(2000, 1, 1)  # the time of writing would change the bytes


def workbook(document: Document, order: Order) -> bytes:
    config, words, file = order.job.config, Wording(document.language), io.BytesIO()
    workings = [chapter.live() for chapter in document.analyses]
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    book.set_properties(
        {"title": document.title[:255], "author": document.author[:255], "comments": order.mark, "created": _ALWAYS}
    )
    styles = Styles(book, config.theme.accent)

    def add_sheet(number: int, title: str, name: str) -> Any:
        sheet = book.add_worksheet(f"{name} {number}" if len(workings) > 1 else name)
        write_text(sheet, 0, 0, title, styles.title)
        write_text(sheet, 1, 0, words.plain("Change a yellow cell, and the formulas follow."), styles.note)
        sheet.set_paper(_PAPERS[config.paper])
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    for number, (chapter, working) in enumerate(zip(document.analyses, workings, strict=True), 1):
        title = " · ".join(filter(None, [document.student, document.title, chapter.title]))
        add, every_row, name = partial(add_sheet, number, title), chapter.row_tables()[0], words.term("sheet", "Rows")
        # A report's reader comes for the rows, and a class for the working.
        leading = add(name) if every_row is not None and order.kind == "report" else None
        sheets = Sheets(working, add, styles, words)
        sheets.fill()
        if every_row is not None:
            assert chapter._result is not None
            write_rows(leading or add(name), every_row, Names(chapter._result, words), working, sheets, styles)
        if working.chart:
            sheets.steps.insert_chart(NAMES, SHOWN + 1, _chart(book, sheets, working, styles), {"x_offset": 12})
    book.close()
    return repeatable(file)


def _chart(book: Any, sheets: Sheets, working: LiveWorking, styles: Styles) -> Any:
    """Its titles refer to cells, so that no name can be taken for a formula."""
    assert working.chart is not None
    (across, x_name), (up, y_name), (fitted, line_name) = map(sheets.span, working.chart)
    chart = book.add_chart({"type": "scatter"})
    dot = {"type": "circle", "size": 5, "fill": {"color": "#1A1A1A"}, "border": {"none": True}}
    line = {"color": styles.accent, "width": 1.5}
    chart.add_series({"name": y_name, "categories": across, "values": up, "marker": dot, "line": {"none": True}})
    chart.add_series(
        {"name": line_name, "categories": across, "values": fitted, "marker": {"type": "none"}, "line": line}
    )
    axis = {
        "major_gridlines": {"visible": False},
        "label_position": "low",
        "crossing": "min",
        "name_font": {"bold": False},
    }
    chart.set_x_axis(axis | {"name": x_name})
    chart.set_y_axis(axis | {"name": y_name})
    chart.set_legend({"none": True})
    chart.set_title({"none": True})
    chart.set_size({"width": 520, "height": 360})
    return chart
