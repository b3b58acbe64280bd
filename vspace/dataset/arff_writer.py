"""A table as clean ARFF, written by liac-arff."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from vspace.core.examples import Value
from vspace.dataset.liac import liac_arff
from vspace.dataset.table import Table
from vspace.text import exact, quote

_TYPES = {"integer": "INTEGER", "real": "NUMERIC"}
_ROWS_PER_BATCH = 10_000


class _StandIns:
    """liac-arff misquotes '', '?', braces and more, so it writes <n> in their place."""

    def __init__(self) -> None:
        self._quoted: list[str] = []
        self.word = cache(self._word)

    def _word(self, text: str) -> str:
        if re.fullmatch(r"[\w.+-]+", text):
            return text
        self._quoted.append(quote(text))
        return f"<{len(self._quoted) - 1}>"

    def cell(self, value: Value) -> str | None:
        if value is None:
            return None
        return self.word(value) if isinstance(value, str) else exact(value)

    def restored(self, line: str) -> str:
        return re.sub(r"<(\d+)>", lambda match: self._quoted[int(match[1])], line)


def arff_lines(table: Table) -> Iterator[str]:
    attributes, weights = [column.attribute for column in table.columns], table.weights
    arff, safe = liac_arff(), _StandIns()
    declared = [
        (safe.word(a.name), _TYPES.get(a.kind) or [safe.word(v) for v in a.values])
        for a in attributes
    ]
    document = {"relation": safe.word(table.relation), "attributes": declared}
    header = arff.dumps(document).splitlines()
    yield from map(safe.restored, header)
    numbered = enumerate(table)
    while batch := list(islice(numbered, _ROWS_PER_BATCH)):
        data = [list(map(safe.cell, row)) for _, row in batch]
        lines = arff.dumps({**document, "data": data}).splitlines()[len(header) :]
        for (index, _), line in zip(batch, lines, strict=True):
            weight = ",{" + exact(weights[index]) + "}" if index in weights else ""
            yield safe.restored(line) + weight
