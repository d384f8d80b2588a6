"""Other models: how well each predicts, and their coefficients side by side."""

from functools import partial

from reportgen.document.blocks import Paragraph, TableBlock
from reportgen.document.context import Context, RowViews, needs_rows
from reportgen.document.drafts import Drafts, figure
from reportgen.document.figures import against
from reportgen.document.sections.side_by_side import side_by_side
from reportgen.document.tables import count_column, number_column, p_column, text_column
from reportgen.fitting.design import Factor
from reportgen.i18n.text import joined
from reportgen.i18n.wording import NO_VALUE
from reportgen.maths import reals
from reportgen.maths.markup import formula
from reportgen.prose.comparison import model_name, ranking, shape_name

MOST_OVERLAID = 6


@needs_rows
def write(context: Context, rows: RowViews) -> Drafts:
    words, comparison, decimals = context.words, context.result.comparison, context.analysis.decimals
    if comparison is None:
        return
    candidates = comparison.candidates
    is_listed = context.analysis.compare != "auto"
    if is_listed:  # built up from the smallest, as papers print them
        candidates = tuple(sorted(candidates, key=lambda candidate: candidate.fit.p))
    response = context.names.with_unit(Factor(context.design.response.column))
    method = words.say_count(
        "Each model is fitted to the same {count} row. "
        "Its error is the root mean square miss in {y} when each row in turn is left out and predicted from the rest.",
        "Each model is fitted to the same {count} rows. "
        "Its error is the root mean square miss in {y} when each row in turn is left out and predicted from the rest.",
        candidates[0].fit.n,
        y=response,
    )
    skipped = None
    if comparison.skipped:
        skipped = words.say(
            "These shapes cannot be fitted to this data: {names}.",
            names=words.listing([shape_name(shape, words) for shape in comparison.skipped]),
        )
    yield Paragraph(joined(method, ranking(context), skipped))
    names = [model_name(context, candidate) for candidate in candidates]
    labels = [
        words.plain("{name} (this model)", name=name) if candidate.is_main else name
        for name, candidate in zip(names, candidates, strict=True)
    ]
    if is_listed and len(labels) > 1:
        labels = [f"({number}) {label}" for number, label in enumerate(labels, 1)]
    columns = [
        text_column(words.plain("Model"), labels),
        count_column(words.plain("Coefficients"), (candidate.fit.p for candidate in candidates)),
        number_column(
            words.plain("Error"),
            [None if each.error is None else reals.typed(each.error) for each in candidates],
            words,
            decimals,
        ),
        number_column(
            formula("R^2"),
            [
                each.fit.r_squared if each.fit.design.response == context.design.response else None
                for each in candidates
            ],
            words,
            decimals,
        ),
    ]
    notes = [
        words.say("$R^2$ is given only where the response has the same scale.")
        if NO_VALUE in columns[-1].cells
        else None
    ]
    if any(candidate.test for candidate in candidates):
        columns.append(
            number_column(
                formula("F"), [each.test.statistic if each.test else None for each in candidates], words, decimals
            )
        )
        columns.append(p_column((each.test.p_value if each.test else None for each in candidates), words))
        notes.append(words.say("Where a model contains this one, or this one contains it, $F$ tests the extra terms."))
    if NO_VALUE in columns[2].cells:
        notes.append(words.say("The error is undefined where some row cannot be predicted without itself."))
    yield TableBlock(
        "comparison", words.say("The models compared."), tuple(columns), joined(*notes) if any(notes) else None
    )
    if len(candidates) > 1:
        yield side_by_side(context, candidates)
    one_axis = {candidate.fit.design.columns for candidate in candidates} == {context.design.numeric_columns[:1]}
    if one_axis and len(candidates) <= MOST_OVERLAID:
        fits = [candidate.fit for candidate in comparison.candidates]  # this model first, for the solid line
        key = [model_name(context, candidate) for candidate in comparison.candidates]
        caption = words.say("The models of {y} against {x}, drawn together.", **against(context))
        yield figure("comparison", caption, partial(rows.curve_charts.overlay, fits, key))
