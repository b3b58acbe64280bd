"""Tables in an outline, spelled out so that each cell carries its column's heading."""

import re
from collections.abc import Iterable, Iterator

from vspace.traces.reading.labels import CHAIN, labels
from vspace.traces.reading.tuples import ROW, SIGNS

MORE = "⊕"
"""Before a label: these are further members, in a table row of their own."""

_SIGN = re.compile(f"[{SIGNS}]")
_NUMBERING = re.compile(r"(?i)#|\w|no\.?|(?:step|example|instance|row|iteration)\b.*")


def spelled_out(lines: Iterable[str]) -> Iterator[str]:
    """Line for line, with tabs between the cells."""
    header: list[str] = []
    above: list[str] = []
    for line in lines:
        is_ruled = "|" in line or "\t" in line
        if not (header or is_ruled or "  " in line):
            yield line
            continue
        cells, has_hypotheses = _cells(line), bool(_SIGN.search(line))
        if not re.search(rf"[\w{SIGNS}∅]", line):
            yield line
        elif len(cells) < 2 and not (
            header and (is_ruled or re.fullmatch(rf"[\s,{SIGNS}]++", line))
        ):
            header = []
            yield line
        elif not has_hypotheses and _is_header(cells):
            header = cells
            yield ""
        elif not header and re.fullmatch(r"[SGh]\d*+\t[a-z ]++", line.strip()):
            yield ": ".join(cells)  # As in "S3<tab>empty".
        elif 0 < len(cells) <= len(header) and not any(cell in ("S", "G") for cell in cells):
            yield "\t".join(_row(header, _aligned(header, cells, is_ruled)))
        elif (name := _name(cells[0])) and len(cells) == len(above) > 2:  # A column for each step.
            steps = (re.sub(r"\D", "", heading) or "0" for heading in above[1:])
            yield "\t".join(f"{name}{k}: {cell}" for k, cell in zip(steps, cells[1:], strict=True))
        else:
            is_numbered = sum(bool(re.search(r"\d", cell)) for cell in cells) >= max(
                2, len(cells) - 2
            )
            above = cells if is_numbered and not has_hypotheses else above
            yield "\t".join(cells) if line.lstrip().startswith("|") else line


def _cells(line: str) -> list[str]:
    if "|" in line:
        cells = line.strip().removeprefix("|").removesuffix("|").split("|")
    elif "\t" in line:
        cells = line.rstrip(" ").removesuffix("\t").split("\t")
    else:  # pandas leaves just one blank before the widest cell of a column.
        spaced = re.sub(r"^(\d++) (?=[\[{])", r"\1  ", line.strip())
        cells = re.split(r"  ++|(?<=[\]}]) (?=[\[{])", spaced)
    return [cell.strip() for cell in cells]


def _name(heading: str) -> str | None:
    """The boundary that a heading names."""
    if len(heading) > 60 or re.search(r"[=:]\s*+\S|unchanged|same", heading):
        return None
    found = [label for chain in CHAIN.finditer(heading) for label in labels(chain[0])]
    return found[0].name if len(found) == 1 and found[0].number is None else None


def _is_header(cells: list[str]) -> bool:
    names = set(map(_name, cells))
    return {"S", "G"} <= names or ("h" in names and bool(_NUMBERING.fullmatch(cells[0])))


def _aligned(header: list[str], cells: list[str], is_ruled: bool) -> list[str]:
    """A short row lacks the cells that span it, its example, or those at its end."""
    blanks = [""] * (len(header) - len(cells))
    if ROW in cells and len(blanks) > 1:  # The example stood in a column for each attribute.
        after = cells.index(ROW) + 1
        return cells[:after] + blanks + cells[after:]
    if _SIGN.search(cells[0]) and not _name(header[0]):
        last = max(place for place, heading in enumerate(header) if _name(heading))
        indent = max(0, last + 1 - len(cells))
        return blanks[:indent] + cells + blanks[indent:]
    return cells + blanks if is_ruled else cells[:1] + blanks + cells[1:]


def _row(header: list[str], cells: list[str]) -> Iterator[str]:
    first = next(place for place, heading in enumerate(header) if _name(heading))
    goes_on = first > 0 and not any(cells[:first])
    for place, (heading, cell) in enumerate(zip(header, cells, strict=True)):
        if not cell:
            continue
        if _name(heading) and CHAIN.match(cell) and not goes_on:  # "G2 = ◊", or just "G1".
            yield cell if re.search("[=:]", cell) else f"{heading} = {cell}"
        elif _name(heading):
            yield f"{MORE if goes_on else ''}{heading}: {cell}"
        elif place > first:  # A remark or an example here must not pass for the next step's.
            yield "was " + " was ".join(_SIGN.findall(cell)) + " here" if _SIGN.search(cell) else ""
        elif cell[0].isdigit() and not any(cells[:place]):
            yield f"Step {cell}"
        else:
            yield f"{heading}: {cell}" if _SIGN.match(cell) else cell


def with_empty_columns(lines: list[str]) -> list[str]:
    """Where members stand one to a line under a title, a title with none is an empty set."""
    if not any(line.rstrip().endswith(":") for line in lines):
        return lines
    filled = [k for k, line in enumerate(lines) if line.strip()]
    names = [_name(lines[k]) if lines[k].rstrip().endswith(":") else None for k in filled]
    has_members = [
        bool(_SIGN.search(lines[k]) or re.match(r"\W*+(?:[∅Ø]|$)", lines[k])) for k in filled
    ]
    below = [*has_members[1:], False]
    if not any(name and members for name, members in zip(names, below, strict=False)):
        return lines
    for k in range(len(filled) - 1):
        if {names[k], names[k + 1]} == {"S", "G"} and not below[k + 1]:
            lines[filled[k]] += " {}"
            lines[filled[k + 1]] += " {}"
            names[k + 1] = None
    for k in range(len(filled)):
        following = lines[filled[k + 1]] if k + 1 < len(filled) else "0"
        if names[k] == "G" and not below[k] and has_members[k - 1] and re.search(r"\d", following):
            lines[filled[k]] += " {}"  # The next step begins, or the text ends.
    return lines
