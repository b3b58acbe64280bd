"""Tables in an outline, spelled out so that each cell carries its column's heading."""

import re
from collections.abc import Iterator

from vspace.traces.labels import CHAIN, labels
from vspace.traces.outline import MALFORMED, SIGNS

MORE = "⊕"
"""Before a label: these are further members, in a table row of their own."""

_SIGN = re.compile(f"[{SIGNS}]")


def spelled_out(outline: str) -> str:
    """Also drops Markdown's emphasis, which can do no harm now that the values are out."""
    return "\n".join(_lines(re.sub(r"[*`]++|__|\\(?=\W)(?!\s)", "", outline).split("\n")))


def _lines(lines: list[str]) -> Iterator[str]:
    header: list[str] = []
    above: list[str] = []
    for line in lines:
        cells = _cells(line)
        if len(cells) < 2 or not re.search(rf"[\w{SIGNS}∅]", line):
            header = header if not re.search(r"\w", line) else []
            yield line
        elif not _SIGN.search(line) and _is_header(cells):
            header = cells
            yield ""
        elif header and len(cells) <= len(header):
            yield "\t".join(_row(header, cells, is_spaced="\t" not in line and "|" not in line))
        elif _name(cells[0]) and len(cells) == len(above) > 2:  # A column for each step.
            steps = (re.sub(r"\D", "", heading) or "0" for heading in above[1:])
            yield "\t".join(
                f"{_name(cells[0])}{k}: {c}" for k, c in zip(steps, cells[1:], strict=True)
            )
        elif _SIGN.search(line) or sum(bool(re.search(r"\d", c)) for c in cells) < 3:
            yield "\t".join(cells) if "|" in line else line
        else:
            above = cells
            yield ""


def _cells(line: str) -> list[str]:
    if "|" in line:
        return [
            cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|")
        ]
    return [
        c.strip() for c in (line.split("\t") if "\t" in line else re.split("  ++", line.strip()))
    ]


def _name(cell: str) -> str | None:
    """The boundary that a heading names."""
    chain = CHAIN.search(cell) if len(cell) < 60 else None
    if chain is None or re.search(r"[=:]\s*+\S|unchanged|same", cell) or len(labels(chain[0])) > 1:
        return None
    return labels(chain[0])[0].name if labels(chain[0])[0].number is None else None


def _is_header(cells: list[str]) -> bool:
    names = set(map(_name, cells))
    is_numbered = re.fullmatch(
        r"(?i)#|\w|no\.?|(?:step|example|instance|row|iteration)\b.*", cells[0]
    )
    return {"S", "G"} <= names or ("h" in names and bool(is_numbered))


def _row(header: list[str], cells: list[str], is_spaced: bool) -> Iterator[str]:
    blanks = [""] * (len(header) - len(cells))
    cells = cells[:1] + blanks + cells[1:] if is_spaced else cells + blanks
    if is_spaced and blanks and not cells[0].isdigit():  # Blanks do not show which cell is empty.
        yield "\t".join(cells)
        return
    first = next(i for i, heading in enumerate(header) if _name(heading))
    goes_on = first > 0 and not any(cells[:first])
    for i, (heading, cell) in enumerate(zip(header, cells, strict=True)):
        if not cell:
            continue
        if name := _name(heading):
            own = CHAIN.match(cell) and not re.fullmatch(r"\w++", cell)
            yield (
                f"{MORE}{name}: {cell}"
                if goes_on
                else cell
                if own
                else f"{heading}{' =' if CHAIN.match(cell) else ':'} {cell}"
            )
        elif i > first:  # A remark or an example here must not pass for the next step's.
            yield "aside: " + "".join(MALFORMED for _ in _SIGN.findall(cell))
        elif re.match(r"\d", cell) and not any(cells[:i]):
            yield f"Step {cell}"
        else:
            yield (
                cell
                if re.search(rf"[{SIGNS}]|[a-z]", cell) and i == 0
                else f"{heading.strip('0123456789')}: {cell}"
                if _SIGN.search(cell)
                else cell
            )
