"""Testing somebody's learner: find its layout, run many trials, and shrink the one that fails."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from vspace.core.examples import Attribute
from vspace.dataset import Dataset
from vspace.errors import InputError, option
from vspace.grading.mistakes import MISTAKES
from vspace.grading.reports import judged
from vspace.grading.verdict import Asked, Grade
from vspace.limits import Progress
from vspace.text import cited, plural, printable, series
from vspace.traces.runs import Learner, Scope
from vspace.verification import clues, programs
from vspace.verification import trials as data
from vspace.verification.fitting import Fit, Search
from vspace.verification.handover import KEYBOARD
from vspace.verification.judging import Result, Tester
from vspace.verification.layouts import Form, Layout
from vspace.verification.running import Outcome, Runner, started

TRIALS, SEED, TIMEOUT = 40, 1, 10
_SHRINKING_RUNS = 80
_LINES_SHOWN = 40

_COMPILE_ERROR = re.compile(r"(?:Syntax|Indentation|Tab)Error|\S+: error\b|.*compilation failed")
_OWN_ERROR = re.compile(r"(?:Name|UnboundLocal|ZeroDivision|Recursion)Error")
"""No layout of the data and no version of a package is the cause of these."""
_UNCAUGHT = re.compile(r"Traceback|Exception in thread")
_SET_UP_ERROR = re.compile(r"(?i)no ?such ?file|not ?found|permission|ImportError|AttributeError")


class Verification(NamedTuple):
    trials: int
    """How many were run, up to the first that failed."""
    grade: Grade
    """On the counterexample. Its `error` says why there is no verdict."""
    reasons: list[str]
    counterexample: str | None = None
    """The text of the smallest failing file that was found."""
    mistake: str | None = None
    printed: str = ""
    right: str = ""
    again: str = ""
    """How to run the program on the counterexample."""
    layout: Layout | None = None
    """What data the program expects, if that was found."""
    data_inside: bool = False
    """Whether the program holds its own rows, so that at most those were judged."""
    python: str = ""
    remarks: Sequence[str] = ()
    """What is worth knowing, but does not bear on the verdict."""
    hint: str = ""
    """The options that may help, where there is no verdict."""

    @property
    def ok(self) -> bool:
        return self.counterexample is None and self.grade.ok

    @property
    def advice(self) -> str | None:
        return MISTAKES[self.mistake] if self.mistake else None

    @property
    def headline(self) -> str:
        if self.ok and self.data_inside:
            return "Right on the data inside the program."
        if self.ok:
            return f"Right in all {plural(self.trials, 'trial')}."
        if self.counterexample is None:
            return "No verdict."
        return f"Wrong at {self.grade.wrong.place}." if self.grade.wrong else "The program failed."

    def details(self) -> Iterator[str]:
        """What there is to say after the headline."""
        yield from map(printable, self.reasons)
        if self.hint:
            yield self.hint
        if self.mistake:
            yield f"Mistake ({self.mistake}): {self.advice}"
        yield from judged(self.grade)
        if self.layout and self.data_inside:
            yield "The program reads no file. Its output on its own rows is all that was judged."
        elif self.layout:
            yield printable(f"It was given {self.layout.describe()}.")
        if self.python:
            yield printable(f"It ran on {self.python}; {option('python')} chooses another.")
        yield from (f"Remark: {printable(remark)}" for remark in self.remarks)

    def evidence(self) -> Iterator[str]:
        title = "Its data" if self.data_inside else "The file"
        yield from _quoted(title, self.counterexample or "")
        yield from _quoted("The program printed", self.printed)
        yield from _quoted("The right trace", self.right)
        if self.again:
            yield from ("", f"To see it again, {printable(self.again)}")

    def lines(self) -> list[str]:
        return [self.headline, *("  " + line for line in self.details()), *self.evidence()]

    def as_json(self) -> dict[str, Any]:
        keys = ("ok", "trials", "counterexample", "mistake", "reasons", "printed", "right")
        return {key: getattr(self, key) for key in keys} | {
            "hint": self.hint or None,
            "scope": self.grade.scope,
            "learner": self.grade.learner,
            "layout": self.layout and self.layout.as_json(),
            "data_inside": self.data_inside,
            "python": self.python or None,
            "remarks": list(self.remarks),
        }


def _quoted(title: str, text: str) -> Iterator[str]:
    shown = text.strip("\r\n").splitlines()
    if len(shown) > _LINES_SHOWN:
        shown[_LINES_SHOWN - 10 : -10] = ["..."]
    if shown:
        yield from ("", f"{title}:", *("  " + printable(line[:500].expandtabs()) for line in shown))


def _no_verdict(*reasons: str) -> Verification:
    return Verification(0, Grade("", error=reasons[0]), list(reasons))


class Plan(NamedTuple):
    """Which trials to run, and what is asked in them."""

    asked: Asked
    positive_first: bool = False
    trials: int = TRIALS
    seed: int = SEED
    progress: Progress | None = None


def verify(
    command: Sequence[str] | str | os.PathLike[str],
    *,
    file: str | None = None,
    like: Dataset | None = None,
    form: Form | None = None,
    header: bool | None = None,
    labels: tuple[str, str] | None = None,
    positive_first: bool = False,
    require: Scope | None = None,
    algorithm: Learner | None = None,
    trials: int = TRIALS,
    seed: int = SEED,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
    sandbox: bool = False,
    python: str | None = None,
) -> Verification:
    """Test a .py file, a notebook or a folder, or a command that is given as a list of words.

    The layout of its data is found out, apart from what the arguments settle. Without `sandbox`
    the program runs with all your rights.
    """
    given: dict[str, Any] = {
        "file": programs.checked_name(file),
        "form": form,
        "header": header,
        "labels": labels and _checked_labels(labels),
    }
    if like is not None:
        given |= {"attributes": _nominal(like), "class_name": like.class_attribute.name}
    if isinstance(command, str | os.PathLike):
        program = programs.from_path(os.fspath(command), algorithm)
    elif python:
        raise InputError(f"{option('python')} is for a path. A command names its own Python.")
    else:
        program = programs.from_command(command, sandbox)
    plan = Plan(Asked(require, algorithm), positive_first, trials, seed, progress)
    with started(program, timeout, sandbox, python) as runner:
        return Testing(runner, plan, {k: v for k, v in given.items() if v is not None}).verdict()


def _checked_labels(labels: Sequence[str]) -> tuple[str, str]:
    if len(labels) != 2 or not all(labels) or labels[0].casefold() == labels[1].casefold():
        raise InputError(
            f"{option('labels')} are two different words, the positive first, such as Yes,No."
        )
    return labels[0], labels[1]


def _nominal(like: Dataset) -> tuple[Attribute, ...]:
    for attribute in like.attributes:
        if attribute.is_numeric:
            raise InputError(
                f"trials take nominal attributes, and {cited(attribute.name)} is numeric. Give a "
                "file in which every attribute is nominal."
            )
    return like.attributes


class Testing:
    """All the runs of one program."""

    def __init__(self, runner: Runner, plan: Plan, given: Mapping[str, Any]) -> None:
        """`given` has the fields of the layout that the user has settled."""
        self._runner, self._plan, self._given = runner, plan, given
        self.tester: Tester | None = None
        """Is set once a layout fits."""
        self.results: list[Result] = []

    def verdict(self) -> Verification:
        self._tell("Finding out what data the program expects")
        search = Search(self._runner, self._given, self._plan.asked.algorithm)
        if fit := search.best():
            self.tester = tester = self._tester_for(fit)
            layout, found = tester.layout, self._after_trials(tester)
            if self._needs_smaller_files(tester):
                tester.layout, self.results = layout.with_two_values(), []
                found = self._after_trials(tester)
            remarks = list(self._remarks(tester, search, fit, found.ok))
            found = found._replace(layout=layout, remarks=remarks)
        else:
            found = self._without_layout(search)
        if any(result.outcome.left_children for result in [*search.results, *self.results]):
            found.reasons.append("The program left child processes running, which were stopped.")
        if left_out := self._runner.program.left_out if self._runner.uses_copy else 0:
            limits = f"{programs.MAX_FILES} files and {programs.MAX_BYTES:,} bytes"
            remark = f"The copy of the folder lacks {plural(left_out, 'file')}, past {limits}."
            found = found._replace(remarks=[*found.remarks, remark])
        return found._replace(python=self._runner.python)

    def _needs_smaller_files(self, tester: Tester) -> bool:
        """A right program that goes through every hypothesis is slow on ours, or prints much."""
        is_ours = (
            "attributes" not in self._given and tester.layout != tester.layout.with_two_values()
        )
        return is_ours and any(result.is_too_much for result in self.results)

    def _tell(self, news: str) -> None:
        if self._plan.progress:
            self._plan.progress(news)

    def _tester_for(self, fit: Fit) -> Tester:
        """Steps are easily misread, so they count only in a file that the user has described."""
        asked, easy, tester = self._plan.asked, fit.result, fit.tester
        tester.asked = asked._replace(algorithm=asked.algorithm or easy.grade.learner)
        tester.learner = easy.grade.learner
        if not self._runner.program.cells:
            tester.counts_steps = tester.layout == Layout()._replace(**self._given)
        elif easy.outcome.code:
            tester.usual_error = easy.outcome.error
        return tester

    def all_trials(self, layout: Layout) -> Iterator[data.Trial]:
        plan = self._plan
        made = data.trials(layout.attributes, plan.seed, layout.form == "arff", plan.positive_first)
        return islice(made, max(1, plan.trials))

    def _after_trials(self, tester: Tester) -> Verification:
        for trial in self.all_trials(tester.layout):
            self._tell(f"Trial {len(self.results) + 1} of {self._plan.trials}")
            self.results.append(result := tester.test(trial))
            if len(self.results) == 1 and result.grade.scope == "final":  # It will keep its ways.
                tester.asked = tester.asked._replace(require=tester.asked.require or "final")
            if result.is_too_much and not result.has_failed:
                break
            if result.has_failed:
                self._tell("Shrinking the failing file")
                return self._report(self._shrunk(tester), tester.layout)
        # The verdict claims only what was judged in every trial.
        unread = (result for result in self.results if result.kind == "unread")
        by_the_end = (result for result in self.results if result.steps and result.grade.read)
        return self._report(next(unread, next(by_the_end, self.results[0])), tester.layout)

    def _shrunk(self, tester: Tester) -> Result:
        """The smallest file that fails in the same way."""
        best, runs = self.results[-1], 0
        likely = self._likeliest(best)
        # Only a named mistake shows that fewer attributes are not themselves what goes wrong.
        keep_attributes = "attributes" in self._given or bool(
            tester.layout.attributes and not likely
        )

        def is_alike(trial: data.Trial) -> bool:
            starts_well = trial.examples[0].positive or not self._plan.positive_first
            is_mixed = trial.has_both_classes or not best.trial.has_both_classes
            return starts_well and is_mixed and (best.trial.collapses or not trial.collapses)

        untried = data.smaller(best.trial, keep_attributes)
        while best.kind != "stopped" and runs < _SHRINKING_RUNS:
            trial = next((t for t in untried if len(t.examples) > 1 and is_alike(t)), None)
            if trial is None or (result := tester.test(trial)).kind == "stopped":
                break
            runs += 1
            fails_alike = (result.kind, result.failure) == (best.kind, best.failure)
            if fails_alike and (likely is None or likely in result.variants):
                best, untried = result, data.smaller(result.trial, keep_attributes)
        return best

    def _likeliest(self, failed: Result) -> tuple[str, ...] | None:
        """Of the variants that reproduce the failure, the one that reproduces most other trials."""
        if failed.kind != "wrong" or not self.results:
            return None
        counts = Counter(variant for result in self.results for variant in result.variants)
        # On a tiny file two mistakes may agree by chance. One that trial 1 refutes is not it.
        first = self.results[0]
        variants = [v for v in failed.variants if v in first.variants or first.kind != "right"]
        return max(variants, key=lambda variant: counts[variant], default=None)

    def _report(self, result: Result, layout: Layout) -> Verification:
        grade = Grade("") if result.failure else result.grade
        reasons = [result.failure] if result.failure else list(grade.reasons)
        found = Verification(max(1, len(self.results)), grade, reasons)
        if result.kind == "right":
            return found
        found = found._replace(printed=result.outcome.output + result.outcome.errors)
        if result.kind == "unread":
            return found
        likely = (self._likeliest(result) if grade.mistake else None) or ()
        alone = [name for name in likely if (name,) in result.variants]
        return found._replace(
            counterexample=result.text,
            mistake=next(iter(alone or likely), None),
            right=result.grader.right_text(grade.learner or self._plan.asked.algorithm),
            again=self._how_to_repeat(layout),
        )

    def _how_to_repeat(self, layout: Layout) -> str:
        program = self._runner.program
        name = layout.file or f"counterexample.{layout.form}"
        if program.cells and not program.takes_path:
            return f"save the file as {name} where the program reads it, and run {program.words[0]}"
        words = ["python", *program.words] if program.cells else program.words
        where = " in a copy of your folder" if layout.file else ""
        command = shlex.join(word.replace("{}", name) for word in words)
        return f"save the file as {name}{where}, and run: {command}"

    def _remarks(self, tester: Tester, search: Search, fit: Fit, is_right: bool) -> Iterator[str]:
        own = search.own_layouts.get(tester.layout.file)
        if own and (own.header, own.separator) != (tester.layout.header, tester.layout.separator):
            yield f"The program expects another layout than its own {tester.layout.file} has."
        ended = [result for result in self.results if result.kind == "right"]
        if late := next((r for r in ended if r.outcome.code and not r.trial.collapses), None):
            yield late.outcome.our_lack or f"Apart from its answer, {late.outcome.failure}"
        if not is_right:
            return
        if wrong := next((r.steps.wrong for r in ended if r.steps and r.steps.wrong), None):
            yield (
                f"Its steps seem to differ from the book's: {wrong.reasons[0]}. To have the steps "
                f"judged, give {option('require', 'steps')}."
            )
        if not self._plan.positive_first:
            trial = fit.result.trial
            negatives = tuple(e._replace(positive=False) for e in trial.examples[-2:])
            result = tester.test(trial._replace(examples=negatives))
            if result.has_failed:
                what = result.failure or result.grade.reasons[0]
                yield f"Textbooks leave open a file with no positive example. On one, {what}"

    def _without_layout(self, search: Search) -> Verification:
        """Only a failure that no layout could cause counts against the program."""
        first, *others = search.results
        outcome, program = first.outcome, self._runner.program
        likeliest = next(iter(others), first)
        if outcome.our_lack:
            return _no_verdict(outcome.our_lack)
        failed = likeliest if likeliest.kind == "stopped" and not program.cells else first
        if KEYBOARD not in outcome.opened and (
            failed.outcome.stopped or self._is_own_fault(search)
        ):
            failed = failed._replace(failure=failed.outcome.failure)
            return self._report(failed, Layout())._replace(right="", again="")
        if not search.reads_data and (found := self._on_its_own_data(outcome)):
            return found
        hint = ""
        if search.reads_data:
            reasons = ["No layout of the data was found to which the program reacts."]
            names = map(option, ("like", "labels", "header", "form"))
            hint = f"If you know the layout, give {series(names, 'or')}."
        elif KEYBOARD in outcome.opened:
            reasons = ["The program reads no data file. It wants its data to be typed in."]
        elif program.cells:
            reasons = ["The program reads no data file, and no table was found in its source."]
        else:
            reasons = ["The program does not seem to read the data."]
            hint = (
                "Put {} in the command for the file's path, or give the name that it opens with "
                f"{option('file')}. For Python, give only the program's path, and no command."
            )
        if detail := likeliest.outcome.failure or likeliest.grade.error:
            reasons.append(f"On the likeliest file, {detail}" if search.reads_data else detail)
        printed = likeliest.outcome.output + likeliest.outcome.errors
        return _no_verdict(*reasons)._replace(printed=printed, hint=hint)

    def _is_own_fault(self, search: Search) -> bool:
        """Whether the crash of the first run would have come on any data, on any machine."""
        outcome, program = search.results[0].outcome, self._runner.program
        if not outcome.code:
            return False
        if program.is_notebook:  # Its cells may have been run in another order, or not at all.
            return bool(_COMPILE_ERROR.match(outcome.error)) and not outcome.output
        if _COMPILE_ERROR.match(outcome.error) and not search.reads_data:
            return "usage:" not in outcome.errors
        if program.cells:
            is_own_data = bool(search.own_layouts) or not search.reads_data
            return is_own_data and bool(_OWN_ERROR.match(outcome.error))
        was_given_data = program.takes_path or "file" in self._given
        is_before_reading = was_given_data and not search.reads_data
        is_uncaught = _UNCAUGHT.search(outcome.errors) and not _SET_UP_ERROR.search(outcome.error)
        return is_before_reading and bool(is_uncaught)

    def _on_its_own_data(self, outcome: Outcome) -> Verification | None:
        tables = clues.tables_in_source(self._runner.program.source)
        if not tables:
            return None
        asked, results = self._plan.asked, list[Result]()
        for layout, trial in (way for ways in tables[:10] for way in ways):
            with suppress(InputError):  # Such as a table with ? in it.
                results.append(Tester(self._runner, layout, asked).judge(trial, outcome))
                if results[-1].kind == "right" and results[-1].grade.read:
                    found = self._report(results[-1], layout)
                    return found._replace(layout=layout, data_inside=True)
        layout, trial = tables[0][0]
        # With several tables in the source, a wrong answer may be right about another one.
        is_the_only = [ways[0].layout.has_known_labels for ways in tables].count(True) == 1
        is_sure = is_the_only and not trial.collapses and KEYBOARD not in outcome.opened
        is_wrong = bool(results) and results[0].trial == trial and results[0].kind == "wrong"
        if is_sure and is_wrong and not self._is_right_on_fewer_rows(results[0], layout):
            found = self._report(results[0], layout)
            found = found._replace(layout=layout, mistake=results[0].grade.mistake, again="")
        else:
            unread = outcome.failure or next((r.grade.error for r in results if r.grade.error), "")
            reason = "The data is inside the program, and its output could not be judged on it."
            found = _no_verdict(*filter(None, [reason, unread]))
            found = found._replace(printed=outcome.output + outcome.errors)
        return found._replace(data_inside=True)

    def _is_right_on_fewer_rows(self, result: Result, layout: Layout) -> bool:
        """A program may keep some of its own rows for testing. Those are the ones that misfit."""
        trial, members = result.trial, [h for part in (result.end or {}).values() for h in part]
        covers = trial.language.covers
        rows = [
            e for e in trial.examples if all(covers(h, e.instance) == e.positive for h in members)
        ]
        if result.grade.mistake or not any(e.positive for e in rows):
            return False
        tester = Tester(self._runner, layout, self._plan.asked)
        return tester.judge(trial._replace(examples=tuple(rows)), result.outcome).grade.ok
