"""The standards, their line, and each unknown read across to it and down."""

from reportgen.charts.chart import Chart, Curve, Highlights, Segments
from reportgen.charts.lines import named_data, scale_of
from reportgen.charts.scatter import scatters
from reportgen.fitting.calibration import Calibration
from reportgen.fitting.observations import Observations
from reportgen.prose.names import Names

MOST_MARKED, MOST_GUIDED = 50, 4


def calibration_chart(names: Names, rows: Observations, calibration: Calibration) -> Chart:
    response, slope, intercept = names.result.design.response, float(calibration.slope), float(calibration.intercept)
    x, y = rows.data.base_values(calibration.x), rows.data.base_values(response)
    (standards,) = scatters(lambda some: [(x[some], y[some])], len(x), rows.notable)
    found = [float(each.estimate) for each in calibration.unknowns[:MOST_MARKED] if each.estimate is not None]
    ends = [x.min(), x.max()]
    readings, fitted = ([intercept + slope * at for at in values] for values in (found, ends))
    chart = Chart(scale_of(calibration.x, names, ends, found), scale_of(response, names, y, fitted, readings))
    chart.add(named_data(names, standards), Curve(ends, fitted))
    if 0 < len(found) <= MOST_GUIDED:
        pairs = zip(found, readings, strict=True)
        chart.add(Segments([((chart.x.low, up, at, up), (at, up, at, chart.y.low)) for at, up in pairs], dash=1))
    return chart.add(Highlights(found, readings, "square", is_open=True))
