"""Reading a program's output by where it put the right answer on an easy file."""

import pytest

from vspace.core.examples import Example
from vspace.verification.printout import format_of
from vspace.verification.trials import Trial, plain_attributes

TRIAL = Trial(
    plain_attributes(3),
    (
        Example(("small", "red", "square"), True),
        Example(("small", "red", "circle"), True),
        Example(("big", "blue", "circle"), False),
    ),
)
EASY = "kidogo: small red ?\nkubwa:\n1 small ? ?\n2 ? red ?\n"


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("kidogo: big ? ?\nkubwa:\n1 ? ? ?", "S = {<big, ?, ?>}\nG = {<?, ?, ?>}"),
        (EASY + "kidogo: []\nkubwa: []", "S = {}\nG = {}"),
        (
            EASY + "jaribio: big red circle",
            "S = {<small, red, ?>}\nG = {<small, ?, ?>, <?, red, ?>}",
        ),
        (EASY + "mwisho: small ? ?", None),
        ("kidogo: big ? ?\nkubwa:\n1 ? ... ?", None),
        ("kidogo: red big ?\nkubwa:\n1 ? ? ?", None),
        ("kidogo: big ? ?", None),
    ],
    ids=["plain", "last", "instance", "new-label", "cut-short", "wrong-column", "no-G"],
)
def test_only_an_output_of_the_same_build_is_read(output, answer):
    assert format_of(EASY, TRIAL, "candidate-elimination").answer_in(output, TRIAL) == answer


def test_a_right_S_with_a_wrong_G_is_not_taken_for_find_s():
    assert format_of("kidogo: small red ?", TRIAL, "find-s")
    for learner in ("find-s", "candidate-elimination"):
        assert not format_of("kidogo: small red ?\nkubwa: small ? ?", TRIAL, learner)
