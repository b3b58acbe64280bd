"""The statements in groups, by whichever numbering the text keeps best."""

from bisect import bisect_right
from collections.abc import Sequence

from vspace.traces.reading.cues import Cue
from vspace.traces.reading.statements import IGNORED, Item, Statement
from vspace.traces.reading.vocabulary import Vocabulary
from vspace.traces.runs import doubt

Groups = dict[int | None, list[Statement]]
"""The statements under each number. Those before the first number are under None."""

NUMBERINGS = ("row", "example", "step", "label", "list")
"""By echoed rows, "Example 2", "Step 2", S2, or "2.". The earlier one wins a tie."""


def grouped(items: Sequence[Item], vocabulary: Vocabulary) -> tuple[str, Groups]:
    """The numbering that tells most steps apart, or else "order", and its groups."""
    stated = [item for item in items if isinstance(item, Statement) and item.is_boundary]
    items = _without_listing(items, vocabulary)
    cues = [item for item in items if isinstance(item, Cue)]
    kinds = {cue.kind for cue in cues}
    found = {kind: _by_headings(items, kind, vocabulary) for kind in NUMBERINGS if kind in kinds}
    if {s.name for s in stated if s.numbers} >= {s.name for s in stated if s.members}:
        found["label"] = _by_labels(stated)
    if "label" in found and any(c.kind == "example" and c.value[1:] for c in cues):
        found.pop("example")  # Under "examples 1 and 2", only the labels tell the steps apart.
    positives = set(vocabulary.positives)
    signed = (cue for cue in cues if cue.kind in ("positive", "negative") and vocabulary.rows)
    if any((cue.value[0] in positives) != (cue.kind == "positive") for cue in signed):
        found.pop("example", None)  # "Positive example 2" counts only the positives.
    # A list may just as well number the lines, or the parts of the question.
    last = max(filter(None, found.get("list", ())), default=0)
    if last < 3 or last - len(vocabulary.rows) not in (0, 1):
        found.pop("list", None)
    usable = [kind for kind in NUMBERINGS if found.get(kind, {}).keys() - {None}]
    best = max(usable, key=lambda kind: len(found[kind]), default="order")
    if best == "label":
        _refuse_reused_numbers(stated)
        return best, found[best]
    turns = sum(s.members is not None for s in stated) // max(1, len({s.name for s in stated}))
    # One stray heading does not number a whole run, and nor do headings that follow their steps.
    groups, rows = found.get(best, {}), len(vocabulary.rows)
    is_stray = len(groups) < 3 and turns > 2 * len(groups)
    is_trailing = turns == rows + 1 and groups.keys() == {None, *range(1, rows)}
    if best == "order" or is_stray or is_trailing:
        return "order", {None: stated}
    return best, found[best]


def _without_listing(items: Sequence[Item], vocabulary: Vocabulary) -> Sequence[Item]:
    """Less the rows, where all of them stand in order with no boundary between."""
    listed: list[int] = []
    for place, item in enumerate(items):
        if isinstance(item, Statement) and item.is_boundary:
            listed = []
        elif isinstance(item, Cue) and item.kind == "row":
            numbers = vocabulary.numbers_of(vocabulary.without_class(item.value) or item.value)
            if len(listed) + 1 in numbers:
                listed.append(place)
            else:
                listed = [place] if 1 in numbers else []
            if len(listed) == len(vocabulary.rows) > 1:
                gone = set(listed)
                return [item for k, item in enumerate(items) if k not in gone]
    return items


def _by_headings(items: Sequence[Item], kind: str, vocabulary: Vocabulary) -> Groups:
    """A heading counts if it moves on. One that looks back is a remark."""
    groups: Groups = {}
    now: Sequence[int | None] = [None]
    in_a_row = 0
    for item in items:
        if isinstance(item, Statement) and item.is_boundary:
            in_a_row = 0
            for number in now:
                groups.setdefault(number, []).append(item)
        elif isinstance(item, Cue) and item.kind == "same" and now != [None]:
            for number in now:
                groups.setdefault(number, []).append(Statement(item.line, IGNORED))
        elif isinstance(item, Cue) and item.kind == kind:
            last = now[-1]
            numbers = _row(item, last, last in groups, vocabulary) if kind == "row" else item.value
            is_back = last is not None and bool(numbers) and numbers[0] <= last
            is_restart = is_back and numbers[0] < 2 and numbers[0] != last and len(groups) < 2
            if is_restart and groups:  # What came before was a listing of the data.
                groups = {None: [s for group in groups.values() for s in group]}
            if numbers and (is_restart or not is_back):
                now, in_a_row = numbers, in_a_row + 1
            if in_a_row == len(vocabulary.rows) > 1:
                now, in_a_row = [None], 0
    return groups


def _row(echo: Cue, now: int | None, has_statements: bool, vocabulary: Vocabulary) -> list[int]:
    """Which row of the data this is, if any. Rows may repeat."""
    numbers = vocabulary.numbers_of(vocabulary.without_class(echo.value) or echo.value)
    if not numbers or now is None:
        return list(numbers[:1])
    seen = bisect_right(numbers, now)
    is_next = now + 1 in numbers[seen : seen + 1]
    if is_next and (has_statements or numbers[seen - 1] != now):
        return [now + 1]
    return [numbers[max(0, seen - 1)]]


def _by_labels(stated: Sequence[Statement]) -> Groups:
    groups: Groups = {}
    now: int | None = None
    for statement in stated:
        for number in statement.numbers or [now]:
            groups.setdefault(number, []).append(statement)
        now = max(statement.numbers, default=now)
    return groups


def _refuse_reused_numbers(stated: Sequence[Statement]) -> None:
    """A second G2 straight after the first is the pruned one. After S3, it may be a slip for G3."""
    earlier: dict[tuple[str, int], set[str]] = {}
    now = 0
    for statement in (s for s in stated if s.is_spelled_out and not s.is_unread):
        members, latest = set(statement.members or ()), max((now, *statement.numbers))
        for number in statement.numbers:
            if number < latest and earlier.get((statement.name, number), members) != members:
                problem = f"an earlier {statement.name}{number} differs."
                raise doubt(statement.line, f"{problem} Give each step its own number.")
            earlier[statement.name, number] = members
        now = max(statement.numbers, default=now)
