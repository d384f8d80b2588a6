"""One module for each section. To add one, write its module, list it here and name it in the config's SectionName."""

from collections.abc import Callable
from typing import NamedTuple, assert_never

from reportgen.config.analysis import SectionName
from reportgen.document.context import Context
from reportgen.document.drafts import Drafts
from reportgen.document.sections import (
    calibration,
    comparison,
    correlation,
    data,
    derivation,
    diagnostics,
    fit,
    inference,
    interactions,
    means,
    model,
    monitoring,
    outliers,
    prediction,
    provenance,
    relation,
    residuals,
    variation,
)
from reportgen.i18n.wording import Wording


class SectionKind(NamedTuple):
    title: str
    write: Callable[[Context], Drafts]  # one that yields nothing leaves its section out


def _summary(context: Context) -> Drafts:
    """Its many modules load only if it is written."""
    from reportgen.document.sections import summary

    return summary.write(context)


def section_named(name: SectionName, words: Wording) -> SectionKind:
    match name:
        case "summary":
            return SectionKind(words.plain("Summary"), _summary)
        case "data":
            return SectionKind(words.plain("The data"), data.write)
        case "model":
            return SectionKind(words.plain("The model"), model.write)
        case "relation":
            return SectionKind(words.plain("The kind of relation"), relation.write)
        case "means":
            return SectionKind(words.plain("Means at repeated values"), means.write)
        case "derivation":
            return SectionKind(words.plain("The method of least squares"), derivation.write)
        case "fit":
            return SectionKind(words.plain("The least squares fit"), fit.write)
        case "residuals":
            return SectionKind(words.plain("Residuals"), residuals.write)
        case "variation":
            return SectionKind(words.plain("Explained and unexplained variation"), variation.write)
        case "correlation":
            return SectionKind(words.plain("Correlation"), correlation.write)
        case "inference":
            return SectionKind(words.plain("Tests and intervals"), inference.write)
        case "diagnostics":
            return SectionKind(words.plain("Checking the assumptions"), diagnostics.write)
        case "outliers":
            return SectionKind(words.plain("Outliers and influence"), outliers.write)
        case "interaction":
            return SectionKind(words.plain("The interaction"), interactions.write)
        case "comparison":
            return SectionKind(words.plain("Other models"), comparison.write)
        case "prediction":
            return SectionKind(words.plain("Prediction"), prediction.write)
        case "monitoring":
            return SectionKind(words.plain("Against the baseline"), monitoring.write)
        case "calibration":
            return SectionKind(words.plain("Calibration"), calibration.write)
        case "provenance":
            return SectionKind(words.plain("Provenance"), provenance.write)
    assert_never(name)
