"""The output folder. Files appear whole or not at all, and only over the same config's own."""

import contextlib
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reportgen.config.job import Job
from reportgen.errors import OutputError
from reportgen.jobs.fingerprint import digest, file_digest

STATE = ".reportgen"
LEDGER_VERSION = 1
MARK_WITHIN = 1 << 20  # bytes from the top of a file


def mark_of(job: Job) -> str:
    """From the config's file name alone, so that it survives edits and moves, and the bytes repeat anywhere."""
    return "reportgen:" + hashlib.sha256(os.fsencode(job.path.name if job.path else "")).hexdigest()[:16]


@dataclass
class Ledger:
    """What the last build of one name left: a record for each document, with its files' hashes."""

    config: str = ""  # its path from the output folder, which tells two configs of one file name apart
    whole: str = ""  # the fingerprint of a build that finished with nothing failed
    records: dict[str, dict[str, Any]] = field(default_factory=dict)
    claimed: list[str] = field(default_factory=list)  # files that a build, even a killed one, may have written


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written: {error.strerror or error}. Choose a folder with room and permission."
        ) from None


class Folder:
    def __init__(self, path: Path, *, force: bool = False) -> None:
        self.path = path
        self.force = force
        self._stack = contextlib.ExitStack()
        self._is_locked = False

    def close(self) -> None:
        self._stack.close()

    def lock(self) -> None:
        """Held to the end of the run, so that overlapping runs take turns. The system frees it after a kill."""
        if self._is_locked:
            return
        from filelock import FileLock

        with _writing(self.path):
            (self.path / STATE).mkdir(parents=True, exist_ok=True)
            self._stack.enter_context(FileLock(self.path / STATE / "lock"))
            shutil.rmtree(self._drafts, ignore_errors=True)
            self._drafts.mkdir()
        self._stack.callback(shutil.rmtree, self._drafts, ignore_errors=True)
        self._is_locked = True

    @property
    def _drafts(self) -> Path:
        return self.path / STATE / "drafts"

    def _ledger_name(self, name: str) -> str:
        return f"{STATE}/{digest(name.casefold())[:24]}.ledger"

    def ledger(self, name: str) -> Ledger:
        try:
            values = json.loads((self.path / self._ledger_name(name)).read_bytes())
            return Ledger(**values) if values.pop("version") == LEDGER_VERSION else Ledger()
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            return Ledger()  # it is only a memory: without it, everything is built again

    def save(self, name: str, ledger: Ledger) -> None:
        self.write({self._ledger_name(name): json.dumps({"version": LEDGER_VERSION, **vars(ledger)}).encode()})

    def place_of(self, job: Job) -> str:
        if job.path is None:
            return ""
        try:
            return os.path.relpath(job.path.resolve(), self.path.resolve())
        except ValueError:  # on another drive
            return str(job.path.resolve())

    def is_intact(self, files: dict[str, str]) -> bool:
        return all(file_digest(self.path / name) == known for name, known in files.items())

    def has_mark(self, path: Path, mark: str) -> bool:
        if path.is_symlink() or not path.is_file():
            return False
        with _writing(path), path.open("rb") as file:
            found = re.search(rb"reportgen:[0-9a-f]{16}", file.read(MARK_WITHIN))
        return found is not None and found[0] == mark.encode()

    def is_anothers(self, ledger: Ledger, job: Job) -> bool:
        """Whether a different config, which is still in its place, last built this name."""
        return (
            ledger.config not in ("", self.place_of(job))
            and Path(os.path.normpath(self.path.resolve() / ledger.config)).is_file()
        )

    def check_free(self, names: Iterable[str], job: Job, ledger: Ledger, inputs: set[Path]) -> None:
        other = self.path / ledger.config
        is_shared = self.is_anothers(ledger, job)
        for path in (self.path / name for name in names):
            if not os.path.lexists(path):
                continue
            if path.resolve() in inputs:
                raise OutputError(
                    f"{path}: this is one of the inputs, so it is never replaced. Set name, "
                    "or choose another folder with -o."
                )
            if path.is_dir() and not path.is_symlink():
                raise OutputError(f"{path}: a folder is in the way. Set name, or choose another folder with -o.")
            if not self.force and (is_shared or not self.has_mark(path, mark_of(job))):
                maker = f"{os.path.normpath(other)} made it" if is_shared else "this config did not make it"
                raise OutputError(
                    f"{path}: not replaced, because {maker}. Set name, choose another folder with -o, or pass --force."
                )

    def write(self, files: dict[str, bytes]) -> None:
        """All are on disk before the first appears, so a full disk changes nothing."""
        self.lock()
        drafts = {name: self._drafts / str(place) for place, name in enumerate(files)}
        for name, draft in drafts.items():
            with _writing(self.path / name), draft.open("wb") as file:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                file.write(files[name])
                file.flush()
                with contextlib.suppress(FileNotFoundError):
                    shutil.copymode(self.path / name, draft)  # a file that was made private stays so
                os.fsync(file.fileno())
        for name, draft in drafts.items():
            with _writing(self.path / name):
                draft.replace(self.path / name)

    def supersede(self, root: str, names: Iterable[str], mark: str) -> list[Path]:
        """Move files that are no longer current aside, so that none passes for it."""
        moved = []
        for path in (self.path / name for name in sorted(names)):
            if self.has_mark(path, mark):
                target = (
                    self.path
                    / root
                    / "superseded"
                    / (path.name if path.parent == self.path else path.relative_to(self.path / root))
                )
                while os.path.lexists(target) and not self.has_mark(target, mark):
                    target = target.with_stem(target.stem + "_")
                with _writing(target):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    moved.append(path.replace(target))
        return moved
