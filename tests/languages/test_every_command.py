"""Sets and the unbiased language through each command, on values that are awkward to write."""

from pathlib import Path

import pytest

from tests.conftest import write

pytestmark = pytest.mark.parametrize("language", ["sets", "unbiased"])

AWKWARD = """@relation awkward
@attribute a {'x|y', x, y, 'all but'}
@attribute b {'p, q', '?'}
@attribute class {yes, no}
@data
y,'?',no
'x|y','p, q',yes
'all but','p, q',yes
y,?,no
x,'?',no
"""
MIXED = "size,n,class\nsmall,1.5,yes\nbig,-2.25,yes\nmedium,1.5,no\nbig,7.5,no\nbig,?,no\n"


@pytest.mark.parametrize("notation", ["weka", "mitchell"])
@pytest.mark.parametrize("file", [("d.arff", AWKWARD), ("d.csv", MIXED)], ids=["awkward", "mixed"])
def test_traces_read_back(vspace, language, notation, file):
    data = f"-t {write(*file)} --language {language}"
    write("key.trace", vspace("train -v", data).out)
    lines = vspace("train -v --notation", notation, data).lines
    write("right.trace", "\n".join(lines))
    earlier_G = [line for line in lines if line.startswith("G")][-3]
    write(
        "wrong.trace",
        "\n".join([*lines[:-1], lines[-1].split("=")[0] + "=" + earlier_G.split("=")[1]]),
    )
    for name, code in (("right.trace", 0), ("wrong.trace", 1)):
        assert vspace("check", data, name).code == vspace("diff key.trace", name).code == code


def test_the_learners_agree(vspace, language):
    data = f"-t {write('d.arff', AWKWARD)} --language {language}"

    def held(algorithm):
        return vspace("train -v --format json --algorithm", algorithm, data).json["hypotheses"]

    assert held("find-s") == vspace("list --boundary S --format json", data).json
    members = held("list-then-eliminate")
    assert len(members) == len(vspace("list", data).lines) > 1
    assert held("enumerate") == members[:1]


def test_a_saved_model_answers_alike(vspace, language):
    data = f"-t {write('d.arff', AWKWARD)} --language {language}"
    assert vspace("train -v -d m.json", data).code == 0
    for command in ("count", "list", "query", "classify x,?", "train -v --no-trace"):
        assert vspace(command, "-l m.json").lines == vspace(command, data).lines


@pytest.mark.parametrize("file", [("d.arff", AWKWARD), ("d.csv", MIXED)], ids=["awkward", "mixed"])
def test_views_and_evaluation(vspace, language, file):
    data = f"-t {write(*file)} --language {language}"
    for form in ("explain", "markdown", "latex"):
        assert vspace("train --format", form, data).lines
    for options in ("-o p.svg", "-o p.dot", "-o p.html", "-o q.html --practice"):
        assert vspace("draw", options, data).code == 0
    for command in ("train -o", "rules"):
        tested = vspace(command, "--format json -T", file[0], data).json["evaluation"]["test"]
        assert tested["correct"] == 5


def test_exercises_and_lessons_pass_their_own_check(vspace, language):
    concept = {"sets": "[small|big,red,?]", "unbiased": "[all but {big,red,circle}]"}[language]
    for name, options in (("open", ["--outcome", "open"]), ("taught", ["--teach", concept])):
        assert vspace("generate --language", language, "-o", name, options).code == 0
        assert vspace("check", f"{name}.arff").code == 0
    assert Path("taught.trace").read_text().endswith("converged to a single hypothesis.\n")
