"""Testing somebody's learner: many trials, then the smallest file on which it fails."""

import shlex
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from vspace.core.examples import Attribute
from vspace.course.exercises import Form
from vspace.dataset import Dataset
from vspace.errors import InputError
from vspace.grading.mistakes import MISTAKES
from vspace.grading.verdict import Asked, Grade
from vspace.limits import Progress
from vspace.text import cited
from vspace.traces.runs import Learner, Scope
from vspace.verification import trials as data
from vspace.verification.examiner import Examiner, Layout, Result
from vspace.verification.hints import setup_hints
from vspace.verification.programs import Program

_SHRINKING_RUNS = 80


class Verification(NamedTuple):
    trials: int
    """How many were run, up to the first that failed."""
    grade: Grade
    """On the counterexample. Its `error` says if the output could not be read."""
    reasons: list[str]
    counterexample: str | None = None
    """The text of the smallest failing file that was found."""
    mistake: str | None = None
    printed: str = ""
    right: str = ""
    again: str = ""
    """How to run the program on the counterexample."""

    @property
    def ok(self) -> bool:
        return self.counterexample is None and self.grade.ok

    @property
    def advice(self) -> str | None:
        return MISTAKES[self.mistake] if self.mistake else None


def verify(
    command: Sequence[str],
    *,
    file: str | None = None,
    like: Dataset | None = None,
    form: Form = "csv",
    header: bool = True,
    labels: tuple[str, str] = ("yes", "no"),
    positive_first: bool = False,
    require: Scope | None = None,
    algorithm: Learner | None = None,
    trials: int = 40,
    seed: int = 1,
    timeout: float = 10,
    progress: Progress | None = None,
) -> Verification:
    """Run a learner on seeded data with the attributes of `like`. It runs with all your rights."""
    if len(labels) != 2 or not all(labels) or labels[0].casefold() == labels[1].casefold():
        raise InputError("`labels` are two different words, the positive first, such as Yes,No.")
    layout = Layout(form, header, labels, like.class_attribute.name if like else "class")
    examiner = Examiner(Program(command, file, timeout), layout, Asked(require, algorithm))
    attributes, results = _nominal(like), list[Result]()
    for trial in islice(
        data.trials(attributes, seed, form == "arff", positive_first), max(1, trials)
    ):
        if progress:
            progress(f"Trial {len(results) + 1} of {trials}")
        results.append(result := examiner.examine(trial))
        if len(results) == 1 and (hints := setup_hints(examiner, result, attributes is None)):
            return _report(examiner, results, result, hints)
        if len(results) == 1 and result.grade.read:  # It will not change its ways.
            only_the_end: Scope | None = "final" if result.grade.scope == "final" else None
            examiner.asked = Asked(require or only_the_end, algorithm or result.grade.learner)
        if result.kind not in ("right", "unread"):
            if progress:
                progress("Shrinking the failing file")
            result = _shrunk(examiner, results, attributes is not None, positive_first)
            return _report(examiner, results, result, [])
    return _report(
        examiner, results, next((r for r in results if r.kind == "unread"), results[0]), []
    )


def _nominal(like: Dataset | None) -> Sequence[Attribute] | None:
    for attribute in like.attributes if like else ():
        if attribute.is_numeric:
            raise InputError(
                f"trials take nominal attributes, and {cited(attribute.name)} is numeric. Use "
                "`nominal` or `ignore`."
            )
    return like.attributes if like else None


def _shrunk(
    examiner: Examiner, results: list[Result], keep_attributes: bool, positive_first: bool
) -> Result:
    """The smallest file that fails in the same way."""
    best, runs = results[-1], 0
    likely = _likeliest(results, best)

    def is_alike(trial: data.Trial) -> bool:
        starts_well = trial.examples[0].positive or not positive_first
        is_mixed = trial.has_both_classes or not best.trial.has_both_classes
        return starts_well and is_mixed and (best.trial.collapses or not trial.collapses)

    untried = data.smaller(best.trial, keep_attributes)
    while best.kind != "stopped" and runs < _SHRINKING_RUNS:
        trial = next((t for t in untried if len(t.examples) > 1 and is_alike(t)), None)
        if trial is None or (result := examiner.examine(trial)).kind == "stopped":
            break
        runs += 1
        fails_alike = (result.kind, result.failure) == (best.kind, best.failure)
        if fails_alike and (likely is None or likely in result.variants):
            best, untried = result, data.smaller(result.trial, keep_attributes)
    return best


def _likeliest(results: Sequence[Result], failed: Result) -> tuple[str, ...] | None:
    """Of the variants that reproduce the failure, the one that reproduces most other trials."""
    counts = Counter(variant for result in results for variant in result.variants)
    # On a tiny file two mistakes may agree by chance. One that the easy trial refutes is not it.
    variants = [
        v for v in failed.variants if v in results[0].variants or results[0].kind != "right"
    ]
    return max(variants if failed.kind == "wrong" else (), key=lambda v: counts[v], default=None)


def _report(
    examiner: Examiner, results: list[Result], result: Result, hints: list[str]
) -> Verification:
    grade, program = result.grade, examiner.program
    reasons = [result.failure] if result.failure else list(grade.reasons)
    if any(r.outcome.left_children for r in results):
        reasons.append("The program left child processes running, which were stopped.")
    found = Verification(len(results), grade, [*reasons, *hints])
    if result.kind == "right":
        return found
    found = found._replace(printed=result.outcome.output + result.outcome.errors)
    if result.kind == "unread":
        return found
    likely = None if hints or not grade.mistake else _likeliest([*results, result], result)
    alone = [name for name in likely or () if (name,) in result.variants]
    name = program.file or f"counterexample.{examiner.layout.form}"
    command = shlex.join(word.replace("{}", name) for word in program.command)
    where = " in a copy of your folder" if program.file else ""
    return found._replace(
        counterexample=result.text,
        mistake=next(iter(alone or likely or ()), None),
        right=result.grader.right_text(grade.learner or examiner.asked.algorithm),
        again=f"save the file as {name}{where}, and run: {command}",
    )
