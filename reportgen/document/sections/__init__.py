"""One module for each section. To add one, write its module, list it here and name it in the config's SectionName."""

from collections.abc import Callable

from reportgen.config.analysis import SectionName
from reportgen.document.scene import Drafts, Scene
from reportgen.document.sections import (
    comparison,
    correlation,
    data,
    derivation,
    diagnostics,
    fit,
    inference,
    means,
    model,
    prediction,
    provenance,
    relation,
    residuals,
    summary,
    variation,
)
from reportgen.wording.catalogue import Wording


def catalogue(words: Wording) -> dict[SectionName, tuple[str, Callable[[Scene], Drafts]]]:
    """Each section's title and writer. A writer that yields nothing leaves its section out."""
    return {
        "summary": (words.plain("Summary"), summary.write),
        "data": (words.plain("The data"), data.write),
        "model": (words.plain("The model"), model.write),
        "relation": (words.plain("The kind of relation"), relation.write),
        "means": (words.plain("Means at repeated values"), means.write),
        "derivation": (words.plain("The method of least squares"), derivation.write),
        "fit": (words.plain("The least squares fit"), fit.write),
        "residuals": (words.plain("Residuals"), residuals.write),
        "variation": (words.plain("Explained and unexplained variation"), variation.write),
        "correlation": (words.plain("Correlation"), correlation.write),
        "inference": (words.plain("Tests and intervals"), inference.write),
        "diagnostics": (words.plain("Checking the assumptions"), diagnostics.write),
        "comparison": (words.plain("Other models"), comparison.write),
        "prediction": (words.plain("Prediction"), prediction.write),
        "provenance": (words.plain("Provenance"), provenance.write),
    }
