"""Every format gives the same table, wherever a file is read."""

import datetime
import re
import sys
import zipfile
from unittest import mock

import openpyxl
import pandas as pd
import pytest

from tests.conftest import write
from vspace.dataset.formats import read_cells
from vspace.dataset.formats import xlsx as xlsx_reader

NAMES = ["tea type", "temp", "milk", "class"]
ROWS = [
    ["earl grey", 80.5, "none", "yes"],
    ["sencha", None, "some", "no"],
    ["earl grey", 90.25, "some", "yes"],
    ["sencha", 70.5, "none", "no"],
]
TEXTS = [["" if cell is None else str(cell) for cell in row] for row in [NAMES, *ROWS]]
FRAME = pd.DataFrame(ROWS, columns=NAMES)
RULE = "|:--|--:|:-:|---|\n"
BOX = "+----+---+---+---+\n"
C45_NAMES = """| Teas
yes, no.  | the classes

tea type: earl grey,
          sencha.
temp: continuous.
milk: none, some
"""


def joined(separator, rows=TEXTS, left="", right=""):
    return "".join(left + separator.join(row) + right + "\n" for row in rows)


def barred(rows):
    return joined(" | ", rows, "| ", " |")


def aligned(justify):
    return joined("", [[justify(cell, 12) for cell in row] for row in TEXTS])


def workbook(*sheets, name="d.xlsx", change=None):
    book = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet() if index else book.active
        for row in rows:
            sheet.append(row)
    if change:
        change(sheet)
    book.save(name)
    return name


def patched(name, *changes):
    """openpyxl cannot store the value of a formula, as a spreadsheet program does."""
    with zipfile.ZipFile(name) as old, zipfile.ZipFile("patched.xlsx", "w") as new:
        for member in old.namelist():
            data = old.read(member).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            for before, after in changes:
                data = data.replace(before.encode(), after.encode())
            new.writestr(member, data)
    return "patched.xlsx"


def c45(rows=TEXTS[1:], names=C45_NAMES):
    write("d.names", names)
    return write("d.data", joined(", ", [[cell or "?" for cell in row] for row in rows], right="."))


MARKDOWN = barred(TEXTS[:1]) + RULE + barred(TEXTS[1:])
FILLED = [[cell or "?" for cell in row] for row in TEXTS]
TEXT_FILES = {
    "markdown": MARKDOWN,
    "markdown in prose": f"# Teas\n\nOne, or two | three.\n\n{MARKDOWN}\nThat is all, really.\n",
    "markdown twice": MARKDOWN + "\n| a | b |\n|-|-|\n| c | d |\n",
    "markdown with emphasis": MARKDOWN.replace("yes", "**yes**").replace("temp", "`temp`"),
    "markdown with gaps": MARKDOWN.replace("\n", "\n\n"),
    "markdown with no outer bars": joined("|", TEXTS[:1]) + "-|-|-|-\n" + joined("|", TEXTS[1:]),
    "bars with a rule further down": barred(TEXTS[:3]) + RULE + barred(TEXTS[3:]),
    "bars with no rule": barred(TEXTS),
    "a database's box": BOX + barred(TEXTS[:1]) + BOX + barred(TEXTS[1:]) + BOX + "4 rows in set",
    "aligned left": aligned(str.ljust),
    "aligned right": aligned(str.rjust),
    "aligned under a title": "The teas that I tried last week\n" + aligned(str.ljust),
    "aligned with a rule": aligned(str.ljust).replace("\n", "\n--------  ----  ----  ---\n", 1),
    "aligned with decimal commas": aligned(str.ljust).replace(".", ","),
    "aligned by tabs": joined("\t", FILLED).replace("sencha", "sencha\t"),
    "two blanks": joined("  ", FILLED),
    "one blank and quotes": joined(" ", [[f'"{row[0]}"', *row[1:]] for row in FILLED]),
    "printed by pandas": FRAME.to_string(),
    "printed by pandas with no index": FRAME.to_string(index=False),
    "in brackets": joined(", ", FILLED, "<", ">"),
    "in brackets under names": joined(", ", FILLED[:1])
    + "".join(f"x{n} = ⟨{', '.join(r[:-1])}⟩, {r[-1]}\n" for n, r in enumerate(FILLED[1:])),
    "in a fence": f"```csv\n{joined(',')}```\n",
    "with a total": joined(",") + "Total,241.25,,\nSource: my kitchen,,,\n",
    "with units": joined(",", [TEXTS[0], ["", "°C", "", ""], *TEXTS[1:]]),
    "with remarks": joined(",", TEXTS[:1], right=",Notes") + joined(",", TEXTS[1:], right=",ok"),
}
FILES = {name: lambda text=text: write("d.txt", text) for name, text in TEXT_FILES.items()} | {
    "xlsx": lambda: workbook([NAMES, *ROWS]),
    "xlsx off the corner": lambda: workbook([["Teas"], [], *([None, *r] for r in [NAMES, *ROWS])]),
    "xlsx from C3": lambda: workbook([[], [], *([None, None, *r] for r in [NAMES, *ROWS])]),
    "xlsx behind a cover": lambda: workbook([["About"], ["My teas"]], [NAMES, *ROWS]),
    "xlsx with a side note": lambda: workbook([NAMES, [*ROWS[0], None, "check"], *ROWS[1:]]),
    "c4.5": c45,
    "c4.5 by its names": lambda: c45().replace(".data", ".names"),
    "c5.0": lambda: c45(names=C45_NAMES.replace("yes, no", "class") + "class: yes, no."),
}


def table(vspace, name):
    read = vspace("convert --format json -t", name).json
    return [[attribute[0] for attribute in read["attributes"]], *read["rows"]]


@pytest.mark.parametrize("name", FILES)
def test_reads_like_the_clean_file(vspace, name):
    assert table(vspace, FILES[name]()) == [NAMES, *ROWS]


@pytest.mark.parametrize("name", ["markdown", "aligned left", "xlsx", "c4.5", "with remarks"])
def test_as_test_set_pool_and_more_training(vspace, name):
    clean, other = write("clean.csv", joined(",")), FILES[name]()
    write("first.csv", joined(",", TEXTS[:3]))
    assert vspace("train -t first.csv -d m.json").code == 0
    for command in ("train -t clean.csv -o -T", "classify -l m.json -T", "train -v -l m.json -t"):
        assert vspace(command, other).lines == vspace(command, clean).lines


@pytest.mark.parametrize("name", ["markdown", "aligned left", "xlsx", "csv"])
def test_cells_stay_as_typed(name):
    rows = [["id", "name"], ["007", "Ann Lee"], ["1e3", "?"], ["3.10", "NA"], ["7", ""]]
    path = {
        "markdown": lambda: write("r.md", barred(rows[:1]) + "|-|-|\n" + barred(rows[1:])),
        "aligned left": lambda: write("r.txt", "".join(f"{a:8}{b}\n" for a, b in rows)),
        "xlsx": lambda: workbook(rows),
        "csv": lambda: write("r.csv", "Class list\n" + joined(";", rows)),
    }[name]()
    assert read_cells(path)[:2] == (rows[0], rows[1:])


@pytest.mark.parametrize(
    "line",
    [
        "x1 = <{} {}>, {}",
        "d₁: ⟨{}, {}⟩ → {}",
        "1. ({}, {}) {}",
        "Example 1: [{},{}] -> {}",
        "1\t<{}, {}>\t{}",
        "<<{}, {}>, {}>",
        "(({}, {}), {}),",
    ],
)
def test_examples_as_a_slide_writes_them(vspace, line):
    rows = [["big", "red", "+"], ["small", "red", "-"], ["big", "blue", "-"]]
    text = "".join(line.format(*row) + "\n" for row in rows)
    assert table(vspace, write("d.txt", text))[1:] == rows
    assert vspace("convert -t", write("d.txt", text + "<big, red, +")).refused("line 4")


@pytest.mark.parametrize("row", ["<30,>40,yes", "<30,high,>,yes", "(a),(b),yes", "f(a b),c,yes"])
def test_brackets_in_values_stay(vspace, row):
    read = vspace("convert --format json --no-header -t", write("d.csv", f"{row}\n" * 3)).json
    assert read["rows"][0] == row.split(",")


def test_a_roster_is_never_taken_for_examples_in_brackets():
    roster = write("r.txt", "id\tname\n12\t(Li, Wei)\n13\t(Roy, Ann)\n")
    assert read_cells(roster).rows == [["12", "(Li, Wei)"], ["13", "(Roy, Ann)"]]


def test_signs_in_markdown_are_values(vspace):
    write("d.md", "| a | b |\n|---|---|\n| - | - |\n| + | - |\n| x\\|y | + |\n")
    assert table(vspace, "d.md")[1:] == [["-", "-"], ["+", "-"], ["x|y", "+"]]
    write("d.csv", "a|b\n+|+\n-|-\n+|-\n")
    assert table(vspace, "d.csv") == [["a", "b"], ["+", "+"], ["-", "-"], ["+", "-"]]


@pytest.mark.parametrize(
    ("text", "line"),
    [(MARKDOWN + "| sencha | 1.5 | no |\n", 7), ("a b c\nx y yes\nx z w no\nw y no\n", 3)],
)
def test_a_row_of_another_width_is_refused(vspace, text, line):
    assert vspace("train -t", write("d.txt", text)).refused(f"line {line}", "cells")


def test_a_sheet_gives_what_it_shows(vspace):
    def change(sheet):
        sheet["A2"].number_format = "000"
        sheet.merge_cells("B2:B3")

    day = datetime.datetime(2020, 1, 2)
    rows = [list("abcde"), [7, "x", day, 0.1 + 0.2, True], [1, None, "#N/A", 2.0, False]]
    assert read_cells(workbook(rows, change=change)).rows == [
        ["007", "x", "2020-01-02", "0.3", "TRUE"],
        ["1", "x", "", "2", "FALSE"],
    ]


def test_a_formula_gives_its_value_or_an_error(vspace):
    workbook([["size", "liked"], ["big", "=1-1"], ["small", 1]])
    assert vspace("train -t d.xlsx").refused("row 2", "B2", "formula")
    zero, calculated = ("<v></v>", "<v>0</v>"), (' fullCalcOnLoad="1"', "")
    assert vspace("train -t", patched("d.xlsx", zero)).refused("B2", "formula")
    assert table(vspace, patched("d.xlsx", zero, calculated))[1] == ["big", "0"]
    empty_text = '<c r="B2"', '<c r="B2" t="str"'
    assert read_cells(patched("d.xlsx", empty_text)).rows[0] == ["big", ""]


def test_workbooks_that_are_refused(vspace):
    assert vspace("train -t", workbook([NAMES, ["a", "#REF!", "b", "no"]])).refused("B2", "#REF!")
    assert vspace("train -t", write("text.xlsx", joined(","))).refused("name it .csv")
    assert vspace("train -t", workbook([])).refused("empty")
    workbook([NAMES, *ROWS])
    assert vspace("train -t", patched("d.xlsx", ('r="A2"', 'r="-2"'))).refused("damaged")
    assert vspace("train -t none.xlsx").refused("cannot read")
    with mock.patch.dict(sys.modules, {"python_calamine": None}):
        assert vspace("train -t d.xlsx").refused("python-calamine", "'xlsx'")


def test_a_workbook_is_bounded(vspace):
    workbook([NAMES, *ROWS])
    with mock.patch.object(xlsx_reader, "MAX_UNZIPPED", 5000):
        assert vspace("train -t d.xlsx").refused("5,000 bytes")
    with mock.patch.object(xlsx_reader, "MAX_SHEET_CELLS", 1000):
        far_row = 'r="A5"', 'r="A999"'
        assert vspace("train -t", patched("d.xlsx", far_row)).refused("1,000 cells")
        areas = '<mergeCell ref="A2:XFD999999"/>' * 100
        merged = "</sheetData>", f"</sheetData><mergeCells>{areas}</mergeCells>"
        assert vspace("train -t", patched("d.xlsx", merged)).refused("1,000 cells")


def rows_out_of_order(name):
    with zipfile.ZipFile(name) as archive:
        rows = re.findall("<row .*?</row>", archive.read("xl/worksheets/sheet1.xml").decode())
    return [("".join(rows), "".join(reversed(rows)))]


TRANSITIONAL, STRICT = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
ODD_WORKBOOKS = {
    "strict": lambda name: [
        (TRANSITIONAL + "spreadsheetml/2006/main", STRICT + "spreadsheetml/main"),
        (
            TRANSITIONAL + "officeDocument/2006/relationships",
            STRICT + "officeDocument/relationships",
        ),
    ],
    "bare fill": lambda name: [('<fills count="2">', '<fills count="3"><fill/>')],
    "rows out of order": rows_out_of_order,
    "cells with no address": lambda name: [(f' r="A{row}"', "") for row in "1234"],
}


@pytest.mark.parametrize("kind", ODD_WORKBOOKS)
def test_workbooks_as_other_programs_write_them(vspace, kind):
    def change(sheet):
        sheet["A3"].number_format = "000"
        sheet.merge_cells("B2:B3")

    rows = [["code", "sky", "class"], [1, "sun", "yes"], [7, None, "no"], [2, "rain", "no"]]
    changes = ODD_WORKBOOKS[kind](workbook(rows, change=change))
    assert read_cells(patched("d.xlsx", *changes))[:3] == (
        rows[0],
        [["1", "sun", "yes"], ["007", "sun", "no"], ["2", "rain", "no"]],
        [2, 3, 4],
    )
    rows[3][1] = "#DIV/0!"
    changes = ODD_WORKBOOKS[kind](workbook(rows))
    assert vspace("train -t", patched("d.xlsx", *changes)).refused("row 4", "B4", "#DIV/0!")


@pytest.mark.parametrize("cell", ["XFD1", "XFD3", "XFD40", "AZ2"])
def test_a_stray_cell_costs_one_note(vspace, cell):
    workbook([NAMES, *ROWS], change=lambda sheet: sheet.__setitem__(cell, "oops"))
    assert table(vspace, "d.xlsx") == [NAMES, *ROWS]
    notes = vspace("convert -t d.xlsx").err.splitlines()
    assert len(notes) == 2 and f"cell {cell}." in notes[0]


def test_a_stray_cell_past_the_limit_is_named(vspace):
    workbook([NAMES, *ROWS], change=lambda sheet: sheet.__setitem__("XFD1048576", "oops"))
    assert vspace("train -t d.xlsx").refused("XFD1048576")


def test_empty_columns_before_a_remark_cost_no_notes(vspace):
    rows = [[*row, *[""] * 2000, "check" if row is TEXTS[2] else ""] for row in TEXTS]
    done = vspace("convert --format json -t", write("d.csv", joined(",", rows)))
    assert done.json["rows"] == ROWS and len(done.err.splitlines()) == 2


def test_a_hidden_sheet_is_passed_over(vspace):
    book = openpyxl.load_workbook(workbook([["a", "b"], ["old", "no"]], [NAMES, *ROWS]))
    book.worksheets[0].sheet_state, book.active = "hidden", 1
    book.save("d.xlsx")
    assert table(vspace, "d.xlsx") == [NAMES, *ROWS]


def test_a_long_number_in_a_sheet_keeps_its_digits():
    name = patched(workbook([["id", "name"], [77, "Ann"]]), (">77<", ">12345678901234567<"))
    assert read_cells(name).rows == [["12345678901234567", "Ann"]]


def test_c45_holds_rows_to_their_names(vspace):
    assert vspace("train -t", c45([["mate", "1", "none", "no"]])).refused("line 1", "'mate'")
    assert vspace("train -t", c45([["sencha", "no"]])).refused("2 values", "declares 4")
    assert vspace("train -t", c45(names=C45_NAMES + ".\nsugar.")).refused("d.names, line 9")
    ignoring = c45(names=C45_NAMES.replace("continuous", "ignore"))
    assert table(vspace, ignoring)[0] == ["tea type", "milk", "class"]


@pytest.mark.parametrize(
    ("names", "row", "name", "values"),
    [
        pytest.param("k: St. Louis, Paris.", "St. Louis", "k", ["St. Louis", "Paris"], id="period"),
        pytest.param("No. of legs: two, four.", "two", "No. of legs", ["two", "four"], id="name"),
        pytest.param("k: 'a,b', c.", "'a,b'", "k", ["a,b", "c"], id="single quotes"),
        pytest.param('k: "a b", "c".', "a b", "k", ["a b", "c"], id="double quotes"),
        pytest.param(
            "'k: 1': 'a|b', '?'. | c", '"a|b"', "k: 1", ["a|b", "?"], id="marks in quotes"
        ),
        pytest.param("k: don't, it's.", "don't", "k", ["don't", "it's"], id="apostrophes"),
        pytest.param(r"k: a\,b, c\\, d\..", r"a\,b", "k", ["a,b", "c\\", "d."], id="escapes"),
        pytest.param("k: 10:30, 11:00", "10:30", "k", ["10:30", "11:00"], id="colons"),
        pytest.param("k: a,\n St. Louis\n", "a", "k", ["a", "St. Louis"], id="two lines"),
    ],
)
def test_c45_names_and_values(vspace, names, row, name, values):
    """Weka 3.6.14 reads the first four so."""
    write("d.names", f"yes, no.\n{names}\nNo. of cups: continuous.\n")
    read = vspace("convert --format json -t", write("d.data", f"{row}, 2, 'yes'.\n")).json
    assert read["attributes"][:2] == [[name, values], ["No. of cups", "numeric"]]
    assert read["rows"] == [[values[0], 2, "yes"]]


def test_c45_entries_may_share_a_line_unless_that_is_ambiguous(vspace):
    write("d.names", "yes, no. city: St. Louis, Paris. temp: continuous.")
    rows = table(vspace, write("d.data", "Paris,3,no"))
    assert rows == [["city", "temp", "class"], ["Paris", 3, "no"]]
    write("d.names", "yes, no.\ncity: Paris, St. Louis. temp: continuous.")
    assert vspace("convert -t d.data").refused("d.names, line 2", "which period")


def test_names_that_are_prose_leave_the_data_as_csv(vspace):
    write("d.names", "1. Title: Teas\n\n2. Sources:\n   (a) Creator: nobody, really.\n")
    done = vspace("convert --format json -t", write("d.data", joined(",", TEXTS[1:])))
    assert done.json["rows"] == ROWS and "did not use d.names" in done.err


def test_a_version_in_a_sheet_is_read_as_shown(vspace):
    book = openpyxl.Workbook()
    for row in [("version", "class"), (3.1, "no"), (3.1, "yes")]:
        book.active.append(row)
    book.active["A3"].number_format = "0.00"
    book.save("f.xlsx")
    assert vspace("convert --format csv -t f.xlsx").lines[1:] == ["3.1,no", "3.10,yes"]


def test_a_web_page_or_a_model_given_as_data_says_what_to_give(vspace):
    write("ann.html", "<!DOCTYPE html>\n<table><tr><td>a, b</td></tr></table>\n")
    assert vspace("train -t ann.html").refused("web page", "that came with it")
    write("ann.arff", "")
    assert vspace("train -t ann.html").refused("Give ann.arff")
    assert vspace("train -t figure.arff -d model").code == 0
    assert vspace("train -t model").refused("JSON", "-l")


def test_a_name_without_its_ending(vspace):
    assert vspace("list -t EnjoySport").lines == vspace("list -t enjoysport.arff").lines
    write("enjoysport.csv", joined(","))
    assert vspace("list -t enjoysport").refused("Did you mean enjoysport.csv?")


def test_a_test_file_is_given_back_as_it_was_written(vspace):
    write("d.csv", joined(","))
    rows = ["ID,milk,temp,tea type,notes", '007,NONE,"80,5",earl grey,', "008,?,NA,mate,ok"]
    lines = vspace("classify --format csv -t d.csv -T", write("t.csv", "\n".join(rows))).lines
    assert [line.rpartition(",")[0] for line in lines] == rows
    header = "@attribute who string\n@attribute size {big}\n@attribute color {red}\n"
    write("t.arff", header + "@attribute shape {circle}\n@data\n'Ann Lee',big,red,circle\n")
    lines = vspace("classify --format csv -t figure.arff -T t.arff").lines
    assert lines[1].startswith("Ann Lee,big,red,circle,")


def test_rows_to_classify_may_have_more_columns(vspace):
    write("t.csv", "region,size,color,shape,class\nnorth,big,red,circle,positive\n")
    done = vspace("classify --format csv -t figure.arff -T t.csv")
    assert done.lines[1].startswith("north,big,") and "did not use 'region'" in done.err
    assert vspace("train -t figure.arff -T t.csv").refused("'region'")
    write("t.csv", "size,colour,shape\nbig,red,circle\n")
    assert vspace("classify -t figure.arff -T t.csv").refused("'colour'", "'color'")
