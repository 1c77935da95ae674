import contextlib
import csv
import math
import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from oracy.core.errors import UsageError
from oracy.formats.tables import check_unique, numbers, read_table, typed, write_table

CLEAN = "id,name,human\n007,NA,3.5\n010,Zoë,\n"
reusing_tmp_path = settings(max_examples=60, suppress_health_check=list(HealthCheck))


def read(folder, content, name="table.csv", expect=("id", "name", "human")):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(folder / name, expect)


def assert_clean(table):
    assert table["id"].tolist() == ["007", "010"]
    assert table["name"].tolist() == ["NA", "Zoë"]
    np.testing.assert_array_equal(numbers(table, "human"), [3.5, np.nan])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("3.5", "3,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("3.5", '"3,5"'),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("id,name,human", " ID , Name ,HUMAN\u00a0"),
        "Class B, spring term, week 3\n\n" + CLEAN,
        "Human\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("Zoë,\n", "Zoë"),
        "```csv\n" + CLEAN.replace("007", "---,-,-\n007") + "```\n",
        CLEAN.replace("Zoë,", "Zoë,#N/A"),
        CLEAN.replace("010", "id,name,human\n010"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert_clean(read(tmp_path, content))


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Notes"], ["Rated in May"]):
        book.active.append(row)
    sheet = book.create_sheet("Ratings")
    for row in (["Class B"], [], ["ID", "Name", "Human"], ["007", "NA", 3.5], ["010", "Zoë"]):
        sheet.append(row)
    book.save(tmp_path / "table.xlsx")
    table = read_table(tmp_path / "table.xlsx", ["id", "name", "human"])
    assert_clean(table)
    assert table.index.tolist() == [4, 5]

    book.copy_worksheet(sheet)
    book.save(tmp_path / "table.xlsx")
    with pytest.raises(UsageError, match="could both be the table"):
        read_table(tmp_path / "table.xlsx")


def test_a_cell_merged_down_is_in_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["speaker", "id"], ["ana", 1], [None, 2], [None, 3]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "table.xlsx")
    assert read_table(tmp_path / "table.xlsx")["speaker"].tolist() == ["ana", "ana", ""]


def test_a_cell_merged_down_an_ods_file_is_in_each_of_its_rows(tmp_path):
    def cell(text, rows=1):
        attributes = f'office:value-type="string" table:number-rows-spanned="{rows}"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    def row(cells, repeated=1):
        margin = '<table:table-cell table:number-columns-repeated="2"/>'
        opening = f'<table:table-row table:number-rows-repeated="{repeated}">'
        return f"{opening}{margin}{cells}</table:table-row>"

    covered = "<table:covered-table-cell/>"
    rows = [row("", 3), row(cell("test") + cell("id")), row(cell("ana", 3) + cell("a"))]
    rows += [row(covered + cell("b")), row(covered + cell("c")), row(cell("") + cell("d"))]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(tmp_path / "table.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Class">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert read_table(tmp_path / "table.ods")["test"].tolist() == ["ana", "ana", "ana", ""]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no such files")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_pipe_or_a_device_is_refused_unread(tmp_path, suffix):
    os.mkfifo(tmp_path / f"pipe{suffix}")
    (tmp_path / f"device{suffix}").symlink_to(os.devnull)
    for name in ("device", "pipe"):
        with pytest.raises(UsageError, match=f"{name}{suffix}: this is a pipe or a device"):
            read_table(tmp_path / f"{name}{suffix}")


def test_an_error_in_a_workbook_is_not_taken_for_an_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "human"], ["a", "#DIV/0!"]):
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    with pytest.raises(UsageError, match='row 2: "#DIV/0!" in column human'):
        numbers(read_table(tmp_path / "table.xlsx"), "human")


@pytest.mark.parametrize(
    "rows", ["a,1\nb,2\nc,3\n", "a,0\n" * 9, "a,0\n" * 7 + "b,1\nc,1\n", "total,1\nb,1\ntotal,2\n"]
)
def test_a_response_is_not_taken_for_a_total(tmp_path, rows):
    assert len(read(tmp_path, "name,human\n" + rows)) == rows.count("\n")


def rated(count):
    random = np.random.default_rng(0)
    scores = {"score": random.uniform(1, 4, count).round(2), "human": random.integers(1, 5, count)}
    return pd.DataFrame({"id": [f"r{i}" for i in range(count)], "L1": "Thai", **scores})


@pytest.mark.parametrize("label", ["Avg", "", "平均"])
@pytest.mark.parametrize("statistics", ["mean", "median", "std", "sum", "mean std", "min max mean"])
def test_a_row_of_statistics_is_refused_whatever_its_label(tmp_path, label, statistics):
    table = rated(30)
    figures = table[["score", "human"]].agg(statistics.split()).round(2)
    foot = "".join(f"{label},,{score:g},{human:g}\n" for score, human in figures.to_numpy())
    with pytest.raises(UsageError, match=r"row 3[234]: this looks like a total"):
        read(tmp_path, table.to_csv(index=False) + foot)


@pytest.mark.parametrize("label", ["Avg", ""])
def test_averages_that_are_out_of_date_are_refused_too(tmp_path, label):
    table = rated(30)
    foot = f"{label},,{table['score'].mean() + 0.1:.2f},{table['human'].mean() - 0.11:.2f}\n"
    with pytest.raises(UsageError, match="row 32: this looks like a total"):
        read(tmp_path, table.to_csv(index=False) + foot)


def test_a_response_that_happens_to_be_average_is_kept(tmp_path):
    table = rated(30)
    last = f"r30,Thai,{table['score'].mean():.2f},{table['human'].median():g}\n"
    assert len(read(tmp_path, table.to_csv(index=False) + last)) == 31


def test_no_small_table_of_ratings_is_refused(tmp_path):
    random = np.random.default_rng(0)
    for count in list(range(3, 13)) * 15:
        ratings = (random.integers(1, 5, (count, 1)) + random.integers(0, 2, (count, 3))).tolist()
        rows = [f"{'abcdefghijkl'[i]},{a},{b},{c}\n" for i, (a, b, c) in enumerate(ratings)]
        assert len(read(tmp_path, "name,score,human,human2\n" + "".join(rows))) == count


def test_a_title_is_passed_over_even_when_no_column_is_known(tmp_path):
    table = read(tmp_path, "Results\nx;y;z\n1,5;2;3\n4;5;6\n", expect=())
    assert numbers(table, "X").tolist() == [1.5, 4]


def test_a_single_column_keeps_its_commas(tmp_path):
    table = read(tmp_path, "audio\nSmith, J.wav\nC:\\tests\\b.wav\n")
    assert table["audio"].tolist() == ["Smith, J.wav", "C:\\tests\\b.wav"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "2.5"], [1.234, 2.5]),
        (["1.234"], [1.234]),
        (["4,802", "3,684.5", "０．７"], [4802, 3684.5, 0.7]),
        (["1.234,5", "1 000", "1'000.5"], [1234.5, 1000, 1000.5]),
        (["1,234.5", "−2", "+3", "1e-2", ".5"], [1234.5, -2, 3, 0.01, 0.5]),
    ],
)
def test_numbers_are_read_in_either_convention(tmp_path, cells, values):
    table = read(tmp_path, "id\thuman\n" + "".join(f"a\t{cell}\n" for cell in cells))
    assert numbers(table, "human").tolist() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,human\na,3\n\nb,three\n", 'row 4: "three" in column human is not a number'),
        ("id,human\na,1_0\n", "row 2.*not a number"),
        ("id,human\na,1e999\n", "row 2.*not a finite number"),
        ('id,human\na,"1,234"\nb,2.5\n', 'row 2: "1,234".*could be a decimal or 1234'),
        ("id;x;human\na;0,5;1.234\n", 'row 2: "1.234".*could be a decimal or 1234'),
        ("id,human\na,3,5\nb,2,5\n", "row 2: 3 cells under a header of 2"),
        ('id,human\na,1\n"b,2\nc,3\n', "row 3: a quotation mark"),
        pytest.param('id,human\n"a,1\n' + "b,2\n" * 40_000, "row 2: a quotation", id="unclosed"),
        pytest.param("id,human\na,1\nb," + "x" * 140_000, "row 3: .* 131,072 char", id="long"),
        pytest.param('id,human\n"' + 'x,""\n' * 40_000 + '",1', "row 2: .* 131,072", id="quoted"),
        ("id,human,human\na,1,2\n", 'two columns are called "human"'),
        ("id,Human,HUMAN\na,1,2\n", "could be the column human"),
        ("id,score\na,1\n", "no column human. It has: id, score"),
        ("id;human\n" + "a;3,5\n" * 9 + "Gesamt;31,5\n", "row 11: this looks like a total"),
        ("id,human\n", "no rows under the header"),
        ("\n,,\n", "the table is empty"),
        ("id,human\nZoë,1\n".encode("cp1252"), "line 2: the text is not UTF-8"),
        ("id,human\na,1\n".encode("utf-16-le"), "not a table in plain text"),
    ],
)
def test_what_cannot_be_read_for_sure_is_named(tmp_path, content, message):
    with pytest.raises(UsageError, match=rf"table\.csv.*{message}"):
        numbers(read(tmp_path, content), "human")


@pytest.mark.parametrize("name", ["table.xlsx", "table.parquet", "table.ods", "table.xls"])
def test_a_damaged_file_is_named(tmp_path, name):
    with pytest.raises(UsageError, match=name):
        read(tmp_path, b"PK\x03\x04 cut off", name)


def test_a_repeated_id_names_both_rows(tmp_path):
    with pytest.raises(UsageError, match='row 4: "a" in column id is also in row 2'):
        check_unique(read(tmp_path, "id,human\na,1\nb,1\na,2\n"), "id")


def test_typing_leaves_names_and_leading_zeros_as_text(tmp_path):
    table = typed(read(tmp_path, "id;class;age;x\n1;01;9;0,5\n2;02;10;\n"))
    assert table.iloc[0].tolist() == ["1", "01", 9, 0.5]


def test_no_written_cell_is_a_formula(tmp_path):
    cells = ["=1+1", "@SUM(A1)", "-2+3", "\t=A1", "+cmd", "-2.5", -2.5, None, math.nan, "é"]
    write_table([{"=x": cell, "n": 1} for cell in cells], tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_text("utf-8")
    assert [row[0] for row in csv.reader(text.splitlines())] == [
        *("\ufeff'=x", "'=1+1", "'@SUM(A1)", "'-2+3", "'\t=A1", "'+cmd"),
        *("-2.5", "-2.5", "", "", "é"),
    ]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def rows():
        yield {"a": 1}
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(rows(), tmp_path / "out.csv", ["a"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_writing_and_reading_columns_need_no_pandas(tmp_path):
    code = (
        "import sys, pathlib; from oracy.formats.tables import read_columns, write_table; "
        "write_table([{'a': 1}], pathlib.Path('a.csv')); "
        "assert read_columns('a.csv', ['A']) == ([2], {'A': ['1']}, False); "
        "assert 'pandas' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


words = st.text(st.sampled_from([*"=+-@'\",;|\t\n é中1a"]), max_size=8).map(str.strip)
floats = st.floats(allow_nan=False, allow_infinity=False)


@reusing_tmp_path
@given(st.lists(st.tuples(words, floats), min_size=1, max_size=6), st.sampled_from(["csv", "tsv"]))
def test_what_is_written_is_read_back(tmp_path, rows, kind):
    frame = pd.DataFrame(rows, columns=["id", "human"])
    write_table(frame, tmp_path / f"out.{kind}")
    table = read_table(tmp_path / f"out.{kind}", ["id", "human"])
    assert table["id"].tolist() == frame["id"].tolist()
    assert numbers(table, "human").tolist() == frame["human"].tolist()


def test_parquet_is_read_back(tmp_path):
    rows = [{"id": "007", "name": "NA", "human": 3.5}, {"id": "010", "name": "Zoë", "human": None}]
    write_table(rows, tmp_path / "out.parquet")
    assert_clean(read_table(tmp_path / "out.parquet"))


@reusing_tmp_path
@given(
    st.lists(st.integers(-99_999, 99_999), min_size=1, max_size=6),
    st.sampled_from([",", ";", "\t"]),
    st.sampled_from([".", ","]),
    st.sampled_from(["", "Spring; class B, room 2\n", "\n\n"]),
)
def test_no_dialect_changes_a_number(tmp_path, hundredths, separator, mark, title):
    with (tmp_path / "table.csv").open("w", newline="") as file:
        file.write(title)
        rows = [["x", f"{each / 100:.2f}".replace(".", mark)] for each in hundredths]
        csv.writer(file, delimiter=separator).writerows([["ID", "Human"], *rows])
    table = read_table(tmp_path / "table.csv")
    assert numbers(table, "human").tolist() == [each / 100 for each in hundredths]


@reusing_tmp_path
@given(st.one_of(st.binary(max_size=60), st.text("id,;\t\"\r\n1.'", max_size=40)))
def test_any_file_gives_a_table_or_a_message(tmp_path, content):
    with contextlib.suppress(UsageError):
        table = read(tmp_path, content)
        assert table.columns.is_unique
        assert all(len(numbers(table, name)) == len(table) > 0 for name in table.columns)
