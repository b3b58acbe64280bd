"""A diagram of the lattice in Graphviz's DOT language."""

from collections.abc import Iterator

from vspace.views.lattice import LABEL_COLUMNS, Diagram, wrapped
from vspace.views.svg import LOOKS, SIGNATURE


def dot_lines(diagram: Diagram) -> Iterator[str]:
    yield f"digraph version_space {{  // {SIGNATURE}"
    legend = "G: bold box. S: bold and round. Eliminated: dashed."
    yield f"  graph [label={_dot_text(legend)}, tooltip={_dot_text(diagram.caption)}];"
    yield '  node [shape=box, fontname="monospace"];'
    yield f"  edge [arrowhead=none{', style=dotted' if diagram.is_summary else ''}];"
    for i, node in enumerate(diagram.nodes):
        look = LOOKS[node.role]
        style = "filled,rounded" if look.radius > 5 else "filled"
        if look.dashes != "none":
            style += ",dashed"
        label = _dot_text(*wrapped(node.text, LABEL_COLUMNS))  # Graphviz makes its own room.
        tag = f', xlabel="{look.tag}"' if look.tag else ""
        yield (
            f'  n{i} [label={label}, class={node.role}, style="{style}", '
            f'fillcolor="{look.fill}", color="{look.stroke}", penwidth={look.thickness}{tag}];'
        )
    yield from (f"  {{rank=same; {'; '.join(f'n{i}' for i in rank)}}}" for rank in diagram.ranks)
    yield from (f"  n{parent} -> n{child};" for parent, child in diagram.edges)
    yield "}"


def _dot_text(*lines: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
