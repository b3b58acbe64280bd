"""The rows of an ARFF file.

liac-arff decodes them, once each is respelled in the one form that it reads without fail.
In a large file, batches of plain dense rows go past it, a column at a time: many times faster.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice
from operator import methodcaller
from typing import TYPE_CHECKING

from vspace.core.examples import Value
from vspace.dataset.arff_header import WORD, Header, tokens
from vspace.dataset.liac import liac_arff
from vspace.dataset.table import Column, Table
from vspace.errors import InputError, error_at
from vspace.files import require_decoded
from vspace.text import NUMBER, QUOTED, cited, plural, unquote

if TYPE_CHECKING:
    from vspace.dataset.arff_runs import Runs

_PLAIN_CELL = rf"[ \t]*({QUOTED}|{WORD})[ \t]*"
_MANY_ROWS = 10_000
_ORDINARY_CELLS = 1000
_CELLS_PER_BATCH = 16384  # Small enough to stay in the processor's cache.


def read_arff(table: Table, lines: Iterator[str], match_case: bool) -> None:
    table.declared = True
    header = Header(table, lines)
    header.read()
    rows = _Rows(table, match_case)
    rows.add_one(header.first_row, header.line)
    line, width = header.line + 1, len(table.columns)
    while batch := list(islice(lines, max(32, _CELLS_PER_BATCH // width))):
        rows.add_many(batch, line)
        line += len(batch)
    header.check_phrases()
    for coder in rows.coders:
        coder.finish(table)


class _Coder(dict[str, int]):
    """The code of each cell of one column, by the cell's exact text."""

    def __init__(self, column: Column, match_case: bool) -> None:
        self.column = column
        self._match_case = match_case
        self._codes: dict[Value, int] = {None: 0}
        self._respelled = ""

    def __missing__(self, text: str) -> int:
        plain = re.fullmatch(_PLAIN_CELL, text)
        if not plain:
            raise InputError("not a plain cell")
        require_decoded(text)
        code = self.code(self.value(plain[1]))
        if len(self) < 10_000:  # Measurements and free text rarely repeat.
            self[text] = code
        return code

    def value(self, token: str) -> Value:
        if token == "?" or self.column.unusable:
            return None
        text = unquote(token)
        require_decoded(text)
        value = self.column.attribute.read(text, self._match_case)
        if value is None:
            self._respelled = f"{cited(text)} as missing."
        elif isinstance(value, str) and value != text:
            self._respelled = f"{cited(text)} as {cited(value)}. `match_case` refuses it."
        return value

    def code(self, value: Value) -> int:
        if value not in self._codes:
            self._codes[value] = self.column.new_code(value)
        return self._codes[value]

    def finish(self, table: Table) -> None:
        attribute = self.column.attribute
        if self._respelled:
            table.note(f"in attribute {cited(attribute.name)}, read {self._respelled}")
        if attribute.kind != "integer":
            return
        if any(isinstance(value, float) and value % 1 for value in self.column.values):
            self.column.attribute = replace(attribute, kind="real")
            table.note(f"integer attribute {cited(attribute.name)} has fractions, so it is real.")
        else:
            self.column.values = [int(v) if isinstance(v, float) else v for v in self.column.values]


class _Rows:
    def __init__(self, table: Table, match_case: bool) -> None:
        self.table = table
        self.coders = [_Coder(column, match_case) for column in table.columns]
        self._next_row = ""
        self._decoded: Iterator[list[Value]] | None = None

    def add_many(self, rows: list[str], line: int) -> None:
        if len(self.table) >= _MANY_ROWS and self._runs and (codes := self._runs.codes(rows)):
            self._add_codes(codes, line)
            return
        width = len(self.coders)
        is_large = (len(self.table) + len(rows)) * width > _ORDINARY_CELLS
        for commas, same in groupby(rows, methodcaller("count", ",")):
            alike = list(same)
            if is_large and commas == width - 1 and (plain := self._plain_codes(alike)):
                self._add_codes(plain, line)
            else:
                for offset, text in enumerate(alike):
                    self.add_one(text, line + offset)
            line += len(alike)

    @cached_property
    def _runs(self) -> "Runs | None":
        from vspace.dataset.arff_runs import Runs

        columns = self.table.columns
        fits_bytes = all(0 < len(column.attribute.values) < 256 for column in columns)
        return Runs(columns, self.coders) if fits_bytes else None

    def _plain_codes(self, rows: list[str]) -> list[list[int]] | None:
        """Each column's codes, or None unless every cell is a single valid token."""
        cells, width = ",".join(rows).split(","), len(self.coders)
        try:
            return [list(map(c.__getitem__, cells[i::width])) for i, c in enumerate(self.coders)]
        except InputError:
            return None

    def _add_codes(self, codes: Sequence[Sequence[int]], line: int) -> None:
        for column, of_column in zip(self.table.columns, codes, strict=True):
            column.extend(of_column)
        self.table.add_lines(range(line, line + len(codes[0])))

    def add_one(self, text: str, line: int) -> None:
        try:
            words = tokens(text)
            if not words:
                return
            weight = _pop_weight(words)
            self._next_row = self._sparse(words) if words[0] == "{" else self._dense(words, text)
        except InputError as error:
            raise error_at(self.table.source, line, error) from None
        if self._decoded is None:
            arff = liac_arff()
            self._decoded = arff.load(self._respelled_file(), return_type=arff.DENSE_GEN)["data"]
        for coder, value in zip(self.coders, next(self._decoded), strict=True):
            code = 0 if coder.column.unusable else coder.code(value)
            coder.column.codes.append(code)
        if weight != 1:
            self.table.weights[len(self.table)] = weight
        self.table.add_lines([line])

    def _respelled_file(self) -> Iterator[str]:
        yield "@relation respelled"
        for column in self.table.columns:
            values = ",".join(map(_for_liac, column.attribute.values))
            yield f"@attribute a{column.number} {'{' + values + '}' if values else 'REAL'}"
        yield "@data"
        while True:
            yield self._next_row

    def _dense(self, words: list[str], text: str) -> str:
        if "{" in words or "}" in words:
            raise InputError("a brace stands among the values. Quote a value that holds one.")
        if len(words) != len(self.coders):
            raise InputError(
                f"the row has {plural(len(words), 'value')}, but the header declares "
                f"{plural(len(self.coders), 'attribute')}. {_remedy(text, words, self.coders)}"
            )
        if all(w == c.column.attribute.name for w, c in zip(words, self.coders, strict=True)):
            try:
                self.coders[-1].value(words[-1])
            except InputError:
                raise InputError("this row repeats the attribute names. Delete it.") from None
        return ",".join(_for_liac(c.value(w)) for c, w in zip(self.coders, words, strict=True))

    def _sparse(self, words: list[str]) -> str:
        inside = words[1:-1]
        if words[-1] != "}" or len(inside) % 2 or "{" in inside or "}" in inside:
            raise InputError("a sparse row holds pairs of index and value, as in {0 sunny, 2 no}.")
        cells: dict[int, str] = {}
        for index, word in zip(inside[::2], inside[1::2], strict=True):
            if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(self.coders):
                last = len(self.coders) - 1
                raise InputError(f"{cited(index)} is not an attribute index. Use 0 to {last}.")
            if int(index) in cells:
                raise InputError(f"index {index} stands twice in the sparse row. Delete one.")
            cells[int(index)] = _for_liac(self.coders[int(index)].value(word))
        return "{" + ",".join(f"{index} {cell}" for index, cell in cells.items()) + "}"


def _for_liac(value: Value) -> str:
    if not isinstance(value, str):
        return "?" if value is None else repr(value)
    # liac-arff misreads quotes, braces and blanks, but not their escapes.
    return '"' + re.sub(r"[^\w\U00010000-\U0010ffff]", lambda m: f"\\u{ord(m[0]):04x}", value) + '"'


def _pop_weight(words: list[str]) -> float:
    if len(words) < 4 or (words[-3], words[-1]) != ("{", "}"):
        return 1.0
    text = words[-2]
    if not NUMBER.fullmatch(text) or not 0 <= float(text) <= 1e100:
        raise InputError(f"{cited(text)} is not a weight. Use a number from 0 to 1e100.")
    del words[-3:]
    return float(text)


def _remedy(text: str, words: Sequence[str], coders: Sequence[_Coder]) -> str:
    if ";" in text and len(words) < len(coders):
        return "Separate values with commas, not semicolons."
    if re.search("[‘’“”]", text):
        return "Replace the curly quotes with straight ones."
    if len(words) < len(coders):
        return "Write ? for a missing value, and quote a value that holds %."
    return "Delete the extra ones, or quote a value that holds a blank or a comma."
