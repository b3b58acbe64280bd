import pytest

from tests.conftest import write

NAMES = "sky,wind speed,water,play"
ROWS = ["sunny,strong,warm,yes", "sunny,weak,cool,yes", "rainy,strong,warm,no", "rainy,weak,,no"]
LINES = [NAMES, *ROWS]
CLEAN = "\n".join(LINES) + "\n"
VALUES = [[cell or None for cell in row.split(",")] for row in ROWS]


def numbered(name, start=1):
    return "\n".join([f"{name},{NAMES}", *(f"{i},{row}" for i, row in enumerate(ROWS, start))])


SAVED = {
    "two lines about it": "Place,lab,,\nDate,May,,\n,,,\n" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "full-width commas": CLEAN.replace(",", "，"),
    "bars": CLEAN.replace(",", "|"),
    "single quotes": "\n".join(",".join(map(repr, line.split(","))) for line in LINES).replace(
        "''", "?"
    ),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "padded": CLEAN.replace(",", " , "),
    "padded with tabs": CLEAN.replace(",", ",\t"),
    "quoted": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in LINES),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n,,,\n \n"),
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "leading columns": "\n".join(",," + line for line in LINES),
    "title": "Homework 1\n" + CLEAN,
    "title in a sheet": "Homework 1,,,\n,,,\n" + CLEAN,
    "title with commas": "Homework 1, week 2, Monday\n\n" + CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "letter case": CLEAN.replace("sunny,weak,cool,yes", "SUNNY,weak,cool,Yes"),
    "row numbers": numbered("Sl.No", 0),
    "unnamed row numbers": numbered(""),
    "R's row numbers": numbered("")[1:],
    "question mark": CLEAN.replace(",,", ",?,"),
}


@pytest.mark.parametrize("name", SAVED)
def test_reads_like_the_clean_file(vspace, name):
    read = vspace("convert --format json -t", write("d.csv", SAVED[name])).json
    assert ([a[0] for a in read["attributes"]], read["rows"]) == (NAMES.split(","), VALUES)


def test_a_clean_file_needs_no_note(vspace):
    done = vspace("train -v --no-trace -t", write("d.csv", CLEAN))
    assert (done.lines[0], done.err) == ("S = [[sunny,?,?]]", "")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("\n".join(ROWS), 4),
        ("big,red,yes\nsmall,blue,no\n", 2),
        ("1.5,2,yes\n2.5,3,no\n", 2),
        ("a,b,happy\nc,b,sad\na,d,happy\n", 3),
        ("x1,x2,y\n0,1,1\n1,1,0\n", 2),
        ("a,b,class\na,b,yes\nb,a,no\nb,b,no\n", 3),
        ("x1,x2,y\n3,1,y\n1,4,n\n2,2,n\n", 3),
        ("0,1,2\nbig,red,yes\nbig,blue,no\n", 2),
        ("0,1,2\n0,1,1\n1,1,0\n", 2),
        ("p,q,Maybe\np,r,yes\ns,q,maybe\ns,r,no\n", 4),
        ("size,color,kind\nbig,red,ball\n", 1),
    ],
)
def test_the_header_is_found(vspace, text, rows):
    write("d.csv", text)
    assert len(vspace("convert --format json -t d.csv").json["rows"]) == rows
    assert len(vspace("convert --format json -t d.csv --no-header").json["rows"]) == len(
        text.split()
    )


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("\n".join(ROWS), "--header"),
        (SAVED["letter case"], "--match-case"),
        (SAVED["row numbers"], "--nominal 1"),
        ("legs,play\n4,yes\n2,no\n4,yes\n", "--numeric"),
        ("weight,play\n4.5,yes\n2,no\n", "--nominal"),
    ],
)
def test_each_guess_names_its_option(vspace, text, option):
    assert option in vspace("convert -t", write("d.csv", text)).err


def test_numbers(vspace):
    write("d.csv", "legs;weight;play\n4;1,5;yes\n2;NA;no\n4;2;yes\n6;3;no\n")
    assert vspace("convert --format json -t d.csv").json["rows"][:2] == [
        ["4", 1.5, "yes"],
        ["2", None, "no"],
    ]
    assert vspace("list --boundary G -t d.csv --numeric legs --ignore weight").lines == ["[3..5]"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN + "<<<<<<< HEAD\n", ["line 6", "merge"]),
        (CLEAN + "sunny,yes\n", ["line 6", "2 cells"]),
        (CLEAN + "sunny,weak,very,cool,yes\n", ["line 6", "5 cells"]),
        (CLEAN + 'sunny,weak,cool,"yes\nrainy,weak,cool,no\n', ["line 6", "quote"]),
        (CLEAN + CLEAN, ["line 6", "header"]),
        ("w,x,y,z\n" + CLEAN, ["line 2", "second header"]),
        (
            CLEAN.replace("yes", "happy").replace("no\n", "sad\n"),
            ["'happy' and 'sad'", "--positive"],
        ),
        (CLEAN.replace(" ", "").replace(",", "/"), ["one column"]),
        ('w,play\n"1,200",yes\n"2,500",no\n', ["line 2", "thousands"]),
        ("w,play\n1.5,yes\ninf,no\n", ["line 3", "finite"]),
        (CLEAN.encode() + b"so\xf1ado,weak,cool,no\n", ["line 6", "--encoding"]),
        (NAMES, ["no rows"]),
        ("", ["empty"]),
    ],
)
def test_what_is_ambiguous_is_refused(vspace, text, words):
    assert vspace("train -t", write("d.csv", text)).refused("d.csv", *words)


def test_a_first_column_that_starts_out_empty_is_kept(vspace):
    write("d.csv", ",p,yes\n,q,no\n" * 100 + "x,p,yes\n")
    assert vspace("convert --format json -t d.csv").json["rows"][-1] == ["x", "p", "yes"]


def test_ditto_marks_swallow_no_row(vspace):
    text = 'sky,wind,play\nsunny,weak,yes\n",high,no\n",low,yes\n'
    assert vspace("convert -t", write("f.csv", text)).refused("line 3", "lone")
