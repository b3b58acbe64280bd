"""From a text to every way of reading it, as runs of a learner.

The stages are markup, tokens, claims and readings. docs/architecture.md explains the rules.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from vspace.answers.choices import Chooser, Reading, readings
from vspace.answers.claims import Claim, Heading, Parser, Statement
from vspace.answers.markup import Line, plain_lines
from vspace.answers.members import cells_of
from vspace.answers.naming import Naming
from vspace.answers.numbering import Numbering
from vspace.answers.steps import RunReader
from vspace.answers.tables import without_tables
from vspace.answers.tokens import Scanner, damaged_lines, with_sets
from vspace.answers.vocabulary import Vocabulary, is_all_nothing
from vspace.answers.weka import HEADER, has_wekas_form, is_own_trace, weka_steps
from vspace.errors import InputError
from vspace.traces.runs import (
    NOTHING,
    Learner,
    WrittenRun,
    doubt,
)

_CLASS = re.compile(r"(?:#++ (`++ ?))?Class: (.*)")
_EVALUATION = re.compile(r"(?m)^=== (?:Error on|Stratified|Cross-val|Confusion|Predictions)")
_CRASH = re.compile(
    r"(?m)(?P<python>Traceback \(most recent call last\))|^(?:Exception in thread .*"
    r"|(?:Syntax|Indentation|Tab)Error: .*"
    r"|\S{1,200}\.(?:java|c|cc|cpp):[\d:]++ (?:fatal )?error.*)"
)
_MOST_QUESTIONS = 20
_IN_A_LIST = {
    *("value", "row", "empty", "collapsed", "space", "filler", "is", "and", "plus"),
    *("newline", "gap", "cell", "bullet", "item", "comma", "stop", "colon", "equals"),
}


class NoTraceError(InputError):
    """The text has nothing that could be an answer."""


class Expected(NamedTuple):
    """What was asked for, as far as it bears on the reading."""

    learner: Learner | None = None
    only_the_end: bool = False
    is_key: bool = False
    may_start_late: bool = False


class _Part(NamedTuple):
    """The statements of one run."""

    heading: str | None
    said: list[Statement]
    vocabulary: Vocabulary
    has_header: bool
    mentions_find_s: bool
    is_own: bool
    damaged: list[int]


class Reader:
    """Reads any number of texts about the same data."""

    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        """There is a vocabulary for each class that has a run of its own."""
        self._vocabularies = vocabularies
        self._scanner = Scanner(vocabularies[0])
        self._parsers = [Parser(vocabulary) for vocabulary in vocabularies]
        self._last: tuple[str, list[_Part]] = "", []

    def readings(
        self, text: str, expected: Expected | None = None
    ) -> Iterator[Reading[list[WrittenRun]]]:
        """Each reading has one run, or one for each class. The plainest reading comes first."""
        if text != self._last[0]:  # A text is often looked at first, and then graded.
            lines, is_own = _lines(text)
            if not is_own:
                _refuse_a_crash(lines)
            self._last = text, list(self._parts(lines, is_own))
        parts = self._last[1]
        if not parts:
            sample = self._vocabularies[0].sample("S")
            raise NoTraceError(
                f"it holds no trace: no S, G or h was found. Write them as in {sample}."
            )
        wanted = expected or Expected()
        return readings(lambda chooser: [_run(part, wanted, chooser) for part in parts])

    def hypotheses(self, text: str, among_words: bool = False) -> list[str]:
        """The members of a text that is a list of hypotheses, alone or among any words."""
        lines = _lines(text)[0]
        tokens = with_sets(self._scanner.tokens(lines))
        kinds = {token.kind for token in tokens}
        is_alone = kinds & {"value", "row", "empty", "collapsed"} and kinds <= _IN_A_LIST
        if not (is_alone or (among_words and "value" in kinds and not damaged_lines(tokens))):
            raise InputError("this is not just a list of hypotheses, such as <a, ?>, <?, b>.")
        return [member for token in tokens for member in token.members]

    def _parts(self, lines: list[Line], is_own: bool) -> Iterator[_Part]:
        has_classes = len(self._vocabularies) > 1
        count = 0
        for start, end in pairwise([0, *_starts_of_runs(lines, has_classes), len(lines)]):
            heading = _CLASS.fullmatch(lines[start].text) if start < end else None
            name = heading[2].removesuffix((heading[1] or "")[::-1]).strip() if heading else None
            own = lines[start + bool(heading) : end]
            which = min(count, len(self._vocabularies) - 1)
            vocabulary = self._vocabularies[which]
            tokens = with_sets(without_tables(self._scanner.tokens(own, is_own))) if own else []
            said = self._parsers[which].statements(tokens)
            if any(isinstance(s, Claim) and _says_something(s) for s in said):
                first = next(line.text for line in own if line.text.strip())
                is_find_s = any(token.kind == "find-s" for token in tokens)
                has_header, damaged = bool(HEADER.match(first)), damaged_lines(tokens)
                yield _Part(name, said, vocabulary, has_header, is_find_s, is_own, damaged)
                count += 1


def without_markup(text: str) -> str:
    return "\n".join(line.text for line in _lines(text)[0])


def evaluation_in(text: str) -> list[str]:
    """The words of the report that Weka prints after a trace, which is no part of the run."""
    evaluation = _EVALUATION.search(text)
    return text[evaluation.start() :].split() if evaluation else []


def _lines(text: str) -> tuple[list[Line], bool]:
    """The lines without markup, and whether the text is ours, whose values might look like some."""
    if "\r" in text or "\x1b" in text:  # Line ends, and a terminal's colours.
        text = re.sub(r"\x1b\[[0-9;]*+m", "", re.sub(r"\r\n?", "\n", text))
    if evaluation := _EVALUATION.search(text):
        text = text[: evaluation.start()]
    if is_own_trace(text):
        text = re.sub("(?m)^([SGh])[₀-₉]++", r"\1", text.removeprefix("\ufeff"))
        return [Line(*pair) for pair in enumerate(text.split("\n"), 1)], True
    return plain_lines(text), False


def _refuse_a_crash(lines: Sequence[Line]) -> None:
    text = "\n".join(line.text for line in lines)
    if crash := _CRASH.search(text):
        cause = text.strip().rpartition("\n")[2] if crash["python"] else crash[0]
        line = lines[text.count("\n", 0, crash.start())]
        raise doubt(line.number, f"the program crashed: {cause.strip()[:300]}")


def _starts_of_runs(lines: Sequence[Line], has_classes: bool) -> Iterator[int]:
    last = -1  # The last line with any text.
    for index, line in enumerate(lines):
        if has_classes and _CLASS.fullmatch(line.text):
            yield index
        elif not has_classes and HEADER.match(line.text):
            yield last if last >= 0 and lines[last].text.startswith("Class: ") else index
        last = index if line.text.strip() else last


def _says_something(claim: Claim) -> bool:
    is_a_value = claim.verb == "is" or (claim.members and "row" not in claim.words)
    return bool(is_a_value) or (claim.verb == "collapse" and claim.is_understood)


def _run(part: _Part, expected: Expected, chooser: Chooser) -> WrittenRun:
    naming = Naming(part.said, part.vocabulary, chooser)
    if has_wekas_form(part.said, part.has_header, expected.is_key):
        steps = weka_steps(part.said)
        learner: Learner = "find-s" if "h" in steps[0].boundaries else "candidate-elimination"
        run = WrittenRun(learner, steps, is_verbatim=True)
    else:
        learner = naming.learner(expected.learner, part.mentions_find_s, expected.only_the_end)
        names = "h" if learner == "find-s" else "SG"
        numbering = Numbering(part.vocabulary, names)
        said, others = _one_question(naming.statements(), numbering, chooser)
        placement = numbering.placement(said, expected.only_the_end, chooser)
        run = RunReader(placement, names, part.vocabulary, chooser).run(expected.may_start_late)
        run.unjudged = sorted({*run.unjudged, *naming.unjudged, *others})
        run.damaged = part.damaged
    run.heading, run.has_header = part.heading, part.has_header
    return run if part.is_own else _with_nothing_settled(run, part.vocabulary)


def _one_question(
    said: list[Statement], numbering: Numbering, chooser: Chooser
) -> tuple[list[Statement], list[int]]:
    """The statements of the question that is judged, and the lines of the other questions."""
    starts = [i for i, s in enumerate(said) if isinstance(s, Heading) and s.style == "question"]
    cut = next((i for i in starts[:_MOST_QUESTIONS] if numbering.is_whole(said[:i])), None)
    if cut is None:
        return said, []
    first, rest = said[:cut], said[cut:]
    given = [
        {(s.name, s.members) for s in p if isinstance(s, Claim) and s.gives} for p in (first, rest)
    ]
    options = {"starts another question": (first, [said[i].line for i in starts if i >= cut])}
    is_sure = all(s.is_understood for s in first if isinstance(s, Claim) and s.gives)
    if 2 * len(given[1]) + (not is_sure) > len(given[0]) and given[0] != given[1]:
        later, others = _one_question(rest, numbering, chooser)
        options["starts the answer"] = later, [first[0].line, *others]
    return chooser.choose(said[cut].line, options)


def _with_nothing_settled(run: WrittenRun, vocabulary: Vocabulary) -> WrittenRun:
    """Until the first positive, an S of zeros or an empty S means the one that covers nothing."""
    first = min(vocabulary.positives, default=None if vocabulary.rows else 1)
    for step in run.all_steps if first is None else run.steps[:first]:
        for name in step.boundaries.keys() - {"G"}:
            members = step.boundaries[name].members
            is_empty = not members and not run.is_verbatim and step.members.get("G") != ()
            is_zeros = len(members) == 1 and "#" not in members[0]
            if is_empty or (is_zeros and is_all_nothing(cells_of(members[0]))):
                step.boundaries[name] = step.boundaries[name]._replace(members=(NOTHING,))
    return run
