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
from multiprocessing.process import BaseProcess
from typing import TypeVar

from reportgen.config.job import Job
from reportgen.errors import OutputError, ReportgenError
from reportgen.jobs.task import Made, Task
from reportgen.render import pdf

T = TypeVar("T")
R = TypeVar("R")
MOST_ROWS_SENT = 1_000_000  # a larger table is cheaper to fit where it is


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(prints: bool, scratch: str) -> None:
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
    if prints:
        pdf.warm_up()
    gc.freeze()


def _make(task: Task) -> Made:
    from reportgen.jobs.make import make

    gc.collect()  # the collector is paused while a document is made, and runs between documents
    return make(task)


_laid_out: list[pdf.Pages | ReportgenError] = []  # the helper's one document in hand


def _lay_out(printable: pdf.Printable) -> None:
    try:
        _laid_out[:] = [pdf.lay_out(printable)]
    except ReportgenError as error:
        _laid_out[:] = [error]


def _write(pictures: list[pdf.Picture]) -> tuple[bytes, list[str]]:
    pages = _laid_out.pop()
    if isinstance(pages, ReportgenError):
        raise pages
    return pdf.write(pages, pictures)


class Workers:
    """For many documents, a maker on each core. For one, a single helper that prints it. Or none at all."""

    def __init__(self, processes: int, *, owns_process: bool) -> None:
        self._processes, self._owns_process = processes, owns_process
        self._is_batch = self._prints = False
        self._pool: ProcessPoolExecutor | None = None
        self._scratch = ""
        self._children: set[BaseProcess] = set()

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
        """There is work to do. The helper starts at once, to load WeasyPrint while this process reads and fits."""
        if self._prints and not self._is_batch:
            self._open(1)

    def _open(self, count: int) -> None:
        if self._pool or self._processes < 2:
            return
        # A fork is quickest. It is safe in the command's own process, while that has no other threads.
        can_fork = self._owns_process and sys.platform == "linux" and threading.active_count() == 1
        if can_fork and self._is_batch:  # load once, for all the workers
            for module in (
                ("jobs.make", "render.html", "charts.curves", "charts.outlines") if self._prints else ("jobs.make",)
            ):
                importlib.import_module(f"reportgen.{module}")
            if self._prints:
                pdf.load()
            gc.freeze()
        self._scratch = tempfile.mkdtemp(prefix="reportgen-")
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        others = set(multiprocessing.active_children())
        self._pool = ProcessPoolExecutor(count, context, _start, (self._prints, self._scratch))
        self._pool.submit(int)
        self._children = set(multiprocessing.active_children()) - others

    def close(self) -> None:
        if self._pool:
            # Workers hold nothing that is not already lost or saved, so there is no need to wait for them.
            for worker in self._children:
                worker.kill()
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
            shutil.rmtree(self._scratch, ignore_errors=True)

    def make(self, task: Task) -> Callable[[], Made]:
        """Start a task. Returns the call that waits for it."""
        if self._is_batch and sum(len(inputs.table) for inputs in task.inputs) < MOST_ROWS_SENT:
            self._open(self._processes)
            if self._pool:
                return self._submit(_make, task)
        from reportgen.jobs.make import make

        return partial(make, task, self._print) if self._pool and not self._is_batch else partial(make, task)

    def _print(
        self, printable: pdf.Printable, pictures: Callable[[], list[pdf.Picture]]
    ) -> Callable[[], tuple[bytes, list[str]]]:
        self._submit(_lay_out, printable)
        written = self._submit(_write, pictures())
        self._submit(gc.collect, 2)
        return written

    def _submit(self, work: Callable[[T], R], task: T) -> Callable[[], R]:
        with self._surviving_a_kill():
            if self._pool is None:
                raise BrokenProcessPool
            future: Future[R] = self._pool.submit(work, task)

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
