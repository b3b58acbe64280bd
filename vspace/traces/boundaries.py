"""Reading the text of one boundary, in any of the ways in which people write it."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from vspace._util.errors import InputError
from vspace._util.notation import EMPTY_MARKERS, QUOTED, is_quoted, quote, unquote
from vspace.core.language import Written

_WORD = r"""[^\[\]{},'"\s][^\[\]{},]*"""
_TOKEN = re.compile(rf"{QUOTED}|{_WORD}|\S", re.DOTALL)
_OPENING_ANGLE = re.compile(r"\s*(?:[\[{]\s*)?([<⟨〈(])")
_ANGLES = {"<": ">", "⟨": "⟩", "〈": "〉", "(": ")"}
_CLOSERS = {"[": "]", "{": "}"}
_OWN_MEMBER = r"""\[[^\[\]{}'"\s]*\]"""
_OWN_FORM = re.compile(rf"\[{_OWN_MEMBER}(?:, {_OWN_MEMBER})*+\]")
_MAX_DEPTH = 4
_OTHER_EMPTY_MARKERS = ("0", "-", "⊥", "none", "null", "phi", "")


def tokens(text: str) -> list[str]:
    """Brackets, commas and cells. The cells keep their quotes."""
    return _TOKEN.findall(_squared(text))


def _squared(text: str) -> str:
    """<a,b> as [a,b]. Values such as <=30 hold angles too, so only those at the ends count."""
    opening = _OPENING_ANGLE.match(text)
    if not opening:
        return text
    left, right = re.escape(opening[1]), re.escape(_ANGLES[opening[1]])
    closing = re.search(rf"{right}(?=\s*+(?:,\s*+)?(?:[\]}}]\s*+)?$)", text)
    if not closing or closing.start() < opening.end():
        return text
    inside = text[opening.end() : closing.start()]
    inside = re.sub(rf"({QUOTED})|{right}\s*+[,;]?\s*+{left}", lambda m: m[1] or "],[", inside)
    return f"{text[: opening.start(1)]}[{inside}]{text[closing.end() :]}"


def cell_text(token: str) -> str:
    """One spelling for each marker and value, whatever its quotes and wherever its line broke."""
    if is_quoted(token):
        return quote(unquote(token.replace("\n", " ")))
    text = token.replace("\n", "").strip()
    return "?" if text == "?" else "#" if text in EMPTY_MARKERS else quote(text)


class _Cells(dict[str, str]):
    def __missing__(self, token: str) -> str:
        return self.setdefault(token, cell_text(token))


class Markers(NamedTuple):
    """How one trace writes ? and #, where that is not how we do."""

    quoted: bool = False
    """Whether '?' is ?, as Python would print it."""
    nothing: Written | None = None
    """Its hypothesis that covers nothing, such as [0,0,0]."""


def own_markers(boundaries: Sequence[str]) -> Markers:
    """They show in the initial S and G."""
    texts = boundaries[:2]
    if len(texts) < 2 or all(_OWN_FORM.fullmatch(re.sub(QUOTED, "x", text)) for text in texts):
        return Markers()  # In a trace of ours, '?' and 0 are values.
    S, G = ([t.strip() for t in tokens(text) if t not in "[]{},"] for text in texts)
    if set(map(unquote, G)) != {"?"}:
        return Markers()
    is_marker = len(set(S)) == 1 and unquote(S[0]).casefold() in _OTHER_EMPTY_MARKERS
    return Markers(is_quoted(G[0]), tuple(map(cell_text, S)) if is_marker else None)


def members(text: str, markers: Markers) -> tuple[Written, ...]:
    """The hypotheses in a boundary."""
    found = _members(text, markers.quoted)
    return tuple(("#",) if h == markers.nothing else h for h in found) if markers.nothing else found


def _members(text: str, quoted_markers: bool) -> tuple[Written, ...]:
    cells = _Cells()
    if quoted_markers:
        cells.update({q + m + q: cell_text(m) for m in ("?", *EMPTY_MARKERS) for q in "'\""})
    if _OWN_FORM.fullmatch(text):  # Most traces; G can have 100,000 members.
        return tuple(tuple(map(cells.__getitem__, h.split(","))) for h in text[2:-2].split("], ["))
    items = _nested(tokens(text.rstrip(".,;")), cells)
    if items in (["#"], ["'set()'"], ["set()"]):
        return ()
    if len(items) == 1 and isinstance(items[0], tuple) and not _is_flat(items[0]):
        items = list(items[0])
    if items == [()]:  # An empty boundary as a list of one empty list.
        return ()
    if not all(map(_is_hypothesis, items)):
        raise InputError("expected hypotheses in brackets, as in [[big,?,?], [?,?,circle]].")
    return tuple(items)


def _is_flat(item: Any) -> bool:
    return isinstance(item, tuple) and bool(item) and all(isinstance(cell, str) for cell in item)


def _is_hypothesis(item: Any) -> bool:
    return _is_flat(item) or (isinstance(item, tuple) and bool(item) and all(map(_is_flat, item)))


def _nested(found: list[str], cells: _Cells) -> list[Any]:
    stack: list[list[Any]] = [[]]
    closers: list[str] = []
    for token in found:
        if token in _CLOSERS and len(closers) < _MAX_DEPTH:
            stack.append([])
            closers.append(_CLOSERS[token])
        elif closers[-1:] == [token]:
            closers.pop()
            inner = tuple(stack.pop())
            stack[-1].append(inner)
        elif token in "[]{}'\"":
            raise InputError(f"the brackets or quotes do not match, at {token}.")
        elif token.strip() == ";" and stack[-1] and isinstance(stack[-1][-1], tuple):
            continue  # Between members it separates; among cells it is a value.
        elif token != ",":
            stack[-1].append(cells[token])
    if closers:
        raise InputError(f"a closing {closers[-1]} is missing.")
    return stack[0]


def spelled(h: Written) -> str:
    parts = (part if isinstance(part, str) else "{" + ",".join(part) + "}" for part in h)
    return f"[{','.join(parts)}]"


def canonical(h: Written) -> Any:
    """Equal for two spellings of one hypothesis: a pair's halves have no order."""
    if not isinstance(h[0], str):
        return ("#",) if any("#" in part for part in h) else tuple(sorted(h))
    return ("#",) if "#" in h else h
