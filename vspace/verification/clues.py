"""What a program's source says about its data: names, class words, values, or the rows."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from vspace.core.examples import Attribute
from vspace.text import EMPTY_MARKERS
from vspace.verification import layouts
from vspace.verification.handover import DATA_ENDINGS
from vspace.verification.layouts import LABELS, Layout, OwnData, Rows
from vspace.verification.programs import parsed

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


def strings(source: str) -> list[str]:
    return list(dict.fromkeys(map(_unquoted, re.findall(_STRING, source))))


def _unquoted(string: str) -> str:
    return string[1:-1].replace("\\t", "\t").replace("\\n", "") if string[0] in "'\"" else string


def file_names(source: str) -> list[str]:
    return [text for text in strings(source) if text.lower().endswith(DATA_ENDINGS)]


def labels(source: str) -> list[tuple[str, str]]:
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


def separators(source: str) -> list[str]:
    found = (" " if text == ")" else _unquoted(text) for text in _SEPARATOR.findall(source))
    return [text.replace("\\s+", " ") for text in found if re.fullmatch(r"[,;|\t ] ?|\\s\+", text)]


def column_names(source: str) -> list[str]:
    names = dict.fromkeys(map(_unquoted, _COLUMN.findall(source)))
    return [name for name in names if name[:1].isalpha()]


def word_lists(source: str) -> list[tuple[str, ...]]:
    """Each may be the names of the columns, or the values of an attribute."""
    lists = (tuple(map(_unquoted, re.findall(_STRING, text))) for text in _LIST.findall(source))
    return [
        words
        for words in lists
        if len(set(words)) == len(words) and all(words) and _MARKERS.isdisjoint(words)
    ]


def domains(source: str) -> Iterator[tuple[Attribute, ...]]:
    """Attributes with the values that the source lists. Other lists may stand at either end."""
    lists = word_lists(source)
    for kept in (lists, lists[1:], lists[:-1], lists[1:-1]):
        if 1 < len(kept) <= 12:
            yield tuple(Attribute(f"a{number}", values) for number, values in enumerate(kept, 1))


def tables(source: str) -> list[list[OwnData]]:
    """The tables in Python source, each with the ways to understand it. Likely ones come first."""
    tree = parsed(source) or ast.Pass()
    values = list(_literals(tree))
    columns = [list(map(str, value)) for value in values if isinstance(value, list | tuple)]
    classes = list(filter(layouts.known_labels, columns))
    found = [layouts.in_text(value) for value in values if isinstance(value, str)]
    for rows in filter(layouts.is_table, [*map(_rows, values), *_in_calls(tree), _by_class(tree)]):
        beside = [column for column in classes if len(column) == len(rows)]
        joined = [[[*row, y] for row, y in zip(rows, column, strict=True)] for column in beside]
        found.append([way for table in [*joined, rows] for way in layouts.in_rows(table, Layout())])
    return sorted(filter(None, found), key=lambda ways: not ways[0].layout.has_known_labels)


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
    return [_cells(row) for row in value] if isinstance(value, list | tuple) else []


def _cells(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [cell for part in parts for cell in _cells(part)]
    return [str(value)]
