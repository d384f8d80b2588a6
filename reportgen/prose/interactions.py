"""An interaction, as a class is taught it: what it is, what its coefficients mean, and whether it is needed."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.fitting.design import Design, Factor, Regressor
from reportgen.i18n.text import Text, Words, joined
from reportgen.maths.markup import formula
from reportgen.prose.effects import Effects
from reportgen.prose.interpretation import at_zero
from reportgen.prose.subject import Subject
from reportgen.working.estimates import MOST_IN_A_LINE, Estimates


def interaction_terms(design: Design) -> list[list[int]]:
    """For each, the positions of its coefficients."""
    return [own for own in design.term_positions() if len(set(design.coefficients[own[0]].columns)) > 1]


def has_plain_coefficients(design: Design, term: list[int]) -> bool:
    """Whether it joins two columns that each have one term of their own, and are in no other."""
    columns = set(design.coefficients[term[0]].columns)
    sharing = [each for each in design.regressors if columns & set(each.columns)]
    alone = [each.factors[0] for each in sharing if len(each.factors) == 1]
    in_products = {factor for at in term for factor in design.coefficients[at].factors}
    is_whole = set(alone) == in_products and len(sharing) == len(alone) + len(term)
    is_straight = all(factor.power == 1 for factor in alone)
    return design.intercept and len(columns) == 2 and is_whole and is_straight and len(sharing) <= MOST_IN_A_LINE


def coefficient_meanings(subject: Subject, estimates: Estimates, term: list[int]) -> Iterator[Text]:
    design, effects = subject.design, Effects(subject.result, estimates, is_literal=True)
    pair = design.coefficients[term[0]].factors
    for index, regressor in enumerate(design.regressors, 1):
        if set(regressor.columns) & {factor.column for factor in pair}:
            shown = subject.rounded(effects.contrasts.coefficients[index])
            shown = replace(shown, is_exact=shown.is_exact and not effects.is_rounded)
            value = subject.words.relation(formula(estimates.q.symbol(index)), shown)
            if len(regressor.factors) > 1:
                yield _of_a_product(subject, regressor, value)
            else:
                partner = next(factor for factor in pair if factor.column not in regressor.columns)
                yield _of_one_column(subject, regressor.factors[0], partner, value)


def _levels(subject: Subject, factor: Factor) -> dict[str, str]:
    reference = replace(factor, level=subject.design.levels[factor.column][0])
    return {"group": subject.names.factor(factor), "reference": subject.names.factor(reference)}


def _of_one_column(subject: Subject, factor: Factor, partner: Factor, value: Words) -> Text:
    say, names = subject.words.say, subject.names
    values = {"value": value, "y": names.y, "conditions": at_zero(subject, partner)}
    if factor.level is None:
        return say("{value} is the slope of {y} on {x}, but only where {conditions}.", x=names.factor(factor), **values)
    return say(
        "{value} is the fitted {y} for {group} less that for {reference}, but only where {conditions}.",
        **values | _levels(subject, factor),
    )


def _of_a_product(subject: Subject, regressor: Regressor, value: Words) -> Text:
    say, names = subject.words.say, subject.names
    first, second = sorted(regressor.factors, key=lambda factor: factor.level is not None)
    if second.level is None:
        return say(
            "{value} is the change in the slope on {x} for each increase of 1 in {other}.",
            value=value,
            x=names.factor(first),
            other=names.factor(second),
        )
    if first.level is None:
        return say(
            "{value} is a difference of slopes: the slope for {group} less the slope for {reference}.",
            value=value,
            **_levels(subject, second),
        )
    return say(
        "{value} is a difference of gaps: the gap for {level} where {group}, less that gap where {reference}.",
        value=value,
        level=names.factor(first),
        **_levels(subject, second),
    )


def whether_needed(subject: Subject, term: list[int], *, has_lines: bool) -> Text | None:
    words, inference = subject.words, subject.result.inference
    test = inference.joint_test(term)
    if test is None:
        return None
    evidence = words.say(
        "The test of {term} has $H_0$: there is no interaction. "
        "It gives {statistic}, on {top} and {bottom} degrees of freedom, and {p}.",
        top=test.df_top,
        bottom=test.df_bottom,
        term=subject.names.term(tuple(subject.design.coefficients[at] for at in term)),
        statistic=words.relation(formula("F"), subject.rounded(test.statistic)),
        p=words.p(test.p_value),
    )
    match inference.is_clear(test.p_value), has_lines:
        case True, True:
            verdict = words.say("At the {level} level, the slopes differ significantly.", level=subject.significance)
        case False, True:
            verdict = words.say("At the {level} level, parallel lines are not ruled out.", level=subject.significance)
        case True, False:
            verdict = words.say("At the {level} level, the interaction is significant.", level=subject.significance)
        case _:
            verdict = words.say("At the {level} level, the interaction is not significant.", level=subject.significance)
    return joined(evidence, verdict)
