"""Every row is the header, a case, or set aside for a reason that its values give."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pca_helpers as ph
from benchmarks.simulations import reading as simulation
from pca_helpers.reading import summaries, text
from pca_helpers.reading.names import SUMMARY
from pca_helpers.reading.summaries import summary_rows
from pca_helpers.report.columns import sort_columns

VALUES = np.random.default_rng(0).uniform(10, 50, (30, 4)).round(1)
HEADER = "name,a,b,c,d"


def line(name, values, decimals=1):
    return ",".join([name, *(f"{value:.{decimals}f}" for value in values)])


ROWS = [line(f"s{i}", row) for i, row in enumerate(VALUES)]
SUM, MEAN, SD = VALUES.sum(0), VALUES.mean(0), VALUES.std(0, ddof=1)
DESCRIBED = pd.DataFrame(VALUES).describe()


def by_groups(name, statistic, above=False):
    lines = []
    for start, stop in ((0, 8), (8, 19), (19, 30)):
        summary = [line(name.format(start), statistic(VALUES[start:stop], axis=0))]
        lines += summary + ROWS[start:stop] if above else ROWS[start:stop] + summary
    return lines


SUMMARIES = {
    "total and count": [*ROWS, line("Total", SUM), line("Count", [30] * 4)],
    "mean and error": [*ROWS, line("Mean", MEAN), line("SE", SD / 30**0.5)],
    "in another language": [*ROWS, line("Yhteensä", SUM), line("Keskiarvo", MEAN)],
    "unnamed block": [
        *ROWS,
        *(line("", x, 2) for x in (MEAN, SD, *np.sort(VALUES, 0)[::29])),
    ],
    "on top": [line("Europe", SUM), *ROWS],
    "named as a case": [*ROWS[:12], line("s99", SUM), *ROWS[12:]],
    "mean in the middle": [*ROWS[:12], line("Nation", MEAN), *ROWS[12:]],
    "spread in the middle": [*ROWS[:12], line("Streuung", SD, 2), *ROWS[12:]],
    "both ends": [line("EU", SUM), *ROWS, line("typical", MEAN, 3)],
    "scattered": [
        *ROWS[:9],
        line("Mean", MEAN),
        *ROWS[9:20],
        line("SD", SD),
        *ROWS[20:],
    ],
    "rounded": [*ROWS, line("All sites", SUM, 0), line("Mean", MEAN, 0)],
    "of more than is listed": [*ROWS, line("World", SUM * 1.1)],
    "described": [*ROWS, *(line(n, row, 3) for n, row in DESCRIBED.iterrows())],
    "extremes": [*ROWS, line("Min", VALUES.min(0)), line("Max", VALUES.max(0))],
    "partly filled": [*ROWS, line("x", SUM[:3]) + ","],
    "subtotals": [*by_groups("Subtotal", np.sum), line("Grand total", SUM)],
    "regions above": [line("World", SUM), *by_groups("Region {}", np.sum, above=True)],
    "gathered subtotals": [
        *ROWS,
        *(row for row in by_groups("r{}", np.sum) if row[0] == "r"),
    ],
    "subtotals and total on top": [
        line("A", SUM),
        line("B", VALUES[::2].sum(0)),
        line("C", VALUES[1::2].sum(0)),
        *ROWS,
    ],
    "group means": by_groups("Mean", np.mean),
    "unnamed group means": by_groups("s{}0", np.mean),
    "unnamed group means above": by_groups("s{}0", np.mean, above=True),
    "with cells withheld": [*ROWS, line("England", SUM * [1.01, 1.02, 1.005, 1.015])],
    "beyond a mean": [*ROWS, line("Mean", MEAN), line("±", 2 * SD / 30**0.5, 2)],
    "detection limits": [line("LOD", [0.1, 0.5, 0.1, 0.2]), *ROWS],
}


def assert_cases(found, n_lines):
    np.testing.assert_array_equal(found.numbers, VALUES)
    counts = found.account.counts
    assert counts.pop("total") == sum(counts.values()) == n_lines
    assert counts["cases"] == 30


@pytest.mark.parametrize("name", SUMMARIES)
def test_summaries_are_set_aside(split, name):
    lines = [HEADER, *SUMMARIES[name]]
    found = split("\n".join(lines))
    assert_cases(found, len(lines))
    assert found.account.counts["summary"] == len(lines) - 31


def test_a_summary_in_a_frame_or_among_numbered_rows(split):
    frame = pd.DataFrame(VALUES)
    frame.loc["All"] = SUM
    assert_cases(sort_columns(frame), 31)
    assert len(sort_columns(frame, keep_rows=["All"]).numbers) == 31
    numbered = [row.removeprefix("s") for row in ROWS]
    assert_cases(split("\n".join([HEADER, *numbered, line("Total", SUM)])), 32)


@pytest.mark.parametrize("name", ["Average", "Total", "Max", "SD"])
def test_a_name_alone_makes_no_summary(split, name):
    assert_cases(split("\n".join([HEADER, *ROWS[:-1], line(name, VALUES[-1])])), 31)


def test_a_case_typed_below_the_total_is_a_case(split):
    lines = [HEADER, *ROWS[:-1], line("Total", SUM - VALUES[-1]), "Late" + ROWS[-1][3:]]
    assert_cases(split("\n".join(lines)), 32)


def test_subtotals_of_values_with_either_sign(split):
    values = (VALUES - 30).round(1)
    rows = [row for part in np.split(values, 3) for row in [*part, part.sum(axis=0)]]
    found = split(pd.DataFrame(rows).round(1).add_prefix("v"))
    np.testing.assert_array_equal(found.numbers, values)


def test_a_gap_code_does_not_hide_a_mean(split):
    values = VALUES.copy()
    values[[3, 8], [0, 1]] = np.nan
    rows = [*np.nan_to_num(values, nan=-999), np.nanmean(values, axis=0).round(2)]
    np.testing.assert_array_equal(
        split(pd.DataFrame(rows).add_prefix("v")).numbers, values
    )


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("Yhteensä", VALUES.sum(1)),
        ("k", VALUES.mean(1)),
        ("Total", VALUES[:, 2:].sum(1)),
    ],
)
def test_a_column_that_sums_up_others_is_a_label_unless_chosen(split, name, column):
    table = pd.DataFrame(VALUES, columns=[*"abcd"]).assign(**{name: column.round(1)})
    assert list(split(table).labels) == [name]
    assert name in split(table).notes[-1]
    assert name in split(table, columns=list(table)).numbers


@pytest.mark.parametrize("seed", range(3))
def test_full_marks_in_the_last_row_are_a_case(split, seed):
    marks = simulation.ratings(np.random.default_rng(seed), 200, 12)
    marks[-1] = marks.max(axis=0)
    assert len(split(pd.DataFrame(marks).add_prefix("q")).numbers) == 200


def test_the_centre_of_a_design_is_a_case(split):
    levels = np.linspace(1.25, 9.75, 3)
    design = pd.MultiIndex.from_product([levels, levels * 3, levels + 7]).to_frame()
    assert len(split(design.add_prefix("x")).numbers) == 27


def test_rows_can_be_kept_or_skipped(read):
    saved = "\n".join([HEADER, *ROWS, line("Total", SUM)])
    assert len(sort_columns(read(saved, keep_rows=[32])).numbers) == 31
    assert read(saved, skip_rows=[2, 4], keep_rows=[32]).index[:2].tolist() == [3, 5]
    with pytest.raises(ValueError, match="no row 99"):
        read(saved, skip_rows=[99])


OTHER_LINES = {
    "ids as names": ["gene,1043,1007,1022,1090", *ROWS],
    "hours as names": ["subject,0.5,1,2,4", *ROWS],
    "doses under a blank": [",0,10,100,1000", *ROWS],
    "names with units": ["name,5 min,10 min,30 min,60 min", *ROWS],
    "years under names": ["name,Mass,Mass,Size,Size", ",2020,2021,2020,2021", *ROWS],
    "merged cells": [",Mass,,Size,", "name,2020,2021,2020,2021", *ROWS],
    "numbers under good names": [HEADER, ",400,450,500,550", *ROWS],
    "units": [HEADER, "unit,kg,kg,cm,cm", *ROWS],
    "questions": [HEADER, "Who?,How old?,How tall?,How far?,How long?", *ROWS],
    "types": [HEADER, "string,float,float,float,float", *ROWS],
    "ruled": [HEADER, "====,===,===,===,===", *ROWS],
    "header again": [HEADER, *ROWS[:9], HEADER, *ROWS[9:]],
    "source": [HEADER, *ROWS, "Source:,ONS"],
    "padded source": [HEADER, *ROWS, ",,,,", "Source,ONS,,,", "Year,2024,,,"],
    "long note": [HEADER, *ROWS, "", "Thanks to Ann, Bo, Cy, Di, Ed, Flo, and Gus"],
    "comments": ["# made, by, hand", "# " + HEADER, *ROWS[:5], "# later", *ROWS[5:]],
}


@pytest.mark.parametrize("name", OTHER_LINES)
def test_names_and_notes_are_no_cases(split, name):
    assert_cases(split("\n".join(OTHER_LINES[name])), len(OTHER_LINES[name]))


def test_two_header_rows_make_one_name(read):
    table = read("\n".join(OTHER_LINES["merged cells"]))
    assert list(table) == ["name", "Mass 2020", "Mass 2021", "Size 2020", "Size 2021"]


def test_a_doubtful_first_row_stops_and_either_option_settles_it(read):
    saved = "\n".join(
        row.partition(",")[2] for row in ["x,700.5,200.1,900.2,400.9", *ROWS]
    )
    with pytest.raises(ValueError, match=r"Row 1 \(700.5.*--header 1.*--header 0"):
        read(saved)
    assert (len(read(saved, header=1)), len(read(saved, header=0))) == (30, 31)


def test_a_name_that_looks_like_a_number_gets_no_note(read):
    assert read("\n".join(["name,90s,b,c,d", *ROWS])).attrs["notes"] == []


@pytest.mark.parametrize("stray", ['"', '"open', '5" nail'])
@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("repeats", [1, 10])
def test_stray_quotes_swallow_no_row(read, stray, separator, repeats):
    notes = [stray if i % 7 == 4 else "ok" for i in range(30 * repeats)]
    rows = [f"{row},{note}" for row, note in zip(ROWS * repeats, notes, strict=True)]
    table = read("\n".join([HEADER + ",note", *rows]).replace(",", separator))
    assert table.note.tolist() == notes


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.text('ab,"\n', min_size=1, max_size=5), min_size=1, max_size=4))
def test_blocks_of_any_size_read_quoted_text_alike(tmp_path_factory, notes):
    table = pd.DataFrame(np.tile(VALUES, (9, 1))).add_prefix("v")
    table["note"] = [f"x{notes[i % len(notes)]}x" for i in range(len(table))]
    table.to_csv(path := tmp_path_factory.mktemp("blocks") / "t.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", 300)
        assert ph.read_table(path).to_dict("list") == table.to_dict("list")


def test_empty_rows_and_a_later_selection_are_counted(read):
    table = read("\n".join([HEADER, *ROWS[:3], "s77,,,,", "", *ROWS[3:]]))
    assert str(sort_columns(table[:-2]).account) == (
        "The file's 33 rows: 28 cases, 1 header (row 1), 1 blank, 2 removed before the "
        "analysis and 1 with no measurements (row 5)."
    )


@pytest.mark.parametrize(
    "saved",
    [
        "# a b c\n1.5 2 3\n4 5.5 9\n",
        "# Made on 3 May\n#  a  b  c\n1.5  2  3\n  4  5.5  9  \n",
        '"a" "b" "c"\n"bird 1" 1.5 2 3\n"bird 2" 4 5.5 9\n',
        '"a"\t"b"\t"c"\t"note"\n"x"\t1.5\t2\t3\t"ok"\n"y"\t4\t5.5\t9\t\n',
        "a,b,c\n1.5,2,3,\n4,5.5,9,\n",
    ],
)
def test_what_numpy_and_r_write(read, saved):
    assert read(saved)[[*"abc"]].to_numpy().tolist() == [[1.5, 2, 3], [4, 5.5, 9]]


def test_compressed_text_and_a_parquet_folder(tmp_path):
    table = pd.DataFrame(VALUES, columns=[*"abcd"]).assign(site=[*"x" * 9, *"y" * 21])
    packed = gzip.compress(table.to_csv(index=False).encode())
    (tmp_path / "t.csv.gz").write_bytes(packed)
    table.to_parquet(tmp_path / "parts", partition_cols="site")
    for name in ("t.csv.gz", "parts"):
        assert ph.read_table(tmp_path / name).to_dict("list") == table.to_dict("list")
    (tmp_path / "t.csv.gz").write_bytes(packed[:99])
    with pytest.raises(ValueError, match="cannot be unpacked"):
        ph.read_table(tmp_path / "t.csv.gz")


@pytest.mark.parametrize("kind", simulation.KINDS)
def test_ordinary_tables_come_back_whole(tmp_path, kind):
    for seed in range(4):
        table = simulation.ordinary(kind, seed)
        assert simulation.outcome(table, tmp_path / "t.csv", seed > 0) == "whole"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("place", ["Bern", "Zürich"])
def test_a_file_that_is_mapped_reads_as_a_small_one(
    tmp_path, monkeypatch, encoding, end, place
):
    lines = [HEADER + ",place", *(f"{row},{place}" for row in ROWS * 9)]
    (path := tmp_path / "t.csv").write_bytes(end.join(lines).encode(encoding))
    whole = ph.read_table(path)
    monkeypatch.setattr(text, "BLOCK_BYTES", 300)
    pd.testing.assert_frame_equal(ph.read_table(path), whole)
    assert whole.place.tolist() == [place] * 9 * len(ROWS)


def test_a_total_is_found_in_the_middle_of_many_blocks():
    rows = np.random.default_rng(0).uniform(10, 50, (90_000, 4)).round(2)
    with_total = np.insert(rows, 70_000, rows.sum(axis=0), axis=0)
    assert summary_rows(np.asfortranarray(with_total), []).tolist() == [70_000]


@pytest.mark.parametrize("dtype", ["str", object])
@pytest.mark.parametrize("name", ["Total", "SD", "n:", "Zürich mean", "95% CI"])
@pytest.mark.parametrize("place", [0, 20_000, 39_999])
def test_a_summarys_name_is_seen_among_many_labels(name, place, dtype):
    labels = [f"case {i}" for i in range(40_000)]
    labels[place], labels[5] = name, None
    labels[6], labels[7] = "Arable land (% of total area)", "n\nsd x"
    named, once = summaries._named([pd.Series(labels, dtype=dtype)], SUMMARY, 40_000)
    assert np.flatnonzero(named).tolist() == np.flatnonzero(once).tolist() == [place]


@pytest.mark.parametrize("note", ["plain", "1,2,3,4,5\n1,2,3,4,5", "long " * 100])
def test_arrows_steps_cut_no_cell(tmp_path, monkeypatch, note):
    table = pd.DataFrame(np.tile(VALUES, (40, 1))).add_prefix("v")
    table["note"] = f"x{note}x"
    table.to_csv(path := tmp_path / "t.csv", index=False)
    monkeypatch.setattr(text, "STEP_BYTES", 200)
    monkeypatch.setattr(text, "STEP_BYTES_PER_COLUMN", 1)
    assert ph.read_table(path).to_dict("list") == table.to_dict("list")
