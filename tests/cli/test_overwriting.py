"""No command loses somebody's file."""

import subprocess
from pathlib import Path

import pytest

from tests.conftest import COMMAND, DATA, write

WRITERS = {
    "x.json": "train -t figure.arff -d",
    "y.json": "query -t enjoysport.arff -d",
    "x.svg": "draw -t figure.arff -o",
    "x.dot": "draw -t figure.arff -o",
    "x.html": "draw -t figure.arff -o",
}


@pytest.mark.parametrize("name", WRITERS)
def test_only_a_file_of_its_own_kind_is_replaced(vspace, name):
    path, command = Path(name), f"{WRITERS[name]} {name}"
    for text in ((DATA / "figure.arff").read_text(), "<html>mine</html>", '{"format": 1}'):
        path.write_text(text)
        assert vspace(command).refused(name, "--force") and path.read_text() == text
    assert vspace(command, "--force").code == vspace(command).code == 0
    written = path.read_text()
    path.write_text("")  # As mktemp leaves it.
    assert vspace(command).code == 0 and path.read_text() == written
    path.chmod(0o444)
    assert vspace(command).refused("read-only")


def test_examples_are_not_copied_over_work(vspace):
    write("d/figure.trace", "mine")
    assert vspace("examples --copy d").refused("figure.trace", "--force")
    assert [path.read_text() for path in Path("d").iterdir()] == ["mine"]


def test_two_runs_on_one_model(vspace):
    vspace("train -t enjoysport.arff -d m.json")
    words = [COMMAND, "query", "--interactive", "-l", "m.json", "-d", "m.json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, **pipes) as first, subprocess.Popen(words, **pipes) as second:
        assert first.stdout.readline() == second.stdout.readline()
        first.communicate(b"y\n")
        saved = Path("m.json").read_text()
        _, error = second.communicate(b"n\n")
    assert (first.returncode, second.returncode, b"has changed" in error) == (0, 2, True)
    assert Path("m.json").read_text() == saved and len(vspace("list -l m.json").lines) == 3
