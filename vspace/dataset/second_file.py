"""Making data fit attributes that come from elsewhere: a model's, a taxonomy's or a language's."""

from array import array
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import chain

from vspace.core.examples import Attribute, Spellings, folded
from vspace.dataset import Dataset, Reading, Schema, Source
from vspace.dataset.columns import (
    are_measurements,
    counts_rows,
    identifies_rows,
    is_number,
    is_remark,
    make_nominal,
    make_numeric,
)
from vspace.dataset.table import Column, Table
from vspace.errors import InputError, option
from vspace.text import NUMBER, cited, plural, series


def read_matching(
    path: Source, schema: Schema, positive: str | None, reading: Reading, needs_class: bool = True
) -> Dataset:
    """A file's rows in the schema's attributes. Values new to a CSV file join the domains."""
    wanted = {a.name: a for a in (*schema.attributes, schema.class_attribute)}
    table = reading.raw(path, list(wanted.values()))
    written = {column: copy(column) for column in table.columns}
    by_name = table.named and schema.named
    columns = (
        _by_name(table, schema, needs_class) if by_name else _by_position(table, schema, wanted)
    )
    for name, column in columns.items():
        if not table.named:
            written[column].attribute = Attribute(name)
    table.as_written = list(written.values())
    class_name = schema.class_attribute.name
    if class_name not in columns and not needs_class:
        columns[class_name] = Column(schema.class_attribute, len(schema.layout))
        columns[class_name].codes = array("B", bytes(len(table)))
    if missing := [cited(name) for name in wanted if name not in columns]:
        raise _misfit(table, f"it lacks {series(missing)}")
    table.columns = [columns[name] for name in schema.layout if name in wanted]
    table.left_out = [column for name, column in columns.items() if name not in wanted]
    for number, name in enumerate(schema.layout, 1):
        if name in wanted:
            columns[name].number = number
            _fit(table, columns[name], wanted[name], schema, reading.match_case)
    return Dataset(table, columns[class_name], positive)


def check_continuation(data: Dataset, schema: Schema, reading: Reading) -> None:
    """CSV guesses rest on the rows seen. Say where these rows would have changed a guess."""
    table = data.table
    if unused := [cited(c.attribute.name) for c in table.left_out if c.seen() and not c.unusable]:
        table.note(f"left out {series(unused)}, as the model did. To use it, train anew.")
    for old, new in zip(schema.attributes, data.attributes, strict=True):
        guessed = not (schema.declared or reading.nominal) and all(map(is_number, new.values))
        if guessed and are_measurements(new.name, new.values) > are_measurements(
            old.name, old.values
        ):
            raise InputError(
                f"{table.source}: {cited(old.name)} has fractions, but the model took its whole "
                f"numbers as nominal. Train anew with {option('numeric')}, "
                f"or go on with {option('nominal')}."
            )


def _misfit(table: Table, difference: str) -> InputError:
    return InputError(
        f"{table.source} does not fit the training data: {difference}. "
        "Give both the same attributes."
    )


def _is_identifier(table: Table, column: Column) -> bool:
    """That training has no such column is one more sign."""
    return identifies_rows(table, column) or counts_rows(table, column)


def _by_name(table: Table, schema: Schema, needs_class: bool) -> dict[str, Column]:
    known = Spellings(schema.layout)
    columns: dict[str, Column] = {}
    extra = []
    for column in table.columns:
        name = known.find(column.attribute.name)
        if name is not None and name not in columns:
            columns[name] = column
        elif not (column.unusable or is_remark(table, column) or _is_identifier(table, column)):
            extra.append(cited(column.attribute.name))
    # Rows that are only to be classified often carry more, such as a phone number.
    if extra and not needs_class and all(a.name in columns for a in schema.attributes):
        table.note(f"did not use {series(extra, most=5)}, which the training data does not have.")
    elif extra:
        absent = [cited(name) for name in schema.layout if name not in columns]
        instead = f"where training has {series(absent)}" if absent else "which training has not"
        raise _misfit(table, f"it has {series(extra)}, {instead}")
    return columns


def _by_position(table: Table, schema: Schema, wanted: dict[str, Attribute]) -> dict[str, Column]:
    kept = [name for name in schema.layout if name in wanted]
    unlabelled = [[n for n in x if n != schema.class_attribute.name] for x in (schema.layout, kept)]
    if len(table.columns) > len(schema.layout) and _is_identifier(table, table.columns[0]):
        table.note("left out the first column, which only identifies the rows.")
        del table.columns[0]
    fitting = [x for x in (schema.layout, kept, *unlabelled) if len(x) == len(table.columns)]
    if not fitting:
        found = plural(len(table.columns), "column")
        raise _misfit(table, f"it has {found}, and training has {len(schema.layout)}")
    # Where the width leaves a choice, only a class column holds class values.
    labels = schema.class_attribute.spellings
    for names in fitting:
        columns = dict(zip(names, table.columns, strict=True))
        label = columns.get(schema.class_attribute.name)
        if label is None or any(labels.find(str(value)) for value in label.seen()):
            return columns
    return dict(zip(fitting[0], table.columns, strict=True))


def _fit(table: Table, column: Column, known: Attribute, schema: Schema, match_case: bool) -> None:
    name, given = cited(known.name), column.attribute
    # `numeric` and `nominal` may have changed the kind that training declared.
    convertible = all(map(NUMBER.fullmatch, given.values or known.values))
    if column.unusable or (
        table.declared and given.is_numeric != known.is_numeric and not convertible
    ):
        kind = column.unusable or f"is {'numeric' if given.is_numeric else 'nominal'}"
        raise _misfit(table, f"attribute {name} {kind}, and was {known.kind} in training")
    if known.is_numeric:
        if not given.is_numeric:
            make_numeric(table, column)
        fractions = any(isinstance(value, float) and value % 1 for value in column.values)
        column.attribute = Attribute(known.name, kind="real") if fractions else known
        return
    undeclared = [cited(v) for v in given.values if known.spellings.find(v, match_case) is None]
    if undeclared and schema.declared and table.declared:
        raise _misfit(table, f"attribute {name} declares {series(undeclared)}, unknown to training")
    make_nominal(table, column, match_case, known)
    if new := column.attribute.values[len(known.values) :]:
        table.note(f"attribute {name} has {series(map(cited, new), most=5)}, new since training.")


def share_values(
    data: Dataset, paired: Sequence[tuple[int, int]], known: Sequence[Attribute]
) -> None:
    """Give two paired attributes the values that either has, in the order of their first rows."""
    table = data.table
    for i, j in paired:
        pair = data.features[i], data.features[j]
        seen = [str(v) for v in dict.fromkeys(chain(*zip(*pair, strict=True))) if v is not None]
        if not any(column.attribute.is_numeric for column in pair):
            # Two spellings in one column are there by the user's `match_case`.
            match_case = any(
                len(set(map(folded, c.attribute.values))) < len(c.attribute.values) for c in pair
            )
            spelled: dict[str, str] = {}
            unseen = (value for column in pair for value in column.attribute.values)
            for text in [*(known[i].values if known else ()), *seen, *unseen]:
                spelled.setdefault(text if match_case else folded(text), text)
            for column in pair:
                shared = Attribute(column.attribute.name, tuple(spelled.values()))
                make_nominal(table, column, match_case, shared)
        elif all(map(NUMBER.fullmatch, seen)):
            for column in pair:
                if not column.attribute.is_numeric:
                    make_numeric(table, column)
                    table.note(
                        f"{cited(column.attribute.name)} is numeric after all, like its partner."
                    )
            kind = max(column.attribute.kind for column in pair)  # "real" over "integer"
            for column in pair:
                column.attribute = Attribute(column.attribute.name, kind=kind)


def add_grouped_values(data: Dataset, taxonomy: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
    """Values that a taxonomy names belong to the attribute, even where no row has them."""
    tables = Spellings(taxonomy)
    for column in data.features:
        attribute = column.attribute
        groups = taxonomy.get(tables.find(attribute.name) or "", {})
        known = Spellings([*attribute.values, *groups])
        new = [m for m in dict.fromkeys(chain(*groups.values())) if known.find(m) is None]
        if new and not attribute.is_numeric:
            column.attribute = Attribute(attribute.name, (*attribute.values, *new))
            names = series(map(cited, new))
            data.table.note(f"the taxonomy gives {cited(attribute.name)} {names}, in no row.")
