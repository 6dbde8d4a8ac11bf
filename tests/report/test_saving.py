"""A folder holds one whole report, whatever happens to the runs that write it."""

import csv
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_helpers.report.options import Origin
from pca_helpers.report.write import export, spreadsheet
from pca_helpers.report.write import folder as saving

FIRST = ("report.html", "scores.csv", "new_scores.csv")
SECOND = ("report.html", "scores.csv", "figure-scores.svg")


def files_of(run, names):
    listed = {"format": "pca-report", "files": [*names, "summary.json"], "run": run}
    return dict.fromkeys(names, run) | {"summary.json": json.dumps(listed)}


def save(folder, run, names):
    with saving.staged(folder, ()) as staging:
        for name, text in files_of(run, names).items():
            (staging / name).write_text(text)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def snapshots(monkeypatch, folder, act):
    """Copies of the folder as a kill would leave it, before each change to it."""
    copies, numbers = [], count()

    def copy_first(change, *arguments, **options):
        copy = folder.with_name(f"{folder.name}-{next(numbers)}")
        copies.append(shutil.copytree(folder, copy))
        return change(*arguments, **options)

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink", "rmdir"):
            patch.setattr(os, name, partial(copy_first, getattr(os, name)))
        act(folder)
    return copies


@pytest.mark.parametrize("has_earlier", [False, True])
def test_a_run_killed_at_any_step_is_cleared_up(tmp_path, monkeypatch, has_earlier):
    folder = tmp_path / "out"
    folder.mkdir()
    if has_earlier:
        save(folder, "first", FIRST)
    whole = [contents(folder), files_of("second", SECOND)]
    killed = snapshots(monkeypatch, folder, lambda f: save(f, "second", SECOND))
    assert len(killed) > len(SECOND)
    recover = partial(saving.check_folder, inputs=())
    for left in killed:
        for killed_again in [*snapshots(monkeypatch, left, recover), left]:
            recover(killed_again)
            assert contents(killed_again) in whole


def test_runs_at_once_do_not_mix_their_files(tmp_path):
    runs = [(str(number), (FIRST, SECOND)[number % 2]) for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda run: save(tmp_path, *run), runs))
    assert contents(tmp_path) in [files_of(*run) for run in runs]


def test_files_are_staged_with_the_folders_ordinary_rights(tmp_path):
    with saving.staged(tmp_path / "out", ()) as staging:
        assert staging.stat().st_mode == staging.parent.stat().st_mode


def test_a_users_own_files_survive_whatever_the_summary_claims(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / ".writing-novel").mkdir()
    (tmp_path / ".writing-novel/draft.txt").write_text("mine")
    claims = {"format": "pca-report", "files": ["summary.json", "notes.txt"]}
    (tmp_path / "summary.json").write_text(json.dumps(claims))
    save(tmp_path, "first", FIRST)
    assert len(list(tmp_path.rglob("*.txt"))) == 2
    (tmp_path / "figure-scores.svg").write_text("mine")
    with pytest.raises(ValueError, match="is not from a report"):
        save(tmp_path, "second", SECOND)


def read_back(table, folder):
    spreadsheet.write_csv(table, folder / "t.csv")
    with (folder / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text('ab1é ,;"\n\t\xa0=+-@', min_size=1), st.floats(allow_nan=False))
def test_cells_come_back_whole_and_never_as_formulas(tmp_path_factory, text, number):
    table = pd.DataFrame({0: [text, None], 1: [number, np.nan]}).rename(
        columns={0: text}
    )
    header, first, second = read_back(table, tmp_path_factory.getbasetemp())
    assert header[1] == first[1] == spreadsheet._as_text(text)
    assert first[1].replace("'", "") == text
    assert not first[1].lstrip().startswith(("=", "@"))
    assert (float(first[2]), second) == (number, ["1", "", ""])


def test_ordinary_labels_are_written_as_typed(tmp_path):
    labels = ["NA", "-", "1.10", "-3", "a,b"]
    days = pd.date_range("2024", periods=5)
    table = pd.DataFrame({"label": labels, "flag": True}, days.rename("day"))
    header, *rows = read_back(table, tmp_path)
    assert header == ["day", "label", "flag"]
    assert rows == [[f"2024-01-0{i}", x, "True"] for i, x in enumerate(labels, 1)]


def test_a_table_written_in_chunks_on_threads_keeps_its_order(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet, "CHUNK_CELLS", 10)
    monkeypatch.setattr(spreadsheet, "CELLS_PER_THREAD", 10)
    table = pd.DataFrame({"name": ["a"] * 499 + ["é,"], "x": np.arange(500) / 7})
    spreadsheet.write_csv(table, tmp_path / "t.csv", 3)
    back = pd.read_csv(tmp_path / "t.csv", index_col="row")
    assert back.to_dict() == table.to_dict()


def test_an_error_in_writing_a_table_leaves_the_earlier_report(tmp_path, monkeypatch):
    def full_disk(table, path, threads):
        path.write_text("half")
        raise OSError("No space left on device")

    save(tmp_path, "first", FIRST)
    monkeypatch.setattr(export, "write_csv", full_disk)
    tables, origin = {"scores.csv": None}, Origin(None, (), {})
    with pytest.raises(OSError, match="No space"):
        export.save(tmp_path, origin, dict, tables, iter([]), lambda images: {})
    assert contents(tmp_path) == files_of("first", FIRST)
