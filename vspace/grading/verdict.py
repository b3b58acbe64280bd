"""From an answer's text to its grade."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from vspace.core.examples import Example, Instance, Taxonomy, checked_instance, in_order
from vspace.dataset import Dataset
from vspace.errors import InputError
from vspace.files import require_decoded
from vspace.grading.key import Key
from vspace.grading.marks import share
from vspace.grading.mistakes import MISTAKES, State
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import LanguageChoice, Model
from vspace.text import cited, printable, series, unquote
from vspace.traces.comparison import Difference, compare_bytes, in_source
from vspace.traces.reading.reader import Expected, NoTraceError, Reader
from vspace.traces.reading.vocabulary import Vocabulary
from vspace.traces.runs import Learner, Scope, WrittenRun
from vspace.traces.writing import class_heading, guess_trace_lines, trace_lines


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


class Option(NamedTuple):
    """One way to read an answer, and what it would earn."""

    meaning: str
    """Such as "line 12 adds [?,red,?] to G"."""
    verdict: str
    """Such as "right" or "wrong at step 2"."""
    mark: float | None = None


class Doubt(NamedTuple):
    """The line that a person must look at. `options` is empty if it has no reading at all."""

    line: int
    quote: str
    options: tuple[Option, ...] = ()


class Grade(NamedTuple):
    """The verdict on one answer: right, `wrong`, or with an `error` that says why there is none."""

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

    @property
    def ok(self) -> bool:
        return self.wrong is None and self.error is None

    @property
    def first_wrong_step(self) -> int | None:
        return self.wrong.step if self.wrong else None

    @property
    def reasons(self) -> list[str]:
        return self.wrong.reasons if self.wrong else [self.error] if self.error else []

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

    def read(self, text: str, asked: Asked) -> list[WrittenRun]:
        return self._reader.read(
            text, Expected(asked.algorithm, asked.require == "final", asked.is_key)
        )

    def may_be_an_answer(self, text: str) -> bool:
        try:
            self.read(text, Asked())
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

    def hypotheses_in(self, text: str) -> list[Any]:
        """The hypotheses of a text that is a list of them, and nothing else."""
        run = self.read("G = " + text, Asked(require="final"))[0]
        return list(self.keys[0].understood(run.all_steps[-1])["G"])

    def instance_in(self, text: str) -> Instance:
        """The instance that a text is."""
        words = [word.strip() for word in text.strip().strip("<>()[]⟨⟩").split(",")]
        return checked_instance(self._model.language.attributes, words)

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
        try:
            runs = self.read(text, asked)
            runs = [adjust(run, self.keys[0]) for run in runs] if adjust else runs
            grade = self.judge(name, runs, asked)
            if asked.strict and grade.ok:
                right = self.right_text()
                grade = grade._replace(wrong=compare_bytes(right, self.read(right, Asked()), text))
        except InputError as error:
            grade = Grade(name, error=in_source(name, error))
        try:
            require_decoded(text if grade.error else "")
        except InputError as error:
            remedy = str(error).replace("`encoding", "`trace_encoding")
            grade = grade._replace(error=in_source(name, InputError(remedy)))
        return grade

    def judge(self, name: str, runs: Sequence[WrittenRun], asked: Asked) -> Grade:
        if asked.require == "final":
            runs = [replace(run, steps=[], final=run.final or run.steps[-1]) for run in runs]
        grade = Grade(name, scope=runs[0].scope, learner=runs[0].learner, read=runs)
        pairs = list(zip(self.keys, runs, strict=False))
        try:
            is_understood = self._is_understood(pairs, asked)
            wrong = next(self._faults(runs, asked), None)
        except InputError as error:
            return grade._replace(error=in_source(name, error))
        if wrong and is_understood:
            key, run = next((pair for pair in pairs if pair[0].heading == wrong.heading), pairs[0])
            is_asked = asked.algorithm in (None, run.learner) and asked.require in (None, run.scope)
            variant = next(key.mistakes(run), None) if is_asked and not key.gives(run) else None
            grade = grade._replace(mistake=variant[0] if variant else None)
        if asked.marks is not None:
            shares = [
                share(key, run, asked.require == "final") if run.learner == asked.algorithm else 0
                for key, run in pairs
            ]
            grade = grade._replace(mark=round(asked.marks * sum(shares) / len(self.keys), 2))
        return grade._replace(wrong=wrong)

    def _is_understood(self, pairs: Sequence[tuple[Key[Any], WrittenRun]], asked: Asked) -> bool:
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
            return False
        return True

    def _faults(self, runs: Sequence[WrittenRun], asked: Asked) -> Iterator[Difference]:
        if len(self.keys) > 1 and runs[0].heading is None and not runs[0].is_verbatim:
            names = series((cited(str(key.heading)) for key in self.keys), "or")
            raise InputError(
                "the data has several classes. Say with `positive` which one this is about: "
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
        for cells in (c for c in map(vocabulary.cells, members) if len(c) == len(new)):
            for place, word in enumerate(cells):
                if word not in ("?", "#") and not vocabulary.is_value(place, word):
                    new[place][unquote(word)] = None
        pairs = list(zip(model.schema.attributes, new, strict=True))
        if not any(new) or any(attribute.is_numeric for attribute, more in pairs if more):
            return
        attributes = tuple(replace(a, values=(*a.values, *more)) for a, more in pairs)
        schema = model.schema._replace(attributes=attributes, declared=True)
        wider = Model(schema, model.positive, type(model.language), model.taxonomy, model.limits)
        if Grader(wider, self._examples).judge("", runs, asked).ok:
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
