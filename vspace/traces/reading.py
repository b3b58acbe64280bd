"""Finding the steps of a trace in text: ours, Weka's, a slide's or a student's."""

import re
from dataclasses import dataclass, field

from vspace.errors import InputError, error_at
from vspace.files import Path, read_text, require_decoded, source_name
from vspace.languages.language import Written
from vspace.learners.step import Status
from vspace.notation import QUOTED
from vspace.traces.boundaries import cell_text, members

MAX_LINE = 300_000_000

_KEYWORD = re.compile(
    r"""\s*+(?:(?P<start>initiali[sz]ing\b)
    |(?P<heading>class:)
    |(?P<instance>instance\s*+\d*+\s*+:)
    |(?P<boundary>[SG])(?:_?\d++|\[\d++\])?\s*+[=:]
    |(?P<converged>version\s*+space\s++(?:has\s++)?converged)
    |(?P<collapsed>language\s++is\s++insufficient)
    )\s*+""",
    re.VERBOSE | re.IGNORECASE,
)
_CELL = re.compile(rf"""{QUOTED}|[^,\s][^,]*""")
_BARE_CELL = re.compile(r"""[^\s,\[\]{}<>()]""")


@dataclass
class WrittenStep:
    """What the text says at one step. A part that it leaves out is None."""

    line: int
    instance: tuple[str, ...] | None = None
    boundaries: dict[str, tuple[Written, ...]] = field(default_factory=dict)
    message: Status | None = None


@dataclass
class WrittenRun:
    """One run of the learner. A trace has one for each class, or else just one."""

    heading: str | None
    steps: list[WrittenStep] = field(default_factory=list)


@dataclass
class _Entry:
    """A keyword and what follows it, which may be wrapped over several lines."""

    kind: str
    line: int
    parts: list[str]
    depth: int = 0

    @property
    def text(self) -> str:
        return "\n".join(self.parts).strip()


def read_trace(path: Path, encoding: str | None = None) -> tuple[str, list[WrittenRun]]:
    """The file's text, and the runs in it."""
    text = read_text(path, encoding, MAX_LINE)
    return text, parse_trace(text, source_name(path))


def parse_trace(text: str, source: str) -> list[WrittenRun]:
    uncoloured = re.sub(r"\x1b\[[0-9;]*+m", "", text)  # As captured from a terminal.
    entries = _entries(re.split(r"\r\n|\r|\n", uncoloured))
    boundaries = [entry for entry in entries if entry.kind in ("S", "G")]
    if not boundaries:
        raise InputError(
            f"{source} holds no trace: it has no S = and G = lines. vspace train -v prints one."
        )
    all_quoted = not any(_BARE_CELL.search(re.sub(QUOTED, "", e.text)) for e in boundaries)
    # A trace of ours starts with a bare ?, unless it goes on from a model.
    quoted_markers = all_quoted and bool(
        re.search(r"""[\[(<{]\s*['"][?#Øø∅]""", boundaries[0].text)
    )
    runs = [WrittenRun(None)]
    for entry in entries:
        try:
            require_decoded(entry.text)
            _add(runs, entry, quoted_markers)
        except InputError as error:
            raise error_at(source, entry.line, error) from None
    for run in runs:
        _drop_summary(run.steps)
    return [run for run in runs if run.steps]


def _entries(lines: list[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    last: _Entry | None = None
    for number, line in enumerate(lines, 1):
        keyword = _KEYWORD.match(line)
        if keyword and keyword.lastgroup:
            kind = keyword["boundary"].upper() if keyword["boundary"] else keyword.lastgroup
            last = _Entry(kind, number, [])
            entries.append(last)
            line = line[keyword.end() :]
        elif not line.strip():
            continue
        elif not (last and _continues(last, line)):
            last = None
            continue
        last.parts.append(line.strip("\t"))
        unquoted = re.sub(QUOTED, "", line) if "'" in line or '"' in line else line
        last.depth += sum(map(unquoted.count, "[{")) - sum(map(unquoted.count, "]}"))
    return entries


def _continues(entry: _Entry, line: str) -> bool:
    end = entry.parts[-1].rstrip()
    if entry.kind == "instance":
        return not end or end.endswith(",") or line.lstrip().startswith(",")
    unfinished = entry.depth > 0 or not end or end.endswith(",")
    return entry.kind in ("S", "G") and (
        unfinished or (end[-1] == ">" and line.lstrip()[0] in "<,")
    )


def _add(runs: list[WrittenRun], entry: _Entry, quoted_markers: bool) -> None:
    steps = runs[-1].steps
    if entry.kind == "heading":
        runs.append(WrittenRun(entry.text))
    elif entry.kind == "start":
        if steps:
            runs.append(WrittenRun(None))
    elif entry.kind == "instance":
        steps.append(WrittenStep(entry.line, instance_cells(entry.text)))
    elif entry.kind in ("S", "G"):
        if not steps or entry.kind in steps[-1].boundaries:
            steps.append(WrittenStep(entry.line))
        steps[-1].boundaries[entry.kind] = members(entry.text, quoted_markers)
    elif entry.kind in ("converged", "collapsed") and steps:
        steps[-1].message = Status(entry.kind)


def instance_cells(text: str) -> tuple[str, ...]:
    """The row's cells, without its weight, and without brackets around it all."""
    text = re.sub(r",\s*+\{[-+.\deE]++\}$", "", text)
    if text[:1] + text[-1:] in ("[]", "{}"):
        text = text[1:-1]
    return tuple(map(cell_text, _CELL.findall(text)))


def _drop_summary(steps: list[WrittenStep]) -> None:
    """Weka prints the last S and G once more, after the trace."""
    if len(steps) > 2 and steps[-2].instance is None:
        return
    if (
        len(steps) > 1
        and steps[-1].instance is None
        and steps[-1].boundaries == steps[-2].boundaries
    ):
        steps[-2].message = steps[-2].message or steps[-1].message
        steps.pop()
