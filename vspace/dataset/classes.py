"""Which column is the class, and which of its values is the concept."""

from collections.abc import Iterable
from dataclasses import replace

from vspace.core.examples import folded
from vspace.dataset.table import Column, Table
from vspace.errors import InputError
from vspace.text import cited, series

_YES = {"positive", "pos", "yes", "y", "true", "t", "1", "+", "positivo", "sim", "si", "sí", "是"}
_NO = {"negative", "neg", "no", "n", "false", "f", "0", "-", "negativo", "não", "否"}
_CLASS_NAMES = {"class", "classes", "classlabel", "classname", "label", "target", "类别", "标签"}
_OUTCOME_NAMES = {"outcome", "result", "decision", "y"}
_REMARKS = {"note", "notes", "remark", "remarks", "comment", "comments", "备注"}


def means_yes(values: Iterable[str]) -> list[str]:
    """P is positive only against N: against E, it is poisonous."""
    keys = {value: folded(value) for value in values}
    yes = {"p"} if set(keys.values()) <= {"p", "n"} else _YES
    return [value for value, key in keys.items() if key in yes]


def are_yes_and_no(values: Iterable[object]) -> bool:
    keys = {folded(str(value)) for value in values}
    return keys <= _YES | _NO or keys <= {"p", "n"}


def class_column(table: Table, choice: str | None, positive: str | None) -> Column:
    """The chosen column. By default it is the last, unless another is plainly named the class."""
    if choice is None:
        return table.label if table.label in table.columns else _likely_class(table, positive)
    if choice in ("first", "last"):
        return table.columns[0 if choice == "first" else -1]
    column = table.find(choice, "`class_attribute`")
    if column not in table.columns:
        raise InputError(f"`class_attribute`: {cited(choice)} of {table.source} is left out.")
    return column


def leave_out_remarks(table: Table, positive: str | None) -> None:
    """People keep notes to the right of their class."""
    while len(table.columns) > 2 and not table.declared:
        last = table.columns[-1]
        if not is_remark(table, last) or _is_two_way(last) or (positive and _holds(last, positive)):
            return
        if len(last.seen()) > 1 and not last.count_missing() and not _is_two_way(table.columns[-2]):
            return  # Remarks such as passed and failed may be the class.
        table.leave_out([last])
        name = cited(last.attribute.name)
        table.note(f"left out the remarks in {name}. `class_attribute` can choose them.")


def is_remark(table: Table, column: Column) -> bool:
    """Whether the column is named so, or has no name and few values."""
    name = column.attribute.name
    is_nameless = table.named and name == f"a{column.number}"
    return name.casefold() in _REMARKS or (is_nameless and 2 * column.count_missing() > len(table))


def _likely_class(table: Table, positive: str | None) -> Column:
    *others, last = table.columns
    rivals = [column for column in others if not column.unusable and _is_named_class(column)]
    if not (rivals or table.declared or positive or _is_two_way(last)):
        rivals = [column for column in others if _is_two_way(column)]
        if rivals not in (others[:1], others[-1:]):  # People put a class at one end or the other.
            rivals = []
    if not rivals or _is_named_class(last):
        return last
    rival = rivals[0]
    is_plain = len(rivals) == 1 and _is_named_class(rival) and not table.declared
    chosen, other = (rival, last) if is_plain and _wins(table, rival, positive) else (last, rival)
    table.note(
        f"took {cited(chosen.attribute.name)} as the class. "
        f"If it is {cited(other.attribute.name)}, use `class_attribute={other.number}`."
    )
    return chosen


def _is_named_class(column: Column) -> bool:
    return "".join(filter(str.isalnum, column.attribute.name.casefold())) in _CLASS_NAMES


def _is_two_way(column: Column) -> bool:
    values = list(map(str, column.seen()))
    return are_yes_and_no(values) and bool(means_yes(values))


def _wins(table: Table, named: Column, positive: str | None) -> bool:
    """A name can mislead: in Class, Sex, Age, Survived, only the last column holds yes and no."""
    last = table.columns[-1]
    if positive is not None and _holds(named, positive) != _holds(last, positive):
        return _holds(named, positive)
    has_too_many_values = len(named.seen()) > max(3, len(table) // 2)
    if has_too_many_values or last.attribute.name.casefold() in _OUTCOME_NAMES:
        return False
    is_common = 2 * sum(map(_is_two_way, table.columns)) > len(table.columns) + 1
    return _is_two_way(named) or not _is_two_way(last) or is_common


def _holds(column: Column, value: str) -> bool:
    return any(folded(str(seen)) == folded(value) for seen in column.seen())


def positive_value(table: Table, label: Column, wanted: str | None, match_case: bool) -> str | None:
    """The class value of the concept, or None where each class is a concept of its own."""
    attribute = label.attribute
    name, values = cited(attribute.name), attribute.values
    if wanted is not None:
        if not table.declared and len(values) == 1 and attribute.spellings.find(wanted) is None:
            table.note(f"no row has the class {cited(wanted)}, so all are negative.")
            label.attribute = replace(attribute, values=(*values, wanted))
        try:
            return str(label.attribute.read(wanted, match_case))
        except InputError as error:
            raise InputError(f"`positive`: in {table.source}, {error}") from None
    if len(values) > 2:
        if not table.declared:
            table.note(
                f"class {name} has {series(map(cited, values), most=6)}, "
                "so each is a concept of its own. See `positive` and `class_attribute`."
            )
        return None
    if len(affirmative := means_yes(values)) == 1:
        return affirmative[0]
    if not table.declared:
        raise InputError(
            f"{table.source}: class {name} has {series(map(cited, values))}, "
            "and no value that clearly means yes. Name the concept with `positive`, "
            "or another class with `class_attribute`."
        )
    table.note(f"took the first class value, {cited(values[0])}, as positive. See `positive`.")
    return values[0]
