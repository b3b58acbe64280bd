"""Reading and writing ARFF."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby, islice
from operator import methodcaller
from typing import Any

from vspace.core.examples import Attribute, Kind, Value
from vspace.dataset.table import MAX_ATTRIBUTES, Column, Table
from vspace.errors import InputError, error_at, option
from vspace.files import require_decoded
from vspace.text import (
    NUMBER,
    QUOTED,
    cited,
    exact,
    is_quoted,
    loses_backslash,
    plural,
    quote,
    suggestion,
    unquote,
)

WORD = r"""[^\0- ,{}%'"][^\0- ,{}%]*+"""
_TOKEN = re.compile(rf"""{QUOTED}|{WORD}|[{{}},'"]|%.*""")
_KINDS: dict[str, Kind] = {"numeric": "real", "real": "real", "integer": "integer"}
_UNUSABLE = ("string", "date", "relational")
_KEEL_KEYWORDS = ("@input", "@inputs", "@output", "@outputs")


def tokens(line: str, commas: bool = False) -> list[str]:
    """Blanks and commas both separate, and % starts a comment. Quoted tokens keep their quotes."""
    found = _TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in found or '"' in found:
        raise InputError("a quote is never closed. Write \\' for an apostrophe inside quotes.")
    require_decoded("".join(found))
    return found if commas else [token for token in found if token != ","]


class Header:
    """Reads lines up to and including @data, and gives the table its columns."""

    def __init__(self, table: Table, lines: Iterator[str]) -> None:
        self.table = table
        self.line = 0
        self.first_row = ""
        """What follows @data on its line."""
        self._lines = lines
        self._has_weights = False
        self._declared_at: dict[str, int] = {}
        self._phrases: list[tuple[Column, list[str]]] = []

    def read(self) -> None:
        while (text := self._next_line()) is not None:
            try:
                if self._is_data_keyword(text.strip()):
                    return
            except InputError as error:
                raise error_at(self.table.source, self.line, error) from None
        missing = "@data" if self.table.columns else "@attribute"
        problem = f"the file ends with no {missing} line. Add it, or if this is CSV, name it .csv."
        raise error_at(self.table.source, max(self.line, 1), problem)

    def check_phrases(self) -> None:
        """{a, b c} has three values in Weka. Believe that only if the rows use b or c."""
        for column, words in self._phrases:
            if set(words).isdisjoint(column.seen()):
                name, phrase = column.attribute.name, cited(" ".join(words))
                raise error_at(
                    self.table.source,
                    self._declared_at[name],
                    f"is {phrase} one value of attribute {cited(name)}, or several? "
                    "Put quotes around it, or commas between them.",
                )

    def _next_line(self) -> str | None:
        text = next(self._lines, None)
        self.line += text is not None
        return text

    def _is_data_keyword(self, text: str) -> bool:
        """Take in one line of the header."""
        found = re.match(r"(@\w*)(.*)", text.lstrip(","))
        if not found:
            if self.table.columns and not text.startswith("#") and tokens(text):
                raise InputError(
                    f"expected @attribute or @data, not {cited(text)}. "
                    "Put @data above the rows, and % before a comment."
                )
            return False
        keyword, rest = found[1].lower(), found[2]
        if keyword == "@relation":
            self.table.relation = " ".join(map(unquote, tokens(rest))) or self.table.relation
        elif keyword == "@attribute":
            self._declare(tokens(rest, commas=True))
        elif keyword == "@data":
            if not self.table.columns:
                raise InputError("@data comes before any @attribute. Declare the attributes first.")
            self.first_row = rest
            if self._has_weights:
                self.table.note("ignored the attributes' weights, which no hypothesis depends on.")
        elif keyword not in _KEEL_KEYWORDS:
            known = ["@relation", "@attribute", "@data"]
            raise InputError(f"{cited(found[1])} is not a keyword. {suggestion(keyword, known)}")
        return keyword == "@data"

    def _declare(self, words: list[str]) -> None:
        while words[1:2] == [","]:
            del words[1]
        if len(words) < 2 or words[0] in ("{", "}", ","):
            raise InputError("@attribute needs a name and a type, as in @attribute sky {sun,rain}.")
        name, kind = self._text(words[0]), re.split(r"[\[(;]", words[1])[0].lower()
        if name in self._declared_at:
            first = self._declared_at[name]
            raise InputError(f"attribute {cited(name)} is already on line {first}. Rename one.")
        if len(self._declared_at) == MAX_ATTRIBUTES:
            raise InputError(f"the file is past the limit of {MAX_ATTRIBUTES:,} attributes.")
        self._declared_at[name] = self.line
        column = Column(Attribute(name), len(self.table.columns) + 1)
        if kind != "{":
            self._pop_weight(words)
        if kind == "{":
            column.attribute = Attribute(name, self._values(column, words[2:]))
        elif kind in _KINDS and "{" not in words:
            column.attribute = Attribute(name, kind=_KINDS[kind])
        elif kind in _UNUSABLE and "{" not in words:
            column.unusable = f"is of type {kind}"
            if kind == "relational":
                self._skip_to_end(name)
        else:
            raise InputError(
                f"attribute {cited(name)} has the unknown type {cited(words[1])}. Use numeric, "
                "integer or a list such as {true,false}, and quote a name that holds a blank."
            )
        self.table.columns.append(column)

    def _text(self, token: str) -> str:
        text = unquote(token)
        if loses_backslash(token):
            self.table.note(
                f"line {self.line}: read {cited(token[1:-1])} as {cited(text)}, as Weka does. "
                "Write \\\\ for a backslash, and other characters as they are."
            )
        return text

    def _pop_weight(self, words: list[str]) -> None:
        """Newer versions of Weka may end a declaration with a weight, such as {0.5}."""
        if words[-3::2] == ["{", "}"] and NUMBER.fullmatch(words[-2]):
            del words[-3:]
            self._has_weights = True

    def _values(self, column: Column, words: list[str]) -> tuple[str, ...]:
        name = cited(column.attribute.name)
        listed = self._up_to_brace(name, words)
        if "," in listed:
            self._phrases += [(column, words) for words in _unquoted_phrases(listed)]
        values = [self._text(word) for word in listed if word not in (",", "?", "\n")]
        if "?" in listed:
            self.table.note(f"a bare ? is missing, not a value of {name}. Write '?' for the value.")
        if not values:
            raise InputError(f"attribute {name} declares no values. List them between the braces.")
        return tuple(dict.fromkeys(values))

    def _up_to_brace(self, name: str, words: list[str]) -> list[str]:
        """The tokens of a list of values, which may run over several lines."""
        start, listed = self.line, list[str]()
        while "}" not in words:
            listed += [*words, "\n"]
            text = self._next_line()
            if text is None or text.lstrip().startswith("@"):
                self.line = start
                raise InputError(
                    f"the values of attribute {name} have no closing }}. "
                    "Add it, and quote any value that holds %."
                )
            words = tokens(text, commas=True)
        end = words.index("}")
        listed += words[:end]
        after = words[end + 1 :]
        self._pop_weight(after)
        if "{" in listed or set(after) - {";", ","}:
            raise InputError(
                f"attribute {name} has more than one list of values. End the line at the "
                "first }, and quote any value that holds a brace."
            )
        return listed

    def _skip_to_end(self, name: str) -> None:
        depth = 1
        while depth and (text := self._next_line()) is not None:
            words = [word.lower() for word in tokens(text)]
            depth += (words[2:3] == ["relational"]) - (words[:1] == ["@end"])
        if depth:
            raise InputError(f"relational attribute {cited(name)} has no @end. Add it.")


def _unquoted_phrases(listed: list[str]) -> Iterator[list[str]]:
    """The runs of bare words that only blanks separate."""
    run: list[str] = []
    for word in [*listed, ","]:
        if word in (",", "\n") or is_quoted(word):
            if len(run) > 1:
                yield run
            run = []
        else:
            run.append(word)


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
            self._respelled = f"{cited(text)} as {cited(value)}. {option('match_case')} refuses it."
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


def liac_arff() -> Any:
    try:
        import arff
    except (ImportError, SyntaxError):  # The other package may not even import.
        arff = None
    if not hasattr(arff, "DENSE_GEN"):
        raise InputError(
            "ARFF needs liac-arff, but it is missing, or PyPI's unrelated package 'arff' hides it. "
            "Run: pip uninstall arff, then pip install --force-reinstall liac-arff."
        )
    return arff
