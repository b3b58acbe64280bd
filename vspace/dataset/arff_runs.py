"""A fast path for many nominal rows, which looks up several neighbouring cells at once.

Five attributes of four values combine in only 1,024 ways, so in a long file a run of cells such as
"north,east,east,west,south" has nearly always been seen before.
"""

import re
from collections.abc import Mapping, Sequence

from vspace.dataset.table import Column
from vspace.errors import InputError

_MOST_COMBINATIONS = 2048
"""Few enough to stay in the processor's cache."""


class Runs:
    """Reads rows of the columns, given the code of each cell's text in each of them."""

    def __init__(self, columns: Sequence[Column], coders: Sequence[Mapping[str, int]]) -> None:
        self._runs: list[_Run] = []
        combinations = _MOST_COMBINATIONS + 1
        for column, coder in zip(columns, coders, strict=True):
            combinations *= len(column.attribute.values)
            if combinations > _MOST_COMBINATIONS:
                self._runs.append(_Run())
                combinations = len(column.attribute.values)
            self._runs[-1].coders.append(coder)
        groups = (",".join(["[^,]*+"] * len(run.coders)) for run in self._runs)
        self._row = re.compile("(?m)^" + ",".join(f"({group})" for group in groups) + ",\n")

    def codes(self, rows: list[str]) -> list[bytes] | None:
        """Each column's codes, or None unless every row is plain, dense and valid."""
        # Each match gives its runs, after the text that lay before it.
        parts, step = self._row.split(",\n".join(rows) + ",\n"), len(self._runs) + 1
        if len(parts) != step * len(rows) + 1 or any(parts[::step]):
            return None
        columns = []
        for place, run in enumerate(self._runs, 1):
            try:
                codes = "".join(map(run.__getitem__, parts[place::step])).encode("latin-1")
            except InputError:
                return None
            columns += [codes[i :: len(run.coders)] for i in range(len(run.coders))]
        return columns


class _Run(dict[str, str]):
    """The codes of some neighbouring cells, by their text. Characters join faster than bytes."""

    def __init__(self) -> None:
        self.coders: list[Mapping[str, int]] = []

    def __missing__(self, text: str) -> str:
        cells = zip(self.coders, text.split(","), strict=True)
        codes = "".join(chr(coder[cell]) for coder, cell in cells)
        if len(self) < 10 * _MOST_COMBINATIONS:  # Missing values and padding make more.
            self[text] = codes
        return codes
