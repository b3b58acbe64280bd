"""Finding the layout that a program expects, by trying likely ones on an easy file.

A layout fits when the program reacts to every row and to the labels. It need not be right.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from vspace.core.examples import Attribute, Example
from vspace.grading.mistakes import State
from vspace.grading.verdict import Asked
from vspace.traces.runs import Learner
from vspace.verification import clues
from vspace.verification.handover import KEYBOARD, base_name
from vspace.verification.judging import MAX_READ, Result, Tester
from vspace.verification.layouts import Layout
from vspace.verification.printout import may_hold_G
from vspace.verification.programs import is_inside
from vspace.verification.running import Runner
from vspace.verification.trials import Trial, plain_attributes

_MOST_LAYOUTS = {"python": 100, "command": 40}
"""A command is slower to start."""
_WIDTHS = (5, 2)
"""A program that takes any attributes must take the most and the fewest that a trial has."""
_NO_FILE = re.compile(
    r"""(?:No such file or directory|(?:FileNotFound|NoSuchFile)Exception): ['"]?([^'"\n(]+)"""
)
_TAKES_ARGUMENTS = re.compile(r"\b(?:argv|argparse|click|fileinput)\b")


class Fit(NamedTuple):
    tester: Tester
    result: Result
    """On the easy file."""
    score: tuple[bool, ...]
    """Whether its S is right, its whole end is right, and it takes no header for a negative."""


class Search:
    """The search for one program's layout. `given` has the fields that the user has settled."""

    def __init__(self, runner: Runner, given: Mapping[str, Any], algorithm: Learner | None) -> None:
        self._runner, self._given = runner, dict(given)
        self._asked = Asked("final", algorithm)
        self.results: list[Result] = []
        """Of the first run, and then of each layout that did not fit."""
        self.own_layouts: dict[str | None, Layout] = {}
        """Of the student's own tables that the program opens, by name."""
        self.reads_data = False

    def best(self) -> Fit | None:
        """A notebook that seems to be Find-S may show its G as the value of a cell."""
        fit, program = self._best_by_output(), self._runner.program
        is_open = program.is_notebook and not (program.shows_all or self._asked.algorithm)
        if not (fit and is_open and fit.result.grade.learner == "find-s"):
            return fit
        self._runner.program, trial = program._replace(shows_all=True), fit.result.trial
        if may_hold_G(fit.tester.run(trial).output, trial):
            return self._best_by_output()
        self._runner.program = program
        return fit

    def _best_by_output(self) -> Fit | None:
        program = self._runner.program
        names = self._opened_files() if program.cells else self._file_of_command()
        self.reads_data = bool(names)
        for name in filter(None, names):
            tables = clues.tables_in_file(name, program.files.get(name, b""))
            if tables:
                self.own_layouts[name] = tables[0].layout
            if fit := self._best_of(clues.like_own(tables, program.source), name):
                return fit
        # A file of the student's that is no table, such as a list of attributes, stays as it is.
        names.sort(key=lambda name: name in program.files and name not in self.own_layouts)
        return self._best_of(clues.guesses(program), names[0]) if names else None

    def _layout(self, layout: Layout, file: str | None) -> Layout:
        if file and file.lower().endswith(".arff"):
            layout = layout._replace(form="arff")
        layout = layout._replace(file=file)._replace(**self._given)
        if layout.form == "arff":  # It has one way to write each of these.
            fixed = ("header", "class_first", "id_name", "separator", "last_newline")
            return layout._replace(**{name: Layout._field_defaults[name] for name in fixed})
        return layout

    def _tester(self, layout: Layout) -> Tester:
        is_find_s_asked = self._asked.algorithm == "find-s"
        return Tester(self._runner, layout, self._asked, may_print_G=is_find_s_asked)

    def _first_run(self, file: str | None) -> Result:
        layout = self._layout(Layout(), file)
        trial = easy_file(layout.attributes or plain_attributes(clues.USUAL_WIDTH))
        return self._tester(layout).test(trial)

    def _opened_files(self) -> list[str | None]:
        """A Python program tells us what it opens. At first it gets its own files."""
        program = self._runner.program
        result = self._first_run(None)
        if not set(result.outcome.opened) - {KEYBOARD} and _TAKES_ARGUMENTS.search(program.source):
            self._runner.program = program._replace(words=[*program.words, "{}"])
            result = self._first_run(None)
        # The rest repeats what was printed, in forms that are harder to read. So it comes second.
        has_ended = program.is_notebook or not result.outcome.failure
        if has_ended and "?" not in result.outcome.output:
            self._runner.program = self._runner.program._replace(shows_all=True)
            result = self._first_run(None)
        self.results.append(result)
        own = {base_name(path).casefold(): path for path in reversed(list(program.files))}
        return [
            own.get(name.casefold(), name if is_inside(name) and len(name) < 100 else "data.csv")
            for name in result.outcome.opened[:5]
            if name != KEYBOARD
        ]

    def _file_of_command(self) -> list[str | None]:
        """A command reads a file if it does something else without it."""
        program, first = self._runner.program, self._first_run(self._given.get("file"))
        self.results.append(first)
        said = _NO_FILE.findall(first.outcome.errors + first.outcome.output[:MAX_READ])
        names = [n.strip() for n in [*said, *clues.file_names(program.source)] if is_inside(n)]
        if "file" in self._given or first.kind == "stopped":
            names = []
        for name in [self._given.get("file"), *list(dict.fromkeys(names))[:3]]:
            if (name or program.takes_path) and first.kind != "stopped":
                tester = self._tester(self._layout(Layout(), name))
                if tester.run(first.trial) != tester.run(first.trial, with_file=False):
                    return [name]
        return []

    def _best_of(self, likely: Iterable[Layout], file: str | None) -> Fit | None:
        own = self.own_layouts.get(file)
        best: Fit | None = None
        tried: set[Layout] = set()
        most = _MOST_LAYOUTS["python" if self._runner.program.cells else "command"]
        for layout in (self._layout(layout, file) for layout in likely):
            if len(tried) == most or (best and all(best.score)) or self._runs_away():
                break
            if layout in tried or not _is_usable(layout) or (best and not _may_beat(layout, best)):
                continue
            # The user's own words for a command are as good a guide as the student's file.
            is_told = not tried and not self._runner.program.cells
            is_own = own is not None and layout.header == own.header
            tried.add(layout)
            fit = self._fit(layout, is_own, is_told)
            if fit and (best is None or fit.score > best.score):
                best = fit
        return best

    def _runs_away(self) -> bool:
        """Trying on would take minutes."""
        return len(self.results) > 1 and self.results[-1].is_too_much

    def _fit(self, layout: Layout, is_own: bool, is_told: bool) -> Fit | None:
        tester, fits = self._tester(layout), list[Fit]()
        choices = [layout.attributes] if layout.attributes else map(plain_attributes, _WIDTHS)
        for attributes in choices:
            result = tester.test(easy_file(attributes))
            if not result.end or not (fits or self._reacts(tester, result, is_own, is_told)):
                self.results.append(result)
                return None
            alone = tester.test(result.trial._replace(examples=result.trial.examples[:-1]))
            if "h" in result.end and _S(alone) not in (None, _S(result)):
                self.results.append(result)  # Find-S ignores a negative, so this is a misread G.
                return None
            takes_no_header = set((alone.end or {}).get("G", ())) <= {alone.trial.language.top}
            fits.append(
                Fit(tester, result, (_has_right_S(result), result.grade.ok, takes_no_header))
            )
        if len({bool(fit.result.outcome.code) for fit in fits}) > 1:
            return None
        scores = zip(*(fit.score for fit in fits), strict=True)
        return fits[0]._replace(score=tuple(map(all, scores)))

    def _reacts(self, tester: Tester, result: Result, is_own: bool, is_told: bool) -> bool:
        """Whether its end changes with each positive row, and with the label of the negative."""
        end, trial = result.end, result.trial
        if result.grade.ok or not end:
            return result.grade.ok
        *positives, negative = trial.examples

        def reacts_to(row: int, example: Example) -> bool:
            examples = (*trial.examples[:row], example, *trial.examples[row + 1 :])
            other = tester.test(trial._replace(examples=examples))
            return _S(other) not in (None, _S(result))

        # Unless the file is known, a program that loses row 1 may expect a second line of headings.
        rows = () if _has_right_S(result) else range(is_own or is_told, len(positives))
        if not all(reacts_to(row, positives[row - 1]) for row in rows):
            return False
        if not reacts_to(len(positives), negative._replace(positive=True)):
            return False
        if "G" not in end or is_own:
            return True
        # G may be empty since the program knows other values, or whole since it knows other labels.
        is_whole = set(end["G"]) == {trial.language.top}
        knows_label = tester.layout.labels[1] in clues.strings(self._runner.program.source)
        return bool(end["G"]) and (knows_label or not is_whole)


def easy_file(attributes: Sequence[Attribute]) -> Trial:
    """Positives that each change S, and then a negative. Most mistaken learners get it right."""
    varied = [i for i, attribute in enumerate(attributes) if len(attribute.values) > 1]

    def row(changed: Sequence[int], positive: bool) -> Example:
        return Example(tuple(a.values[i in changed] for i, a in enumerate(attributes)), positive)

    changes = [[i] for i in varied[1:][-3:]]
    positives = [row(changed, True) for changed in (changes if changes[1:] else [[], *changes])]
    return Trial(tuple(attributes), (*positives, row(varied[:-1], False)))


def _is_usable(layout: Layout) -> bool:
    attributes = layout.attributes or plain_attributes(_WIDTHS[0])
    return layout.class_name not in [attribute.name for attribute in attributes]


def _may_beat(layout: Layout, best: Fit) -> bool:
    """Once S is right, the program finds the positive rows and their values."""
    same = ("class_first", "id_name", "separator", "class_name", "last_newline")
    found = best.tester.layout
    return not best.score[0] or (
        layout.labels[0] == found.labels[0]
        and all(getattr(layout, name) == getattr(found, name) for name in same)
    )


def _has_right_S(result: Result) -> bool:
    return _S(result) == _S(result, result.grader.keys[0].states("find-s")[-1])


def _S(result: Result, state: State | None = None) -> set[str] | None:
    """S, or Find-S's h, as text. By default it is the one that the program printed."""
    state = state or result.end
    return (
        set(map(result.trial.language.show, state.get("S", state.get("h", ())))) if state else None
    )
