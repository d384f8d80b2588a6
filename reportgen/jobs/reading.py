"""Reading the files that a config names, with hashes that are of the very bytes that were used."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.config.job import Job
from reportgen.errors import DataError, ReportgenError
from reportgen.jobs.fingerprint import file_digest, stamp

if TYPE_CHECKING:
    import pandas as pd

    from reportgen.jobs.sources import Sourced

ATTEMPTS = 3


class Snapshot:
    """Some files at one moment. Their hashes hold for whatever was read from them, while none has been saved."""

    def __init__(self, paths: list[Path]) -> None:
        self._stamps = {path: stamp(path) for path in paths}

    @cached_property
    def digests(self) -> dict[Path, str]:
        return {path: file_digest(path) for path in self._stamps}

    @property
    def size(self) -> int:
        return sum(known.size for known in self._stamps.values() if known)

    def saved_since(self) -> list[Path]:
        return [path for path, known in self._stamps.items() if stamp(path) != known]


@dataclass(frozen=True)
class Reading:
    sources: "list[Sourced]"
    roster: list[str]
    warnings: list[str]
    digests: dict[Path, str]  # of the named files


def read(job: Job, frame: "pd.DataFrame | None", snapshot: Snapshot) -> Reading:
    """A file that is saved while it is read is read again."""
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            reading = _read_once(job, frame, snapshot)
        except ReportgenError:
            if not (attempts_left and snapshot.saved_since()):
                raise
        else:
            if not (saved := snapshot.saved_since()):
                return reading
        snapshot = Snapshot(job.named_files)
    raise DataError(f"{saved[0]}: it kept changing while it was read. Build again once it is written, or from a copy.")


def _read_once(job: Job, frame: "pd.DataFrame | None", snapshot: Snapshot) -> Reading:
    with ThreadPoolExecutor(1) as pool:
        hashing = pool.submit(lambda: snapshot.digests)  # a large file is hashed while it is read
        from reportgen.data.roster import read_roster
        from reportgen.jobs.sources import read_sources

        sources = read_sources(job, lambda path: hashing.result()[path], frame)
    variants = job.config.variants
    roster = read_roster(job.locate(variants.roster), variants.columns) if variants and variants.roster else []
    return Reading(sources, roster, [text for selection, _ in sources for text in selection.warnings], hashing.result())
