"""Where x repeats: the mean of y at each x."""

import numpy as np

from reportgen.document.blocks import Column, Paragraph, Table
from reportgen.document.scene import Drafts, Scene
from reportgen.document.tables import number_column, printed_cells
from reportgen.fitting.least_squares import Y
from reportgen.wording.text import Formula
from reportgen.working.columns import Series
from reportgen.working.variation import mean_at

FEW_VALUES = 20


def write(scene: Scene) -> Drafts:
    repeats, words, q = scene.result.repeats, scene.words, scene.q
    if not (scene.design.has_one_x and repeats and repeats.means) or repeats.distinct > max(
        FEW_VALUES, scene.fit.n / 2
    ):
        return
    yield from scene.key()
    xs = scene.result.data.fractions(scene.design.regressors[0].factors, np.array([mean.row for mean in repeats.means]))
    groups = sorted(zip(xs, repeats.means, strict=True), key=lambda group: group[0])
    xs, means = [x for x, _ in groups], [mean for _, mean in groups]
    labels = [
        words.number(cell) for cell in printed_cells(Series("", xs, is_data=True, spread=q.spread(1)), q.decimals)
    ]
    if scene.theory("means"):
        yield Paragraph(
            words.say(
                "The regression line describes the mean of $y$ at each $x$. The population's mean there is unknown, "
                "but where $x$ repeats, the mean of those rows estimates it without any line."
            )
        )
    first = next(place for place, mean in enumerate(means) if mean.count > 1)
    yield scene.lead_in(
        words.say(
            "For example, $m = {count}$ rows have $x = {value}$. Over those rows:",
            count=str(means[first].count),
            value=labels[first],
        )
    )
    yield scene.work(mean_at(q, labels[first], means[first].total, means[first].weight))
    rows = [(*(1,) * scene.design.intercept, x) for x in xs]
    columns = (
        Column(Formula("x"), tuple(labels)),
        Column(words.plain("Rows"), tuple(str(mean.count) for mean in means)),
        number_column(Formula("ȳ(x)"), [mean.total / mean.weight for mean in means], words, q.decimals, q.spread(Y)),
        number_column(Formula("ŷ"), scene.fit.fitted(rows), words, q.decimals, q.spread(Y)),  # type: ignore[arg-type]
    )
    caption = (
        words.say("The weighted mean of $y$ at each $x$, beside the line's value.")
        if q.w
        else words.say("The mean of $y$ at each $x$, beside the line's value.")
    )
    yield Table("means", caption, columns, may_fold=True)
    caption = words.say(
        "The mean of {y} at each value of {x} (diamonds), with the fitted line.", y=scene.y_name, x=scene.x_name
    )
    yield scene.figure("means", caption, lambda look: scene.atlas.lines.group_means(look))
