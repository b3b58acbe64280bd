import pytest

from tests.conftest import DATA, write
from tests.weka.cases import GOLDENS, RECORDED, case
from tests.weka.reference import sections
from vspace.evaluation.folds import JavaRandom

FIGURE = (DATA / "figure.arff").read_text()


@pytest.mark.parametrize("seed", range(RECORDED))
def test_sections_equal_real_wekas(vspace, seed):
    done = vspace("train", case(seed, "."))
    assert sections(done.out) == (GOLDENS / f"{seed:03}.txt").read_text()


def test_java_random():
    generator = JavaRandom(42)
    assert [generator.below(10) for _ in range(5)] == [0, 3, 8, 4, 0]


def test_the_published_command(vspace):
    out = vspace("train -t figure.arff -T figure.arff -v -P").out
    assert out.startswith((DATA / "figure.trace").read_text() + "\n\n=== Error on test data ===\n")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("color", "colour", ["'colour'", "'color'"]),
        ("green}", "green, pink}", ["'color'", "'pink'"]),
        ("@data", "@attribute extra numeric\n@data\n%", ["'extra'"]),
    ],
    ids=["renamed", "new value", "new attribute"],
)
def test_a_test_file_that_does_not_fit(vspace, old, new, words):
    write("t.arff", FIGURE.replace(old, new).split("\nbig,")[0])
    done = vspace("train -t figure.arff -T t.arff")
    assert done.refused("t.arff", *words) and not done.out


@pytest.mark.parametrize(
    "text",
    [
        "size,color,shape,class\nhuge,red,circle,positive\nbig,pink,circle,negative\n",
        "Class;Shape;Color;Size\nPositive;circle;RED;huge\nnegative;circle;pink;big\n",
        "huge,red,circle,positive\nbig,pink,circle,negative\n",
        "1,huge,red,circle,positive\n2,big,pink,circle,negative\n3,big,red,circle,?\n",
    ],
    ids=["plain", "reordered", "no header", "numbered"],
)
def test_a_csv_test_file_may_hold_new_values(vspace, text):
    result = vspace("train -t figure.arff --format json -T", write("t.csv", text)).json
    assert result["evaluation"]["test"]["confusion"] == [[1, 0], [0, 1]]


def test_the_positive_class_may_be_declared_second(vspace):
    write(
        "d.arff",
        FIGURE.replace("{positive, negative}", "{negative, positive}")
        + "big,red,square,negative\n",
    )
    assert " 3 0 | a = negative" in vspace("train -t d.arff").lines


@pytest.mark.parametrize("flag", ["-m costs", "-k", "-xml o.xml", "-threshold-file t.csv"])
def test_unsupported_flags_are_named(vspace, flag):
    assert vspace("train -t figure.arff", flag).refused(
        f"Weka's {flag.split()[0]} is not supported"
    )


@pytest.mark.parametrize(
    "flags", ["-x 5", "-x 1", "-p 9", "-x 2 -split-percentage 50", "-split-percentage nan"]
)
def test_impossible_evaluations(vspace, flags):
    done = vspace("train -t figure.arff", flags)
    assert done.refused(flags.split()[0]) and not done.out
