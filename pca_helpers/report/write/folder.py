"""Put a report's files in a folder: all of them or none, and over nothing else.

The files are written in a staging folder, summary.json last, and then moved into place
under a lock. While that summary is still staged, the moves can be undone: at once
after an error, or by the next run after a kill.
"""

import json
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from secrets import token_hex

from filelock import FileLock

FORMAT, FORMAT_VERSION = "pca-report", 1
PAGE, SUMMARY, MODEL = "report.html", "summary.json", "model.json"
SCORES, NEW_SCORES, LOADINGS = "scores.csv", "new_scores.csv", "loadings.csv"
ROTATED_LOADINGS = "rotated_loadings.csv"
ALWAYS_WRITTEN = (PAGE, SUMMARY, SCORES, LOADINGS)
# A summary.json can be edited, so it may claim no other name.
OWN_NAME = re.compile(
    r"report\.html|(summary|model)\.json|(new_|rotated_)?(scores|loadings)\.csv"
    r"|figure-[a-z-]+\.(svg|png)"
)
LOCK, STAGING, EARLIER = ".pca-report.lock", ".writing-", "earlier-"

Folder = str | PathLike[str]


def check_folder(folder: Path, inputs: Collection[Path]) -> None:
    """Refuse, before any work is done, a folder that `staged` would refuse."""
    if folder.exists():
        with _locked(folder):
            _replaceable(folder, ALWAYS_WRITTEN, inputs)


@contextmanager
def staged(folder: Path, inputs: Collection[Path]) -> Iterator[Path]:
    """A place to write files, summary.json last, that then replace any report."""
    with _locked(folder):
        # Not mkdtemp: on Windows its files keep their owner-only rights when moved.
        staging = folder / f"{STAGING}{token_hex(4)}"
        staging.mkdir()
        try:
            yield staging
            names = _summary_last(file.name for file in staging.iterdir())
            earlier = _replaceable(folder, names, inputs)
            # A folder that has a summary.json is always complete.
            for name in reversed(_summary_last(earlier)):
                (folder / name).replace(staging / f"{EARLIER}{name}")
            for name in names:
                (staging / name).replace(folder / name)
        finally:
            _clear(staging)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Wait for any other run, and clear up after those that were killed."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and the report needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        try:
            for staging in filter(_is_staging, list(folder.glob(f"{STAGING}*"))):
                _clear(staging)
            yield
        finally:
            # Whoever waits on the removed file tries again. Windows refuses this
            # while the lock is held, and there filelock removes the file itself.
            with suppress(OSError):
                (folder / LOCK).unlink()


def _is_staging(path: Path) -> bool:
    return (
        path.is_dir()
        and not path.is_symlink()
        and all(
            OWN_NAME.fullmatch(f.name.removeprefix(EARLIER)) for f in path.iterdir()
        )
    )


def _clear(staging: Path) -> None:
    """Undo an unfinished replacement. Killed half way, this can be run again."""
    folder = staging.parent
    if staged := _listed_files(staging):
        for name in staged:
            if not (staging / name).exists() and (folder / name).is_file():
                (folder / name).replace(staging / name)
        earlier = (f.name.removeprefix(EARLIER) for f in staging.glob(f"{EARLIER}*"))
        for name in _summary_last(earlier):
            (staging / f"{EARLIER}{name}").replace(folder / name)
        (staging / SUMMARY).unlink()
    shutil.rmtree(staging)


def _replaceable(
    folder: Path, names: Iterable[str], inputs: Collection[Path]
) -> set[str]:
    """The files of an earlier report. Refuses if any other file would be lost."""
    earlier = {name for name in _listed_files(folder) if (folder / name).exists()}
    for name in sorted({*names, *earlier}):
        target = folder / name
        if not target.exists():
            continue
        if any(path.exists() and target.samefile(path) for path in inputs):
            raise ValueError(f"{target} is the input. Choose another folder.")
        if name not in earlier or target.is_dir():
            raise ValueError(
                f"{target} exists and is not from a report. Choose another folder."
            )
    return earlier


def _listed_files(folder: Path) -> set[str]:
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        summary = json.loads((folder / SUMMARY).read_bytes())
        if summary["format"] == FORMAT:
            return set(filter(OWN_NAME.fullmatch, summary["files"]))
    return set()


def _summary_last(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name == SUMMARY, name))
