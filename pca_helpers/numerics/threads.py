"""Work through a table in blocks of rows that fit the cache, on threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from functools import cache, partial
from threading import Lock, local

from threadpoolctl import ThreadpoolController

from ..progress import progress
from ..steps import Matrix

BLOCK_CELLS = 2**17  # a megabyte of float64
THREADS_PAY_FROM = 900

_blas_limited = Lock()
_this_thread = local()


def row_blocks(
    n_rows: int, n_columns: int, min_rows: int = 1, *, thin: bool = False
) -> list[slice]:
    """Slices that cover the rows, each with about a megabyte of cells.

    `thin` blocks are half that, so that a copy fits the cache beside its original.

    >>> row_blocks(5, 2**16)
    [slice(0, 2, None), slice(2, 4, None), slice(4, 5, None)]
    """
    step = max(BLOCK_CELLS // (1 + thin) // n_columns, min_rows)
    return [slice(row, min(row + step, n_rows)) for row in range(0, n_rows, step)]


def threaded_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], description: str = ""
) -> list[Result]:
    """Like `map`, on as many threads as BLAS may use, with one BLAS thread each.

    The caller's `np.errstate` applies. With a `description`, a long run shows a bar.

    >>> threaded_map(lambda rows: rows.stop - rows.start, row_blocks(5, 2**16))
    [2, 2, 1]
    """
    results: list[Result] = []
    _run(work, list(items), results.append, description)
    return results


def threaded_sum[Item](
    work: Callable[[Item], Matrix], items: Iterable[Item], description: str = ""
) -> Matrix:
    """The sum of `threaded_map`, holding only a few terms. The first is overwritten.

    Terms are added in order, so the sum does not depend on the threads.
    """
    total: list[Matrix] = []

    def add(term: Matrix) -> None:
        if total:
            total[0] += term
        else:
            total.append(term)

    _run(work, list(items), add, description)
    return total[0]


@contextmanager
def serial_blas() -> Iterator[int]:
    """Hold BLAS to one thread, and give the number that `threaded_map` may use.

    BLAS's threads spin for a while after each call and crowd out ours, so the small
    steps between two threaded passes belong in here too, and the passes then share one
    pool. A generator must not yield in here: if it were never resumed, BLAS would stay
    at one thread.
    """
    if threads := getattr(_this_thread, "threads", 0):
        yield threads
    # The limit may be process-wide. A second holder would restore the wrong number.
    elif not _blas_limited.acquire(blocking=False):
        yield 1
    else:
        try:
            _this_thread.threads = threads = thread_count()
            # For MKL and OpenMP builds of OpenBLAS, each thread has a limit of its own.
            limit = partial(_blas().limit, limits=1)
            with (
                limit(),
                ThreadPoolExecutor(threads, "pca", limit) as _this_thread.pool,
            ):
                yield threads
        finally:
            _this_thread.threads = 0
            _blas_limited.release()


def blas_for(size: int) -> AbstractContextManager[object]:
    """`serial_blas`, unless square matrices of this size repay BLAS's own threads."""
    return serial_blas() if size < THREADS_PAY_FROM else nullcontext()


def thread_count() -> int:
    """How many threads BLAS may use, which is how a caller limits ours."""
    counts = [library.num_threads for library in _blas().lib_controllers]
    # threadpoolctl cannot see Apple's Accelerate, whose limit is this variable.
    return min(
        counts or [int(os.getenv("VECLIB_MAXIMUM_THREADS") or os.cpu_count() or 1)]
    )


def _run[Item, Result](
    work: Callable[[Item], Result],
    items: list[Item],
    consume: Callable[[Result], None],
    description: str,
) -> None:
    """Hand each item's result to `consume`, in order, with few waiting at a time."""
    if len(items) == 1:
        consume(work(items[0]))
        return
    ticking = progress(items, description) if description else items
    with serial_blas() as threads:
        if threads == 1:
            for item in ticking:
                consume(work(item))
            return
        pool = _this_thread.pool
        waiting: deque[Future[Result]] = deque()
        for item in ticking:
            waiting.append(pool.submit(copy_context().run, work, item))
            if len(waiting) > 2 * threads:
                consume(waiting.popleft().result())
        while waiting:
            consume(waiting.popleft().result())


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy may bring a BLAS of its own)

    return ThreadpoolController().select(user_api="blas")
