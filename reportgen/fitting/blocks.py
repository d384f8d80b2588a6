"""Running over a table in blocks of rows that fit the processor's cache, on every core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
BLOCK_ROWS = 1 << 14  # `exact` relies on this bound
BLOCKS_AT_ONCE = 32


def rows_in_cache(width: int) -> int:
    """Larger blocks for narrow tables, or the threads spend their time handing over the interpreter."""
    return 2 * BLOCK_ROWS if width < 16 else BLOCK_ROWS


def map_blocks(work: Callable[[slice], T], length: int, size: int = BLOCK_ROWS) -> Iterator[T]:
    """Results in row order, so that sums come out the same on any number of cores."""
    blocks = [slice(start, min(start + size, length)) for start in range(0, length, size)]
    if len(blocks) < 4:
        yield from map(work, blocks)
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for start in range(0, len(blocks), BLOCKS_AT_ONCE):
            yield from pool.map(work, blocks[start : start + BLOCKS_AT_ONCE])
