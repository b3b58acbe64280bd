"""Reading, stage 3b: the statements in groups, by whichever numbering the text keeps best."""

from bisect import bisect_right
from collections.abc import Sequence

from vspace.traces.runs import doubt
from vspace.traces.statements import PASSING, Cue, Statement
from vspace.traces.vocabulary import Vocabulary

Groups = dict[int | None, list[Statement]]
"""The statements under each number. Those before the first number are under None."""

NUMBERINGS = ("row", "example", "step", "label", "list")
"""By echoed rows, "Example 2", "Step 2", S2, or "2.". The earlier one wins a tie."""
SAME = "same"
"""The name of a statement that nothing changes."""


def grouped(found: Sequence[Statement | Cue], vocabulary: Vocabulary) -> tuple[str, Groups]:
    """The numbering that tells most steps apart, and its groups."""
    found = [item.as_row or item if isinstance(item, Statement) else item for item in found]
    kinds = {item.kind for item in found if isinstance(item, Cue)}
    all_groups = {
        kind: _by_headings(found, kind, vocabulary) for kind in NUMBERINGS if kind in kinds
    }
    stated = [s for s in found if isinstance(s, Statement) and s.name != PASSING]
    if {s.name for s in stated if s.numbers} >= {s.name for s in stated if s.members}:
        all_groups["label"] = _by_labels(stated)
    # A list may just as well number the lines, or the parts of the question.
    last = max(filter(None, all_groups.get("list", ())), default=0)
    if last < 3 or last - len(vocabulary.rows) not in (0, 1):
        all_groups.pop("list", None)
    usable = [kind for kind in NUMBERINGS if all_groups.get(kind, {}).keys() - {None}]
    if not usable:
        return "order", {None: stated}
    best = max(usable, key=lambda kind: len(all_groups[kind]))
    if best == "label":
        _refuse_reused_numbers(stated)
    elif (
        len(all_groups[best]) < 3
        and sum(bool(s.members) for s in stated) > 2 * len({s.name for s in stated}) + 2
    ):
        return "order", {None: stated}
    return best, all_groups[best]


def _by_headings(found: Sequence[Statement | Cue], kind: str, vocabulary: Vocabulary) -> Groups:
    """A heading counts if it moves on. One that looks back is a remark."""
    groups: Groups = {}
    now: int | None = None
    in_a_row = 0
    for item in found:
        if isinstance(item, Cue) and item.kind == kind:
            number = _row(item, now, now in groups, vocabulary) if kind == "row" else item.value
            if number is None or number == now:
                continue
            if now is not None and number < now:
                if number > 1 or len(groups.keys() - {None}) > 1:
                    continue
                # What came before was a listing of the data.
                groups = {None: [s for group in groups.values() for s in group]} if groups else {}
            now, in_a_row = number, in_a_row + 1
            if in_a_row == len(vocabulary.rows) > 1:
                now, in_a_row = None, 0
        elif isinstance(item, Statement) and item.name != PASSING:
            groups.setdefault(now, []).append(item)
            in_a_row = 0
        elif isinstance(item, Cue) and item.kind == SAME and now is not None:
            groups.setdefault(now, []).append(Statement(item.line, SAME))
    return groups


def _row(echo: Cue, now: int | None, has_statements: bool, vocabulary: Vocabulary) -> int | None:
    """Which row of the data this is. Rows may repeat."""
    numbers = vocabulary.numbers_of(vocabulary.without_class(echo.value) or echo.value)
    if not numbers or now is None:
        return numbers[0] if numbers else None
    seen = bisect_right(numbers, now)
    is_next = numbers[seen : seen + 1] == [now + 1]
    return (
        now + 1
        if is_next and (has_statements or numbers[seen - 1] != now)
        else numbers[max(0, seen - 1)]
    )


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
    for statement in (s for s in stated if s.members is not None and not s.equals):
        members = set(statement.members or ())
        for number in statement.numbers:
            is_late = number < max(now, *statement.numbers)
            if is_late and earlier.get((statement.name, number), members) != members:
                problem = (
                    f"an earlier {statement.name}{number} differs. Give each step its own number."
                )
                raise doubt(statement.line, problem)
            earlier[statement.name, number] = members
        now = max(statement.numbers, default=now)
