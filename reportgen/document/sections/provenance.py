"""Where the numbers came from."""

from reportgen.about import VERSION
from reportgen.data.table import FRAME, INLINE, QUERY
from reportgen.document.accounting import rows_used
from reportgen.document.blocks import Paragraph
from reportgen.document.scene import Drafts, Scene
from reportgen.wording.text import joined


def write(scene: Scene) -> Drafts:
    words, table = scene.words, scene.result.table
    unnamed = {INLINE: words.plain("inline data"), QUERY: words.plain("SQL query"), FRAME: words.plain("data frame")}
    source = words.say("Data: {source}.", source=unnamed.get(table.source, table.source))
    digest = words.say("SHA-256: {digest}.", digest=table.digest) if table.digest else None
    settings = "; ".join(f"{key}: {_written(value)}" for key, value in settings_of(scene).items())
    yield Paragraph(
        joined(
            source,
            rows_used(table, words),
            digest,
            words.say("Settings: {settings}.", settings=settings),
            words.say("Made with reportgen {version}.", version=VERSION),
        ),
        "note",
    )


def settings_of(scene: Scene) -> dict[str, object]:
    """What shapes the numbers, under the config's own keys."""
    analysis = scene.analysis
    settings = {
        key: getattr(analysis, key)
        for key in ("intercept", "weights", "standard_errors", "confidence", "time", "sd", "rounding", "decimals")
    }
    terms = {"response": scene.design.response.name, "predictors": scene.design.term_names()}
    return {key: value for key, value in (terms | settings | scene.result.table.settings).items() if value is not None}


def _written(value: object) -> str:
    return (
        ", ".join(value) if isinstance(value, list) else str(value).lower() if isinstance(value, bool) else str(value)
    )
