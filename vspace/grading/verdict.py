"""From an answer's text to its grade."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from vspace.answers.documents.plain import PICTURE
from vspace.answers.members import cells_of
from vspace.answers.reader import Expected, NoTraceError, Reader
from vspace.answers.vocabulary import Vocabulary
from vspace.core.examples import Example, Instance, Taxonomy, checked_instance, in_order
from vspace.dataset import Dataset
from vspace.errors import InputError, error_at, option
from vspace.files import require_decoded
from vspace.grading.agreement import Doubt as Doubt
from vspace.grading.agreement import Option as Option
from vspace.grading.agreement import disagreement
from vspace.grading.key import Key
from vspace.grading.marks import share
from vspace.grading.mistakes import MISTAKES, State
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import LanguageChoice, Model
from vspace.text import cited, printable, series, unquote
from vspace.traces.comparison import Difference, compare_bytes
from vspace.traces.runs import Learner, Scope, WrittenRun, doubt
from vspace.traces.writing import class_heading, guess_trace_lines, trace_lines

_LONGEST_QUOTE = 160


class Asked(NamedTuple):
    """What the question wanted. Where that is None, the answer may choose."""

    require: Scope | None = None
    algorithm: Learner | None = None
    marks: float | None = None
    strict: bool = False
    is_key: bool = False
    """A key must be a whole trace, with nothing implied."""

    def in_full(self) -> "Asked":
        return self._replace(
            require=self.require or "steps", algorithm=self.algorithm or "candidate-elimination"
        )


class Grade(NamedTuple):
    """The verdict on one answer: right, `wrong`, or with an `error` that says why there is none.

    A wrong answer has an `error` too if its mark is in doubt.
    """

    trace: str
    wrong: Difference | None = None
    error: str | None = None
    scope: Scope | None = None
    learner: Learner | None = None
    mistake: str | None = None
    mark: float | None = None
    read: Sequence[WrittenRun] = ()
    doubt: Doubt | None = None
    unjudged: Sequence[int] = ()
    """The lines that hold more than was judged, such as the answers to other questions."""
    wrong_line: int = 0

    @property
    def ok(self) -> bool:
        return self.wrong is None and self.error is None

    @property
    def first_wrong_step(self) -> int | None:
        return self.wrong.step if self.wrong else None

    @property
    def line(self) -> int | None:
        """The line to look at: the one in doubt, or where the first wrong step is written."""
        if self.doubt or not (self.wrong and self.read):
            return self.doubt.line if self.doubt else None
        return self.wrong_line or None

    @property
    def reasons(self) -> list[str]:
        return [*(self.wrong.reasons if self.wrong else []), *filter(None, [self.error])]

    @property
    def advice(self) -> str | None:
        return MISTAKES[self.mistake] if self.mistake else None

    @property
    def understood(self) -> list[str]:
        """What was read, as the lines of a trace."""
        return [line for run in self.read for line in run.lines()]


def check(
    data: Dataset,
    answer: str,
    *,
    require: Scope | None = None,
    algorithm: Learner | None = None,
    marks: float | None = None,
    strict: bool = False,
    positives_first: bool = False,
    language: LanguageChoice = DEFAULT_LANGUAGE,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Grade:
    """Grade the text of an answer, in whatever form it is written."""
    grader = Grader.of(
        Model.untrained(data, language, taxonomy or {}, limits), data, positives_first
    )
    return grader.grade("the answer", answer, Asked(require, algorithm, marks, strict))


class Grader:
    """Grades any number of answers about the same data."""

    def __init__(self, model: Model, examples: Mapping[str, Sequence[Example]]) -> None:
        self._model, self._examples = model, examples
        language = model.language
        self.keys = [
            Key(language, rows, model.limits, model.heading(value))
            for value, rows in examples.items()
        ]
        groups = [name for table in model.taxonomy.values() for name in table]
        self._vocabularies = [Vocabulary.of(language, rows, groups) for rows in examples.values()]
        self._reader = Reader(self._vocabularies)

    @staticmethod
    def of(model: Model, data: Dataset, positives_first: bool = False) -> "Grader":
        return Grader(
            model, {v: list(in_order(data.examples(v), positives_first)) for v in model.spaces}
        )

    def right_text(self, learner: Learner | None = None) -> str:
        """The trace that train -v prints."""
        lines: list[str] = []
        for key in self.keys:
            if key.heading is not None:
                lines.append(class_heading(key.heading))
            if learner == "find-s":
                lines += guess_trace_lines(key.language, "Find-S", key.guesses, as_set=False)
            else:
                lines += trace_lines(key.language, key.steps)
        return "".join(line + "\n" for line in lines)

    def may_be_an_answer(self, text: str) -> bool:
        try:
            self._reader.readings(text)
        except InputError as error:
            return not isinstance(error, NoTraceError)
        return True

    def final_state(self, grade: Grade) -> State | None:
        """The answer's own last S and G, or h, if it was read and gives them all."""
        if grade.error or not grade.read:
            return None
        run = grade.read[0]
        try:
            state = self.keys[0].understood(run.all_steps[-1])
        except InputError:
            return None
        return state if state.keys() in ({"S", "G"}, {"h"}) else None

    def hypotheses_in(self, text: str, among_words: bool = False) -> list[Any]:
        """The hypotheses of a text that is a list of them, alone or among any words."""
        return [self.keys[0].parse(h) for h in self._reader.hypotheses(text, among_words)]

    def instance_in(self, text: str) -> Instance:
        """The one instance that a text names, whatever words stand around it."""
        found: list[str] = []
        with suppress(InputError):
            found = self._reader.hypotheses(text, among_words=True)
        if len(found) != 1:
            raise InputError("this cannot be read as one instance, with a value in each place.")
        words = map(unquote, cells_of(found[0]))
        return checked_instance(self._model.language.attributes, list(words))

    def grade(
        self,
        name: str,
        text: str,
        asked: Asked,
        adjust: Callable[[WrittenRun, Key[Any]], WrittenRun] | None = None,
    ) -> Grade:
        """`adjust` may change each reading before it is judged."""
        if asked.marks is not None or asked.is_key:
            asked = asked.in_full()
        grade = Grade(name)

        def judged(runs: Sequence[WrittenRun] | InputError) -> Grade:
            if isinstance(runs, InputError):
                raise runs
            runs = [adjust(run, self.keys[0]) for run in runs] if adjust else runs
            return self._judge(name, runs, asked)

        def outcome(runs: Sequence[WrittenRun] | InputError) -> Option:
            try:
                return _outcome(grade if runs is plainest.result else judged(runs))
            except InputError:
                return Option("", "unreadable")

        expected = Expected(
            asked.algorithm, asked.require == "final", asked.is_key, asked.require is None
        )
        try:
            readings = self._reader.readings(text, expected)
            plainest = next(readings)
            if not isinstance(plainest.result, InputError):
                grade = _as_read(name, plainest.result)
            grade = judged(plainest.result)
            split = disagreement(chain([plainest], readings), outcome, self._at_best)
            self._require_all_seen(grade, text, asked)
        except InputError as error:
            return _refused(grade, text, error)
        if split:
            refusal = _refused(grade, text, doubt(split.line, str(split)), split.options)
            return refusal._replace(wrong=grade.wrong if split.is_only_about_the_mark else None)
        if asked.strict and grade.ok:
            right = self.right_text()
            runs = next(self._reader.readings(right)).result
            assert not isinstance(runs, InputError)
            return grade._replace(wrong=compare_bytes(right, runs, text))
        return self._with_the_mistake(grade, asked)

    def grade_run(self, name: str, run: WrittenRun, asked: Asked) -> Grade:
        """Grade a run that needs no reading, such as one from the boxes of a sheet."""
        asked = asked.in_full()
        return self._with_the_mistake(self._judge(name, [run], asked), asked)

    def _at_best(self, runs: Sequence[WrittenRun]) -> tuple[list[WrittenRun], int, str] | None:
        found = [key.at_best(run) for key, run in zip(self.keys, runs, strict=False)]
        changed = [change for _, changes in found for change in changes]
        return ([run for run, _ in found], *changed[0]) if changed else None

    def _require_all_seen(self, grade: Grade, text: str, asked: Asked) -> None:
        """What seems to be wrong or missing may be in a part that was not read, or not judged."""
        if grade.wrong is None:
            return
        run, number = grade.read[0], grade.wrong.step
        step = run.steps[number] if number < len(run.steps) else None if run.steps else run.final
        names = "h" if (asked.algorithm or run.learner) == "find-s" else "SG"
        if self.keys[0].ends_right_too_soon(run, number):
            raise doubt(
                run.steps[-1].line, "this is the end, but steps before it seem to be merged."
            )
        if run.damaged and (step is None or run.damaged[0] <= step.last_line + 1):
            raise doubt(run.damaged[0], "a bracket, a comma or a cell seems to be missing here.")
        is_written = step is not None and all(name in step.boundaries for name in names)
        lacks_steps = asked.require == "steps" and not run.steps
        if is_written and not lacks_steps:
            return
        if picture := re.search(f"{PICTURE}|<img", text):
            line = text.count("\n", 0, picture.start()) + 1
            raise doubt(line, "a part of the answer may be in a picture, which needs a person.")
        for line in grade.unjudged:
            if not (step and is_written and line > step.last_line):
                raise doubt(line, f"{grade.wrong.reasons[0]}, unless this line gives the rest.")

    def _judge(self, name: str, runs: Sequence[WrittenRun], asked: Asked) -> Grade:
        """The verdict on one reading. It raises an InputError if that reading has none."""
        if asked.require == "final":
            runs = [replace(run, steps=[], final=run.final or run.steps[-1]) for run in runs]
        pairs = list(zip(self.keys, runs, strict=False))
        self._require_hypotheses(pairs, asked)
        wrong = next(self._faults(runs, asked), None)
        lines = (
            key.wrong_line(run, wrong.step)
            for key, run in pairs
            if wrong and key.heading == wrong.heading
        )
        grade = _as_read(name, runs)._replace(wrong=wrong, wrong_line=next(lines, 0))
        if asked.marks is None:
            return grade
        shares = [
            share(key, run, asked.require == "final") if run.learner == asked.algorithm else 0
            for key, run in pairs
        ]
        return grade._replace(mark=round(asked.marks * sum(shares) / len(self.keys), 2))

    def _with_the_mistake(self, grade: Grade, asked: Asked) -> Grade:
        if not grade.wrong:
            return grade
        pairs = list(zip(self.keys, grade.read, strict=False))
        key, run = next((p for p in pairs if p[0].heading == grade.wrong.heading), pairs[0])
        is_asked = asked.algorithm in (None, run.learner) and asked.require in (None, run.scope)
        try:
            variant = next(key.mistakes(run), None) if is_asked and not key.gives(run) else None
        except InputError:  # Weka's form, with a misspelled value.
            return grade
        return grade._replace(mistake=variant[0] if variant else None)

    def _require_hypotheses(
        self, pairs: Sequence[tuple[Key[Any], WrittenRun]], asked: Asked
    ) -> None:
        """A misspelled value is wrong in Weka's form. In any other it may be our misreading."""
        try:
            for key, run in pairs:
                for step in run.all_steps:
                    key.understood(step)
        except InputError as error:
            if not asked.is_key:
                self._explain_unlisted_values([run for _, run in pairs], asked, error)
            if asked.marks is not None or not pairs[0][1].is_verbatim:
                raise

    def _faults(self, runs: Sequence[WrittenRun], asked: Asked) -> Iterator[Difference]:
        if len(self.keys) > 1 and runs[0].heading is None and not runs[0].is_verbatim:
            names = series((cited(str(key.heading)) for key in self.keys), "or")
            raise InputError(
                "the data has several classes. "
                f"Say with {option('positive')} which one this is about: "
                f"{names}."
            )
        for key, run in zip_longest(self.keys, runs):
            if key is None:
                yield Difference(0, ["the trace starts again; the data gives no further run"])
            elif run is None or (
                key.heading is not None and run.heading != printable(key.heading).strip()
            ):
                yield Difference(
                    0,
                    [f"the trace has no run headed {cited(f'Class: {key.heading}')} here"],
                    key.heading,
                )
            elif asked.algorithm not in (None, run.learner):
                given = "Find-S's one hypothesis" if run.learner == "find-s" else "S and G"
                yield Difference(
                    int(not asked.is_key),
                    [f"it gives {given}, and {asked.algorithm} was asked for"],
                    key.heading,
                )
            elif asked.require == "steps" and not run.steps and key.has_steps(run.learner):
                yield Difference(
                    1, ["it gives only the end, and every step was asked for"], key.heading
                )
            elif fault := key.first_fault(run, needs_start=asked.is_key or run.is_verbatim):
                yield fault

    def _explain_unlisted_values(
        self, runs: Sequence[WrittenRun], asked: Asked, error: InputError
    ) -> None:
        """A CSV file declares no values, so it may lack some that the textbook has."""
        model, vocabulary = self._model, self._vocabularies[0]
        if model.schema.declared:
            return
        new: list[dict[str, None]] = [{} for _ in model.schema.attributes]
        members = chain.from_iterable(
            step.members.get("G", ()) for run in runs for step in run.all_steps
        )
        for cells in (c for c in map(cells_of, members) if len(c) == len(new)):
            for place, word in enumerate(cells):
                if word not in ("?", "#") and not vocabulary.value(place, word):
                    new[place][unquote(word)] = None
        pairs = list(zip(model.schema.attributes, new, strict=True))
        if not any(new) or any(attribute.is_numeric for attribute, more in pairs if more):
            return
        attributes = tuple(replace(a, values=(*a.values, *more)) for a, more in pairs)
        schema = model.schema._replace(attributes=attributes, declared=True)
        wider = Model(schema, model.positive, type(model.language), model.taxonomy, model.limits)
        try:
            is_right = Grader(wider, self._examples)._judge("", runs, asked).ok
        except InputError:
            return
        if is_right:
            lacking = series(
                f"{cited(a.name)} can be {series(map(cited, more), 'or')}"
                for a, more in pairs
                if more
            )
            raise InputError(
                f"it is right if {lacking}, as in a textbook. A CSV file has only the values in "
                "its rows. Check it against an ARFF file that declares them all; vspace convert "
                "writes one to start from."
            ) from error


def _as_read(name: str, runs: Sequence[WrittenRun]) -> Grade:
    unjudged = [line for run in runs for line in run.unjudged]
    return Grade(name, scope=runs[0].scope, learner=runs[0].learner, read=runs, unjudged=unjudged)


def _outcome(grade: Grade) -> Option:
    if grade.wrong is None:
        return Option("", "right", grade.mark)
    of_class = f" of class {printable(grade.wrong.heading)}" if grade.wrong.heading else ""
    return Option("", f"wrong at step {grade.wrong.step}{of_class}", grade.mark)


def _refused(grade: Grade, text: str, error: InputError, options: tuple[Option, ...] = ()) -> Grade:
    """No verdict and no mark, with the line that a person must look at."""
    try:
        require_decoded(text, "trace_encoding")
    except InputError as undecoded:
        error = undecoded
    message, found = str(error_at(grade.trace, None, error)), None
    if error.line:
        line = re.split(r"\r\n?|\n", text, maxsplit=error.line)[: error.line][-1].strip()
        quote = printable(line if len(line) < _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "...")
        message, found = f"{message} The line is: {quote}", Doubt(error.line, quote, options)
    return grade._replace(wrong=None, mark=None, error=message, doubt=found)
