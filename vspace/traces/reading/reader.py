"""From a text to the runs in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from vspace.errors import InputError
from vspace.traces.reading.amendments import doubt_additions
from vspace.traces.reading.cues import Cue
from vspace.traces.reading.guessing import guessed_vocabulary
from vspace.traces.reading.markup import plain_text
from vspace.traces.reading.naming import named
from vspace.traces.reading.outline import Outliner
from vspace.traces.reading.placing import Placer
from vspace.traces.reading.scanner import scan
from vspace.traces.reading.statements import ASIDE, Item, Statement
from vspace.traces.reading.verbatim import verbatim_steps
from vspace.traces.reading.vocabulary import Vocabulary
from vspace.traces.runs import NOTHING, Aside, Learner, WrittenRun, WrittenStep, doubt

MAX_LINE = 300_000_000

_HEADER = r"Initiali[sz]ing (?:Version ?Space|Find-S)\b"
_OWN_START = re.compile(r"(?m)^Initializing .*\n(?:S₀? = [\[{]|h₀? = )[\[⟨]\{?[#Ø]")
_CLASS = re.compile(r"(?m)^(?:#++ (`++ ?))?Class: (.*)$")
_NEW_RUN = re.compile(rf"(?m)^(?:Class: .*\n\s*+)?\W{{0,9}}{_HEADER}")
_CRASH = re.compile(r"(?m)Traceback \(most recent call last\)|^Exception in thread .*")
_EVALUATION = re.compile(r"(?m)^=== (?:Error on|Stratified|Cross-val|Confusion|Predictions)")


class NoTraceError(InputError):
    """The text has nothing that could be an answer."""


class Expected(NamedTuple):
    """What was asked for, as far as it bears on the reading."""

    learner: Learner | None = None
    only_the_end: bool = False
    is_key: bool = False


class Reader:
    """Reads any number of texts about the same data."""

    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        """There is a vocabulary for each class that has a run of its own."""
        self._vocabularies = vocabularies
        self._outliner = Outliner(vocabularies[0])

    @staticmethod
    def without_data(texts: Sequence[str]) -> "Reader":
        return Reader([guessed_vocabulary([_plain(text)[0] for text in texts])])

    def read(self, text: str, expected: Expected | None = None) -> list[WrittenRun]:
        text, is_own = _plain(text)
        if not is_own and (crash := _CRASH.search(text)):
            last = crash[0] if crash[0].startswith("Exception") else text.strip().split("\n")[-1]
            line = text.count("\n", 0, crash.start()) + 1
            raise doubt(line, f"the program crashed: {last.strip()[:300]}")
        runs: list[WrittenRun] = []
        for heading, line, part in _parts(text, len(self._vocabularies) > 1):
            vocabulary = self._vocabularies[min(len(runs), len(self._vocabularies) - 1)]
            items = scan(self._outliner.outline(part, is_own), vocabulary, line)
            if run := _run(items, part, vocabulary, expected or Expected()):
                run.heading = heading
                runs.append(run if is_own else _with_nothing_settled(run, vocabulary))
        if not runs:
            sample = self._vocabularies[0].sample("S")
            raise NoTraceError(
                f"it holds no trace: no S, G or h was found. Write them as in {sample}."
            )
        return runs


def _plain(text: str) -> tuple[str, bool]:
    """The text without markup, and whether it is ours, whose values might look like some."""
    if "\r" in text or "\x1b" in text:  # Line ends, and a terminal's colours.
        text = re.sub(r"\x1b\[[0-9;]*+m", "", re.sub(r"\r\n?", "\n", text))
    if evaluation := _EVALUATION.search(text):
        text = text[: evaluation.start()]
    is_own = bool(_OWN_START.search(text)) and not text.startswith("<")
    return (text if is_own else plain_text(text)), is_own


def _parts(text: str, has_classes: bool) -> Iterator[tuple[str | None, int, str]]:
    """Each run's class, first line and text."""
    starts = [match.start() for match in (_CLASS if has_classes else _NEW_RUN).finditer(text)]
    line = 1
    for index, (start, end) in enumerate(pairwise([0, *starts, len(text)])):
        if index and (heading := _CLASS.match(text, start)):
            name = heading[2].removesuffix((heading[1] or "")[::-1]).strip()
            yield name, line, text[heading.end() : end]
        else:
            yield None, line, text[start:end]
        line += text.count("\n", start, end)


def _run(
    items: list[Item], text: str, vocabulary: Vocabulary, expected: Expected
) -> WrittenRun | None:
    stated = [item for item in items if isinstance(item, Statement)]
    cues = [item for item in items if isinstance(item, Cue)]
    run = WrittenRun(named(stated, text, vocabulary, expected.learner, expected.only_the_end))
    given = [s for s in stated if s.is_boundary and s.members is not None]
    last = max((statement.line for statement in given), default=0)
    run.asides = [
        Aside(tuple(s.members or ()), s.line, s.is_removal)
        for s, following in zip(stated, [*stated[1:], None], strict=False)
        if s.name == ASIDE and not s.is_echo and not (s.as_row and _heads(s, following))
    ]
    run.heading_lines = [cue.line for cue in cues if cue.kind in ("example", "step")]
    endings = [cue for cue in cues if cue.line >= last and cue.kind in ("empty", "collapsed")]
    run.says_collapsed = bool(endings)
    run.ends_in_dashes = all(s.is_dash for s in [s for s in stated if s.is_boundary][-2:])
    doubt_additions(stated)
    if not given:
        run.final = WrittenStep.collapsed(endings[0].line) if endings and not run.asides else None
        return run if run.final else None
    if (heading := max(run.heading_lines, default=0)) > max(
        s.line for s in stated if s.is_boundary
    ):  # The last step may be told in words.
        run.asides += [Aside((), c.line) for c in cues if c.kind == "prose" and c.line >= heading][
            :1
        ]
    has_instances = any(cue.kind == "instance" for cue in cues)
    is_numbered = any(statement.numbers for statement in given) and not has_instances
    run.has_header = bool(re.match(rf"\W*+{_HEADER}", text))
    run.has_wekas_lines = run.has_header or has_instances
    is_wekas = run.has_header and (has_instances or len(given) < 3)
    run.is_verbatim = is_wekas or (expected.is_key and not is_numbered)
    items = [item.as_row or item if isinstance(item, Statement) else item for item in items]
    if run.is_verbatim:
        run.steps = verbatim_steps(items)
    else:
        Placer(run, items, vocabulary).place(expected.only_the_end)
    return run


def _heads(row: Statement, following: Statement | None) -> bool:
    """Whether the example only stands before its boundaries, on their line."""
    return following is not None and following.is_boundary and following.line == row.line


def _with_nothing_settled(run: WrittenRun, vocabulary: Vocabulary) -> WrittenRun:
    """Until the first positive, an S of zeros or an empty S means the one that covers nothing."""
    first = min(vocabulary.positives, default=None if vocabulary.rows else 1)
    for step in run.all_steps if first is None else run.steps[:first]:
        for name in step.boundaries.keys() - {"G"}:
            members = step.boundaries[name].members
            is_empty = not members and not run.is_verbatim and step.members.get("G") != ()
            is_zeros = (
                len(members) == 1
                and "#" not in members[0]
                and vocabulary.may_be_nothing(members[0])
            )
            if is_empty or is_zeros:
                step.boundaries[name] = step.boundaries[name]._replace(members=(NOTHING,))
    return run
