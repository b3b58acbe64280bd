import json
import random
from unittest import mock

import arff
import pytest

from tests.conftest import ROOT, weka_sample, write
from vspace.dataset.formats import arff as arff_reader
from vspace.dataset.formats import arff_fast

CASES = ROOT / "tests/arff-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
EVIDENT = {
    "attribute_weight": "sunny",
    "decl_duplicate_value": "sunny",
    "decl_multiline": "sunny",
    "decl_question_mark": None,
    "decl_trailing_semicolon": "sunny",
    "hash_comment": "sunny",
    "nominal_digits_as_float": "0",
    "quoted_doubled_apostrophe": "it's dry",
    "quoted_value_backslash": "drywarm",
    "relation_missing": "sunny",
    "sparse_unordered": "rainy",
    "type_integer_fraction": 1.7,
    "type_integer_nan": None,
    "type_real_range_no_space": 1.5,
    "type_relational": "strong",
    "unquoted_apostrophe": "don't",
}
"""The first value of each file that may be read or refused, and that vspace reads."""


@pytest.mark.parametrize("name", EXPECTED)
def test_case(vspace, name):
    expected, done = EXPECTED[name], vspace("convert --format json -t", CASES / name)
    if expected["outcome"] == "read":
        assert done.json == {key: expected[key] for key in ("attributes", "rows")}
        write("clean.arff", vspace("convert -t", CASES / name).out)
        assert vspace("convert --format json -t clean.arff").json == done.json
    elif (stem := name.removesuffix(".arff")) in EVIDENT:
        assert done.json["rows"][0][0] == EVIDENT[stem]
    else:
        assert done.refused(name, ", line ")


def test_wekas_samples_load(vspace):
    samples = sorted(weka_sample("iris.arff").parent.glob("*.arff"))
    assert len(samples) > 20
    for path in samples:
        data = path.read_text(errors="replace").lower().split("@data")[-1].splitlines()
        rows = [line for line in data if line.strip() and not line.lstrip().startswith("%")]
        assert len(vspace("convert --format json -t", path).json["rows"]) == len(rows), path


def test_an_error_names_the_line_the_attribute_and_the_nearest_value(vspace):
    write(
        "d.arff",
        "@attribute sky {sunny,rainy}\n@attribute c {y,n}\n@data\n"
        + "sunny,y\n" * 9000
        + "suny,n\n",
    )
    assert vspace("train -t d.arff").refused("d.arff, line 9004", "'suny'", "'sky'", "mean 'sunny'")


def test_encoding(vspace):
    for name, encoding in [("latin1_values.arff", "cp1252"), ("utf16_bom.arff", "utf-16")]:
        assert vspace("convert -t", CASES / name).refused("--encoding " + encoding)
        assert (
            len(
                vspace("convert --format json --encoding", encoding, "-t", CASES / name).json[
                    "rows"
                ]
            )
            == 2
        )
    assert vspace("convert -t figure.arff --encoding klingon").refused("klingon")


def test_plain_rows_read_as_liac_arff_reads_them(vspace):
    header = "@attribute a {p,'q r','s,t','?',é,''}\n"
    header += "@attribute n integer\n@attribute x real\n@attribute s string\n@data\n"
    cells = [
        ["p", " p", "'p'", "P", '"q r"', "'s,t'", "'?'", "?", "é\t", "''"],
        ["1", "-20", "3.0", "?", "'4'"],
        ["1.5", "-0", "2e-3", "?", "NaN"],
        ["x", "'y z'", "?", "x % note", "x,{2}", "x,"],
    ]
    for seed in range(60):
        rng = random.Random(seed)
        few = [rng.sample(column, 3) for column in cells]
        write("d.arff", header + "".join(",".join(map(rng.choice, few)) + "\n" for _ in range(12)))
        with mock.patch.object(arff_reader, "_SMALL_FILE", 0):
            fast = vspace("convert -t d.arff")
        assert vspace("convert -t d.arff").lines == fast.lines


OWN_LINES = [
    "@relation sport",
    "@attribute sky {sunny,rainy}",
    "@attribute temp real",
    "@attribute play {yes,no}",
    "@data",
    "sunny,21.50,yes",
    "rainy,?,no",
]


def with_liac_arff_reading(change):
    """liac-arff, but it sees each line changed. Only what liac-arff really reads can change."""
    load = arff.load
    return mock.patch.object(arff, "load", lambda lines, **how: load(map(change, lines), **how))


def test_liac_arff_gets_the_files_own_lines(vspace):
    seen = []
    with with_liac_arff_reading(lambda line: seen.append(line) or line):
        assert vspace("convert -t", write("d.arff", "\n".join(OWN_LINES))).code == 0
    assert seen == OWN_LINES


def test_the_attributes_and_values_are_those_that_liac_arff_gives(vspace):
    write("d.arff", "\n".join(OWN_LINES))
    with with_liac_arff_reading(lambda line: line.replace("s", "z").replace("21", "12")):
        assert vspace("convert --format json -t d.arff").json == {
            "attributes": [
                ["zky", ["zunny", "rainy"]],
                ["temp", "numeric"],
                ["play", ["yez", "no"]],
            ],
            "rows": [["zunny", 12.5, "yez"], ["rainy", None, "no"]],
        }


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        pytest.param("rainy,?", "snowy,?", "line 7: 'snowy' is not a value", id="value"),
        pytest.param("21.50", "warm", "line 6: attribute 'temp' takes a finite", id="number"),
        pytest.param("?,no", "?,no,no", "line 7: the row has 4 values", id="width"),
        pytest.param("real", "float", "line 3: attribute 'temp' has the unknown", id="type"),
        pytest.param("temp real", "sky real", "line 3: attribute 'sky' is already", id="name"),
    ],
)
def test_liac_arff_is_what_refuses_a_file(vspace, right, wrong, words):
    write("d.arff", "\n".join(OWN_LINES).replace(right, wrong))
    assert vspace("convert -t d.arff").refused(words)
    with with_liac_arff_reading(lambda line: line.replace(wrong, right)):
        assert vspace("convert -t d.arff").code == 0


@pytest.mark.parametrize("number", ["1_000", "inf", "-nan", "1e999", "٣", "' 1'", "''", "2e16"])
def test_what_only_python_takes_for_an_integer_is_refused(vspace, number):
    write("d.arff", f"@attribute n integer\n@attribute c {{y,n}}\n@data\n1,y\n{{0 {number}}}\n")
    assert vspace("convert -t d.arff").refused("line 5", "'n'")


def test_escapes_are_wekas(vspace):
    """Each reading is that of Weka 3.6.14."""
    readings = {
        r"'caf\u00e9'": "cafu00e9",
        r"'a\101\6\477'": "aA\x06'7",
        r"'\a\b\f\v\%\8'": "\a\b\f\v%8",
        r'"q\"r"': 'q"r',
        r"un\tquoted": "un\\tquoted",
    }
    write("d.arff", f"@attribute a {{{','.join(readings)}}}\n@attribute c {{y,n}}\n@data\n")
    done = vspace("convert --format json -t d.arff")
    assert done.json["attributes"][0][1] == list(readings.values())
    assert "as 'cafu00e9', as Weka does" in done.err


def test_attributes_of_each_type_may_have_weights(vspace):
    kinds = ["numeric {2}", "string {0.5}", "date 'yyyy' {3}", "{1} {1e-2}", "{y,n}"]
    header = "".join(f"@attribute a{i} {kind}\n" for i, kind in enumerate(kinds))
    done = vspace("convert --format json -t", write("d.arff", header + "@data\n1,x,2020,1,y\n"))
    assert done.json["rows"] == [[1, "1", "y"]] and "weights" in done.err


def test_runs_of_cells_read_as_single_rows_do(vspace):
    values = ["p", "'q r'", "é", *(f"v{i}" for i in range(17))]
    header = "".join(f"@attribute a{i} {{{','.join(values)},'s,t'}}\n" for i in range(5))
    odd = ["", "% p,p,p,p,p", "{0 é}", "p,p,p,p,p,{2}", "p p,p,p,p", "'s,t',p,p,p,p"]
    odd += ["p,p,p,p\np,p,p,p,p,p", "p,p,p,p,x", "'s,t',p,p,p"]
    for seed in range(40):
        rng = random.Random(seed)
        rows = [",".join(rng.choices([*values, "?", " P"], k=5)) for _ in range(100)]
        rows.insert(rng.randrange(100), odd[seed % len(odd)])
        write("d.arff", header + "@data\n" + "\n".join(rows))
        with (
            mock.patch.multiple(arff_reader, _SMALL_FILE=0, _CELLS_PER_BATCH=0),
            mock.patch.object(arff_fast, "_MANY_ROWS", 0),
        ):
            fast = vspace("convert -t d.arff")
        assert vspace("convert -t d.arff")[:2] == fast[:2]
        assert fast.code == (0 if seed % len(odd) < 6 else 2)
