"""What a program's files and source say about its data, and so which layouts are likely."""

import ast
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from vspace.core.examples import Attribute, folded
from vspace.dataset import Reading, read_dataset
from vspace.errors import VspaceError
from vspace.text import EMPTY_MARKERS
from vspace.verification import layouts
from vspace.verification.handover import DATA_ENDINGS
from vspace.verification.layouts import ID_NAME, LABELS, Layout, OwnData, Rows
from vspace.verification.programs import Program, parsed
from vspace.verification.trials import plain_attributes

_USUAL_LABELS = "yes,no Yes,No 1,0 Y,N True,False positive,negative +,- YES,NO"
_ENJOYSPORT = (
    "Sky Sunny Rainy, AirTemp Warm Cold, Humidity Normal High, Wind Strong, Water Warm Cool, "
    "Forecast Same Change"
)
"""Only the values in the book's table. Programs differ on the others."""
_UNSAFE_VALUE = re.compile(r"(?i)|[-+.\d]+|na|n/a|nan|none|null|true|false|.*[^\w -].*")
"""pandas changes these, or they may be taken for a sign or a marker."""
_MOST_VALUES = 3
USUAL_WIDTH = 6
_EASY_WIDTHS = range(3, 9)

# Patterns, and not Python's parser, since a command's source may be in any language.
_STRING = r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}')"""
_LIST = re.compile(rf"[\[({{]\s*+({_STRING}(?:\s*+,\s*+{_STRING})++)[\s,]*+[\])}}]")
_COMPARED = re.compile(rf"(?:[=!]=|equals(?:IgnoreCase)?\()\s*({_STRING}|True|False|-?[01]\b)")
_COLUMN = re.compile(
    rf"(?:\[|drop\(|pop\(|(?:columns|index_col|target\w{{0,9}}) *= *\[?) *({_STRING}) *[\],)\n]"
)
_SEPARATOR = re.compile(rf"(?:(?:sep|delimiter) *= *|split\()({_STRING}|\))")
_SIGN = re.compile("pos|neg")
_MARKERS = {"?", "0", "*", *EMPTY_MARKERS}


def tables_in_file(name: str, content: bytes) -> list[OwnData]:
    """The ways to understand one of the student's files, if it is a table."""
    if not name.lower().endswith((".arff", ".xlsx")):
        text = content.decode("utf-8-sig", "replace")
        # A program may skip a blank first line, and would then seem to lose a row of ours.
        return layouts.in_text(text) if text.partition("\n")[0].strip() else []
    with tempfile.TemporaryDirectory() as folder, suppress(VspaceError):
        path = Path(folder, "data" + Path(name).suffix)
        path.write_bytes(content)
        return layouts.in_text(read_dataset(path, Reading(), False).to_csv())
    return []


def like_own(tables: Sequence[OwnData], source: str) -> Iterator[Layout]:
    """Each table's layout, first with plain attributes, whose three values expose more mistakes.

    The number of attributes stays if it can. A program may count on it in only a few cases.
    """
    listed = {word for words in _word_lists(source) for word in words}
    for layout, trial in tables:
        own = tuple(map(_with_few_values, trial.attributes))
        plain = plain_attributes(len(own) if len(own) in _EASY_WIDTHS else USUAL_WIDTH)
        safe = tuple(
            replace(attribute, values=other.values)
            if any(map(_UNSAFE_VALUE.fullmatch, attribute.values))
            else attribute
            for attribute, other in zip(own, plain_attributes(len(own)), strict=True)
        )
        knows_values = any(not listed.isdisjoint(attribute.values) for attribute in own)
        choices = (safe, own, plain) if knows_values else (plain, safe, own)
        # A right learner may take its own file's header for a negative, and never notice.
        for header, attributes in product(dict.fromkeys([layout.header, False]), choices):
            yield layout._replace(attributes=attributes, header=header)


def _with_few_values(attribute: Attribute) -> Attribute:
    spellings = {folded(value): value for value in reversed(attribute.values)}
    values = [v for v in attribute.values if v in spellings.values() and v not in ("", "?")]
    return replace(attribute, values=tuple(values[:_MOST_VALUES]) or ("same",))


def guesses(program: Program) -> Iterator[Layout]:
    """From the tables that came with the program, and then from the strings in its source."""
    source = program.source
    files = [name for name in program.files if name.lower().endswith(DATA_ENDINGS)][:5]
    tables = [tables_in_file(name, program.files[name]) for name in files] if program.cells else []
    likeliest = [ways[0] for ways in [*tables, *tables_in_source(source)] if ways]
    own = list(like_own(likeliest[:2], source))
    yield from own if program.cells else [Layout()]
    columns = _column_names(source)
    ids = [name for name in columns if ID_NAME.fullmatch(name)]
    usual = [tuple(pair.split(",")) for pair in _USUAL_LABELS.split()]
    labels = [*_labels(source), *(layout.labels for layout in own)]
    first = plain_attributes(USUAL_WIDTH) if program.cells else None
    attributes = [first, *(layout.attributes for layout in own[:3]), *_attributes(source)]
    shapes: list[dict[str, Any]] = [{}, {"id_name": [*ids, "id"][0]}, {"class_first": True}]
    ends = [words[-1] for words in _word_lists(source) if len(words) > 3]
    class_names = [name for name in [*reversed(columns), *ends] if name not in ids][:4]
    choices = [
        _ranked("labels", labels[:8] or usual, step=2 if labels else 0.4),
        _ranked("attributes", attributes, step=0.5),
        _ranked("header", [True, False], step=0.4),
        _ranked("separator", [*_separators(source)[:2], ","], step=1),
        _ranked("class_name", [*class_names, "class", "EnjoySport"], step=1 if class_names else 4),
        _ranked("last_newline", [True, False], step=0.5 if "split" in source else 9),
        [(0, shapes[bool(ids)]), (1.5, shapes[not ids]), (2, shapes[2])],
    ]
    for chosen in sorted(product(*choices), key=lambda chosen: sum(cost for cost, _ in chosen)):
        yield Layout(**{name: value for _, fields in chosen for name, value in fields.items()})


def _ranked(name: str, values: Sequence[Any], step: float) -> list[tuple[float, dict[str, Any]]]:
    """Each value is less likely than the one before it, by `step`."""
    return [(place * step, {name: value}) for place, value in enumerate(dict.fromkeys(values))]


def _attributes(source: str) -> list[tuple[Attribute, ...]]:
    words = _ENJOYSPORT.lower() if "sunny" in source else _ENJOYSPORT
    enjoysport = tuple(
        Attribute(name, tuple(values)) for name, *values in map(str.split, words.split(","))
    )
    lists = [words for words in _word_lists(source) if 2 < len(words) <= 12][:2]
    named = [
        tuple(replace(a, name=n) for a, n in zip(plain_attributes(len(kept)), kept, strict=True))
        for names in lists
        for kept in (names, names[:-1])
    ]
    widths = sorted([4, 5, 3, 7, 2, 8], key=lambda n: not re.search(rf"\b{n}\b", source))
    domains = list(_domains(source))
    likely = [*domains[:1], *named[:2], enjoysport, *domains[1:], *named[2:]]
    return [*likely, *map(plain_attributes, widths)]


def strings(source: str) -> list[str]:
    return list(dict.fromkeys(map(_unquoted, re.findall(_STRING, source))))


def _unquoted(string: str) -> str:
    return string[1:-1].replace("\\t", "\t").replace("\\n", "") if string[0] in "'\"" else string


def file_names(source: str) -> list[str]:
    return [text for text in strings(source) if text.lower().endswith(DATA_ENDINGS)]


def _labels(source: str) -> list[tuple[str, str]]:
    """Pairs of class words, the likeliest first."""
    compared = list(dict.fromkeys(_unquoted(s).strip() for s in _COMPARED.findall(source)))
    # A program compares much with 0 and 1 that is no class.
    words = sorted([*compared, *map(str.strip, strings(source))], key=lambda w: w in ("0", "1"))
    spellings = {word.casefold(): word for word in reversed(words)}
    pairs = []
    for word in words:
        for yes, no in LABELS:
            if word.casefold() == yes:
                pairs.append((word, spellings.get(no) or _written_like(word, no)))
            elif word.casefold() == no and word != "0":
                pairs.append((spellings.get(yes) or _written_like(word, yes), word))
    known = {word for pair in LABELS for word in pair}
    others = [w for w in compared if w[:1].isalpha() and w.casefold() not in known | _MARKERS][:3]
    pairs = list(dict.fromkeys(pairs))
    pairs.sort(key=lambda pair: -sum(word in words and word not in ("0", "1") for word in pair))
    alone = [pair for word in others for pair in ((word, "other"), ("other", word))]
    return pairs[:4] + [(a, b) for a in others for b in others if a != b] + alone


def _written_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word


def _separators(source: str) -> list[str]:
    found = (" " if text == ")" else _unquoted(text) for text in _SEPARATOR.findall(source))
    return [text.replace("\\s+", " ") for text in found if re.fullmatch(r"[,;|\t ] ?|\\s\+", text)]


def _column_names(source: str) -> list[str]:
    names = dict.fromkeys(map(_unquoted, _COLUMN.findall(source)))
    return [name for name in names if name[:1].isalpha()]


def _word_lists(source: str) -> list[tuple[str, ...]]:
    """Each may be the names of the columns, or the values of an attribute."""
    lists = (tuple(map(_unquoted, re.findall(_STRING, text))) for text in _LIST.findall(source))
    return [
        words
        for words in lists
        if len(set(words)) == len(words) and all(words) and _MARKERS.isdisjoint(words)
    ]


def _domains(source: str) -> Iterator[tuple[Attribute, ...]]:
    """Attributes with the values that the source lists. Other lists may stand at either end."""
    lists = _word_lists(source)
    for kept in (lists, lists[1:], lists[:-1], lists[1:-1]):
        if 1 < len(kept) <= 12:
            yield tuple(Attribute(f"a{number}", values) for number, values in enumerate(kept, 1))


def tables_in_source(source: str) -> list[list[OwnData]]:
    """The tables in Python source, each with the ways to understand it. Likely ones come first."""
    tree = _Repeated().visit(parsed(source) or ast.Pass())
    values = list(_literals(tree))
    columns = [list(map(str, value)) for value in values if isinstance(value, list | tuple)]
    classes = list(filter(layouts.known_labels, columns))
    found = [layouts.in_text(value) for value in values if isinstance(value, str)]
    for rows in filter(layouts.is_table, [*map(_rows, values), *_in_calls(tree), _by_class(tree)]):
        beside = [column for column in classes if len(column) == len(rows)]
        joined = [[[*row, y] for row, y in zip(rows, column, strict=True)] for column in beside]
        found.append([way for table in [*joined, rows] for way in layouts.in_rows(table, Layout())])
    return sorted(filter(None, found), key=lambda ways: not ways[0].layout.has_known_labels)


class _Repeated(ast.NodeTransformer):
    """Writes out a list such as ["strong"] * 4."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        match node:
            case ast.BinOp(ast.List([ast.Constant()] as one), ast.Mult(), ast.Constant(int(n))):
                return ast.List(one * min(n, 100), ast.Load())
        return node


def _in_calls(tree: ast.AST) -> list[Rows]:
    """Rows that are written one to a call, as in learn(["big", "red"], True)."""
    rows = defaultdict(list)
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        with suppress(ValueError, TypeError, RecursionError):
            arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
            rows[ast.dump(call.func)].append(_cells(list(map(ast.literal_eval, arguments))))
    return list(rows.values())


def _by_class(tree: ast.AST) -> Rows:
    """Rows in one list of positives and one of negatives."""
    rows = []
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], value) if sign := _SIGN.search(name.lower()):
                with suppress(ValueError, TypeError, RecursionError):
                    rows += [[*row, sign[0]] for row in _rows(ast.literal_eval(value))]
    return rows


def _literals(tree: ast.AST) -> Iterator[Any]:
    """The outermost values that are written out in full."""
    nodes = [tree]
    for node in nodes:
        if isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.Constant):
            with suppress(ValueError, TypeError, RecursionError):
                yield ast.literal_eval(node)
                continue
        nodes += ast.iter_child_nodes(node)


def _rows(value: Any) -> Rows:
    """From a list of rows, a list of records, or a dictionary of columns."""
    if isinstance(value, dict):
        columns = [_cells(column) for column in value.values()]
        is_even = len({len(column) for column in columns}) == 1
        return [_cells(list(value)), *zip(*columns, strict=True)] if is_even else []
    if not isinstance(value, list | tuple) or not value:
        return []
    rows = [_cells(row) for row in value]
    record = value[0][0] if isinstance(value[0], list | tuple) and value[0] else value[0]
    if isinstance(record, dict) and len(rows[0]) - len(record) in (0, 1):
        return [[*map(str, record), "class"][: len(rows[0])], *rows]
    return rows


def _cells(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [cell for part in parts for cell in _cells(part)]
    return [str(value)]
