"""A program as a question in a course: the task's wording, and marks by groups of trials."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

from vspace.errors import InputError
from vspace.grading.verdict import Asked
from vspace.text import printable
from vspace.traces.runs import Learner
from vspace.verification.judging import Tester
from vspace.verification.programs import from_files, packages_of
from vspace.verification.programs import is_program as is_program
from vspace.verification.running import started
from vspace.verification.sandbox import unavailable
from vspace.verification.trials import Trial
from vspace.verification.verify import TIMEOUT, Plan, Testing

WEIGHTS = {"Ordinary files": 3, "Negatives first": 1, "Collapses": 1}
"""How much each group of trials counts."""
_MOST_STOPS = 2


class ProgramMark(NamedTuple):
    share: float | None
    """From 0 to 1, or None if the program needs a person."""
    summary: str
    """One line: the verdict, or the reason why there is none."""
    feedback: list[str]
    """Plain lines for the student, with the smallest file on which the program fails."""
    mistake: str | None = None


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
        "It is tested on many files, each with other rows. In some of them the "
        "first examples are negative" + ("." if is_find_s else ", and in some no hypothesis fits."),
    ]


def mark_program(
    files: Mapping[str, bytes],
    *,
    sandbox: bool = True,
    algorithm: Learner = "candidate-elimination",
) -> ProgramMark:
    """Test the program among one student's files, which are given by their relative paths."""
    try:
        with started(from_files(files, algorithm), TIMEOUT, sandbox) as runner:
            # Left to itself, verify prefers S and G, and knows Find-S when it meets it.
            asked = Asked(algorithm=algorithm if algorithm == "find-s" else None)
            testing = Testing(runner, Plan(asked), {})
            found = testing.verdict()
            groups = _results_by_group(testing)
    except InputError as error:
        return ProgramMark(None, f"the program was not run: {printable(str(error))}", [])
    headline = found.headline
    # Which Python ran it, and verify's options, are no business of the student's.
    details, evidence = list(found._replace(python="", hint="").details()), found.evidence()
    kinds = {kind for group in groups.values() for kind in group}
    learner = testing.tester.learner if testing.tester else found.grade.learner
    if learner not in (None, algorithm):
        why = f"the program seems to be {learner}, and {algorithm} was asked for."
    elif found.data_inside:
        why = f"the data is inside the program, so it could not be tested. {headline}"
    elif not found.ok and found.counterexample is None:
        why = details[0]
    elif "vspace" in {name.partition(".")[0] for name in packages_of(runner.program)}:
        why = "the program imports vspace, which could do the learning for it."
    elif "unread" in kinds:
        why = f"the output of some trials could not be read. {headline}"
    else:
        counts = [
            f"{name}: {group.count('right')} of {len(group)} right."
            for name, group in groups.items()
        ]
        feedback = [*counts, *details, *evidence]
        return ProgramMark(_share(groups), headline, feedback, found.mistake)
    return ProgramMark(None, why, [*details, *evidence], found.mistake)


def _group_of(trial: Trial, tester: Tester) -> str:
    if trial.collapses and tester.asked.algorithm != "find-s":
        return "Collapses"
    return "Ordinary files" if trial.examples[0].positive else "Negatives first"


def _results_by_group(testing: Testing) -> dict[str, list[str]]:
    """The verdict stops at the first trial that fails. A mark needs them all."""
    tester = testing.tester
    if tester is None:
        return {}
    groups: dict[str, list[str]] = {name: [] for name in WEIGHTS}
    for trial, result in zip_longest(testing.all_trials(tester.layout), testing.results):
        group = groups[_group_of(trial, tester)]
        # An endless loop in every trial would hold up the class for minutes.
        is_given_up = group.count("stopped") >= _MOST_STOPS
        group.append("stopped" if is_given_up else (result or tester.test(trial)).kind)
    return {name: group for name, group in groups.items() if group}


def _share(groups: Mapping[str, list[str]]) -> float:
    earned = sum(
        WEIGHTS[name] * group.count("right") / len(group) for name, group in groups.items()
    )
    return earned / sum(WEIGHTS[name] for name in groups) if groups else 0


def require_sandbox() -> None:
    """Raises InputError, with the remedy, if programs cannot be run in a sandbox here."""
    with started(from_files({"empty.py": b""}, None), TIMEOUT, is_sandboxed=True) as runner:
        if failure := runner.run(None, None, "csv", {}).failure:
            raise unavailable(f"an empty program was tried, and {failure}")
