"""Other processes, to make documents on every core, or to load WeasyPrint while this one fits the model."""

import gc
import importlib
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from reportgen.config.job import Job
from reportgen.errors import OutputError
from reportgen.jobs.task import Made, Task

T = TypeVar("T")
R = TypeVar("R")
MOST_ROWS_SENT = 1_000_000  # a larger table is cheaper to fit where it is


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(warm_up: Callable[[], None], scratch: str) -> None:
    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    tempfile.tempdir = scratch  # WeasyPrint unpacks fonts there, and a worker ends without tidying up
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    gc.disable()
    warm_up()
    gc.freeze()


def _collected(work: Callable[[T], R], task: T) -> R:
    """The collector is paused while a document is made, and runs between documents."""
    gc.collect()
    return work(task)


def _warm_printer() -> None:
    from reportgen.render.pdf import warm_up

    warm_up()


def _warm_maker() -> None:
    for module in ("charts.curves", "jobs.make", "render.html"):
        importlib.import_module(f"reportgen.{module}")
    _warm_printer()


def _make(task: Task) -> Made:
    from reportgen.jobs.make import make

    return make(task)


class Workers:
    """For many documents, a maker on each core. For one, a single helper that prints it. Or none at all."""

    def __init__(self, processes: int) -> None:
        self._processes = processes
        self._is_batch = self._prints = False
        self._pool: ProcessPoolExecutor | None = None
        self._scratch = ""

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

    def start(self) -> None:
        if self._pool or self._processes < 2 or not (self._is_batch or self._prints):
            return
        # A fork is quickest, and is safe while this process has no other threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1 and "numpy" not in sys.modules
        self._scratch = tempfile.mkdtemp(prefix="reportgen-")
        count, warm_up = (self._processes, _warm_maker) if self._is_batch else (1, _warm_printer)
        self._pool = ProcessPoolExecutor(
            count, multiprocessing.get_context("fork" if can_fork else "spawn"), _start, (warm_up, self._scratch)
        )
        for _ in range(count):
            self._pool.submit(int)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None
            shutil.rmtree(self._scratch, ignore_errors=True)

    def make(self, task: Task) -> Callable[[], Made]:
        """Start a task. Returns the call that waits for it."""
        if self._is_batch and sum(len(inputs.table) for inputs in task.inputs) < MOST_ROWS_SENT:
            return self._submit(_make, task)
        from reportgen.jobs.make import make
        from reportgen.render.pdf import make_pdf

        return partial(make, task, partial(self._submit, make_pdf))

    def _submit(self, work: Callable[[T], R], task: T) -> Callable[[], R]:
        if self._pool is None:
            return partial(work, task)
        with self._surviving_a_kill():
            future: Future[R] = self._pool.submit(_collected, work, task)

        def result() -> R:
            with self._surviving_a_kill():
                return future.result()

        return result

    @contextmanager
    def _surviving_a_kill(self) -> Iterator[None]:
        try:
            yield
        except (BrokenProcessPool, CancelledError):
            self.close()
            raise OutputError("A worker process was killed, perhaps for want of memory. Try a lower --jobs.") from None
