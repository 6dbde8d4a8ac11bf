"""The `pca-report` command. Lazy imports let --help and a wrong path answer at once."""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn, TextIO

lazy import pandas as pd

from ..reading import limits
from ..wording import count
from .write.folder import MODEL, check_folder
lazy from ..reading.table import read_table
lazy from .entry import analyze

LONG_RUN_BYTES = 5_000_000
READING = ("sheet", "header", "separator", "decimal", "encoding", "skip_rows")
COLUMN_LISTS = ("columns", "exclude", "categories", "log_columns")
# With any of these, a mistyped cell may be excused or never needed.
LENIENT = {*COLUMN_LISTS, "color", "missing", "transpose", "samples", "model"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    """Each option is stored under its name in Python, and only if it is given."""
    parser = _Parser(
        prog="pca-report",
        usage="%(prog)s FILE [options]",
        description="Turn a table into a PCA report, with figures, scores and a model.",
        epilog=f"{limits.STATED} {limits.ADVICE}",
        argument_default=argparse.SUPPRESS,
        formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=26),
    )
    names: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "A,B"}
    rows: dict[str, Any] = {"action": "extend", "metavar": "N,M-P"}
    add = parser.add_argument
    add("file", type=Path, help="text, .gz, Excel, Parquet, SPSS or Stata")
    add("-o", "--out", type=Path, metavar="FOLDER", help="default: NAME-report")
    add(
        "--samples", type=Path, metavar="FILE", help="a sheet of labels, joined by name"
    )
    add("--new", type=Path, metavar="FILE", help="further rows to place and check")
    add("--model", type=Path, metavar="FOLDER", help="score by an earlier report")

    add = parser.add_argument_group("columns").add_argument
    add("--columns", **names, help="analyse these (default: every measurement)")
    add("--exclude", **names, help="leave these out altogether")
    add("--categories", **names, help="analyse these as categories")
    add("--color", "--colour", metavar="COLUMN", help="colour the cases by this")
    add("--row-weights", metavar="COLUMN", help="weigh the cases by this")

    add = parser.add_argument_group("the analysis").add_argument
    transforms = ["log", "counts", "log-ratios", "changes"]
    add("--transform", choices=transforms, metavar="KIND", help=", ".join(transforms))
    add("--log-columns", **names, help="take logs of these only")
    add("--top", type=int, metavar="N", help="keep the N most variable columns")
    add("--no-scale", dest="scale", action="store_false", help="only centre")
    add("-k", dest="n_components", type=int, metavar="N", help="components to keep")
    rotations = ["varimax", "promax", "oblimin"]
    add("--rotate", choices=rotations, metavar="METHOD", help=", ".join(rotations))

    add = parser.add_argument_group("reading (worked out unless given)").add_argument
    either = argparse.BooleanOptionalAction
    add("--transpose", action=either, help="the cases are in columns, or are not")
    add("--missing", nargs="*", metavar="X", help="all that stands for a gap, if any")
    add("--below-limit", type=float, metavar="F", help="<L counts as F x L (0.5)")
    add("--header", type=int, metavar="ROW", help="the row of names, or 0 for none")
    add("--skip-rows", **rows, type=_row_numbers, help="rows that are not cases")
    add("--keep-rows", **rows, type=_rows, help="rows that are, however they look")
    add("--sheet", metavar="NAME", help="a workbook's sheet, or its number")
    add(
        "--separator", type=_separator, metavar="CHAR", help="such as ';', tab or space"
    )
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','")
    add("--encoding", metavar="NAME", help="such as cp1250")
    return parser


def _rows(text: str) -> list[int | str]:
    """Rows by number, or by name in a transposed table.

    >>> _rows("2,5-7,Total")
    [2, 5, 6, 7, 'Total']
    """
    found: list[int | str] = []
    for part in text.split(","):
        span = re.fullmatch(r" *(\d+)(?:-(\d{1,7}))? *", part)
        found += range(int(span[1]), int(span[2] or span[1]) + 1) if span else [part]
    return found


def _row_numbers(text: str) -> list[int | str]:
    if any(isinstance(row, str) for row in _rows(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of row numbers")
    return _rows(text)


def _separator(text: str) -> str:
    return {"tab": "\t", r"\t": "\t", "space": " "}.get(text, text)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    options = vars(_parser().parse_args(words))
    if arguments is None:
        # The process is ours and short. Searching it for garbage is a fifth of a run.
        gc.disable()
        atexit.register(gc.freeze)
    try:
        _print(_run(options, words), sys.stdout)
    except KeyboardInterrupt:
        return _fail("Interrupted.", 130)
    except OSError as error:
        cause = error.filename2 or error.filename
        return _fail(f"{cause}: {error.strerror}." if cause else str(error))
    except (ValueError, LookupError, ImportError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail(f"The table does not fit in memory. {limits.ADVICE}")
    except Exception as error:
        return _fail(
            f"Unexpected {type(error).__name__}: {error}. Calling ph.analyze from "
            "Python shows where."
        )
    return 0


def _run(options: dict[str, Any], words: list[str]) -> str:
    file: Path = options.pop("file")
    stem = Path(file.stem).stem if file.suffix in limits.COMPRESSED else file.stem
    folder = options.pop("out", Path(f"{stem}-report"))
    given = {"table": file} | {
        k: options[k] for k in ("samples", "new") if k in options
    }
    paths = list(given.values())
    long_run = sum(path.stat().st_size for path in paths) > LONG_RUN_BYTES
    model = [options["model"] / MODEL] if "model" in options else []
    check_folder(folder, [*paths, *model])

    def announce(stage: str) -> None:
        if long_run:
            _print(stage, sys.stderr)

    announce(f"[1/3] Reading {file.name}")
    reading = _take_reading_options(options)
    # A sheet's name or a header's row belongs to one file; spelling is a habit.
    habits = {
        name: reading[name] for name in ("decimal", "encoding") if name in reading
    }
    lenient = {"strict": False}
    readings = {"table": reading, "samples": lenient, "new": lenient | habits}
    table = read_table(file, **reading)
    for key in options.keys() & COLUMN_LISTS:
        options[key] = _split(options[key], table.columns)
    if "missing" in options:
        options["missing"] = _split(options["missing"], [])
    if "new" in options:
        options["new"] = _read_new(options["new"], readings["new"])
    announce(f"[2/3] Analysing {count(len(table), 'row')}")
    report = analyze(table, **options)
    del table

    def naming_files(name: Callable[[Path], str]) -> Any:
        renamed = {path: name(path) for path in paths}
        origin = replace(
            report.origin,
            files={key: (name(path), readings[key]) for key, path in given.items()},
            command=tuple(_command(words, renamed)),
        )
        return replace(report, origin=origin)

    announce("[3/3] Writing the report")
    saved = naming_files(_shown)
    page = saved.save(folder)
    # A command in the terminal can be pasted, so it has the paths as they were typed.
    printed = naming_files(str) if "pca-report " in repr(saved) else saved
    return "\n".join([*report.opening, "", repr(printed), "", f"Wrote {page}"])


def _take_reading_options(options: dict[str, Any]) -> dict[str, Any]:
    """Move the arguments of `read_table` out of those of `analyze`."""
    reading = {name: options.pop(name) for name in READING if name in options}
    kept = options.pop("keep_rows", [])
    if numbers := [row for row in kept if isinstance(row, int)]:
        reading["keep_rows"] = numbers
    if names := [row for row in kept if isinstance(row, str)]:
        options["keep_rows"] = names
    return reading | ({"strict": False} if options.keys() & LENIENT else {})


def _command(words: list[str], renamed: dict[Path, str]) -> Iterable[str]:
    """The command's words without its folder, and with its files renamed."""
    finder = argparse.ArgumentParser(add_help=False)
    finder.add_argument("-o", "--out")
    for word in finder.parse_known_args(words)[1]:
        option, equals, value = (
            word.partition("=") if word[:2] == "--" else ("", "", word)
        )
        yield option + equals + renamed.get(Path(value), value) if value else word


def _shown(path: Path) -> str:
    """The path from the working folder. A report is handed on, so it tells no more."""
    whole, here = Path(os.path.abspath(path)), Path.cwd()
    return whole.relative_to(here).as_posix() if here in whole.parents else path.name


def _read_new(path: Path, reading: dict[str, Any]) -> pd.DataFrame:
    try:
        return read_table(path, **reading)
    except ValueError as error:
        raise ValueError(f"In {path.name}: {error}") from error


def _split(words: list[str], names: Iterable[str]) -> list[str]:
    """Split at commas, unless the comma is part of a column's name."""
    known = set(names)
    parts = ([word] if word in known else word.split(",") for word in words)
    return [name for part in parts for name in part if name.strip()]


def _fail(message: str, status: int = 1) -> int:
    _print(f"pca-report: {' '.join(message.split())}", sys.stderr)
    return status


def _print(text: str, stream: TextIO) -> None:
    """Print a user's text without control codes, in whatever the terminal can show."""
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
