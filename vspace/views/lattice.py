"""A diagram of the lattice as SVG, and as Graphviz's DOT."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vspace.views import svg
from vspace.views.crossings import untangled
from vspace.views.diagram import Diagram, Node, Role, columns
from vspace.views.svg import COLUMN, MARGIN, element, text

_LINE, _PADDING, _GAP = 17, 8, 14


class _Look(NamedTuple):
    """Roles differ in shape, outline and tag as well as in colour."""

    legend: str
    fill: str
    stroke: str
    thickness: float
    radius: float
    tag: str = ""
    dashes: str = "none"


_LOOKS = {
    Role.G: _Look("G, most general", svg.PALE_BLUE, svg.BLUE, 2.5, 0, "G"),
    Role.S: _Look("S, most specific", svg.PALE_ORANGE, svg.ORANGE, 2.5, 14, "S"),
    Role.BOTH: _Look("in both S and G", svg.PALE_GREEN, svg.GREEN, 3.5, 6, "S, G"),
    Role.MEMBER: _Look("in the version space", "#f1f4f8", svg.INK, 1.2, 5),
    Role.ELIMINATED: _Look("eliminated", svg.PAPER, "#a5adba", 1, 5, dashes="3 3"),
    Role.NOTE: _Look("", svg.PAPER, "none", 0, 0),
}


class _Box(NamedTuple):
    x: float
    """The middle."""
    top: float
    width: float
    height: float


def lattice_svg(diagram: Diagram) -> str:
    ranks = tuple(map(tuple, diagram.ranks))
    if not diagram.is_summary:
        ranks = untangled(ranks, tuple(diagram.edges))
    roles = [r for r in _LOOKS if _LOOKS[r].legend and any(n.role is r for n in diagram.nodes)]
    widest = max(sum(_width(diagram.nodes[i]) + _GAP for i in rank) for rank in ranks)
    width = 2 * MARGIN + max(widest, 7 * columns(diagram.caption), sum(map(_legend_width, roles)))
    boxes = _boxes(diagram, ranks, width, widest)
    bottom = max(box.top + box.height for box in boxes.values())
    nodes = (_node(node, boxes[i]) for i, node in enumerate(diagram.nodes))
    parts = [*_edges(diagram, boxes), *nodes, *_legend(roles, bottom + 30)]
    return svg.document(width, bottom + 46 + MARGIN, diagram.caption, parts)


def _width(node: Node) -> float:
    return node.columns * COLUMN + 2 * _PADDING


def _boxes(
    diagram: Diagram, ranks: Sequence[Sequence[int]], width: float, widest: float
) -> dict[int, _Box]:
    boxes, top = {}, MARGIN + 44.0
    drop = 30 if diagram.is_summary or len(ranks) > 12 else max(46, min(110, widest / 12))
    for rank in ranks:
        nodes = [diagram.nodes[i] for i in rank]
        filled = sum(map(_width, nodes))
        # Narrow ranks spread out, which keeps their edges steep.
        span = widest * (filled / widest) ** (1 if diagram.is_summary else 0.35)
        gap = max(_GAP, (span - filled) / len(rank))
        left = (width - filled - gap * (len(rank) - 1)) / 2
        for i, node in zip(rank, nodes, strict=True):
            boxes[i] = _Box(
                left + _width(node) / 2, top, _width(node), _LINE * len(node.lines) + 11
            )
            left += _width(node) + gap
        top += max(boxes[i].height for i in rank) + drop
    return boxes


def _edges(diagram: Diagram, boxes: dict[int, _Box]) -> Iterator[str]:
    def is_live(edge: tuple[int, int]) -> bool:
        return all(diagram.nodes[i].role is not Role.ELIMINATED for i in edge)

    for edge in sorted(diagram.edges, key=is_live):
        upper, lower, live = boxes[edge[0]], boxes[edge[1]], is_live(edge)
        yield element(
            "line",
            kind="edge live" if live else "edge",
            x1=upper.x,
            y1=upper.top + upper.height,
            x2=lower.x,
            y2=lower.top,
            stroke=svg.INK if live else svg.RULE,
            stroke_width=1.5 if live else 1,
            stroke_dasharray="2 4" if diagram.is_summary else "none",
        )


def _shape(look: _Look, box: _Box) -> str:
    return element(
        "rect",
        x=box.x - box.width / 2,
        y=box.top,
        width=box.width,
        height=box.height,
        rx=min(look.radius, box.height / 2),
        fill=look.fill,
        stroke=look.stroke,
        stroke_width=look.thickness,
        stroke_dasharray=look.dashes,
    )


def _node(node: Node, box: _Box) -> str:
    look = _LOOKS[node.role]
    parts = [_shape(look, box)]
    for number, line in enumerate(node.lines):
        style = {"font_style": "italic"} if node.role is Role.NOTE else {"font_family": svg.MONO}
        fill = svg.MUTED if node.role is Role.ELIMINATED else svg.INK
        y = box.top + 18.5 + _LINE * number
        parts.append(text(line, box.x, y, text_anchor="middle", fill=fill, **style))
    if look.tag:
        x, y = box.x - box.width / 2 + 2, box.top - 5
        parts.append(text(look.tag, x, y, kind="tag", fill=look.stroke, font_weight="bold"))
    return element("g", "".join(parts), kind=f"node {node.role}")


def _legend_width(role: Role) -> float:
    return 56 + 7 * len(_LOOKS[role].legend)


def _legend(roles: list[Role], top: float) -> Iterator[str]:
    left: float = MARGIN
    for role in roles:
        look = _LOOKS[role]
        sample = _shape(look, _Box(left + 15, top, 30, 16)) + text(look.legend, left + 38, top + 13)
        yield element("g", sample, kind=f"legend {role}")
        left += _legend_width(role)


def dot_lines(diagram: Diagram) -> Iterator[str]:
    yield "digraph version_space {"
    legend = "G: bold box. S: bold and round. Eliminated: dashed."
    yield f"  graph [label={_dot_text(diagram.caption, legend)}, labelloc=t];"
    yield '  node [shape=box, fontname="monospace"];'
    yield f"  edge [arrowhead=none{', style=dotted' * diagram.is_summary}];"
    for i, node in enumerate(diagram.nodes):
        look = _LOOKS[node.role]
        style = "filled" + ",rounded" * (look.radius > 5) + ",dashed" * (look.dashes != "none")
        tag = f', xlabel="{look.tag}"' * bool(look.tag)
        yield (
            f'  n{i} [label={_dot_text(*node.lines)}, class={node.role}, style="{style}", '
            f'fillcolor="{look.fill}", color="{look.stroke}", penwidth={look.thickness}{tag}];'
        )
    yield from (f"  {{rank=same; {'; '.join(f'n{i}' for i in rank)}}}" for rank in diagram.ranks)
    yield from (f"  n{parent} -> n{child};" for parent, child in diagram.edges)
    yield "}"


def _dot_text(*lines: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
