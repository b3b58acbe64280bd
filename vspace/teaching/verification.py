"""Testing somebody's learner: many trials, then the smallest file on which it fails."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from vspace._util.bundled import example_files
from vspace._util.errors import InputError
from vspace._util.limits import Progress
from vspace._util.prose import cited
from vspace.core.attributes import Attribute
from vspace.dataset.dataset import Dataset
from vspace.dataset.loading import Reading, read_dataset
from vspace.teaching import trials as data
from vspace.teaching.examiner import Examiner, Layout, Result
from vspace.teaching.exercises import Form
from vspace.teaching.grading import Asked, Grade
from vspace.teaching.mistakes import MISTAKES
from vspace.teaching.programs import Program
from vspace.traces.runs import Learner, Scope

_LABELS = [
    ("yes", "no"),
    ("Yes", "No"),
    ("1", "0"),
    ("Y", "N"),
    ("True", "False"),
    ("positive", "negative"),
    ("+", "-"),
    ("YES", "NO"),
]
_NO_FILE = re.compile(
    r"""(?:No such file or directory: |FileNotFound(?:Exception|Error): (?!\[)|NoSuchFileException: )['"]?([^'"\n(]+)"""
)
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
        if len(results) == 1 and (hints := list(_hints(examiner, result, attributes is None))):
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
                f"trials take nominal attributes, and {cited(attribute.name)} is numeric. Use `nominal` or `ignore`."
            )
    return like.attributes if like else None


def _hints(examiner: Examiner, first: Result, may_widen: bool) -> Iterator[str]:
    """If the easy trial fails, the program may expect another file. Find out which."""
    program, outcome = examiner.program, first.outcome
    if first.kind in ("right", "stopped") or "waits for input" in (first.failure or ""):
        return
    if missing := _NO_FILE.search(outcome.errors + outcome.output):
        yield f"The program opens a file by a fixed name. Give that name with `file={missing[1].strip()!r}`."
        return
    reordered = first.trial._replace(
        examples=(
            first.trial.examples[2]._replace(positive=True),
            first.trial.examples[0]._replace(positive=False),
        )
    )
    ignores_data = (
        not first.failure and examiner.examine(reordered).outcome.output == outcome.output
    )
    six = read_dataset(example_files()["enjoysport.arff"], Reading(), False)
    own, is_given = examiner.layout, program.takes_path or program.file
    for is_wide, header, labels in (
        product(
            [False, True][: 1 + may_widen],
            [own.header, not own.header],
            dict.fromkeys([own.labels, *_LABELS]),
        )
        if is_given
        else ()
    ):
        layout = own._replace(
            header=header,
            labels=labels,
            class_name=six.class_attribute.name if is_wide else own.class_name,
        )
        trial = data.easy_trial(six.attributes) if is_wide else first.trial
        result = replace(examiner, layout=layout).examine(trial)
        if result.kind == "stopped":
            break
        if result.kind == "right":
            options = [
                *(["`like='enjoysport.arff'`"] if is_wide else []),
                *([f"`header={header}`"] if header != own.header else []),
                *([f"`labels={','.join(labels)!r}`"] if labels != own.labels else []),
            ]
            yield f"The program expects another kind of file. It gets this trial right with {' '.join(options)}"
            return
    if ignores_data or not is_given:
        yield "The program does not seem to read the data. Put {} in the command for the file's path, or give the name that it opens with `file`."
    elif first.kind != "wrong":
        yield "If the program expects certain attributes, labels or a format, give them with `like`, `labels` and `form`."


def _shrunk(
    examiner: Examiner, results: list[Result], keep_attributes: bool, positive_first: bool
) -> Result:
    """The smallest file that fails in the same way."""
    best, runs = results[-1], 0
    likely = _likeliest(results, best)
    is_shrinking = best.kind != "stopped"
    while is_shrinking:
        is_shrinking = False
        for trial in data.smaller(best.trial, keep_attributes):
            has_both_classes = len({e.positive for e in trial.examples}) == 2
            if (
                runs == _SHRINKING_RUNS
                or not has_both_classes
                or (positive_first and not trial.examples[0].positive)
            ):
                continue
            runs += 1
            result = examiner.examine(trial)
            if result.kind == "stopped":
                return best
            if (result.kind, result.failure) == (best.kind, best.failure) and (
                not likely or likely in result.variants
            ):
                best, is_shrinking = result, True
                break
    return best


def _likeliest(results: Sequence[Result], failed: Result) -> tuple[str, ...] | None:
    """Of the variants that reproduce the failure, the one that reproduces most other trials."""
    counts = Counter(variant for result in results for variant in result.variants)
    return max(
        failed.variants if failed.kind == "wrong" else (), key=lambda v: counts[v], default=None
    )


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
    likely = None if hints else _likeliest([*results, result], result)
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
