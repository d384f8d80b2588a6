"""The lesson on interactions: the last part of the section on the fit."""

from reportgen.document.blocks import Heading, Paragraph
from reportgen.document.context import Context
from reportgen.document.drafts import Drafts, lead_in, listed
from reportgen.document.group_lines import has_group_lines
from reportgen.i18n.text import joined
from reportgen.prose.interactions import coefficient_meanings, has_plain_coefficients, interaction_terms, whether_needed


def interactions(context: Context) -> Drafts:
    design, say = context.design, context.words.say
    terms = interaction_terms(design)
    if not (terms and context.outline.is_teaching):
        return
    has_lines = has_group_lines(context) and has_plain_coefficients(design, terms[0])
    yield Heading(context.words.plain("The interaction"))
    yield Paragraph(
        joined(
            say("An interaction is a product of terms. It lets the link with one predictor depend on another."),
            say("Without it, the groups' lines would be parallel. With it, each has its own slope.")
            if has_lines
            else None,
        )
    )
    for term in terms:
        if has_plain_coefficients(design, term):
            yield lead_in(say("So these coefficients must be read together:"))
            yield listed(coefficient_meanings(context, context.estimates, term))
        if verdict := whether_needed(context, term, has_lines=has_lines):
            yield Paragraph(verdict)
