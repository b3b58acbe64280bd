"""The best picture of a version space."""

from collections.abc import Sequence
from typing import Any

from vspace.core.examples import Example
from vspace.core.space import Space
from vspace.views.diagram import diagram
from vspace.views.lattice import lattice_svg
from vspace.views.plot import is_plane, plot_svg


def picture(space: Space[Any], examples: Sequence[Example]) -> str:
    """SVG: the plane with these examples in it, or else as much of the lattice as fits."""
    return plot_svg(space, examples) if is_plane(space) else lattice_svg(diagram(space))
