"""Dask arrays and DataFrames: the same summaries, made and merged on the workers."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np
import pandas as pd
lazy from dask import delayed

from ..steps import Matrix
from ..tables.inputs import as_source, check_shape
from ..tables.labels import TableLike
from ..tables.source import Source
from .streaming import Summary, merge, require_narrow_enough, summarize

Convert = Callable[[Source], Matrix]

MERGED_AT_ONCE = 4


def column_labels(X: TableLike) -> pd.Index:
    """The columns' names, or their positions."""
    check_shape((2, *X.shape[1:]))  # counting the rows would read them all
    if hasattr(X, "columns"):
        return X.columns
    if np.isnan(X.shape[1]):
        raise ValueError(
            "The number of columns is unknown: call compute_chunk_sizes()."
        )
    return pd.RangeIndex(X.shape[1])


def summarize_on_workers(X: TableLike) -> Summary | None:
    """Read each partition once, and merge the summaries in a tree."""
    require_narrow_enough(len(column_labels(X)), _worker_memory())
    if hasattr(X, "columns"):
        parts = [delayed(_summarize)(part, 0) for part in X.to_delayed()]
    else:
        X = _whole_rows(X)
        blocks = zip(X.to_delayed().ravel(), _first_rows(X), strict=True)
        parts = [delayed(_summarize)(block, start) for block, start in blocks]
    while len(parts) > 1:
        starts = range(0, len(parts), MERGED_AT_ONCE)
        parts = [delayed(_merge)(*parts[i : i + MERGED_AT_ONCE]) for i in starts]
    return parts[0].compute()


def score_type(X: TableLike) -> type:
    """float32 if every column is, as for a table in memory."""
    dtypes = X.dtypes if hasattr(X, "columns") else [X.dtype]
    return np.float32 if all(d == np.float32 for d in dtypes) else np.float64


def map_rows(
    X: TableLike, convert: Convert, columns: pd.Index, dtype: type
) -> TableLike:
    """A lazy table of the same kind as `X`, with `convert` applied to its rows."""
    empty: Matrix = np.empty((0, len(columns)), dtype)
    if hasattr(X, "columns"):
        meta = pd.DataFrame(empty, X._meta.index, columns)
        return X.map_partitions(partial(_convert_frame, convert, meta), meta=meta)
    X = _whole_rows(X)
    return X.map_blocks(
        partial(_convert_block, convert, empty, _first_rows(X)),
        chunks=(X.chunks[0], (len(columns),)),
        meta=empty,
    )


def _whole_rows(X: TableLike) -> TableLike:
    if len(X.chunks[1]) == 1:
        return X
    return X.rechunk({1: -1} if np.isnan(X.shape[0]) else {0: "auto", 1: -1})


def _first_rows(X: TableLike) -> list[int]:
    """Each block's first row, or 0 if Dask does not know the blocks' lengths."""
    return np.nan_to_num(np.cumsum([0, *X.chunks[0][:-1]])).astype(int).tolist()


def _source(part: TableLike, start: int) -> Source:
    source = as_source(part, min_rows=1)
    if isinstance(part, pd.DataFrame):
        return source
    return replace(source, row_labels=pd.RangeIndex(start, start + part.shape[0]))


def _summarize(part: TableLike, start: int) -> Summary | None:
    return summarize(_source(part, start)) if part.shape[0] else None


def _merge(*summaries: Summary | None) -> Summary | None:
    return reduce(merge, summaries)


def _convert_block(
    convert: Convert,
    empty: Matrix,
    starts: list[int],
    block: TableLike,
    block_id: tuple[int, ...] = (0,),
) -> Matrix:
    return convert(_source(block, starts[block_id[0]])) if block.shape[0] else empty


def _convert_frame(
    convert: Convert, empty: pd.DataFrame, frame: pd.DataFrame
) -> pd.DataFrame:
    values = _convert_block(convert, empty.to_numpy(), [0], frame)
    return pd.DataFrame(values, frame.index, empty.columns, copy=False)


def _worker_memory() -> float | None:
    """The smallest memory limit in the cluster, if there is a cluster."""
    if "distributed" not in sys.modules:
        return None
    try:
        client = sys.modules["distributed"].default_client()
    except ValueError:
        return None
    workers = client.scheduler_info()["workers"].values()
    return min(filter(None, (w["memory_limit"] for w in workers)), default=None)
