"""Rebuilding whenever an input is saved."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

INTERVAL = 0.03  # seconds; a few files are cheap to poll, and polling sees through editors' renames


def _state(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def watch(paths: set[Path], build: Callable[[], set[Path]]) -> NoReturn:
    """`build` returns the files that it read."""
    while True:
        seen, started = {path: _state(path) for path in paths}, time.time_ns()
        paths = paths | build()
        # A file that the build has only just come to know of may have been saved while it ran.
        for path in paths - seen.keys():
            state = _state(path)
            seen[path] = None if state and started <= state[0] <= time.time_ns() else state
        while (now := {path: _state(path) for path in paths}) == seen:
            time.sleep(INTERVAL)
        while now != seen:  # wait until the editor has finished writing
            time.sleep(INTERVAL / 3)
            seen, now = now, {path: _state(path) for path in paths}
