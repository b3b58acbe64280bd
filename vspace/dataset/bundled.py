"""The example files that come with vspace."""

import os

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

ABOUT = {
    "figure.arff": "Mooney's figures: converges",
    "figure2.arff": "Mooney's figures: S and G stay apart",
    "figure3.arff": "Mooney's figures: converges, then collapses",
    "figure4.arff": "Mooney's figures: negatives come first",
    "enjoysport.arff": "Mitchell's EnjoySport: six hypotheses remain",
    "lattice.arff": "A lattice of 28 hypotheses, small enough to draw",
    "disjunction.arff": "Five rows that no conjunction fits",
    "rectangles.arff": "Mitchell's rectangles: integer intervals",
    "rectangles-real.arff": "The same points as real numbers",
    "cards.arff": "Playing cards, with groups of ranks and suits",
    "pairs.arff": "Unordered pairs of objects: S has two members",
}


def example_files() -> dict[str, str]:
    """The path of each bundled file, by its name."""
    folder = os.path.join(_PACKAGE, "data")
    if not os.path.isdir(folder):  # In a checkout, data/ stands beside the package.
        folder = os.path.join(os.path.dirname(_PACKAGE), "data")
    return {name: os.path.join(folder, name) for name in sorted(os.listdir(folder))}


def example_path(name: str) -> str | None:
    """The bundled file that a bare name stands for, unless the current folder has one."""
    return None if os.path.lexists(name) else example_files().get(name)
