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
        seen = {path: _state(path) for path in paths}
        paths = paths | build()
        # A file saved during the build differs from what was seen before it.
        seen = {path: _state(path) for path in paths} | seen
        while (now := {path: _state(path) for path in paths}) == seen:
            time.sleep(INTERVAL)
        while now != seen:  # wait until the editor has finished writing
            time.sleep(INTERVAL / 3)
            seen, now = now, {path: _state(path) for path in paths}
