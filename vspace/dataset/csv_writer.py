"""A table as CSV that is safe to open in a spreadsheet, and whose values read back the same."""

import re
from collections.abc import Iterator
from functools import lru_cache

from vspace.core.examples import Value, folded
from vspace.dataset.csv_reader import cell_value, double_quoted
from vspace.dataset.identifiers import identifies_rows
from vspace.dataset.kinds import are_measurements, text_of
from vspace.dataset.table import MISSING, Table
from vspace.text import NUMBER, cited, exact, inert, series, single_quoted


def csv_lines(table: Table) -> Iterator[str]:
    yield ",".join(_cell(column.attribute.name) for column in table.columns)
    for row in table:
        yield ",".join(map(_cell, row))


def losses(table: Table) -> Iterator[str]:
    """What CSV cannot say about the table, and the options that say it on reading."""
    options: dict[str, list[str]] = {"numeric": [], "nominal": []}
    for number, column in enumerate(table.columns, 1):
        attribute, texts = column.attribute, [text_of(value) for value in column.seen()]
        if attribute.is_numeric != are_measurements(attribute.name, texts) or identifies_rows(
            table, column
        ):
            options["numeric" if attribute.is_numeric else "nominal"].append(str(number))
    needed = [f"`{kind}=[{','.join(numbers)}]`" for kind, numbers in options.items() if numbers]
    values = [column.attribute.values for column in table.columns]
    if any(len(set(map(folded, domain))) < len(domain) for domain in values):
        needed.append("`match_case`")
    if needed:
        yield f"CSV declares no types. To read it back the same, use {series(needed)}."
    unused = [c for c in table.columns if len(c.seen()) < len(c.attribute.values)]
    if unused:
        names = series((cited(column.attribute.name) for column in unused), most=5)
        yield f"CSV cannot declare the values of {names} that are in no row. ARFF keeps them."
    if table.weights:
        yield "CSV cannot hold the rows' weights. ARFF keeps them."


@lru_cache(maxsize=4096)
def _cell(value: Value) -> str:
    if not isinstance(value, str):
        return "?" if value is None else exact(value)
    if value in ("+", "-") or NUMBER.fullmatch(value):  # No spreadsheet runs these.
        return value
    text = inert(value)
    if text in MISSING or cell_value(text.strip()) != value:
        text = inert(single_quoted(value))
    return double_quoted(text) if re.search(r"""[,;|，"']|\s\s""", text) else text
