"""Everything that shapes a document, as one hash. Nothing here imports a heavy library."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reportgen.about import TEMPLATES, VERSION
from reportgen.config.analysis import Bounds
from reportgen.config.job import Job
from reportgen.config.periods import resolve_relative


def file_digest(path: Path) -> str:
    """Empty if the file cannot be read; whoever needs its content will say why."""
    try:
        if not path.is_file():
            return ""
        whole = hashlib.sha256()
        with path.open("rb") as file:
            # With the small blocks of hashlib.file_digest, a thread spends its time waiting for the interpreter.
            while block := file.read(1 << 23):
                whole.update(block)
        return whole.hexdigest()
    except OSError:
        return ""


class Stamp(NamedTuple):
    modified: int
    changed: int
    size: int
    inode: int


def stamp(path: Path) -> Stamp | None:
    """It changes whenever the file is saved, and costs far less than a hash."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


@cache
def _installation() -> str:
    """The program and its templates, so that an upgrade or an edit rebuilds even under one version number."""
    code = Path(__file__).parent.parent.rglob("*.py")
    files = sorted([*code, *(path for path in TEMPLATES.rglob("*") if path.suffix in (".j2", ".po", ".ttf"))])
    return digest(VERSION, [(path.name, (status := path.stat()).st_size, status.st_mtime_ns) for path in files])


def _dated_values(job: Job) -> Iterable[str]:
    for analysis in job.config.each_analysis:
        for rule in (*analysis.where.values(), *analysis.baseline.values()):
            yield from filter(None, (rule.min, rule.max)) if isinstance(rule, Bounds) else rule
        for point in analysis.predict if isinstance(analysis.predict, tuple) else ():
            yield from [point] if isinstance(point, str) else point.values()
        yield from analysis.data.params.values() if analysis.data else ()


def settings_digest(job: Job) -> str:
    """The resolved config, and the as-of date if anything depends on it. No file depends on the other formats."""
    settings = job.config.model_dump(mode="json", exclude={"formats"})
    is_dated = job.config.checks.max_age or "{date}" in json.dumps(settings)
    is_dated = is_dated or any(resolve_relative(value, job.as_of) != value for value in _dated_values(job))
    own_keys = [sorted(analysis.model_fields_set) for analysis in job.config.analyses]
    return digest(_installation(), settings, own_keys, job.as_of if is_dated else None)
