"""How a program's data file is laid out, and the layout of a table that a student wrote."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from vspace.core.examples import Attribute, Example
from vspace.dataset import Dataset
from vspace.dataset.table import Table
from vspace.text import cited, plural, series
from vspace.verification.trials import Trial

Form = Literal["arff", "csv"]
Rows = Sequence[Sequence[str]]

_LABELS = """yes/no y/n true/false 1/0 positive/negative +/- pos/neg p/n t/f 1/-1 +1/-1 +ve/-ve
si/no sí/no sim/não sim/nao oui/non ja/nein ya/tidak evet/hayır да/нет 是/否"""
LABELS = [tuple(pair.split("/")) for pair in _LABELS.split()]
"""Class words that say by themselves which is the positive one."""
ID_NAME = re.compile(r"(?i)(?:.*[ _.])?(?:id|day|example|ex|s?l?no|number|index|instance|#)\.?|")

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "blanks"}
_MOST_ROWS = 2000


class Layout(NamedTuple):
    file: str | None = None
    """The name that the program opens, if it does not take a path."""
    form: Form = "csv"
    header: bool = True
    labels: tuple[str, str] = ("yes", "no")
    attributes: tuple[Attribute, ...] | None = None
    """None if the program takes any."""
    class_name: str = "class"
    class_first: bool = False
    id_name: str | None = None
    """The name of a first column that only numbers the rows."""
    separator: str = ","
    last_newline: bool = True

    @property
    def has_known_labels(self) -> bool:
        return known_labels(self.labels) is not None

    def with_two_values(self) -> "Layout":
        fewer = (replace(a, values=a.values[:2]) for a in self.attributes or ())
        return self._replace(attributes=tuple(fewer) or None)

    def dataset(self, trial: Trial) -> Dataset:
        yes, no = self.labels
        columns = [*trial.attributes, Attribute(self.class_name, self.labels)]
        rows = [(*e.instance, yes if e.positive else no) for e in trial.examples]
        table = Table.of("trial", columns, rows)
        return Dataset(table, table.columns[-1], yes)

    def text(self, trial: Trial) -> str:
        """The trial as a file."""
        if self.form == "arff":
            return self.dataset(trial).to_arff()
        names = [attribute.name for attribute in trial.attributes]
        lines = [self._line(self.id_name or "", names, self.class_name)] if self.header else []
        for number, example in enumerate(trial.examples, 1):
            label = self.labels[0 if example.positive else 1]
            lines.append(self._line(str(number), list(map(str, example.instance)), label))
        return "\n".join(lines) + "\n" * self.last_newline

    def _line(self, identifier: str, values: list[str], label: str) -> str:
        cells = [label, *values] if self.class_first else [*values, label]
        cells = cells if self.id_name is None else [identifier, *cells]
        return self.separator.join(
            '"' + cell.replace('"', '""') + '"' if {self.separator[0], '"'} & set(cell) else cell
            for cell in cells
        )

    def describe(self) -> str:
        """Such as "data.csv with a header, any attributes, and the class last, as yes or no"."""
        parts = [] if self.form == "arff" else ["a header" if self.header else "no header"]
        if self.separator != ",":
            parts.append(f"{_SEPARATORS.get(self.separator, cited(self.separator))} between values")
        if self.id_name is not None:
            parts.append("an ID column")
        count = plural(len(self.attributes), "attribute") if self.attributes else "any attributes"
        place = "first" if self.class_first else "last"
        parts += [count, f"the class {place}, as {' or '.join(self.labels)}"]
        file = self.file or ("an ARFF file" if self.form == "arff" else "a CSV file")
        return f"{file}, with {series(parts)}"

    def as_json(self) -> dict[str, Any]:
        names = self.attributes and [attribute.name for attribute in self.attributes]
        return self._asdict() | {"labels": list(self.labels), "attributes": names}


class OwnData(NamedTuple):
    """One way to understand a student's table."""

    layout: Layout
    trial: Trial


def in_text(text: str) -> list[OwnData]:
    """The ways to understand a data file, the likeliest first.

    vspace's own readers mend a table. Here it must stay as the program sees it.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()][:_MOST_ROWS]
    for separator in _SEPARATORS:
        rows = _split(lines, separator)
        if is_table(rows):
            is_spaced = separator != " " and f"{separator} " in lines[-1]
            layout = Layout(separator=separator + " " * is_spaced, last_newline=text[-1] == "\n")
            return list(in_rows(rows, layout))
    return []


def _split(lines: list[str], separator: str) -> Rows:
    with suppress(csv.Error):
        trimmed = (line.rstrip(separator) for line in lines)
        rows = csv.reader(trimmed, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows if row]
    return []


def is_table(rows: Rows) -> bool:
    return len(rows) > 1 and len(rows[0]) > 2 and all(len(row) == len(rows[0]) for row in rows)


def in_rows(rows: Rows, layout: Layout) -> Iterator[OwnData]:
    """With the class last or first, and either class word as the positive one if that is open."""
    header = _has_header(rows)
    names = rows[0] if header else [f"a{number}" for number in range(1, len(rows[0]) + 1)]
    columns = list(zip(*rows[header:], strict=True))
    if _numbers_rows(names[0], columns[0]):
        layout, names, columns = layout._replace(id_name=names[0]), names[1:], columns[1:]
    places = [0, -1] if known_labels(columns[0]) and not known_labels(columns[-1]) else [-1, 0]
    for place in places if len(set(names)) == len(names) else ():
        rest = slice(1, None) if place == 0 else slice(-1)
        attributes = tuple(
            Attribute(name, tuple(dict.fromkeys(column)))
            for name, column in zip(names[rest], columns[rest], strict=True)
        )
        instances = list(zip(*columns[rest], strict=True))
        for labels in _label_pairs(columns[place]):
            signs = (label.casefold() == labels[0].casefold() for label in columns[place])
            found = layout._replace(
                header=header,
                labels=labels,
                attributes=attributes,
                class_name=names[place],
                class_first=place == 0,
            )
            yield OwnData(found, Trial(attributes, tuple(map(Example, instances, signs))))


def _has_header(rows: Rows) -> bool:
    """A name does not come again in its column, and is no class word."""
    first, *others = ([cell.casefold() for cell in row] for row in rows)
    if known_labels(classes := [row[-1] for row in others]):
        return first[-1] not in classes
    comes_again = any(name == cell for row in others for name, cell in zip(first, row, strict=True))
    is_label = any(known_labels([first[end], others[0][end]]) for end in (0, -1))
    return not comes_again and not is_label


def _numbers_rows(name: str, column: Sequence[str]) -> bool:
    are_numbers = len(column) > 2 and all(re.fullmatch(r"\D{0,8}\d+\.?", cell) for cell in column)
    return len(set(column)) == len(column) and (are_numbers or bool(ID_NAME.fullmatch(name)))


def known_labels(column: Sequence[str]) -> tuple[str, str] | None:
    """The column's own spelling of the positive and the negative word, if they are known ones."""
    spellings = {word.casefold(): word for word in reversed(column)}
    pairs = (pair for pair in LABELS if set(pair) == set(spellings))
    return next(((spellings[yes], spellings[no]) for yes, no in pairs), None)


def _label_pairs(column: Sequence[str]) -> list[tuple[str, str]]:
    if known := known_labels(column):
        return [known]
    words = list(dict.fromkeys(column))
    return [(a, b) for a in words for b in words if a and b and a != b] if len(words) < 4 else []
