"""A program as a question in a course: the task's wording, and marks by groups of trials."""

from collections.abc import Mapping
from typing import NamedTuple

from vspace.traces.runs import Learner


class ProgramMark(NamedTuple):
    share: float | None
    """From 0 to 1, or None if the program needs a person."""
    summary: str
    """One line: the verdict, or the reason why there is none."""
    feedback: list[str]
    """Plain lines for the student, with the smallest file on which the program fails."""
    mistake: str | None = None


def is_program(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))


def task_wording(algorithm: Learner = "candidate-elimination") -> list[str]:
    """The task, as paragraphs of plain text."""
    is_find_s = algorithm == "find-s"
    name = "Find-S" if is_find_s else "candidate elimination"
    result = (
        "the final hypothesis, as in h = <small, ?, ?>."
        if is_find_s
        else "the final S and G on two lines, as in S = {<small, red, ?>} and "
        "G = {<small, ?, ?>, <?, red, ?>}. If no hypothesis fits, print S = {} and G = {}."
    )
    return [
        f"Write {name} for conjunctions in Python. Hand in one .py file or one notebook.",
        "Your program reads the file data.csv. Its first line has the names of the columns. Each "
        "other line is one example: the values of the attributes, and then the class, which is "
        "yes or no. The values of an attribute are those that stand in its column.",
        f"Your program prints {result}",
        "It is tested on many files, with other attributes and other rows. In some of them the "
        "first examples are negative" + ("." if is_find_s else ", and in some no hypothesis fits."),
    ]


def mark_program(
    files: Mapping[str, bytes],
    *,
    sandbox: bool = True,
    algorithm: Learner = "candidate-elimination",
) -> ProgramMark:
    """Test the program among one student's files, which are given by their relative paths."""
    return ProgramMark(None, "the program was not run.", [])


def require_sandbox() -> None:
    """Raises InputError, with the remedy, if programs cannot be run in a sandbox here."""
