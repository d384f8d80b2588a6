"""Regression reports that show their work."""

from typing import TYPE_CHECKING, Any

from reportgen.about import VERSION as __version__
from reportgen.errors import ConfigError, DataError, ModelError, OutputError, ReportgenError

if TYPE_CHECKING:
    from reportgen.api import Fit, build, fit
    from reportgen.jobs.outcome import Build

__all__ = [
    "Build",
    "ConfigError",
    "DataError",
    "Fit",
    "ModelError",
    "OutputError",
    "ReportgenError",
    "__version__",
    "build",
    "fit",
]


def __getattr__(name: str) -> Any:
    # The command imports this package too, and must start without the API's imports.
    if name not in __all__:
        raise AttributeError(f"module 'reportgen' has no attribute '{name}'")
    from reportgen import api

    return getattr(api, name)
