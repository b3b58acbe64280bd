"""Finding the steps of a run in text: ours, Weka's, a student's or a program's.

The stages are markup, then outline and statements, then naming, numbering and placing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from vspace._util.errors import InputError
from vspace._util.files import require_decoded
from vspace._util.notation import QUOTED, cells, unquote
from vspace.core.examples import Example
from vspace.traces.markup import plain_text
from vspace.traces.naming import named
from vspace.traces.outline import OWN_ROW, OWN_START, Outliner, group_pattern
from vspace.traces.placing import Placer
from vspace.traces.runs import NOTHING, Boundary, Learner, WrittenRun, WrittenStep, doubt
from vspace.traces.statements import PASSING, Cue, Statement, statements
from vspace.traces.verbatim import verbatim_steps
from vspace.traces.vocabulary import Vocabulary

MAX_LINE = 300_000_000

_START = r"Initiali[sz]ing (?:Version ?Space|Find-S)\b"
_OWN_CLASS = r"Class: .*\n\s*+"
_ANY_CLASS = re.compile(r"(?m)^(?:#++ (`++ ?))?Class: (.*)$")
_CRASH = re.compile(r"Traceback \(most recent call last\)|^Exception in thread ", re.M)
_EVALUATION = re.compile(r"(?m)^=== (?:Error on|Stratified|Cross-val|Confusion|Predictions)")
_FIND_S = re.compile(r"(?i)\bfind[-_ ]?s\b|(?:maximally|most)[ _]specific[ _]hypothesis")


class Reader:
    """Reads any number of texts about the same data."""

    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        """There is a vocabulary for each class that has a run of its own."""
        self._vocabularies = vocabularies
        self._outliner = Outliner(vocabularies[0])

    @staticmethod
    def without_data(texts: Sequence[str]) -> "Reader":
        """A reader for these texts, which knows only what they show of the data."""
        plain = [_plain(text[:2_000_000])[0] for text in texts]
        groups = (
            m["group"] for text in plain for m in islice(re.finditer(group_pattern(), text), 2000)
        )
        tuples = [
            cells(group) if "," in group else re.findall(rf"{QUOTED}|\S++", group)
            for group in groups
            if "\n" not in group  # A line end may cut a word.
        ]
        rows = max(map(_rows, plain), key=len)
        is_nested = any(re.search(r"(?m)^[SG]₀? = [\[{][\[⟨][a-z ]*+\{", text) for text in plain)
        return Reader([Vocabulary.guessed([t for t in tuples if t], rows, is_nested)])

    def read(
        self,
        text: str,
        learner: Learner | None = None,
        only_the_end: bool = False,
        is_key: bool = False,
    ) -> list[WrittenRun]:
        """The runs in the text. `learner` and `only_the_end` say what was asked for."""
        text, is_own = _plain(text)
        if not is_own and (crash := _CRASH.search(text)):
            lines = text[crash.start() :].strip().split("\n")
            last = lines[0] if crash[0].startswith("Exception") else lines[-1]
            raise doubt(
                text.count("\n", 0, crash.start()) + 1, f"the program crashed: {last.strip()[:300]}"
            )
        runs: list[WrittenRun] = []
        for heading, line, part in _parts(text, len(self._vocabularies) > 1):
            vocabulary = self._vocabularies[min(len(runs), len(self._vocabularies) - 1)]
            found = statements(self._outliner.outline(part, is_own), vocabulary, line)
            if run := _run(found, part, vocabulary, learner, only_the_end, is_key):
                run.heading = heading
                if not is_own:
                    _settle_nothing(run, vocabulary)
                runs.append(run)
        if not runs:
            require_decoded(text)
            raise InputError(
                "it holds no trace: no S, G or h was found. "
                f"Write them as in {self._vocabularies[0].sample('S')}."
            )
        return runs


def _plain(text: str) -> tuple[str, bool]:
    """The text without markup, and whether it is ours, whose values might look like some."""
    if "\r" in text or "\x1b" in text:  # Line ends, and a terminal's colours.
        text = re.sub(r"\x1b\[[0-9;]*+m", "", re.sub(r"\r\n?", "\n", text))
    if evaluation := _EVALUATION.search(text):
        text = text[: evaluation.start()]
    is_own = bool(OWN_START.search(text)) and not text.startswith("<")
    return (text if is_own else plain_text(text)), is_own


def _rows(text: str) -> list[Example]:
    """The data, from the Instance: lines of a trace's first run."""
    first = re.split(_START, text, maxsplit=2)[:2][-1]
    rows = [list(map(unquote, cells(match["row"]))) for match in re.finditer(OWN_ROW, first, re.M)]
    first_positive = re.search(rf"{OWN_ROW}\n[Sh]\S* = (?![\[{{]?[\[⟨]\{{?[#Ø])", first, re.M)
    positive = first_positive and unquote(cells(first_positive["row"])[-1])
    return [Example(tuple(x), label == positive, label=label) for *x, label in rows]


def _parts(text: str, has_classes: bool) -> Iterator[tuple[str | None, int, str]]:
    """Each run's class, first line and text."""
    pattern = _ANY_CLASS if has_classes else re.compile(rf"(?m)^(?:{_OWN_CLASS})?\W{{0,9}}{_START}")
    starts = [match.start() for match in pattern.finditer(text)]
    line = 1
    for start, end in zip(chain([0], starts), chain(starts, [len(text)]), strict=True):
        part = text[start:end]
        heading = _ANY_CLASS.match(part) if end > start and (start or starts[:1] == [0]) else None
        name = heading and heading[2].removesuffix((heading[1] or "")[::-1]).strip()
        yield name, line, part[heading.end() :] if heading else part
        line += part.count("\n")


def _run(
    found: list[Statement | Cue],
    text: str,
    vocabulary: Vocabulary,
    asked: Learner | None,
    only_the_end: bool,
    is_key: bool,
) -> WrittenRun | None:
    stated = [item for item in found if isinstance(item, Statement)]
    cues = [item for item in found if isinstance(item, Cue)]
    is_find_s = asked == "find-s" if asked else _is_about_find_s(text, stated)
    run = WrittenRun(named(stated, vocabulary, is_find_s, only_the_end))
    passing = (s for s in stated if s.name == PASSING and not s.is_echo)
    run.asides = [Boundary(tuple(s.members or ()), s.line) for s in passing]
    given = [s for s in stated if s.name != PASSING and s.members is not None]
    last = max((s.line for s in given), default=0)
    run.says_collapsed = any(c.kind in ("empty", "collapsed") and c.line >= last for c in cues)
    if not given:
        line = cues[-1].line if run.says_collapsed and not run.asides else None
        run.final = WrittenStep(line or 0, {name: Boundary((), line or 0) for name in "SG"})
        return run if line else None
    has_instances = any(cue.kind == "instance" for cue in cues)
    is_numbered = any(s.numbers for s in given) and not has_instances
    run.heading_lines = [cue.line for cue in cues if cue.kind in ("example", "step")]
    run.has_header = bool(re.match(rf"\W*+{_START}", text))
    run.is_verbatim = (is_key and not is_numbered) or (
        run.has_header and (has_instances or len(given) < 3)
    )
    if run.is_verbatim:
        run.steps = verbatim_steps(found)
    elif only_the_end:
        Placer(run, found, vocabulary).place_the_end()
    else:
        Placer(run, found, vocabulary).place()
    return run


def _is_about_find_s(text: str, stated: list[Statement]) -> bool | None:
    """For an answer with no G. Only "specific hypothesis" leaves it open."""
    mention = _FIND_S.search(text)
    if mention and (mention[0][0] in "fF" or all(s.in_words for s in stated if s.name == "S")):
        return True
    return False if re.search(r"(?i)boundar|candidate.elim", text) else None


def _settle_nothing(run: WrittenRun, vocabulary: Vocabulary) -> None:
    """Until the first positive, an S of zeros or an empty S means the one that covers nothing."""
    first = vocabulary.positives[0] if vocabulary.positives else 1 if not vocabulary.rows else None
    for step in run.steps[:first] + ([run.final] if run.final and first is None else []):
        for name in step.boundaries.keys() - {"G"}:
            members = step.boundaries[name].members
            is_empty = not members and not run.is_verbatim and step.members.get("G") != ()
            if is_empty or (
                len(members) == 1
                and "#" not in members[0]
                and vocabulary.may_be_nothing(members[0])
            ):
                step.boundaries[name] = step.boundaries[name]._replace(members=(NOTHING,))
