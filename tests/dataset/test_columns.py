"""What each column is taken for: an identifier, the class, numbers or codes."""

import csv
import io
import random
from unittest import mock

import pytest

import vspace as api
from tests.conftest import write
from vspace.dataset import columns
from vspace.text import NUMBER


def with_column(name, values):
    rows = [f"{v},{'pq'[i % 2]},{['yes', 'no'][i % 2]}" for i, v in enumerate(values.split())]
    return write("d.csv", "\n".join([f"{name},leaf,liked", *rows]))


def names(data):
    return [attribute.name for attribute in data.attributes]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Day", "D1 D2 D3"),
        ("Day", "D7 D2 D11"),
        ("Day", "1 2 3"),
        ("Patient No.", "P-01 P-02 P-04"),
        ("customerID", "x7f a01 9bc"),
        ("student_id", "2041 1007 3312"),
        ("Name", "Ann Bo Cy"),
        ("S/N", "1 2 4"),
        ("cup", "C1 C2 C3 C4 C5 C6"),
        ("x", "0 1 2 3 4 5"),
    ],
)
def test_an_identifier_is_left_out_unless_asked_for(name, values):
    data = api.load(with_column(name, values))
    assert names(data) == ["leaf"] and "`nominal=[1]`" in data.notes[0]
    assert names(api.load("d.csv", nominal=[1])) == [name, "leaf"]


@pytest.mark.parametrize(
    ("name", "values", "is_doubtful"),
    [
        ("size", "small medium big", False),
        ("Day", "Mon Tue Wed", False),
        ("Day", "D1 D1 D2", False),
        ("grid", "x y z", False),
        ("a", "a1 a2 a3", True),
        ("A", "a1 a2 a3 a4 a5 a6 a7", True),
        ("level", "v1 v2 v3 v4", True),
        ("x", "1 2 3", True),
        ("city", "Oslo Bern Rome Lima", True),
    ],
)
def test_distinct_values_alone_make_no_identifier(name, values, is_doubtful):
    data = api.load(with_column(name, values))
    assert names(data) == [name, "leaf"]
    assert any("identifier" in note for note in data.notes) == is_doubtful


def test_the_class_is_no_identifier():
    write("d.csv", "name,legs,kind\nant,6,x\nbee,6,y\ncow,4,z\n")
    assert api.load("d.csv", class_attribute="first").class_attribute.name == "name"
    assert api.load("d.csv", ignore=["kind"], class_attribute=1).class_attribute.name == "name"
    write("d.csv", "fur,legs,name\nnone,6,ant\nsome,6,bee\nsome,4,cow\n")
    assert api.load("d.csv").class_attribute.name == "name"


def test_a_declared_identifier_is_kept_with_a_note():
    write("d.arff", api.load(with_column("Day", "D1 D2 D3"), nominal=["Day"]).to_arff())
    data = api.load("d.arff")
    assert names(data) == ["Day", "leaf"] and "`ignore`" in data.notes[0]


def test_a_second_file_may_bring_identifiers_of_its_own(vspace):
    write("train.csv", "leaf,liked\np,yes\nq,no\n")
    assert "100 " in vspace("train -o -t train.csv -T", with_column("Day", "D8 D9 D12")).out


@pytest.mark.parametrize(
    ("text", "taken", "other"),
    [
        ("Class,leaf,milk yes,green,some no,black,none", "Class", 3),
        ("leaf,Label,milk green,1,yes black,0,yes green,1,no", "Label", 3),
        ("class,a,b,c x,y,n,y y,n,y,y z,n,n,n", "class", 4),
        ("Class,Sex,Survived 1st,f,yes 3rd,m,no 1st,m,no", "Survived", 1),
        ("Class,Sex,Outcome 1st,f,up 3rd,m,down 1st,m,out", "Outcome", 1),
        ("Target,leaf,kind 1.5,p,a 2.5,p,b 3.5,q,c 4.5,q,c", "kind", 1),
        ("liked,leaf,kind yes,green,a no,black,b no,green,c", "kind", 1),
    ],
)
def test_a_class_that_may_not_be_last_is_never_passed_over_in_silence(text, taken, other):
    data = api.load(write("d.csv", text.replace(" ", "\n")), header=True)
    assert data.class_attribute.name == taken
    assert any(f"`class_attribute={other}`" in note for note in data.notes)


def test_the_last_column_is_the_class_on_request_and_in_arff():
    write("d.csv", "Class,leaf,milk\nyes,green,no\nno,black,yes\nno,green,yes\n")
    data = api.load("d.csv", class_attribute="last", header=True)
    assert (data.class_attribute.name, data.notes) == ("milk", [])
    declared = api.load(write("d.arff", data.to_arff()))
    assert declared.class_attribute.name == "milk" and "'Class'" in declared.notes[0]


@pytest.mark.parametrize(("no", "yes"), [("N", "P"), ("n", "p"), ("否", "是")])
def test_labels(no, yes):
    data = api.load(write("d.csv", f"rainy,{no}\nsunny,{yes}\nsunny,{no}\n"))
    assert (data.positive, len(data)) == (yes, 3)


def test_p_against_another_letter_is_not_positive():
    with pytest.raises(api.InputError, match="clearly means yes"):
        api.load(write("d.csv", "odor,kind\nfoul,p\nnone,e\n"))


@pytest.mark.parametrize(
    ("name", "values", "numbers"),
    [
        ("python", "3.1 3.10 3.11", None),
        ("python", "3.9 3.10 3.11", None),
        ("appVersion", "1.5 2.5", None),
        ("icd", "038.9 250.1", None),
        ("price", "3.10 3.90 4.25", [3.1, 3.9, 4.25]),
        ("price", "2 2.0 1.50 1.7", [2, 2, 1.5, 1.7]),
        ("price", '"1.065,5" "2,25"', [1065.5, 2.25]),
        ("price", "1\xa0065.5 −2 ７．５", [1065.5, -2, 7.5]),
    ],
)
def test_numbers_and_codes(name, values, numbers):
    write("d.csv", f"{name},ok\n" + "".join(f"{value},yes\n" for value in values.split(" ")))
    data = api.load("d.csv")
    assert [x for (x,) in data.instances()] == (numbers or values.split())
    assert ("`nominal`" if numbers else "`numeric`") in data.notes[-1]


def test_rules_that_predict_order_whole_numbers():
    write("d.csv", "age,zip,flag,pet\n30,02134,0,cat\n41,10001,1,dog\n30,10001,1,dog\n")
    data = api.load("d.csv", predicting=True)
    assert ([a.kind for a in data.attributes], data.positive) == (
        ["integer", "nominal", "nominal"],
        None,
    )


def test_csv_as_weka_saves_it():
    """These are the lines that Weka 3.6.14's CSVSaver writes for the values."""
    saved = ["'earl grey'", "'hot, strong'", r"'it\'s'", r"'5\"'", "'?'", "?", r"'a\\b'", r"'50\%'"]
    values = ["earl grey", "hot, strong", "it's", '5"', "?", None, "a\\b", "50%"]
    write("d.csv", "'a; b','c, d',ok\n" + "".join(f"{text},{text},yes\n" for text in saved))
    data = api.load("d.csv")
    assert (names(data), list(data.instances())) == (["a; b", "c, d"], [(v, v) for v in values])


def test_other_apostrophes_are_text():
    write("d.csv", "a,b,ok\n'80s,don't,yes\n\"x,'y',\n'z',\",girls',no\n")
    assert list(api.load("d.csv").instances()) == [("'80s", "don't"), ("x,'y',\n'z',", "girls'")]


def test_written_csv_is_inert_and_reads_back():
    pieces = [*"=+-@'\";,|\\?# \t\n\r\x1b\u202e", "a", "1", "  ", "=1+1", "```", "<<<<<<<"]
    for seed in range(300):
        rng = random.Random(seed)
        words = {"".join(rng.choices(pieces, k=rng.randrange(4))) for _ in range(4)}
        values = (*sorted(words), "plain")
        attributes = [api.Attribute("=a", values), api.Attribute("b, c", values)]
        rows = [(rng.choice([*values, None]), rng.choice(values)) for _ in range(5)]
        rows += [("plain", "plain")]
        examples = [api.Example(row, i % 2 == 0) for i, row in enumerate(rows)]
        text = api.Dataset.from_examples(attributes, examples).to_csv()
        assert list(api.load(write("d.csv", text), match_case=True).instances()) == rows, seed
        for cell in (cell for row in csv.reader(io.StringIO(text)) for cell in row):
            is_harmless = cell in ("+", "-") or NUMBER.fullmatch(cell)
            starts = [part.lstrip(' "')[:1] for part in cell.split(";")]
            assert is_harmless or set(starts).isdisjoint("=+-@"), seed


def test_convert_names_the_options_that_read_its_csv_back(vspace):
    write(
        "d.arff",
        "@attribute n integer\n@attribute v {1.5,2.5}\n@attribute c {yes,no}\n@data\n"
        "-4,1.5,yes\n7,2.5,no\n?,1.5,no\n",
    )
    done = vspace("convert --format csv -t d.arff")
    assert done.lines == ["n,v,c", "-4,1.5,yes", "7,2.5,no", "?,1.5,no"]
    assert "--numeric 1 and --nominal 2" in done.err
    again = vspace("convert --numeric 1 --nominal 2 -t", write("d.csv", done.out))
    assert again.out == vspace("convert -t d.arff").out


def test_amounts_are_numbers_on_request():
    write("f.csv", 'price,off,class\n"$1,200.50",33%,yes\n-$4.00,7 %,no\n$9,€5,no\n')
    data = api.load("f.csv", predicting=True)
    assert [x[0] for x in data.instances()] == [1200.5, -4, 9]
    assert not data.attributes[1].is_numeric
    assert "amounts in 'price' as nominal" in str(api.load("f.csv").notes)


@pytest.mark.parametrize(
    "odd",
    ["1.5", "", "?", "NA", "-", "007", "1,5", "1e999", "1_0", "1.2.3", "x", "-0", "'2.5'", "１"],
)
@pytest.mark.parametrize("form", ["{}.25", "-{},5", "{},000", "{}"])
def test_a_long_column_of_numbers_reads_as_a_short_one_does(vspace, form, odd):
    cells = [form.format(number) for number in range(10, 40)]
    cells[20] = cells[25] = odd
    write("d.csv", "x;code;class\n" + "".join(f"{cell};{cell};yes\n" for cell in cells))
    for command in ("convert -t d.csv", "convert -t d.csv --numeric x,code"):
        with mock.patch.object(columns, "_LONG_COLUMN", 0):
            fast = vspace(command)
        assert vspace(command) == fast


def test_values_that_repeat_only_late_in_a_file_are_one_value(vspace):
    names = [f"n{number}" for number in range(12_000)]
    names += ["n11999", "N11999", "?", "", "n1"]
    write("d.csv", "kind,class\n" + "".join(f"{name},yes\n" for name in names))
    read = vspace("convert --format json -t d.csv").json
    assert read["attributes"][0][1] == names[:12_000]
    assert [row[0] for row in read["rows"][-5:]] == ["n11999", "n11999", None, None, "n1"]


def test_a_table_with_the_books_other_values_has_the_books_instances(vspace):
    write("e.csv", api.load("enjoysport.arff").to_csv())
    assert "Instances:            32" in vspace("count -t e.csv").lines
    assert (
        "Instances:            96"
        in vspace("count -t e.csv --values Sky=Cloudy --values Wind=Light").lines
    )
    done = vspace("classify -t e.csv Sunny,Warm,Normal,Light,Warm,Same")
    assert done.refused("only the values in its rows", "--values Wind=Light")


@pytest.mark.parametrize(
    ("given", "values"),
    [
        pytest.param("fog", ("sun", "rain", "fog"), id="one more"),
        pytest.param(["RAIN", "fog", "Fog", "sun"], ("rain", "fog", "sun"), id="all, in order"),
        pytest.param([], ("sun", "rain"), id="none"),
    ],
)
def test_added_values(given, values):
    data = api.load(write("d.csv", "sky,play\nsun,yes\nrain,no\n"), values={"Sky": given})
    assert data.attributes[0].values == values
    assert list(data.instances()) == [("sun",), ("rain",)]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        pytest.param({"skies": ["fog"]}, "no attribute 'skies'", id="unknown attribute"),
        pytest.param({"temp": [3]}, "is numeric", id="numeric attribute"),
        pytest.param({"sky": ["?"]}, "missing value", id="missing value"),
    ],
)
def test_values_that_cannot_be_added(values, words):
    with pytest.raises(api.InputError, match=words):
        api.load(write("d.csv", "sky,temp,play\nsun,1.5,yes\nrain,2,no\n"), values=values)
