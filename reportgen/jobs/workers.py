"""Other processes, to make documents on every core, or to load WeasyPrint while this one fits the model."""

import gc
import importlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

from reportgen.config.job import Job
from reportgen.jobs.pool import Pool
from reportgen.jobs.task import Made, Task
from reportgen.writers.pdf import printing

MOST_ROWS_SENT = 1_000_000  # a larger table is cheaper to fit where it is
MANY_BYTES = 100_000_000


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _prepare(prints: bool) -> None:
    gc.disable()
    if prints:
        printing.warm_up()
    gc.freeze()


def _make(task: Task) -> Made:
    from reportgen.jobs.make import make

    gc.collect()  # the collector is paused while a document is made, and runs between documents
    made = make(task)
    _set_libraries_aside()
    return made


@cache
def _set_libraries_aside() -> None:
    """Once, when the first document has loaded them. The collector would go through them again after every other."""
    gc.collect()
    gc.freeze()


_laid_out: list[printing.Pages | Exception] = []  # the helper's one document in hand


def _lay_out(printable: printing.Printable) -> None:
    try:
        _laid_out[:] = [printing.lay_out(printable)]
    except Exception as error:  # nobody waits for this call, so the next one raises it
        _laid_out[:] = [error]


def _write(pictures: list[printing.Picture]) -> tuple[bytes, list[str]]:
    pages = _laid_out.pop()
    if isinstance(pages, Exception):
        raise pages
    return printing.write(pages, pictures)


def _print_in(
    helper: Pool, printable: printing.Printable, pictures: Callable[[], list[printing.Picture]]
) -> Callable[[], tuple[bytes, list[str]]]:
    helper.submit(partial(_lay_out, printable))
    written = helper.submit(partial(_write, pictures()))
    helper.submit(gc.collect)
    return written


class Workers:
    """For many documents, a maker on each core. For one, a single helper that prints it. Or none at all."""

    def __init__(self, processes: int, *, owns_process: bool) -> None:
        self._processes, self._owns_process = processes, owns_process
        self._is_batch = self._prints = False
        self._pool: Pool | None = None

    def expect(self, jobs: list[Job]) -> None:
        configs = [job.config for job in jobs]
        is_batch = len(jobs) > 1 or any(config.by or config.variants or len(config.template) > 1 for config in configs)
        if is_batch != self._is_batch:
            self.close()
        self._is_batch, self._prints = is_batch, any("pdf" in config.formats for config in configs)

    @property
    def depth(self) -> int:
        """How many tasks to keep in flight."""
        return 3 * self._processes if self._is_batch and self._pool else 0

    @property
    def _has_helper(self) -> bool:
        return self._processes > 1 and self._prints and not self._is_batch

    @contextmanager
    def reading(self, size: int) -> Iterator[None]:
        """The helper loads WeasyPrint meanwhile or, if so many bytes keep every core busy, during the fit."""
        waits = size > MANY_BYTES
        if self._has_helper:
            self._open(1, warms_up=not waits).grow()  # before the table is read, or a fork would hold it too
        yield
        if self._has_helper and waits:
            self._open(1).submit(partial(_prepare, prints=True))

    def make(self, task: Task) -> Callable[[], Made]:
        """Start a task. Returns the call that waits for it."""
        if self._processes > 1 and self._is_batch and sum(len(each.table) for each in task.inputs) < MOST_ROWS_SENT:
            return self._open(self._processes).submit(partial(_make, task))
        from reportgen.jobs.make import make

        return partial(make, task, partial(_print_in, self._open(1))) if self._has_helper else partial(make, task)

    def _open(self, size: int, *, warms_up: bool = True) -> Pool:
        if self._pool is None or self._pool.is_closed:
            # A fork is quickest. It is safe in the command's own process, while that has no other threads.
            forks = self._owns_process and sys.platform == "linux" and threading.active_count() == 1
            if forks and self._is_batch:
                self._load_for_all()
            self._pool = Pool(size, partial(_prepare, self._prints and warms_up), forks=forks)
        return self._pool

    def _load_for_all(self) -> None:
        for module in ("jobs.make", "exercises.paper", "document.sections.summary", "document.slides.deck"):
            importlib.import_module(f"reportgen.{module}")
        if self._prints:
            for module in ("writers.pages.renderer", "writers.pdf.paper", "charts.export", "charts.outlines"):
                importlib.import_module(f"reportgen.{module}")
            printing.load()
        gc.freeze()

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None
